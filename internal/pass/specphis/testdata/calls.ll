; RUN: -passes=spec-phis -spec-phis-max-net-cost=1

; Each refused function has a twin that only lacks the attribute, and is transformed.

declare i32 @plain(i32) speculatable nounwind willreturn memory(none)
declare i32 @convergent(i32) convergent speculatable nounwind willreturn memory(none)
declare i32 @noduplicate(i32) noduplicate speculatable nounwind willreturn memory(none)

define i32 @plain_user(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %r = call i32 @plain(i32 %k)
  ret i32 %r
}

define i32 @plain_operand(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %x = call i32 @plain(i32 0)
  %r = xor i32 %x, %k
  ret i32 %r
}

define i32 @convergent_user(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %r = call i32 @convergent(i32 %k)
  ret i32 %r
}

define i32 @convergent_operand(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %x = call i32 @convergent(i32 0)
  %r = xor i32 %x, %k
  ret i32 %r
}

define i32 @noduplicate_user(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %r = call i32 @noduplicate(i32 %k)
  ret i32 %r
}

define i32 @noduplicate_operand(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %x = call i32 @noduplicate(i32 0)
  %r = xor i32 %x, %k
  ret i32 %r
}
