; RUN: -passes=sccp

declare void @use(...)
declare i32 @effect()

; The value is 1 on every trip, which only an optimistic start can show.
define i32 @loop(i1 %more) {
entry:
  br label %head
head:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %odd = icmp ne i32 %x, 1
  br i1 %odd, label %never, label %latch
never:
  br label %latch
latch:
  %y = phi i32 [ 2, %never ], [ %x, %head ]
  br i1 %more, label %head, label %done
done:
  ret i32 %y
}

define void @branches(i32 %x, ptr %p) {
  %small = icmp ult i32 %x, 10
  %set = icmp ne ptr %p, null
  %both = select i1 %small, i1 %set, i1 false
  br i1 %both, label %yes, label %no
yes:
  %below = icmp slt i32 %x, 20
  %field = getelementptr inbounds i8, ptr %p, i32 %x
  %null = icmp eq ptr %field, null
  %wide = sext i32 %x to i64
  %sum = add i32 %x, 1
  %low = and i32 %x, 15
  %shifted = add i32 %x, -5
  %within = icmp ult i32 %shifted, 100
  call void (...) @use(i1 %below, i1 %null, i64 %wide, i32 %sum, i32 %low, i1 %within, i1 %small)
  ret void
no:
  %unknown = icmp ult i32 %x, 10
  call void (...) @use(i1 %unknown)
  ret void
}

define void @assumed(i32 %x) {
  %before = add i32 %x, 1
  %is = icmp eq i32 %x, 4
  call void @llvm.assume(i1 %is)
  %after = add i32 %x, 1
  call void (...) @use(i32 %before, i32 %after)
  ret void
}

define i32 @cases(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 2
  switch i32 %x, label %other [
    i32 0, label %join
    i32 1, label %one
    i32 2, label %join
    i32 3, label %other
  ], !prof !0
one:
  br label %join
other:
  br label %join
join:
  %r = phi i32 [ %x, %one ], [ 9, %other ], [ 7, %entry ], [ 7, %entry ]
  ret i32 %r
}

; Undef may take any value, so the range of the phi allows no flag.
define i32 @maybe_undef(i1 %c, i8 %b) {
entry:
  %small = zext i8 %b to i32
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ %small, %then ], [ undef, %entry ]
  %r = add i32 %x, 1
  ret i32 %r
}

; The result is known, but the call has an effect.
define i32 @known_but_needed() {
  %r = call range(i32 3, 4) i32 @effect()
  ret i32 %r
}

define i1 @overflow(i8 %b) {
  %x = zext i8 %b to i32
  %pair = call { i32, i1 } @llvm.umul.with.overflow(i32 %x, i32 %x)
  %wraps = extractvalue { i32, i1 } %pair, 1
  ret i1 %wraps
}

define void @computed_goto(i1 %c) {
  indirectbr ptr blockaddress(@computed_goto, %taken), [label %taken, label %addressed]
taken:
  call void (...) @use(ptr blockaddress(@computed_goto, %addressed))
  ret void
addressed:
  call void (...) @use()
  ret void
}

define i1 @constrained() strictfp {
  %idle = call i1 @llvm.experimental.constrained.fcmp.f32(float 1.0, float 2.0, metadata !"olt", metadata !"fpexcept.ignore") strictfp
  %kept = call i1 @llvm.experimental.constrained.fcmp.f32(float 1.0, float 2.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  %r = and i1 %idle, %kept
  ret i1 %r
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4, i32 5}
