; ModuleID = '<stdin>'
source_filename = "examples/decode.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i128 @read_bits(i128 noundef %acc, i128 noundef %next, i32 noundef %n, i32 noundef %have) #0 !dbg !12 {
entry:
  %cmp = icmp ugt i32 %n, %have, !dbg !15
  br i1 %cmp, label %if.then, label %if.end, !dbg !16

if.then:                                          ; preds = %entry
  %mul = mul i128 %acc, %next, !dbg !17
  %add = add i128 %mul, 1, !dbg !18
  br label %if.end, !dbg !19

if.end:                                           ; preds = %if.then, %entry
  %acc.addr.0 = phi i128 [ %add, %if.then ], [ %acc, %entry ]
  ret i128 %acc.addr.0, !dbg !20
}

; Function Attrs: nounwind uwtable
define dso_local i32 @clamp(i32 noundef %x, i32 noundef %limit) #0 !dbg !21 {
entry:
  %cmp = icmp sgt i32 %x, %limit, !dbg !22
  br i1 %cmp, label %if.then, label %if.end, !dbg !23

if.then:                                          ; preds = %entry
  br label %if.end, !dbg !24

if.end:                                           ; preds = %if.then, %entry
  %x.addr.0 = phi i32 [ %limit, %if.then ], [ %x, %entry ]
  ret i32 %x.addr.0, !dbg !25
}

; Function Attrs: nounwind uwtable
define dso_local i32 @average(i32 noundef %sum, i32 noundef %count) #0 !dbg !26 {
entry:
  %tobool = icmp ne i32 %count, 0, !dbg !27
  br i1 %tobool, label %if.then, label %if.end, !dbg !28

if.then:                                          ; preds = %entry
  %div = udiv i32 %sum, %count, !dbg !29
  br label %if.end, !dbg !30

if.end:                                           ; preds = %if.then, %entry
  %sum.addr.0 = phi i32 [ %div, %if.then ], [ %sum, %entry ]
  ret i32 %sum.addr.0, !dbg !31
}

; Function Attrs: nounwind uwtable
define dso_local i32 @spread(ptr noundef %v, i32 noundef %n) #0 !dbg !32 {
entry:
  %call = call i32 @fold(ptr noundef %v, i32 noundef %n, ptr noundef @add), !dbg !33
  %call1 = call i32 @fold(ptr noundef %v, i32 noundef %n, ptr noundef @larger), !dbg !34
  %sub = sub nsw i32 %call, %call1, !dbg !35
  ret i32 %sub, !dbg !36
}

; Function Attrs: nounwind uwtable
define internal i32 @fold(ptr noundef %v, i32 noundef %n, ptr noundef %step) #0 !dbg !37 {
entry:
  br label %for.cond, !dbg !38

for.cond:                                         ; preds = %for.inc, %entry
  %acc.0 = phi i32 [ 0, %entry ], [ %call, %for.inc ], !dbg !39
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ], !dbg !40
  %cmp = icmp slt i32 %i.0, %n, !dbg !41
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !42

for.cond.cleanup:                                 ; preds = %for.cond
  br label %for.end

for.body:                                         ; preds = %for.cond
  %idxprom = sext i32 %i.0 to i64, !dbg !43
  %arrayidx = getelementptr inbounds i32, ptr %v, i64 %idxprom, !dbg !43
  %0 = load i32, ptr %arrayidx, align 4, !dbg !43, !tbaa !8
  %call = call i32 %step(i32 noundef %acc.0, i32 noundef %0), !dbg !44
  br label %for.inc, !dbg !45

for.inc:                                          ; preds = %for.body
  %inc = add nsw i32 %i.0, 1, !dbg !46
  br label %for.cond, !dbg !47, !llvm.loop !48

for.end:                                          ; preds = %for.cond.cleanup
  ret i32 %acc.0, !dbg !51
}

