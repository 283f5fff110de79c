; RUN: -passes=if-convert<all>
; Between the head and the join, a debugger must not show what the arm assigned.
define i32 @f(i1 %c, i32 %x) !dbg !3 {
head:
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  br i1 %c, label %arm, label %join, !dbg !5
arm:
  %y = add i32 %x, 1, !dbg !6
    #dbg_value(i32 %y, !4, !DIExpression(), !6)
  br label %join, !dbg !6
join:
  %r = phi i32 [ %y, %arm ], [ %x, %head ]
    #dbg_value(i32 %r, !4, !DIExpression(), !5)
  ret i32 %r, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DILocation(line: 3, column: 5, scope: !3)
