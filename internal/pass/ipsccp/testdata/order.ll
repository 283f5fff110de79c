; RUN: -passes=ipsccp
; The decisions must come in an order in which a bisection can stop anywhere: first the
; freeze, then the other constants, and last the flags that count on %merged being 5.

define internal i8 @first(i8 %small) {
  %r = add i8 %small, 1
  ret i8 %r
}

define i8 @second(i1 %c, i1 %d) {
entry:
  br label %defines
uses:
  %next = add i8 %merged, %frozen
  %small = select i1 %d, i8 %next, i8 7
  %sum = add i8 %small, %merged
  %r = call i8 @first(i8 %sum)
  ret i8 %r
defines:
  %merged = select i1 %c, i8 5, i8 undef
  br label %freezes
freezes:
  %frozen = freeze i8 %merged
  br label %uses
}
