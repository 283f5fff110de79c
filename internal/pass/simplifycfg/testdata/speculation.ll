; RUN: -passes=simplifycfg
target triple = "x86_64-unknown-linux-gnu"

@shared = global i32 0
declare void @hit()
declare void @fill(ptr captures(none))
declare i32 @lanes() convergent speculatable nounwind willreturn memory(none)
declare i32 @pure(i32) speculatable nounwind willreturn memory(none)

; The select keeps the branch's hints and the phi's flags; the load loses !noundef.
define float @diamond(i1 %c, float %x, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %a, label %b, !prof !0, !unpredictable !2
a:
  %l = load float, ptr %p, !noundef !2
  br label %join
b:
  %n = fneg float %x
  br label %join
join:
  %r = phi nnan float [ %l, %a ], [ %n, %b ]
  ret float %r
}

define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join, !prof !1
arm:
  %m = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %m, %arm ], [ 0, %entry ]
  ret i32 %r
}

define i32 @too_long(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = udiv i32 %x, 3
  %b = udiv i32 %a, 5
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 0, %entry ]
  ret i32 %r
}

define i32 @may_trap(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %q = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %q, %arm ], [ 0, %entry ]
  ret i32 %r
}

define i32 @convergent(i1 %c) convergent {
entry:
  br i1 %c, label %arm, label %join
arm:
  %n = call i32 @lanes()
  br label %join
join:
  %r = phi i32 [ %n, %arm ], [ 0, %entry ]
  ret i32 %r
}

define void @on_fcmp(ptr %p, float %x) {
entry:
  %c = fcmp olt float %x, 0.0
  store i32 0, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}

define void @private_store(i32 %v) {
entry:
  %slot = alloca i32
  call void @fill(ptr %slot)
  %old = load i32, ptr %slot
  %c = icmp ult i32 %old, %v
  br i1 %c, label %arm, label %join
arm:
  store i32 %v, ptr %slot
  br label %join
join:
  call void @fill(ptr %slot)
  ret void
}

define void @racing_store(i32 %v) {
entry:
  %old = load i32, ptr @shared
  %c = icmp ult i32 %old, %v
  br i1 %c, label %arm, label %join
arm:
  store i32 %v, ptr @shared
  br label %join
join:
  ret void
}

; The merged store has the smaller alignment.
define void @two_stores(i1 %a, i1 %b, ptr %p) {
entry:
  br i1 %a, label %first, label %middle, !prof !0
first:
  store i32 1, ptr %p, align 2
  br label %middle
middle:
  br i1 %b, label %join, label %second, !prof !0
second:
  store i32 2, ptr %p, align 8
  br label %join
join:
  ret void
}

; The call reads no memory, but it may never return.
define void @stores_around_call(i1 %a, i1 %b, ptr %p) {
entry:
  br i1 %a, label %first, label %middle
first:
  store i32 1, ptr %p
  br label %middle
middle:
  call void @hit() memory(none)
  br i1 %b, label %second, label %join
second:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

; The second condition may be poison, so a select joins it.
define void @common_dest(i32 %x, i32 %y) {
entry:
  %a = icmp slt i32 %x, 0
  br i1 %a, label %done, label %more, !prof !0
more:
  %n = call noundef i32 @pure(i32 noundef %y)
  %b = icmp ugt i32 %n, 6
  br i1 %b, label %yes, label %done, !prof !0
yes:
  call void @hit()
  br label %done
done:
  ret void
}

; Poison in %y would have been fatal at the first call, so a plain and will do.
define void @common_dest_not_poison(i1 %a, i32 %y) {
entry:
  %n = call i32 @pure(i32 noundef %y)
  br i1 %a, label %more, label %done
more:
  %b = icmp ugt i32 %y, 6
  br i1 %b, label %yes, label %done
yes:
  call void @hit()
  br label %done
done:
  ret void
}

define void @too_many_bonus(i1 %a, i32 %y) {
entry:
  br i1 %a, label %more, label %done
more:
  %m = mul i32 %y, %y
  %n = add i32 %m, %y
  %b = icmp ugt i32 %n, 6
  br i1 %b, label %yes, label %done
yes:
  call void @hit()
  br label %done
done:
  ret void
}

define i32 @bare_branch(i1 %a, i1 %b) {
entry:
  br i1 %a, label %join, label %more, !prof !0
more:
  br i1 %b, label %work, label %join
work:
  call void @hit()
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %more ], [ 3, %work ]
  ret i32 %r
}

define void @crossed(i1 %x, i1 %y) {
entry:
  br i1 %x, label %a, label %b, !prof !0
a:
  br i1 %y, label %same, label %differ
b:
  br i1 %y, label %differ, label %same
same:
  call void @hit()
  br label %differ
differ:
  ret void
}

define void @widen(i1 %a, ptr %p) {
entry:
  %w = call i1 @llvm.experimental.widenable.condition()
  %guard = and i1 %a, %w
  br i1 %guard, label %check, label %exit
check:
  %b = load i1, ptr %p
  br i1 %b, label %go, label %second_exit
go:
  ret void
exit:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
second_exit:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 5}
!1 = !{!"branch_weights", i32 1, i32 2000}
!2 = !{}
