; RUN: -passes=typepromotion
; With registers for i8, only a phi that is extended in a loop starts a tree.

target triple = "x86_64-unknown-linux-gnu"

define i1 @follow(ptr %table, i8 zeroext %a) {
entry:
  br label %loop
loop:
  %at = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %at to i64
  %p = getelementptr i8, ptr %table, i64 %index
  %next = load i8, ptr %p
  %more = icmp ult i8 %next, 100
  br i1 %more, label %loop, label %done
done:
  %h = lshr i8 %a, 1
  %c = icmp ult i8 %h, 50
  ret i1 %c
}
