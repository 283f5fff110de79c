; RUN: -passes=simplifycfg<hoist-common-insts;no-speculate-blocks> -simplifycfg-hoist-common-skip-limit=1

declare void @a()
declare void @b()
declare void @use(i32)
declare void @pure_but_may_hang(i32) nounwind memory(none)
declare void @barrier() convergent
declare i32 @tail(i1, ptr)

define void @commuted(i1 %c, i32 %x, i32 %y, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = add nsw nuw i32 %x, %y
  %less = icmp slt i32 %u, 4
  store i1 %less, ptr %p
  call void @a()
  ret void
b:
  %v = add nuw i32 %y, %x
  %more = icmp sgt i32 4, %v
  store i1 %more, ptr %p
  call void @b()
  ret void
}

define i32 @whole_arms(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 3, i32 4}
a:
  %u = load i32, ptr %p, !range !{i32 0, i32 4}, !noundef !{}
  br label %end
b:
  %v = load i32, ptr %p, !range !{i32 8, i32 9}
  br label %end
end:
  %r = phi i32 [ %u, %a ], [ 7, %b ]
  ret i32 %r
}

define void @from_cases(i32 %x) {
entry:
  switch i32 %x, label %never [ i32 1, label %a  i32 7, label %b  i32 90, label %b ]
never:
  unreachable
a:
  call void @use(i32 %x)
  call void @a()
  ret void
b:
  call void @use(i32 %x)
  call void @b()
  ret void
}

define i32 @load_past_store(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %q
  %u = load i32, ptr %p
  ret i32 %u
b:
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @store_past_load(i1 %c, ptr %p, ptr %q, ptr %r) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %u
b:
  %v = load i32, ptr %r
  store i32 1, ptr %p
  ret i32 %v
}

define i32 @division_past_hang(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @pure_but_may_hang(i32 1)
  %u = udiv i32 %x, %y
  ret i32 %u
b:
  call void @pure_but_may_hang(i32 2)
  %v = udiv i32 %x, %y
  ret i32 %v
}

; The call may now run where it did not, so it loses its noundef.
define i32 @promise_past_hang(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @pure_but_may_hang(i32 1)
  %u = call noundef i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %u
b:
  call void @pure_but_may_hang(i32 2)
  %v = call noundef i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %v
}

define i32 @too_far_down(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @a()
  call void @a()
  %u = mul i32 %x, 3
  ret i32 %u
b:
  call void @b()
  call void @b()
  %v = mul i32 %x, 3
  ret i32 %v
}

define void @convergent(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  call void @barrier()
  ret void
b:
  call void @barrier()
  ret void
}

define i32 @must_tail(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = musttail call i32 @tail(i1 %c, ptr %p)
  ret i32 %u
b:
  %v = musttail call i32 @tail(i1 %c, ptr %p)
  ret i32 %v
}
