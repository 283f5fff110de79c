; RUN: -passes=spec-phis

define i32 @f(i1 %c, i32 %x) !dbg !3 {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %k = phi i32 [ 7, %a ], [ 11, %b ]
    #dbg_value(i32 %k, !4, !DIExpression(), !5)
  %r = add i32 %x, %k, !dbg !5
    #dbg_value(i32 %r, !4, !DIExpression(), !5)
  ret i32 %r, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 4, column: 9, scope: !3)
