; RUN: -passes=speculative-execution

define void @triangle(i1 %c, ptr %a, i64 %i) {
head:
  br i1 %c, label %done, label %arm
arm:
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %needs.load = add i32 %v, 1
  store i32 %needs.load, ptr %p
  br label %done
done:
  ret void
}

define i32 @diamond(i1 %c, i32 %x) {
head:
  br i1 %c, label %empty, label %arm
empty:
  br label %done
arm:
  %y = add nsw i32 %x, 1
  br label %done
done:
  %r = phi i32 [ 0, %empty ], [ %y, %arm ]
  ret i32 %r
}

define i32 @both_arms_work(i1 %c, i32 %x) {
head:
  br i1 %c, label %left, label %right
left:
  %y = add i32 %x, 1
  br label %done
right:
  %z = add i32 %x, 2
  br label %done
done:
  %r = phi i32 [ %y, %left ], [ %z, %right ]
  ret i32 %r
}

define i32 @arm_has_another_way_in(i1 %c, i32 %x) {
entry:
  br i1 %c, label %head, label %arm
head:
  br i1 %c, label %arm, label %done
arm:
  %y = add i32 %x, 1
  br label %done
done:
  %r = phi i32 [ 0, %head ], [ %y, %arm ]
  ret i32 %r
}
