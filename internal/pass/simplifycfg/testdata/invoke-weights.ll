; RUN: -passes=simplifycfg<sink-common-insts>
; A merged invoke runs as often as all that it stands for.

define void @three(i8 %x) personality ptr @personality {
entry:
  switch i8 %x, label %a [ i8 1, label %b  i8 7, label %c ]
a:
  invoke void @f(i32 1) to label %done unwind label %pad, !prof !{!"branch_weights", i32 100, i32 1}
b:
  invoke void @f(i32 2) to label %done unwind label %pad, !prof !{!"branch_weights", i32 100, i32 1}
c:
  invoke void @f(i32 3) to label %done unwind label %pad, !prof !{!"branch_weights", i32 30, i32 5}
done:
  ret void
pad:
  %e = landingpad i32 cleanup
  call void @f(i32 0)
  resume i32 %e
}

; The sum does not fit 32 bits, and must keep its proportion.
define void @heavy(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %a, label %b
a:
  invoke void @f(i32 1) to label %done unwind label %pad, !prof !{!"branch_weights", i32 4000000000, i32 1000}
b:
  invoke void @f(i32 2) to label %done unwind label %pad, !prof !{!"branch_weights", i32 2000000000, i32 3000}
done:
  ret void
pad:
  %e = landingpad i32 cleanup
  call void @f(i32 0)
  resume i32 %e
}

declare void @f(i32)
declare i32 @personality(...)