; Function Attrs: nounwind uwtable
define internal i32 @add(i32 noundef %a, i32 noundef %b) #0 !dbg !52 {
entry:
  %add = add nsw i32 %a, %b, !dbg !53
  ret i32 %add, !dbg !54
}

; Function Attrs: nounwind uwtable
define internal i32 @larger(i32 noundef %a, i32 noundef %b) #0 !dbg !55 {
entry:
  %cmp = icmp sgt i32 %a, %b, !dbg !56
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !57

cond.true:                                        ; preds = %entry
  br label %cond.end, !dbg !58

cond.false:                                       ; preds = %entry
  br label %cond.end, !dbg !58

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %a, %cond.true ], [ %b, %cond.false ], !dbg !59
  ret i32 %cond, !dbg !60
}

; Function Attrs: nounwind uwtable
define dso_local i32 @mix(i32 noundef %x, i32 noundef %y) #0 !dbg !61 {
entry:
  %call = call i32 @scale(i32 noundef %x, i32 noundef 0), !dbg !62
  %call1 = call i32 @scale(i32 noundef %y, i32 noundef 1), !dbg !63
  %add = add nsw i32 %call, %call1, !dbg !64
  ret i32 %add, !dbg !65
}

; Function Attrs: nounwind uwtable
define internal i32 @scale(i32 noundef %x, i32 noundef %mode) #0 !dbg !66 {
entry:
  %tobool = icmp ne i32 %mode, 0, !dbg !67
  br i1 %tobool, label %cond.true, label %cond.false, !dbg !68

cond.true:                                        ; preds = %entry
  %mul = mul nsw i32 %x, 3, !dbg !69
  br label %cond.end, !dbg !70

