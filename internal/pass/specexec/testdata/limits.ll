; RUN: -passes=speculative-execution -spec-exec-max-speculation-cost=2 -spec-exec-max-not-hoisted=2
; RUN: -passes=speculative-execution -spec-exec-max-speculation-cost=1 -spec-exec-max-not-hoisted=1

define void @f(i1 %c, i32 %x, ptr %p) {
head:
  br i1 %c, label %arm, label %done
arm:
  %a = add i32 %x, 1
  %b = xor i32 %a, 5
  store i32 %b, ptr %p
  br label %done
done:
  ret void
}
