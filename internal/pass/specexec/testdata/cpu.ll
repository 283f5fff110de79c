; RUN: -passes=speculative-execution<only-if-divergent-target>
; An arm that costs nothing is hoisted, but only where branches diverge.

target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i1 %c, ptr addrspace(1) %global) {
head:
  br i1 %c, label %arm, label %done
arm:
  %flat = addrspacecast ptr addrspace(1) %global to ptr
  br label %done
done:
  %r = phi ptr [ null, %head ], [ %flat, %arm ]
  ret ptr %r
}
