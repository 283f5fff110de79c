; RUN: -passes=dce

declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @spins(i32) nounwind memory(none)
declare void @llvm.assume(i1)

define void @f(i32 %x, ptr %p, i1 %c) {
entry:
  %a = mul i32 %x, 3
  %b = call i32 @pure(i32 %a)
  %twice = add i32 %b, %b
  %plain = load i32, ptr %p
  %volatile = load volatile i32, ptr %p
  %endless = call i32 @spins(i32 %x)
  call void @llvm.assume(i1 true)
  call void @llvm.assume(i1 %c)
  br label %loop
loop:
  %unused = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %x, 1
  br i1 %c, label %loop, label %done
done:
  ret void
}
