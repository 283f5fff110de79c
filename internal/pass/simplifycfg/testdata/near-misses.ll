; RUN: -passes=simplifycfg<no-keep-loops;hoist-common-insts;sink-common-insts>
; Each function comes close to a rewrite that would change its meaning, or break it.

; Out of its range the load gives poison, which must not replace what the slot holds.
define i32 @loaded_with_range(i1 %c, i32 %x, ptr byval(i32) align 4 %slot) {
entry:
  %old = load i32, ptr %slot, !range !0
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %r = load i32, ptr %slot
  ret i32 %r
}

; With !noundef as well, it never does.
define i32 @loaded_with_range_and_noundef(i1 %c, i32 %x, ptr byval(i32) align 4 %slot) {
entry:
  %old = load i32, ptr %slot, !range !0, !noundef !{}
  br i1 %c, label %set, label %join
set:
  store i32 %x, ptr %slot
  br label %join
join:
  %r = load i32, ptr %slot
  ret i32 %r
}

; The second arm promises nothing of %x.
define i32 @commuted_promises(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @llvm.uadd.sat.i32(i32 range(i32 0, 9) %x, i32 range(i32 0, 9) %y)
  call void @f()
  ret i32 %u
b:
  %v = call i32 @llvm.uadd.sat.i32(i32 range(i32 0, 9) %y, i32 %x)
  call void @g()
  ret i32 %v
}

; %q may be a NaN.
define float @one_select_for_two_phis(i1 %c, i1 %d, float %x, float %y) {
entry:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %strict, label %loose
b:
  br i1 %d, label %strict, label %loose
strict:
  %p = phi nnan float [ %x, %a ], [ %y, %b ]
  call void @f()
  ret float %p
loose:
  %q = phi float [ %x, %a ], [ %y, %b ]
  call void @g()
  ret float %q
}

; The loop goes on using the first exception, so the pads are no twins.
define void @pad_used_in_loop() personality ptr @personality {
entry:
  invoke void @f() to label %done unwind label %first
first:
  %e = landingpad ptr catch ptr null
  br label %retry
retry:
  invoke void @use(ptr %e) to label %done unwind label %again
again:
  %ignored = landingpad ptr catch ptr null
  br label %retry
done:
  ret void
}

; The loop goes on using the first result, so the invokes stay apart.
define void @result_used_in_loop() personality ptr @personality {
entry:
  %first = invoke ptr @get() to label %loop unwind label %pad
loop:
  call void @use(ptr %first)
  %later = invoke ptr @get() to label %loop unwind label %pad
pad:
  %e = landingpad ptr catch ptr null
  ret void
}

; A loop token must come before the other convergent calls of its block.
define void @loop_token() convergent {
entry:
  %outer = call token @llvm.experimental.convergence.entry()
  br label %once
once:
  %inner = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
  call void @f() convergent [ "convergencectrl"(token %inner) ]
  br i1 false, label %once, label %done
done:
  ret void
}

; The call may promise its range only under the branch, and the callee forbids poison.
define i32 @range_meets_noundef(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %t = call range(i32 0, 32) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %join
join:
  %r = phi i32 [ %t, %arm ], [ 0, %entry ]
  ret i32 %r
}

; The second phi's undef gives way to the first phi, which by then is too wide to be analysed.
define void @phi_grows_meanwhile(i32 %x) {
entry:
  br label %loop
loop:
  %p = phi i32 [ 0, %entry ], [ 1, %empty ], [ 1, %loop ]
  %q = phi i32 [ 0, %entry ], [ %p, %empty ], [ undef, %loop ]
  %k = call i32 @next(i32 %q)
  switch i32 %k, label %loop [
    i32 0, label %empty i32 1, label %empty i32 4, label %empty
    i32 9, label %empty i32 16, label %empty i32 25, label %empty
    i32 36, label %empty i32 49, label %empty i32 64, label %empty
    i32 81, label %empty i32 100, label %empty i32 121, label %empty
    i32 144, label %empty i32 169, label %empty i32 196, label %empty
    i32 225, label %empty i32 256, label %empty i32 289, label %empty
    i32 324, label %empty i32 361, label %empty i32 400, label %empty
    i32 441, label %empty i32 484, label %empty i32 529, label %empty
    i32 576, label %empty i32 625, label %empty i32 676, label %empty
    i32 729, label %empty i32 784, label %empty i32 841, label %empty
    i32 900, label %empty i32 961, label %empty i32 1024, label %empty
  ]
empty:
  br label %loop
}

; Only the inner loop, which goes, must make progress.
define void @outer_loop_may_spin(i1 %c) {
entry:
  br label %outer
outer:
  call void @f()
  br label %inner
inner:
  call void @g()
  br i1 false, label %inner, label %outer, !llvm.loop !1
}

; Here the edge that goes closes no loop.
define void @loop_keeps_its_promise() {
entry:
  br label %loop
loop:
  call void @f()
  br i1 true, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; A lane of %swapped may be poison where that of the condition is not, so the copy keeps its select.
define void @poison_in_another_lane(i1 %c, i1 %d, <2 x i8> %x, ptr %p) {
entry:
  %swapped = shufflevector <2 x i8> %x, <2 x i8> %x, <2 x i32> <i32 1, i32 0>
  %zero = icmp eq <2 x i8> %x, zeroinitializer
  br i1 %c, label %arm, label %test
arm:
  call void @f()
  br label %test
test:
  %go = phi i1 [ true, %arm ], [ %d, %entry ]
  %v = select <2 x i1> %zero, <2 x i8> undef, <2 x i8> %swapped
  store <2 x i8> %v, ptr %p
  br i1 %go, label %more, label %done
more:
  call void @g()
  br label %done
done:
  ret void
}

declare i32 @next(i32)
declare void @f()
declare void @g()
declare void @use(ptr)
declare ptr @get()
declare i32 @personality(...)

!0 = !{i32 0, i32 9}
!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}}
