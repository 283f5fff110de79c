; RUN: -passes=spec-phis

target triple = "x86_64-unknown-linux-gnu"

declare i1 @step(i32)
declare i32 @personality(...)

; Both cases share one new block, and count as one predecessor.
define i32 @parallel_edges(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %join
                                i32 2, label %join ]
other:
  br label %join
join:
  %k = phi i32 [ 7, %entry ], [ 11, %other ], [ 7, %entry ]
  %y = phi i32 [ %x, %entry ], [ %x, %entry ], [ 0, %other ]
  %r = add i32 %y, %k
  %s = mul i32 %r, %y
  ret i32 %s
}

define void @back_edge(i32 %x) {
entry:
  br label %head
head:
  %k = phi i32 [ 300, %entry ], [ 700, %head ]
  %v = add i32 %x, %k
  %go = call i1 @step(i32 %v)
  br i1 %go, label %head, label %done, !llvm.loop !0
done:
  ret void
}

; This latch has room, and the copy there takes the sum of the round that ends.
define void @plain_latch(i32 %x) {
entry:
  br label %head
head:
  %k = phi i32 [ 300, %entry ], [ 700, %latch ]
  %sum = phi i32 [ %x, %entry ], [ %next, %latch ]
  %next = add i32 %sum, %k
  %go = call i1 @step(i32 %next)
  br i1 %go, label %latch, label %done
latch:
  br label %head, !llvm.loop !1
done:
  ret void
}

; The edge out of the loop is split, and the hints stay on the latch.
define i32 @exit_edge(i1 %c, i32 %x) {
entry:
  br i1 %c, label %loop, label %join
loop:
  %go = call i1 @step(i32 %x)
  br i1 %go, label %loop, label %join, !llvm.loop !2
join:
  %k = phi i32 [ 7, %entry ], [ 11, %loop ]
  %r = add i32 %x, %k
  ret i32 %r
}

define i32 @invoke(i1 %c, i32 %x) personality ptr @personality {
entry:
  br i1 %c, label %try, label %join
try:
  invoke i1 @step(i32 %x) to label %join unwind label %pad
pad:
  %e = landingpad i32 cleanup
  resume i32 %e
join:
  %k = phi i32 [ 7, %entry ], [ 11, %try ]
  %r = add i32 %x, %k
  ret i32 %r
}

define i32 @indirect(ptr %to, i32 %x) {
entry:
  indirectbr ptr %to, [label %other, label %join]
other:
  br label %join
join:
  %k = phi i32 [ 7, %entry ], [ 11, %other ]
  %r = add i32 %x, %k
  ret i32 %r
}

define i32 @asm_goto(i32 %x) {
entry:
  callbr void asm "", "!i"() to label %other [label %join]
other:
  br label %join
join:
  %k = phi i32 [ 7, %entry ], [ 11, %other ]
  %r = add i32 %x, %k
  ret i32 %r
}

define i32 @unreachable_cycle(i1 %c) {
entry:
  ret i32 0
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  %r = add i32 %r, %k
  br i1 %c, label %a, label %b
}

!0 = distinct !{!0}
!1 = distinct !{!1}
!2 = distinct !{!2}
