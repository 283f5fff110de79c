; RUN: -passes=if-convert
target triple = "x86_64-unknown-linux-gnu"

declare void @handle(i32)

; The two common cases are peeled and flattened. The others keep their switch and their weights.
define i32 @two_common(i32 %symbol, i32 %x) {
head:
  switch i32 %symbol, label %join [ i32 0, label %flush
                                    i32 1, label %zero
                                    i32 2, label %one
                                    i32 3, label %join ], !prof !1, !unpredictable !0
zero:
  %half = lshr i32 %x, 1
  br label %join
one:
  %more = add i32 %x, 7
  br label %join
flush:
  call void @handle(i32 %x)
  br label %join
join:
  %r = phi i32 [ %half, %zero ], [ %more, %one ], [ 0, %flush ], [ %x, %head ], [ %x, %head ]
  ret i32 %r
}

; The common values lead to one block, so the switch is predicted better than tests of each would be.
define void @shared_block(i32 %symbol) {
head:
  switch i32 %symbol, label %done [ i32 0, label %other
                                    i32 1, label %space
                                    i32 2, label %space
                                    i32 3, label %done ], !prof !1, !unpredictable !0
space:
  call void @handle(i32 1)
  br label %done
other:
  call void @handle(i32 2)
  br label %done
done:
  ret void
}

; Nothing says which cases are common.
define i32 @no_weights(i2 %symbol) {
head:
  switch i2 %symbol, label %never [ i2 0, label %a
                                    i2 1, label %b
                                    i2 2, label %c
                                    i2 3, label %d ], !unpredictable !0
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
d:
  ret i32 4
never:
  unreachable
}

; The weights put the last case of a small switch first.
define void @likeliest_first(i32 %symbol, ptr %p) {
head:
  switch i32 %symbol, label %done [ i32 10, label %seldom
                                    i32 20, label %often ], !prof !2, !unpredictable !0
seldom:
  call void @handle(i32 1)
  br label %done
often:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

!0 = !{}
!1 = !{!"branch_weights", i32 1, i32 2, i32 450, i32 544, i32 3}
!2 = !{!"branch_weights", i32 40, i32 1, i32 59}
