; RUN: -passes=ipsccp<no-func-spec>

@mode = internal global i32 2, !dbg !0
@counter = internal global i32 0
@total = global i32 0
declare void @use(...)

define internal noundef i32 @scale(i32 returned %by, i32 %x, ptr %p) memory(argmem: write) {
  store i32 %x, ptr %p
  ret i32 %by
}

define internal { i32, i32 } @pair(i32 %x) {
  %first = insertvalue { i32, i32 } poison, i32 5, 0
  %both = insertvalue { i32, i32 } %first, i32 %x, 1
  ret { i32, i32 } %both
}

define internal ptr @same(ptr %p) {
  ret ptr %p
}

define internal void @uncalled() {
  store i32 3, ptr @mode
  ret void
}

; The second call changes %a by way of %b.
define internal void @shift(i32 %a, i32 %b) {
  call void (...) @use(i32 %a)
  call void @shift(i32 %b, i32 2)
  ret void
}

define i32 @main(i32 %x) {
  %slot = alloca i32
  %by = load i32, ptr @mode
  store i32 %by, ptr @mode
  %r = call noundef i32 @scale(i32 %by, i32 1, ptr @total) memory(argmem: write)
  %s = call i32 @scale(i32 2, i32 6, ptr @total)
  %pair = call { i32, i32 } @pair(i32 %x)
  %five = extractvalue { i32, i32 } %pair, 0
  %p = call ptr @same(ptr %slot)
  %count = load i32, ptr @counter
  %next = add i32 %count, 1
  store i32 %next, ptr @counter
  call void @shift(i32 1, i32 1)
  %sum = add i32 %r, %five
  ret i32 %sum
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!5}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "mode", scope: !2, file: !3, type: !4, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug, globals: !{!0})
!3 = !DIFile(filename: "a.c", directory: "/")
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 2, !"Debug Info Version", i32 3}
