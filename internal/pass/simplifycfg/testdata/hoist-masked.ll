; RUN: -passes=simplifycfg<hoist-loads-stores-with-cond-faulting>
target triple = "x86_64-unknown-linux-gnu"

; The range holds for what is loaded, and not for %y.
define i32 @triangle(i1 %c, ptr %p, i32 %y) "target-features"="+cf" {
entry:
  br i1 %c, label %arm, label %end
arm:
  %v = load i32, ptr %p, !range !{i32 0, i32 9}
  br label %end
end:
  %r = phi i32 [ %y, %entry ], [ %v, %arm ]
  ret i32 %r
}

define void @diamond(i1 %c, ptr %p, ptr %q) "target-features"="+cf" {
entry:
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  store i32 %v, ptr %q
  br label %end
b:
  store i64 1, ptr %p, align 2
  br label %end
end:
  ret void
}

define void @volatile(i1 %c, ptr %p) "target-features"="+cf" {
entry:
  br i1 %c, label %arm, label %end
arm:
  store volatile i32 1, ptr %p
  br label %end
end:
  ret void
}

define void @other_processor(i1 %c, ptr %p) {
entry:
  br i1 %c, label %arm, label %end
arm:
  store i32 1, ptr %p
  br label %end
end:
  ret void
}
