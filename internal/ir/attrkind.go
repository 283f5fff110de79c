package ir

// AttrKind names an attribute.
type AttrKind uint8

// The attributes, in the order in which a set prints them: bare words, then
// those with a type, an integer, ranges, and last those named by a string.
const (
	AttrNone AttrKind = iota
	AttrAllocAlign
	AttrAllocatedPointer
	AttrAlwaysInline
	AttrBuiltin
	AttrCold
	AttrConvergent
	AttrCoroDestroyOnlyWhenComplete
	AttrCoroElideSafe
	AttrDeadOnReturn
	AttrDeadOnUnwind
	AttrDisableSanitizerInstrumentation
	AttrFnRetThunkExtern
	AttrHot
	AttrHybridPatchable
	AttrImmArg
	AttrInReg
	AttrInlineHint
	AttrJumpTable
	AttrMinSize
	AttrMustProgress
	AttrNaked
	AttrNest
	AttrNoAlias
	AttrNoBuiltin
	AttrNoCallback
	AttrNoCfCheck
	AttrNoCreateUndefOrPoison
	AttrNoDivergenceSource
	AttrNoDuplicate
	AttrNoExt
	AttrNoFree
	AttrNoImplicitFloat
	AttrNoInline
	AttrNoMerge
	AttrNoProfile
	AttrNoRecurse
	AttrNoRedZone
	AttrNoReturn
	AttrNoSanitizeBounds
	AttrNoSanitizeCoverage
	AttrNoSync
	AttrNoUndef
	AttrNoUnwind
	AttrNonLazyBind
	AttrNonNull
	AttrNullPointerIsValid
	AttrOptForFuzzing
	AttrOptDebug
	AttrOptSize
	AttrOptNone
	AttrPresplitCoroutine
	AttrReadNone
	AttrReadOnly
	AttrReturned
	AttrReturnsTwice
	AttrSExt
	AttrSafeStack
	AttrSanitizeAddress
	AttrSanitizeAllocToken
	AttrSanitizeHWAddress
	AttrSanitizeMemTag
	AttrSanitizeMemory
	AttrSanitizeNumericalStability
	AttrSanitizeRealtime
	AttrSanitizeRealtimeBlocking
	AttrSanitizeThread
	AttrSanitizeType
	AttrShadowCallStack
	AttrSkipProfile
	AttrSpeculatable
	AttrSpeculativeLoadHardening
	AttrStackProtect
	AttrStackProtectReq
	AttrStackProtectStrong
	AttrStrictFP
	AttrSwiftAsync
	AttrSwiftError
	AttrSwiftSelf
	AttrWillReturn
	AttrWritable
	AttrWriteOnly
	AttrZExt
	AttrByRef
	AttrByVal
	AttrElementType
	AttrInAlloca
	AttrPreallocated
	AttrStructRet
	AttrAlign
	AttrAllocKind
	AttrAllocSize
	AttrCaptures
	AttrDereferenceable
	AttrDereferenceableOrNull
	AttrMemory
	AttrNoFPClass
	AttrAlignStack
	AttrUWTable
	AttrVScaleRange
	AttrRange
	AttrInitializes
	AttrString
)

// AttrPlace is a set of the places where an attribute may stand.
type AttrPlace uint8

// The places.
const (
	OnFunction AttrPlace = 1 << iota
	OnParam
	OnResult
)

// AttrMerge says what becomes of an attribute when two calls become one.
type AttrMerge uint8

// The ways to merge.
const (
	MergeSame   AttrMerge = iota // both must agree, or the calls stay apart
	MergeBoth                    // kept if both have it
	MergeLeast                   // the smaller number
	MergeCustom                  // the weaker claim, by a rule of its own
)

