; RUN: -passes=dce
; The debugger is told how to compute what is deleted, or that it is gone.

define void @f(i32 %x, i32 %y, i8 %n, ptr %p) !dbg !4 {
  %plus = add i32 %x, 4
  %chain = mul i32 %plus, 3
    #dbg_value(i32 %chain, !8, !DIExpression(), !5)
  %both = sub i32 %x, %y
    #dbg_value(i32 %both, !8, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !5)
  %wide = sext i8 %n to i32
    #dbg_value(i32 %wide, !8, !DIExpression(), !5)
  %field = getelementptr i8, ptr %p, i64 -8
    #dbg_declare(ptr %field, !9, !DIExpression(), !5)
  %lost = load i32, ptr %p
    #dbg_value(i32 %lost, !8, !DIExpression(), !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "t.c", directory: "/")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, scope: !4)
!6 = !DILocation(line: 3, scope: !4)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocalVariable(name: "a", scope: !4, file: !2, line: 2, type: !7)
!9 = !DILocalVariable(name: "b", scope: !4, file: !2, line: 2, type: !7)
