; RUN: -passes=ipsccp -force-specialization=true

; A call of @any may be hoisted to where %x is 7, so its default must stay. Its twin has promised nothing.
define internal i32 @any(i32 %x) speculatable nounwind willreturn memory(none) {
  switch i32 %x, label %other [ i32 0, label %zero  i32 1, label %one ]
zero:
  ret i32 5
one:
  ret i32 9
other:
  ret i32 0
}

define internal i32 @twin(i32 %x) nounwind willreturn memory(none) {
  switch i32 %x, label %other [ i32 0, label %zero  i32 1, label %one ]
zero:
  ret i32 5
one:
  ret i32 9
other:
  ret i32 0
}

define i32 @guarded(i32 noundef %x) {
  %small = icmp ult i32 %x, 2
  br i1 %small, label %call, label %skip
call:
  %a = call i32 @any(i32 %x)
  %b = call i32 @twin(i32 %x)
  %sum = add i32 %a, %b
  ret i32 %sum
skip:
  %c = call i32 @any(i32 1)
  ret i32 %c
}

@g = global i32 0

; The address is poison, which undef must not become.
define ptr @beyond(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %p = phi ptr [ undef, %side ], [ getelementptr inbounds (i8, ptr @g, i64 100), %entry ]
  ret ptr %p
}
