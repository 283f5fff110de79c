; RUN: -passes=speculative-execution

declare i32 @pure(i32) speculatable nounwind willreturn memory(none)
declare i32 @lanes(i32) convergent speculatable nounwind willreturn memory(none)
declare i32 @peek() speculatable nounwind willreturn memory(read)

define void @loses_promises_but_not_poison(i1 %c, i32 %x) {
head:
  br i1 %c, label %arm, label %done
arm:
  %a = add nuw i32 %x, 1
  %r = call noundef range(i32 0, 9) i32 @pure(i32 noundef %a), !unknown !{}
  br label %done
done:
  ret void
}

define void @convergent(i1 %c, i32 %x) convergent {
head:
  br i1 %c, label %arm, label %done
arm:
  %r = call i32 @lanes(i32 %x)
  br label %done
done:
  ret void
}

define void @read_stays_below_write(i1 %c, ptr %p) {
head:
  br i1 %c, label %arm, label %done
arm:
  %before = call i32 @peek()
  store i32 1, ptr %p
  %after = call i32 @peek()
  br label %done
done:
  ret void
}
