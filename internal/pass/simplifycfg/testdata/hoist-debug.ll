; RUN: -passes=simplifycfg<hoist-common-insts>
; A record that both arms have moves up. A variable that they set differently becomes unknown.

define void @f(i1 %c, i32 %x, ptr %p) !dbg !3 {
entry:
  br i1 %c, label %a, label %b
a:
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
  store i32 %x, ptr %p, !dbg !7
    #dbg_value(i32 1, !5, !DIExpression(), !7)
  br label %end
b:
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
  store i32 %x, ptr %p, !dbg !8
    #dbg_value(i32 2, !5, !DIExpression(), !8)
  br label %end
end:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "v", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 3, scope: !3)
!8 = !DILocation(line: 5, scope: !3)
