; RUN: -passes=simplifycfg<switch-to-arithmetic>
target triple = "x86_64-unknown-linux-gnu"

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

define i32 @needs_a_table(i32 %x) {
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
  %r = phi i32 [ 55, %c0 ], [ 123, %c1 ], [ 0, %c2 ]
  ret i32 %r
}
