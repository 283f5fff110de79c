; RUN: -passes=simplifycfg<no-speculate-blocks>

declare void @use(i32)
declare void @abort() noreturn
declare i1 @test()
declare i32 @next(i32)
declare void @barrier() convergent

define void @dead_ends(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 0, label %aborts
                               i32 1, label %null
                               i32 2, label %volatile ]
aborts:
  call void @abort()
  br label %loop
loop:
  call void @use(i32 0)
  br label %loop
null:
  store i32 0, ptr null
  br label %done
volatile:
  store volatile i32 0, ptr null
  br label %done
done:
  ret void
}

define i32 @exits(i1 %c) {
entry:
  br i1 %c, label %early, label %late
early:
  call void @use(i32 1)
  ret i32 1
late:
  call void @use(i32 2)
  ret i32 2
}

define i32 @musttail(i32 %x) {
entry:
  %c = call i1 @test()
  br i1 %c, label %tail, label %plain
tail:
  %r = musttail call i32 @next(i32 %x)
  ret i32 %r
plain:
  ret i32 0
}

define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 3
  br i1 %small, label %inner, label %done
inner:
  call void @use(i32 0)
  %medium = icmp ult i32 %x, 9
  br i1 %medium, label %yes, label %done
yes:
  call void @use(i32 1)
  br label %done
done:
  ret void
}

; Merging %a and %b makes twins of %p and %q. Only one of them promised nnan.
define float @twin_phis(float %x) {
entry:
  br label %loop
loop:
  %p = phi float [ 1.0, %entry ], [ %a, %loop ]
  %q = phi float [ 1.0, %entry ], [ %b, %loop ]
  %a = phi nnan float [ 0.0, %entry ], [ %x, %loop ]
  %b = phi float [ 0.0, %entry ], [ %x, %loop ]
  %c = call i1 @test()
  br i1 %c, label %loop, label %done
done:
  %r = fadd float %p, %q
  ret float %r
}

; %x may be poison, which must not take the place of undef.
define i32 @undef_stays(i1 %c, i32 %x) {
entry:
  br i1 %c, label %empty, label %join
empty:
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ %x, %empty ]
  ret i32 %r
}

define i32 @undef_merges(i1 %c, i32 noundef %x) {
entry:
  br i1 %c, label %empty, label %join
empty:
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ %x, %empty ]
  ret i32 %r
}

define void @latch_hints() {
entry:
  br label %head
head:
  %c = call i1 @test()
  br i1 %c, label %latch, label %done
latch:
  br label %head, !llvm.loop !0
done:
  ret void
}

define void @null_path(i1 %c, ptr %p) {
entry:
  br i1 %c, label %work, label %join
work:
  call void @use(i32 0)
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %work ]
  %field = getelementptr i8, ptr %q, i64 8
  store i32 0, ptr %field
  ret void
}

; The call may not return, so the store is not sure to run.
define void @null_path_not_reached(i1 %c, ptr %p) {
entry:
  br i1 %c, label %work, label %join
work:
  call void @use(i32 0)
  br label %join
join:
  %q = phi ptr [ null, %entry ], [ %p, %work ]
  call void @use(i32 1)
  store i32 0, ptr %q
  ret void
}

define void @thread(i1 %c, i32 %x) {
entry:
  br i1 %c, label %ask, label %join
ask:
  %d = call i1 @test()
  br label %join
join:
  %go = phi i1 [ true, %entry ], [ %d, %ask ]
  %v = phi i32 [ 1, %entry ], [ %x, %ask ]
  %w = add i32 %v, 1
  call void @use(i32 %w)
  br i1 %go, label %yes, label %done
yes:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

define void @thread_convergent(i1 %c) convergent {
entry:
  br i1 %c, label %ask, label %join
ask:
  %d = call i1 @test()
  br label %join
join:
  %go = phi i1 [ true, %entry ], [ %d, %ask ]
  call void @barrier()
  br i1 %go, label %yes, label %done
yes:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

define void @thread_header() {
entry:
  br label %head
head:
  %go = phi i1 [ true, %entry ], [ %again, %body ]
  br i1 %go, label %body, label %done
body:
  %again = call i1 @test()
  br label %head
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
