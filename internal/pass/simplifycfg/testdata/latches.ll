; RUN: -passes=simplifycfg

declare i1 @more()

; The outer loop may run for ever, so it must not come to share the inner loop's latch.
define void @nested() {
entry:
  br label %outer
outer:
  %x = call i1 @more()
  br label %inner
inner:
  %c = call i1 @more()
  br i1 %c, label %inner, label %again, !llvm.loop !0
again:
  br label %outer
}

; A loop that merely follows can.
define void @following() {
entry:
  br label %first
first:
  %c = call i1 @more()
  br i1 %c, label %first, label %between, !llvm.loop !2
between:
  br label %second
second:
  %x = call i1 @more()
  br label %second
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
