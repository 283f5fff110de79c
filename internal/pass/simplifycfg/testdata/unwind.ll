; RUN: -passes=simplifycfg

declare void @may_throw()
declare void @cannot_throw() nounwind
declare void @throw() noreturn
declare void @use(i32)
declare i32 @__gxx_personality_v0(...)
declare i32 @__CxxFrameHandler3(...)
declare i32 @__C_specific_handler(...)

define void @invokes() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @cannot_throw() to label %second unwind label %pad
second:
  invoke void @throw() to label %never unwind label %pad
never:
  call void @use(i32 0)
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @use(i32 1)
  resume { ptr, i32 } %e
}

; This personality also catches hardware faults.
define void @faults() personality ptr @__C_specific_handler {
entry:
  invoke void @cannot_throw() to label %done unwind label %pad
pad:
  %p = cleanuppad within none []
  call void @use(i32 0) [ "funclet"(token %p) ]
  cleanupret from %p unwind to caller
done:
  ret void
}

define void @idle_and_busy_pads() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw() to label %second unwind label %idle
second:
  invoke void @may_throw() to label %third unwind label %busy
third:
  invoke void @may_throw() to label %done unwind label %doomed
done:
  ret void
idle:
  %a = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %a
busy:
  %b = landingpad { ptr, i32 } cleanup
  call void @use(i32 0)
  resume { ptr, i32 } %b
doomed:
  %c = landingpad { ptr, i32 } cleanup
  unreachable
}

define void @twin_pads() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @may_throw() to label %second unwind label %a
second:
  invoke void @may_throw() to label %done unwind label %b
a:
  %x = landingpad { ptr, i32 } catch ptr null
  br label %handle
b:
  %y = landingpad { ptr, i32 } catch ptr null
  br label %handle
handle:
  call void @use(i32 0)
  br label %done
done:
  ret void
}

; The idle cleanup goes, and its phi is merged into that of the next pad.
define void @idle_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %second unwind label %idle
second:
  invoke void @may_throw() to label %third unwind label %idle
third:
  invoke void @may_throw() to label %done unwind label %outer
idle:
  %step = phi i32 [ 1, %entry ], [ 2, %second ]
  %p = cleanuppad within none []
  cleanupret from %p unwind label %outer
outer:
  %at = phi i32 [ %step, %idle ], [ 3, %third ]
  %q = cleanuppad within none []
  call void @use(i32 %at) [ "funclet"(token %q) ]
  cleanupret from %q unwind label %last
last:
  %r = cleanuppad within none []
  call void @use(i32 4) [ "funclet"(token %r) ]
  cleanupret from %r unwind to caller
done:
  ret void
}

define void @twin_handlers() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %first, label %again] unwind to caller
first:
  %p = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %p to label %done
again:
  %q = catchpad within %s [ptr null, i32 64, ptr null]
  call void @use(i32 0) [ "funclet"(token %q) ]
  catchret from %q to label %done
done:
  ret void
}
