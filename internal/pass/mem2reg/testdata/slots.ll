; RUN: -passes=mem2reg

declare void @use(i32)
declare void @escape(ptr)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)

define i32 @loop(i32 %n) {
entry:
  %i = alloca i32
  %scratch = alloca i32
  call void @llvm.lifetime.start.p0(ptr %i)
  store i32 0, ptr %i
  br label %head
head:
  %old = load i32, ptr %i
  %new = add i32 %old, 1
  store i32 %new, ptr %scratch
  %copy = load i32, ptr %scratch
  store i32 %copy, ptr %i
  %more = icmp slt i32 %new, %n
  br i1 %more, label %head, label %done
dead:
  store i32 9, ptr %i
  br label %head
done:
  %r = load i32, ptr %i
  ret i32 %r
}

; An unwritten slot is undef, which a value that may be poison cannot stand for.
define void @maybe_written(i1 %c, i32 %risky, i32 noundef %sure) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %write, label %read
write:
  store i32 %risky, ptr %a
  store i32 %sure, ptr %b
  br label %read
read:
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  call void @use(i32 %x)
  call void @use(i32 %y)
  ret void
}

define i32 @address_in_a_slot() {
  %inner = alloca i32
  %outer = alloca ptr
  store ptr %inner, ptr %outer
  %p = load ptr, ptr %outer
  store i32 7, ptr %p
  %r = load i32, ptr %inner
  ret i32 %r
}

define void @stay() {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  call void @escape(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store i8 1, ptr %punned
  ret void
}

define ptr @promises(ptr %p) {
  %slot = alloca ptr
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %slot), "align"(ptr %p, i64 8) ]
  store ptr %p, ptr %slot
  %r = load ptr, ptr %slot, !nonnull !{}, !noundef !{}
  ret ptr %r
}

; Whatever the order of the slots, each load is replaced once, by the end of the chain.
define i32 @copies(i32 %x) {
  %c = alloca i32
  %a = alloca i32
  %b = alloca i32
  %self = alloca i32
  store i32 %x, ptr %a
  %va = load i32, ptr %a
  store i32 %va, ptr %b
  %vb = load i32, ptr %b
  store i32 %vb, ptr %c
  %vc = load i32, ptr %c
  ret i32 %vc
dead:
  %own = load i32, ptr %self
  store i32 %own, ptr %self
  ret i32 %own
}
