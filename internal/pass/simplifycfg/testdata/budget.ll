; RUN: -passes=simplifycfg
; RUN: -passes=simplifycfg -policy=llvm
; RUN: -passes=simplifycfg -speculation-budget=20
; Each join has a third edge, so only the triangle's rule applies.
target triple = "x86_64-unknown-linux-gnu"

@g = global i32 0
declare void @other()

; Dear in total, though neither part is.
define i128 @dear(i1 %skip, i1 %c, i128 %x, i128 %y) {
entry:
  br i1 %skip, label %aside, label %test
aside:
  call void @other()
  br label %join
test:
  br i1 %c, label %arm, label %join
arm:
  %m = xor i128 %x, %y
  br label %join
join:
  %r = phi i128 [ 0, %aside ], [ %x, %test ], [ %m, %arm ]
  ret i128 %r
}

; Three selects, each of which brings its share of the budget.
define i32 @three_phis(i1 %skip, i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  br i1 %skip, label %aside, label %test
aside:
  call void @other()
  br label %join
test:
  br i1 %c, label %join, label %arm
arm:
  %m = add i32 %x, %y
  br label %join
join:
  %p = phi i32 [ 0, %aside ], [ %x, %test ], [ %m, %arm ]
  %q = phi i32 [ 1, %aside ], [ %y, %test ], [ %z, %arm ]
  %s = phi i32 [ 2, %aside ], [ %z, %test ], [ %x, %arm ]
  %t = mul i32 %p, %q
  %r = sub i32 %t, %s
  ret i32 %r
}

define i64 @expression(i1 %skip, i1 %c, i64 %x) {
entry:
  br i1 %skip, label %aside, label %test
aside:
  call void @other()
  br label %join
test:
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %r = phi i64 [ 0, %aside ], [ %x, %test ], [ add (i64 ptrtoint (ptr @g to i64), i64 1), %arm ]
  ret i64 %r
}

; The store and its select are free.
define void @store(i1 %c, ptr %p, i128 %x, i128 %y) {
entry:
  store i128 %x, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i128 %y, ptr %p
  br label %join
join:
  ret void
}
