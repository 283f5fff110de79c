; RUN: -passes=simplifycfg
; Moved code loses its line, a moved call keeps a scope, and an arm's records go.

declare i32 @pure(i32) speculatable nounwind willreturn memory(none)

define i32 @f(i1 %c, i32 %x) !dbg !3 {
entry:
    #dbg_value(i32 0, !5, !DIExpression(), !6)
  br i1 %c, label %arm, label %join, !dbg !6
arm:
  %m = call i32 @pure(i32 %x), !dbg !7
    #dbg_value(i32 %m, !5, !DIExpression(), !7)
  br label %join, !dbg !7
join:
  %r = phi i32 [ %m, %arm ], [ 0, %entry ]
    #dbg_value(i32 %r, !5, !DIExpression(), !8)
  ret i32 %r, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "t.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", scope: !2, file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "r", scope: !3, file: !2, line: 2)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocation(line: 3, scope: !3)
!8 = !DILocation(line: 4, scope: !3)
