; RUN: -passes=speculative-execution -spec-exec-max-not-hoisted=1
; Records stay and count against no limit. Lines go, but a call keeps a scope.

declare i32 @pure(i32) speculatable nounwind willreturn memory(none)

define void @f(i1 %c, i32 %x) !dbg !4 {
head:
  br i1 %c, label %arm, label %done, !dbg !5
arm:
  %a = add i32 %x, 1, !dbg !6
    #dbg_value(i32 %a, !8, !DIExpression(), !6)
  %b = call i32 @pure(i32 %a), !dbg !6
    #dbg_value(i32 %b, !9, !DIExpression(), !6)
  br label %done
done:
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