cond.false:                                       ; preds = %entry
  %div = sdiv i32 %x, 7, !dbg !71
  br label %cond.end, !dbg !70

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %mul, %cond.true ], [ %div, %cond.false ], !dbg !72
  ret i32 %cond, !dbg !73
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "examples/decode.c", directory: ".", checksumkind: CSK_MD5, checksum: "6d9ed8541e8835a74479a8793c0dd087")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "read_bits", scope: !1, file: !1, line: 5, type: !13, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 6, column: 9, scope: !12, atomGroup: 1, atomRank: 2)
!16 = !DILocation(line: 6, column: 9, scope: !12, atomGroup: 1, atomRank: 1)
!17 = !DILocation(line: 6, column: 27, scope: !12)
!18 = !DILocation(line: 6, column: 34, scope: !12, atomGroup: 2, atomRank: 2)
!19 = !DILocation(line: 6, column: 17, scope: !12)
!20 = !DILocation(line: 7, column: 3, scope: !12, atomGroup: 3, atomRank: 1)
!21 = distinct !DISubprogram(name: "clamp", scope: !1, file: !1, line: 10, type: !13, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!22 = !DILocation(line: 11, column: 9, scope: !21, atomGroup: 1, atomRank: 2)
!23 = !DILocation(line: 11, column: 9, scope: !21, atomGroup: 1, atomRank: 1)
!24 = !DILocation(line: 11, column: 18, scope: !21)
!25 = !DILocation(line: 12, column: 3, scope: !21, atomGroup: 3, atomRank: 1)
!26 = distinct !DISubprogram(name: "average", scope: !1, file: !1, line: 15, type: !13, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!27 = !DILocation(line: 16, column: 7, scope: !26, atomGroup: 1, atomRank: 2)
!28 = !DILocation(line: 16, column: 7, scope: !26, atomGroup: 1, atomRank: 1)
!29 = !DILocation(line: 16, column: 18, scope: !26, atomGroup: 2, atomRank: 2)
!30 = !DILocation(line: 16, column: 14, scope: !26)
!31 = !DILocation(line: 17, column: 3, scope: !26, atomGroup: 3, atomRank: 1)
!32 = distinct !DISubprogram(name: "spread", scope: !1, file: !1, line: 29, type: !13, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!33 = !DILocation(line: 29, column: 42, scope: !32)
!34 = !DILocation(line: 29, column: 60, scope: !32)
!35 = !DILocation(line: 29, column: 58, scope: !32, atomGroup: 1, atomRank: 2)
!36 = !DILocation(line: 29, column: 35, scope: !32, atomGroup: 1, atomRank: 1)
!37 = distinct !DISubprogram(name: "fold", scope: !1, file: !1, line: 23, type: !13, scopeLine: 23, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!38 = !DILocation(line: 25, column: 8, scope: !37)
!39 = !DILocation(line: 0, scope: !37)
!40 = !DILocation(line: 25, scope: !37)
!41 = !DILocation(line: 25, column: 21, scope: !37, atomGroup: 3, atomRank: 1)
!42 = !DILocation(line: 25, column: 3, scope: !37, atomGroup: 4, atomRank: 1)
!43 = !DILocation(line: 25, column: 47, scope: !37)
!44 = !DILocation(line: 25, column: 37, scope: !37, atomGroup: 5, atomRank: 2)
!45 = !DILocation(line: 25, column: 31, scope: !37, atomGroup: 7, atomRank: 1)
!46 = !DILocation(line: 25, column: 27, scope: !37, atomGroup: 6, atomRank: 2)
!47 = !DILocation(line: 25, column: 3, scope: !37)
!48 = distinct !{!48, !47, !49, !50}
!49 = !DILocation(line: 25, column: 51, scope: !37)
!50 = !{!"llvm.loop.mustprogress"}
!51 = !DILocation(line: 26, column: 3, scope: !37, atomGroup: 9, atomRank: 1)
!52 = distinct !DISubprogram(name: "add", scope: !1, file: !1, line: 20, type: !13, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!53 = !DILocation(line: 20, column: 41, scope: !52, atomGroup: 1, atomRank: 2)
!54 = !DILocation(line: 20, column: 32, scope: !52, atomGroup: 1, atomRank: 1)
!55 = distinct !DISubprogram(name: "larger", scope: !1, file: !1, line: 21, type: !13, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!56 = !DILocation(line: 21, column: 44, scope: !55, atomGroup: 2, atomRank: 2)
!57 = !DILocation(line: 21, column: 42, scope: !55, atomGroup: 2, atomRank: 1)
!58 = !DILocation(line: 21, column: 42, scope: !55)
!59 = !DILocation(line: 21, column: 42, scope: !55, atomGroup: 1, atomRank: 2)
!60 = !DILocation(line: 21, column: 35, scope: !55, atomGroup: 1, atomRank: 1)
!61 = distinct !DISubprogram(name: "mix", scope: !1, file: !1, line: 33, type: !13, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!62 = !DILocation(line: 33, column: 32, scope: !61)
!63 = !DILocation(line: 33, column: 46, scope: !61)
!64 = !DILocation(line: 33, column: 44, scope: !61, atomGroup: 1, atomRank: 2)
!65 = !DILocation(line: 33, column: 25, scope: !61, atomGroup: 1, atomRank: 1)
!66 = distinct !DISubprogram(name: "scale", scope: !1, file: !1, line: 31, type: !13, scopeLine: 31, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!67 = !DILocation(line: 31, column: 44, scope: !66, atomGroup: 2, atomRank: 2)
!68 = !DILocation(line: 31, column: 44, scope: !66, atomGroup: 2, atomRank: 1)
!69 = !DILocation(line: 31, column: 53, scope: !66)
!70 = !DILocation(line: 31, column: 44, scope: !66)
!71 = !DILocation(line: 31, column: 61, scope: !66)
!72 = !DILocation(line: 31, column: 44, scope: !66, atomGroup: 1, atomRank: 2)
!73 = !DILocation(line: 31, column: 37, scope: !66, atomGroup: 1, atomRank: 1)
