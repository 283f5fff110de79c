; RUN: -passes=simplifycfg<switch-to-lookup>
target triple = "x86_64-unknown-linux-gnu"

@shared = global [2 x i32] zeroinitializer
@local = thread_local global i32 0

declare i32 @other()
declare void @use(i1)

define i32 @two_cases(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 10, label %c0  i32 20, label %c1 ], !prof !{!"branch_weights", i32 3, i32 5, i32 7}
c0:
  br label %end
c1:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 1, %c0 ], [ 2, %c1 ], [ 4, %default ]
  ret i32 %r
}

define i32 @masked_select(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 10, label %c0  i32 12, label %c0  i32 14, label %c0  i32 16, label %c0 ]
c0:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 1, %c0 ], [ 4, %default ]
  ret i32 %r
}

define i32 @array(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 42, label %c0  i32 43, label %c1  i32 45, label %c2 ], !prof !{!"branch_weights", i32 5, i32 1, i32 2, i32 3}
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ 15, %default ]
  ret i32 %r
}

; Every value has an entry, so no range check is left.
define i8 @packed(i32 %x) {
entry:
  %v = and i32 %x, 7
  switch i32 %v, label %default [ i32 1, label %c0  i32 2, label %c1  i32 4, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  br label %end
end:
  %r = phi i8 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ 9, %default ]
  ret i8 %r
}

define i32 @linear(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 3, label %c0  i32 4, label %c1  i32 5, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  unreachable
end:
  %r = phi i32 [ 30, %c0 ], [ 28, %c1 ], [ 26, %c2 ]
  ret i32 %r
}

define i8 @linear_wraps(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  unreachable
end:
  %r = phi i8 [ 127, %c0 ], [ -128, %c1 ], [ -127, %c2 ]
  ret i8 %r
}

define i32 @holes(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 2, label %c0  i32 3, label %c1  i32 5, label %c2  i32 7, label %c3 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
c3:
  br label %end
default:
  %d = call i32 @other()
  br label %end
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ -1, %c3 ], [ %d, %default ]
  ret i32 %r
}

define i32 @covered(i2 %x) {
entry:
  switch i2 %x, label %default [ i2 0, label %c0  i2 1, label %c1  i2 -2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ 9, %default ]
  ret i32 %r
}

define i32 @sparse(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 50, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ 9, %default ]
  ret i32 %r
}

define i32 @range_check_reused(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  br label %end
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ], [ 9, %default ]
  %missed = icmp eq i32 %r, 9
  call void @use(i1 %missed)
  ret i32 %r
}

define ptr @addresses(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  unreachable
end:
  %r = phi ptr [ @shared, %c0 ], [ null, %c1 ], [ getelementptr inbounds (i8, ptr @shared, i64 4), %c2 ]
  ret ptr %r
}

define ptr @thread_local_address(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  unreachable
end:
  %r = phi ptr [ @shared, %c0 ], [ null, %c1 ], [ @local, %c2 ]
  ret ptr %r
}

define i32 @no_tables(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %default [ i32 0, label %c0  i32 1, label %c1  i32 2, label %c2 ]
c0:
  br label %end
c1:
  br label %end
c2:
  br label %end
default:
  unreachable
end:
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ]
  ret i32 %r
}

; The blocks of the cases are evaluated.
define i32 @computed(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 0, label %square  i32 2, label %square  i32 3, label %square ]
square:
  %s = mul i32 %x, %x
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ %s, %square ]
  ret i32 %r
}