var attrTable = [...]struct {
	name   string
	places AttrPlace
	merge  AttrMerge
}{
	AttrAllocAlign:                      {"allocalign", OnParam, MergeBoth},
	AttrAllocatedPointer:                {"allocptr", OnParam, MergeBoth},
	AttrAlwaysInline:                    {"alwaysinline", OnFunction, MergeSame},
	AttrBuiltin:                         {"builtin", OnFunction, MergeSame},
	AttrCold:                            {"cold", OnFunction, MergeBoth},
	AttrConvergent:                      {"convergent", OnFunction, MergeSame},
	AttrCoroDestroyOnlyWhenComplete:     {"coro_only_destroy_when_complete", OnFunction, MergeSame},
	AttrCoroElideSafe:                   {"coro_elide_safe", OnFunction, MergeSame},
	AttrDeadOnReturn:                    {"dead_on_return", OnParam, MergeBoth},
	AttrDeadOnUnwind:                    {"dead_on_unwind", OnParam, MergeBoth},
	AttrDisableSanitizerInstrumentation: {"disable_sanitizer_instrumentation", OnFunction, MergeSame},
	AttrFnRetThunkExtern:                {"fn_ret_thunk_extern", OnFunction, MergeSame},
	AttrHot:                             {"hot", OnFunction, MergeBoth},
	AttrHybridPatchable:                 {"hybrid_patchable", OnFunction, MergeSame},
	AttrImmArg:                          {"immarg", OnParam, MergeSame},
	AttrInReg:                           {"inreg", OnParam | OnResult, MergeSame},
	AttrInlineHint:                      {"inlinehint", OnFunction, MergeBoth},
	AttrJumpTable:                       {"jumptable", OnFunction, MergeSame},
	AttrMinSize:                         {"minsize", OnFunction, MergeSame},
	AttrMustProgress:                    {"mustprogress", OnFunction, MergeBoth},
	AttrNaked:                           {"naked", OnFunction, MergeSame},
	AttrNest:                            {"nest", OnParam, MergeSame},
	AttrNoAlias:                         {"noalias", OnParam | OnResult, MergeBoth},
	AttrNoBuiltin:                       {"nobuiltin", OnFunction, MergeSame},
	AttrNoCallback:                      {"nocallback", OnFunction, MergeBoth},
	AttrNoCfCheck:                       {"nocf_check", OnFunction, MergeSame},
	AttrNoCreateUndefOrPoison:           {"nocreateundeforpoison", OnFunction, MergeBoth},
	AttrNoDivergenceSource:              {"nodivergencesource", OnFunction, MergeBoth},
	AttrNoDuplicate:                     {"noduplicate", OnFunction, MergeSame},
	AttrNoExt:                           {"noext", OnParam | OnResult, MergeSame},
	AttrNoFree:                          {"nofree", OnFunction | OnParam, MergeBoth},
	AttrNoImplicitFloat:                 {"noimplicitfloat", OnFunction, MergeSame},
	AttrNoInline:                        {"noinline", OnFunction, MergeSame},
	AttrNoMerge:                         {"nomerge", OnFunction, MergeSame},
	AttrNoProfile:                       {"noprofile", OnFunction, MergeSame},
	AttrNoRecurse:                       {"norecurse", OnFunction, MergeBoth},
	AttrNoRedZone:                       {"noredzone", OnFunction, MergeSame},
	AttrNoReturn:                        {"noreturn", OnFunction, MergeBoth},
	AttrNoSanitizeBounds:                {"nosanitize_bounds", OnFunction, MergeSame},
	AttrNoSanitizeCoverage:              {"nosanitize_coverage", OnFunction, MergeSame},
	AttrNoSync:                          {"nosync", OnFunction, MergeBoth},
	AttrNoUndef:                         {"noundef", OnParam | OnResult, MergeBoth},
	AttrNoUnwind:                        {"nounwind", OnFunction, MergeBoth},
	AttrNonLazyBind:                     {"nonlazybind", OnFunction, MergeSame},
	AttrNonNull:                         {"nonnull", OnParam | OnResult, MergeBoth},
	AttrNullPointerIsValid:              {"null_pointer_is_valid", OnFunction, MergeSame},
	AttrOptForFuzzing:                   {"optforfuzzing", OnFunction, MergeSame},
	AttrOptDebug:                        {"optdebug", OnFunction, MergeSame},
	AttrOptSize:                         {"optsize", OnFunction, MergeSame},
	AttrOptNone:                         {"optnone", OnFunction, MergeSame},
	AttrPresplitCoroutine:               {"presplitcoroutine", OnFunction, MergeSame},
	AttrReadNone:                        {"readnone", OnParam, MergeBoth},
	AttrReadOnly:                        {"readonly", OnParam, MergeBoth},
	AttrReturned:                        {"returned", OnParam, MergeBoth},
	AttrReturnsTwice:                    {"returns_twice", OnFunction, MergeSame},
	AttrSExt:                            {"signext", OnParam | OnResult, MergeSame},
	AttrSafeStack:                       {"safestack", OnFunction, MergeSame},
	AttrSanitizeAddress:                 {"sanitize_address", OnFunction, MergeSame},
	AttrSanitizeAllocToken:              {"sanitize_alloc_token", OnFunction, MergeSame},
	AttrSanitizeHWAddress:               {"sanitize_hwaddress", OnFunction, MergeSame},
	AttrSanitizeMemTag:                  {"sanitize_memtag", OnFunction, MergeSame},
	AttrSanitizeMemory:                  {"sanitize_memory", OnFunction, MergeSame},
	AttrSanitizeNumericalStability:      {"sanitize_numerical_stability", OnFunction, MergeSame},
	AttrSanitizeRealtime:                {"sanitize_realtime", OnFunction, MergeSame},
	AttrSanitizeRealtimeBlocking:        {"sanitize_realtime_blocking", OnFunction, MergeSame},
	AttrSanitizeThread:                  {"sanitize_thread", OnFunction, MergeSame},
	AttrSanitizeType:                    {"sanitize_type", OnFunction, MergeSame},
	AttrShadowCallStack:                 {"shadowcallstack", OnFunction, MergeSame},
	AttrSkipProfile:                     {"skipprofile", OnFunction, MergeSame},
	AttrSpeculatable:                    {"speculatable", OnFunction, MergeBoth},
	AttrSpeculativeLoadHardening:        {"speculative_load_hardening", OnFunction, MergeSame},
	AttrStackProtect:                    {"ssp", OnFunction, MergeSame},
	AttrStackProtectReq:                 {"sspreq", OnFunction, MergeSame},
	AttrStackProtectStrong:              {"sspstrong", OnFunction, MergeSame},
	AttrStrictFP:                        {"strictfp", OnFunction, MergeSame},
	AttrSwiftAsync:                      {"swiftasync", OnParam, MergeSame},
	AttrSwiftError:                      {"swifterror", OnParam, MergeSame},
	AttrSwiftSelf:                       {"swiftself", OnParam, MergeSame},
	AttrWillReturn:                      {"willreturn", OnFunction, MergeBoth},
	AttrWritable:                        {"writable", OnParam, MergeBoth},
	AttrWriteOnly:                       {"writeonly", OnParam, MergeBoth},
	AttrZExt:                            {"zeroext", OnParam | OnResult, MergeSame},
	AttrByRef:                           {"byref", OnParam, MergeSame},
	AttrByVal:                           {"byval", OnParam, MergeSame},
	AttrElementType:                     {"elementtype", OnParam, MergeSame},
	AttrInAlloca:                        {"inalloca", OnParam, MergeSame},
	AttrPreallocated:                    {"preallocated", OnFunction | OnParam, MergeSame},
	AttrStructRet:                       {"sret", OnParam, MergeSame},
	AttrAlign:                           {"align", OnParam | OnResult, MergeCustom},
	AttrAllocKind:                       {"allockind", OnFunction, MergeSame},
	AttrAllocSize:                       {"allocsize", OnFunction, MergeSame},
	AttrCaptures:                        {"captures", OnParam, MergeCustom},
	AttrDereferenceable:                 {"dereferenceable", OnParam | OnResult, MergeLeast},
	AttrDereferenceableOrNull:           {"dereferenceable_or_null", OnParam | OnResult, MergeLeast},
	AttrMemory:                          {"memory", OnFunction, MergeCustom},
	AttrNoFPClass:                       {"nofpclass", OnParam | OnResult, MergeCustom},
	AttrAlignStack:                      {"alignstack", OnFunction | OnParam | OnResult, MergeSame},
	AttrUWTable:                         {"uwtable", OnFunction, MergeSame},
	AttrVScaleRange:                     {"vscale_range", OnFunction, MergeSame},
	AttrRange:                           {"range", OnParam | OnResult, MergeCustom},
	AttrInitializes:                     {"initializes", OnParam, MergeSame},
	AttrString:                          {"", OnFunction | OnParam | OnResult, MergeSame},
}

// String returns the attribute's keyword.
func (k AttrKind) String() string { return attrTable[k].name }

// Places returns where the attribute may stand.
func (k AttrKind) Places() AttrPlace { return attrTable[k].places }

// Merge returns what becomes of the attribute when two calls become one.
func (k AttrKind) Merge() AttrMerge { return attrTable[k].merge }

// HasType reports whether the attribute carries a type.
func (k AttrKind) HasType() bool { return k >= AttrByRef && k <= AttrStructRet }

// HasInt reports whether the attribute carries an integer.
func (k AttrKind) HasInt() bool { return k >= AttrAlign && k <= AttrVScaleRange }
