; RUN: -passes=spec-phis
; RUN: -passes=spec-phis -spec-phis-max-net-cost=1 -spec-phis-max-edge-rise=2

target triple = "x86_64-unknown-linux-gnu"

; The constant ends up on the right.
define i32 @one_user(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %r = add nsw i32 %k, %x
  ret i32 %r
}

; Two copies against two constants: a tie pays.
define i32 @tie(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %s = add i32 %x, %k
  %r = xor i32 %s, %k
  ret i32 %r
}

define i32 @one_too_many(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %s = add i32 %x, %k
  %t = xor i32 %s, %k
  %r = or i32 %t, %k
  ret i32 %r
}

; The long constant would be built twice.
define i64 @dearer_edge(i1 %c, ptr %p, i64 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i64 [ 81985529216486895, %a ], [ 0, %b ]
  %low = trunc i64 %k to i32
  %byte = trunc i64 %k to i8
  store i32 %low, ptr %p
  store i8 %byte, ptr %p
  ret i64 %x
}

; Zero costs nothing, so there is nothing to decide.
define i32 @free_constant(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 0, %a ], [ %x, %b ]
  %r = add i32 %x, %k
  ret i32 %r
}

; Each phi pays for one addition, in whatever order they stand.
define i32 @chain(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %m = phi i32 [ 5, %a ], [ 6, %b ]
  %l = phi i32 [ 3, %a ], [ 4, %b ]
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %s = add i32 %x, %k
  %t = add i32 %s, %l
  %r = add i32 %t, %m
  ret i32 %r
}

; %k cannot pay for two additions, but %l can, and then %k goes for nothing.
define i32 @second_round(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ %x, %b ]
  %l = phi i32 [ 3, %a ], [ 4, %b ]
  %s = add i32 %x, %k
  %t = sub i32 %s, %k
  %r = getelementptr i8, ptr null, i32 %t
  %q = getelementptr i8, ptr %r, i32 %l
  %u = ptrtoint ptr %q to i32
  ret i32 %u
}

; An operand comes along, and gets a phi for the user that stays.
define i32 @operand(i1 %c, i64 %x, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %low = trunc i64 %x to i32
  store i32 %low, ptr %p
  %r = add i32 %low, %k
  ret i32 %r
}
