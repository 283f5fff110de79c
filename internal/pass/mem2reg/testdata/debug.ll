; RUN: -passes=mem2reg

define i32 @f(i1 %c, i32 %x) !dbg !4 {
entry:
  %a = alloca i32
  %b = alloca i32, !DIAssignID !10
    #dbg_declare(ptr %a, !8, !DIExpression(), !5)
    #dbg_assign(i32 poison, !9, !DIExpression(), !10, ptr %b, !DIExpression(), !5)
  store i32 %x, ptr %a, !dbg !5
  store i32 0, ptr %b, !DIAssignID !11
    #dbg_assign(i32 0, !9, !DIExpression(), !11, ptr %b, !DIExpression(), !5)
  br i1 %c, label %set, label %join
set:
  store i32 1, ptr %a, !dbg !6
  store i32 2, ptr %b
  br label %join
join:
  %va = load i32, ptr %a
  %vb = load i32, ptr %b
  %r = add i32 %va, %vb
  ret i32 %r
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
!10 = distinct !DIAssignID()
!11 = distinct !DIAssignID()
