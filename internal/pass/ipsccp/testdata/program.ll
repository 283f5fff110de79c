; RUN: -passes=ipsccp -force-specialization=true

; A whole program with each rule that spans functions. It is also run before and after.

@format = private constant [13 x i8] c"%d %d %d %d\0A\00"
@step = internal global i32 3
@total = global i32 0

declare i32 @printf(ptr, ...)

define internal i32 @add(ptr %to, i32 %n) memory(argmem: readwrite) {
  %old = load i32, ptr %to
  %new = add i32 %old, %n
  store i32 %new, ptr %to
  ret i32 1
}

define internal i32 @double(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}

define internal i32 @negate(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}

define internal i32 @apply(ptr %f, i32 %x) {
  %y = call i32 %f(i32 %x)
  ret i32 %y
}

define internal i32 @scale(ptr readonly captures(none) %by, i32 %x) {
  %n = load i32, ptr %by
  %y = mul i32 %n, %x
  ret i32 %y
}

define i32 @main(i32 %argc, ptr %argv) {
  %slot = alloca i32
  store i32 7, ptr %slot
  store i32 3, ptr @step
  %step = load i32, ptr @step
  %x = add i32 %argc, %step
  %one = call i32 @add(ptr @total, i32 %x)
  %total = load i32, ptr @total
  %a = call i32 @apply(ptr @double, i32 %total)
  %b = call i32 @apply(ptr @negate, i32 %x)
  %c = call i32 @scale(ptr %slot, i32 %x)
  call i32 (ptr, ...) @printf(ptr @format, i32 %one, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
