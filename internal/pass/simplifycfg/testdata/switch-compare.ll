; RUN: -passes=simplifycfg
target datalayout = "n8:16:32:64-ni:1"

declare void @a()
declare void @b()
declare void @c()

define void @else_if(i32 %x) {
entry:
  %is4 = icmp eq i32 %x, 4
  br i1 %is4, label %a, label %next, !prof !{!"branch_weights", i32 3, i32 10}
next:
  %not9 = icmp ne i32 %x, 9
  br i1 %not9, label %end, label %b, !prof !{!"branch_weights", i32 5, i32 7}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

; The products of these weights do not fit 64 bits.
define void @heavy(i32 %x) {
entry:
  switch i32 %x, label %next [ i32 1, label %a  i32 50, label %next ], !prof !{!"branch_weights", i32 -1, i32 -1, i32 -1}
next:
  switch i32 %x, label %end [ i32 20, label %b  i32 77, label %b ], !prof !{!"branch_weights", i32 -1, i32 -1, i32 -1}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define i32 @phis_disagree(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %a [ i32 1, label %end  i32 20, label %next  i32 77, label %next ]
next:
  switch i32 %x, label %a [ i32 20, label %end  i32 99, label %end ]
a:
  call void @a()
  br label %end
end:
  %r = phi i32 [ %y, %entry ], [ 2, %next ], [ 2, %next ], [ 3, %a ]
  ret i32 %r
}

define void @ruled_out(i32 %x) {
entry:
  switch i32 %x, label %next [ i32 1, label %a  i32 80, label %end ]
next:
  call void @c()
  switch i32 %x, label %end [ i32 1, label %b  i32 9, label %a  i32 30, label %b ], !prof !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @known(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 1, label %next  i32 80, label %b ]
next:
  call void @c()
  %odd = trunc nuw i32 %x to i1
  br i1 %odd, label %a, label %b
a:
  call void @a()
  br label %end
b:
  call void @b()
  br label %end
end:
  ret void
}

define void @stuck(i32 %x) {
entry:
  switch i32 %x, label %end [ i32 1, label %spin  i32 20, label %spin  i32 80, label %a ]
spin:
  %again = icmp eq i32 %x, 1
  br i1 %again, label %spin, label %a
a:
  call void @a()
  br label %end
end:
  ret void
}

define void @chain(i32 %x, i1 %other) {
entry:
  %masked = and i32 %x, -3
  %t1 = icmp eq i32 %masked, 4
  %shifted = add i32 %x, -40
  %t2 = icmp ult i32 %shifted, 2
  %o1 = select i1 %t1, i1 true, i1 %other
  %o2 = or i1 %o1, %t2
  br i1 %o2, label %a, label %end, !prof !{!"branch_weights", i32 40, i32 7}
a:
  call void @a()
  br label %end
end:
  ret void
}

define void @chain_of_neighbours(i32 %x) {
entry:
  %t1 = icmp ne i32 %x, 6
  %t2 = icmp ne i32 %x, 5
  %both = and i1 %t1, %t2
  br i1 %both, label %a, label %end, !prof !{!"branch_weights", i32 40, i32 7}
a:
  call void @a()
  br label %end
end:
  ret void
}

define void @chain_of_pointers(ptr %p) {
entry:
  %t1 = icmp eq ptr %p, null
  %t2 = icmp eq ptr %p, inttoptr (i64 9 to ptr)
  %either = or i1 %t1, %t2
  br i1 %either, label %a, label %end
a:
  call void @a()
  br label %end
end:
  ret void
}

; Such a pointer has no stable number.
define void @chain_of_non_integral(ptr addrspace(1) %p) {
entry:
  %t1 = icmp eq ptr addrspace(1) %p, null
  %t2 = icmp eq ptr addrspace(1) %p, inttoptr (i64 9 to ptr addrspace(1))
  %either = or i1 %t1, %t2
  br i1 %either, label %a, label %end
a:
  call void @a()
  br label %end
end:
  ret void
}

define i32 @compared_in_default(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %default [ i32 1, label %end  i32 7, label %a ], !prof !{!"branch_weights", i32 10, i32 1, i32 2}
default:
  %is = icmp eq i32 %x, 20
  %v = select i1 %is, i32 %y, i32 5
  br label %end
a:
  call void @a()
  br label %end
end:
  %r = phi i32 [ 1, %entry ], [ 2, %a ], [ %v, %default ]
  ret i32 %r
}
