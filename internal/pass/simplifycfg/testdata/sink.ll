; RUN: -passes=simplifycfg<sink-common-insts;no-speculate-blocks>

declare void @a()
declare void @b()
declare void @two(i32, i32)
declare void @barrier() convergent
declare void @fail(i32) noreturn
declare i32 @try(i32)
declare i32 @personality(...)

define void @chain(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @a()
  %u = add nsw i32 %x, 5
  store i32 %u, ptr %p
  br label %end
b:
  call void @b()
  %v = add i32 %x, 7
  store i32 %v, ptr %p
  br label %end
end:
  ret void
}

define void @two_phis(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @two(i32 1, i32 2)
  br label %end
b:
  call void @two(i32 3, i32 4)
  br label %end
end:
  ret void
}

define void @two_phis_before_the_end(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @two(i32 1, i32 2)
  br label %end
b:
  call void @two(i32 3, i32 4)
  br label %end
end:
  call void @fail(i32 0)
  unreachable
}

define void @address(i1 %c, ptr %p, ptr %q) {
entry:
  %field = getelementptr i8, ptr %p, i64 8
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr %field
  br label %end
b:
  store i32 0, ptr %q
  br label %end
end:
  ret void
}

define i32 @some_of_the_predecessors(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %end [ i32 1, label %a  i32 9, label %b ]
a:
  call void @a()
  %u = call i32 @try(i32 1)
  br label %end
b:
  call void @b()
  %v = call i32 @try(i32 2)
  br label %end
end:
  %r = phi i32 [ %y, %entry ], [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

; Each arm's result goes to another phi, so one instruction cannot serve both.
define i32 @used_crosswise(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = call i32 @try(i32 1)
  br label %end
b:
  %v = call i32 @try(i32 2)
  br label %end
end:
  %r = phi i32 [ %u, %a ], [ 0, %b ]
  %s = phi i32 [ 0, %a ], [ %v, %b ]
  %d = sub i32 %r, %s
  ret i32 %d
}

define i32 @divisors(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  %u = udiv i32 %x, 3
  br label %end
b:
  %v = udiv i32 %x, 5
  br label %end
end:
  %r = phi i32 [ %u, %a ], [ %v, %b ]
  ret i32 %r
}

define void @convergent(i1 %c) convergent {
entry:
  br i1 %c, label %a, label %b
a:
  call void @a()
  call void @barrier()
  br label %end
b:
  call void @barrier()
  br label %end
end:
  ret void
}

define void @invokes_that_never_return(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %a, label %b
a:
  invoke void @fail(i32 1) to label %never unwind label %pad
b:
  invoke void @fail(i32 2) to label %nor unwind label %pad
never:
  unreachable
nor:
  unreachable
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @a()
  resume { ptr, i32 } %e
}

define i32 @invokes_that_return(i32 %x) personality ptr @personality {
entry:
  switch i32 %x, label %apart [ i32 1, label %a  i32 9, label %b ]
a:
  %u = invoke i32 @try(i32 1) to label %end unwind label %pad
b:
  %v = invoke i32 @try(i32 2) to label %end unwind label %pad
apart:
  %w = invoke i32 @try(i32 3) nomerge to label %end unwind label %pad
end:
  %r = phi i32 [ %u, %a ], [ %v, %b ], [ %w, %apart ]
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @a()
  resume { ptr, i32 } %e
}
