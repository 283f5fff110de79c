; RUN: -passes=spec-phis

declare void @may_exit()
declare i32 @plain(i32) speculatable nounwind willreturn memory(none)

define i32 @divisor(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 0, %b ]
  call void @may_exit()
  %r = udiv i32 %x, %k
  ret i32 %r
}

; The load may be speculated, but not moved above the store.
define i32 @load(i1 %c, ptr dereferenceable(4) align 4 %p) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  store i32 1, ptr %p
  %x = load i32, ptr %p
  %r = add i32 %x, %k
  ret i32 %r
}

define void @store(i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  store i32 %k, ptr %p
  ret void
}

define i32 @used_below(i1 %c, i32 %x) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  br label %below
below:
  %r = add i32 %x, %k
  ret i32 %r
}

; The copies may run where the original did not, so they promise less.
define i32 @promises(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
  call void @may_exit()
  %r = call noundef i32 @plain(i32 %k)
  ret i32 %r
}

; After the suspension another thread may run the coroutine, and the address is that thread's.
@counter = thread_local global [16 x i8] zeroinitializer

define i64 @coroutine(i1 %c) presplitcoroutine {
entry:
  br i1 %c, label %a, label %join
a:
  br label %join
join:
  %k = phi i64 [ 7, %a ], [ 11, %entry ]
  %resumed = call i8 @llvm.coro.suspend(token none, i1 false)
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  %address = ptrtoint ptr %mine to i64
  %r = add i64 %address, %k
  ret i64 %r
}
