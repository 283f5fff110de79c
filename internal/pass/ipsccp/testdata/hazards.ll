; RUN: -passes=ipsccp<no-func-spec>
; RUN: -passes=ipsccp -force-specialization=true
; What is known here must not be used.

$grouped = comdat any

@object = global i32 0
@perThread = thread_local global i32 0
@member = internal global i32 0, comdat($grouped)

declare void @abort() noreturn
declare void @use(...)

; The call stays, although an unused allocation could go.
define internal ptr @failing_allocator() allockind("alloc,uninitialized") {
  call void @abort()
  unreachable
}

define void @allocates() {
  %p = call ptr @failing_allocator()
  call void (...) @use(ptr %p)
  ret void
}

; Another thread may load these.
@lanes = internal global <2 x ptr> undef
@distance = internal global i64 undef

define void @publishes() {
  store <2 x ptr> <ptr @object, ptr @perThread>, ptr @lanes
  store i64 sub (i64 0, i64 ptrtoint (ptr @perThread to i64)), ptr @distance
  ret void
}

define void @subscribes() {
  %lanes = load <2 x ptr>, ptr @lanes
  %distance = load i64, ptr @distance
  call void (...) @use(<2 x ptr> %lanes, i64 %distance)
  ret void
}

; The linker may drop @member and keep this function.
define internal void @outside(ptr %p) {
  call void (...) @use(ptr %p)
  ret void
}

define linkonce_odr void @grouped() comdat {
  call void @outside(ptr @member)
  ret void
}

; Its caller goes on saying that it writes only through its argument.
define internal void @confined(ptr %p) memory(argmem: write) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  ret void
}

define void @unchangeable() noinline optnone {
  call void @confined(ptr @object) memory(argmem: write)
  ret void
}

define <2 x i32> @undef_is_not_poison(i1 %c) {
  %r = select i1 %c, <2 x i32> undef, <2 x i32> <i32 1, i32 poison>
  ret <2 x i32> %r
}

define void @null_slot() {
  %slot = alloca i32
  %null = icmp eq ptr %slot, null
  call void @llvm.assume(i1 %null)
  call void @llvm.lifetime.start.p0(ptr %slot)
  ret void
}

; No initializer can hold this value.
define void @reads(ptr readonly captures(none) %p) {
  %x = load i64, ptr %p
  call void (...) @use(i64 %x)
  ret void
}

define void @fills_slot() {
  %slot = alloca i64
  store i64 xor (i64 ptrtoint (ptr @object to i64), i64 5), ptr %slot
  call void @reads(ptr %slot)
  ret void
}

; Only metadata refers to these.
@companion = internal global i32 1
@needed = internal global i32 2
@follower = global i32 0, section "list", !associated !0, !implicit.ref !1

!0 = !{ptr @companion}
!1 = !{ptr @needed}
