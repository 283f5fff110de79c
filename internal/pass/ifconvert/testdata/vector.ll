; RUN: -passes=if-convert
target triple = "x86_64-unknown-linux-gnu"

; The vector is selected as an integer, which its poison lane must not spoil.
define <2 x i16> @poison_lane(i1 %c, i16 %x, <2 x i16> %other) {
head:
  br i1 %c, label %yes, label %join, !unpredictable !{}
yes:
  %v = insertelement <2 x i16> poison, i16 %x, i32 0
  br label %join
join:
  %r = phi <2 x i16> [ %v, %yes ], [ %other, %head ]
  ret <2 x i16> %r
}
