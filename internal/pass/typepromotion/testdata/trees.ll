; RUN: -passes=typepromotion

target triple = "aarch64-unknown-linux-gnu"

declare zeroext i8 @filter(i8)

define i8 @sources_and_sinks(i8 zeroext %a, ptr %p) {
  %b = load i8, ptr %p
  %m = and i8 %a, %b
  %f = call zeroext i8 @filter(i8 %m)
  %o = or i8 %m, %f
  %big = icmp ugt i8 %o, 200
  %negative = icmp slt i8 %o, 0
  %r = select i1 %big, i8 %o, i8 undef
  %low = trunc i8 %r to i4
  store i4 %low, ptr %p
  %long = zext i8 %r to i64
  ret i8 %r
}

define i1 @one_gains(ptr %p) {
  %a = load i8, ptr %p
  %c = icmp eq i8 %a, 7
  ret i1 %c
}

define i1 @arguments_need_extending(i8 %a, i8 %b) {
  %m = and i8 %a, %b
  %c = icmp ult i8 %m, 7
  ret i1 %c
}

define i1 @a_wrap_pays_for_one(i8 %a) {
  %d = add i8 %a, -48
  %c = icmp ult i8 %d, 10
  ret i1 %c
}

define i1 @may_wrap(i8 zeroext %a, i8 zeroext %b) {
  %s = add i8 %a, %b
  %c = icmp ult i8 %s, 10
  ret i1 %c
}

define ptr @signed_index(i8 zeroext %a, ptr %p) {
  %i = or i8 %a, 2
  %c = icmp ugt i8 %i, 9
  %q = getelementptr i8, ptr %p, i8 %i
  ret ptr %q
}

; Nothing may come between a musttail call and its return.
define zeroext i8 @tail(i8 %a) {
  %i = or i8 %a, 2
  %j = xor i8 %i, 1
  %c = icmp ugt i8 %j, 9
  br label %leave
leave:
  %r = musttail call zeroext i8 @filter(i8 %j)
  ret i8 %r
}

define i1 @unreachable_cycle(ptr %p) {
  ret i1 false
dead:
  %low = trunc i8 %wide to i4
  %wide = zext i4 %low to i8
  %c = icmp ult i8 %wide, 3
  ret i1 %c
}

declare i8 @llvm.experimental.deoptimize.i8(...)

define i8 @deoptimizes(i8 zeroext %a) {
  %half = lshr i8 %a, 1
  %mixed = xor i8 %half, 3
  %c = icmp ult i8 %mixed, 9
  br i1 %c, label %leave, label %stay
leave:
  %r = call zeroext i8 (...) @llvm.experimental.deoptimize.i8(i8 %mixed) [ "deopt"() ]
  ret i8 %r
stay:
  ret i8 0
}
