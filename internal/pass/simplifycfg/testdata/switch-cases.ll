; RUN: -passes=simplifycfg<switch-range-to-icmp;forward-switch-cond>
target datalayout = "n8:16:32:64"

declare void @a()
declare void @b()

define void @dead_and_missing(i32 %x) {
entry:
  %v = and i32 %x, 6
  switch i32 %v, label %a [ i32 1, label %b  i32 0, label %b  i32 6, label %b  i32 2, label %end ], !prof !{!"branch_weights", i32 9, i32 1, i32 2, i32 3, i32 4}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @few_values(i1 %c, i1 %d) {
entry:
  %inner = select i1 %c, i32 9, i32 22
  %v = select i1 %d, i32 %inner, i32 3
  switch i32 %v, label %b [ i32 3, label %a  i32 11, label %a  i32 9, label %end  i32 22, label %a ]
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @clamped(i32 %x) {
entry:
  %v = call i32 @llvm.umin.i32(i32 %x, i32 5)
  switch i32 %v, label %never [ i32 0, label %a  i32 5, label %end  i32 6, label %a  i32 2, label %b ], !prof !{!"branch_weights", i32 0, i32 1, i32 2, i32 3, i32 4}
never:
  unreachable
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @run(i32 %x) {
entry:
  switch i32 %x, label %b [ i32 7, label %a  i32 5, label %a  i32 6, label %a ], !prof !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @run_that_wraps(i8 %x) {
entry:
  switch i8 %x, label %b [ i8 -1, label %a  i8 0, label %a  i8 1, label %a ]
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @order(i32 %x, i32 %y) {
entry:
  %v = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
  switch i8 %v, label %b [ i8 -1, label %a  i8 1, label %a ], !prof !{!"branch_weights", i32 1, i32 2, i32 3}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @on_select(i1 %c) {
entry:
  %v = select i1 %c, i32 2, i32 7
  switch i32 %v, label %b [ i32 1, label %end  i32 2, label %a ], !prof !{!"branch_weights", i32 1, i32 2, i32 3}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @indirect_on_select(i1 %c) {
entry:
  %p = select i1 %c, ptr blockaddress(@indirect_on_select, %a), ptr blockaddress(@indirect_on_select, %b)
  indirectbr ptr %p, [ label %a, label %a, label %end, label %b ]
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @stride(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 -8, label %a  i32 0, label %b  i32 8, label %a  i32 24, label %b ]
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @stride_too_sparse(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 0, label %a  i32 4, label %b  i32 8, label %a  i32 400, label %b ]
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @powers(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 1, label %a  i32 4, label %b  i32 16, label %a  i32 64, label %b ], !prof !{!"branch_weights", i32 20, i32 1, i32 2, i32 3, i32 4}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define i32 @forwarded(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %other [ i32 1, label %one  i32 20, label %twenty  i32 90, label %end ]
one:
  br label %end
twenty:
  br label %end
other:
  call void @a()
  br label %end
end:
  %r = phi i32 [ 1, %one ], [ 20, %twenty ], [ %y, %entry ], [ 0, %other ]
  ret i32 %r
}

define void @indirect_targets(ptr %p) {
entry:
  indirectbr ptr %p, [ label %a, label %a, label %end, label %b ], !prof !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
a:
  store ptr blockaddress(@indirect_targets, %b), ptr %p
  br label %end
b:
  store ptr blockaddress(@indirect_targets, %a), ptr %p
  br label %end
end:
  ret void
}

define void @latch(ptr %p) {
entry:
  br label %loop
loop:
  %x = load volatile i32, ptr %p
  switch i32 %x, label %end [ i32 1, label %loop  i32 2, label %loop ], !llvm.loop !0
end:
  ret void
}

!0 = distinct !{!0}
