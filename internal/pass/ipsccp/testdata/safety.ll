; RUN: -passes=ipsccp<no-func-spec>
; Nothing here may change, but for the comparison in @equal_pointers.

@object = global i32 0
@perThread = thread_local global i32 0
@shared = internal global ptr undef
@watched = internal global i32 0
@table = global ptr @address_taken
declare void @use(...)

define weak i32 @replaceable() {
  ret i32 1
}

define linkonce_odr i32 @inexact() {
  ret i32 1
}

define internal i32 @untouched(i32 %x) noinline optnone {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal void @copied(ptr byval(i32) %p) memory(read) {
  call void (...) @use(ptr %p)
  ret void
}

define internal void @miscalled(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

define internal void @address_taken(i32 %x) {
  call void (...) @use(i32 %x)
  ret void
}

define internal i32 @tail_called() {
  call void (...) @use()
  ret i32 1
}

define i32 @tail_caller() {
  %r = musttail call i32 @tail_called()
  ret i32 %r
}

define internal i32 @called_by_optnone() {
  ret i32 1
}

define i32 @optnone_caller() noinline optnone {
  %r = call i32 @called_by_optnone()
  ret i32 %r
}

define ptr @other_thread() {
  %p = load ptr, ptr @shared
  store ptr @perThread, ptr @shared
  ret ptr %p
}

define i1 @equal_pointers(ptr %p) {
  %same = icmp eq ptr %p, @object
  br i1 %same, label %yes, label %no
yes:
  store i32 1, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
no:
  ret i1 true
}

define void @main() {
  %a = call i32 @replaceable()
  %b = call i32 @inexact()
  %c = call i32 @untouched(i32 1)
  %d = load volatile i32, ptr @watched
  call void @copied(ptr byval(i32) @object)
  call void @miscalled(i32 1)
  call void @miscalled(i64 2)
  call void @address_taken(i32 1)
  call void (...) @use(i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}
