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
	code   uint8
}{
	AttrAllocAlign:                      {"allocalign", OnParam, MergeBoth, 80},
	AttrAllocatedPointer:                {"allocptr", OnParam, MergeBoth, 81},
	AttrAlwaysInline:                    {"alwaysinline", OnFunction, MergeSame, 2},
	AttrBuiltin:                         {"builtin", OnFunction, MergeSame, 35},
	AttrCold:                            {"cold", OnFunction, MergeBoth, 36},
	AttrConvergent:                      {"convergent", OnFunction, MergeSame, 43},
	AttrCoroDestroyOnlyWhenComplete:     {"coro_only_destroy_when_complete", OnFunction, MergeSame, 90},
	AttrCoroElideSafe:                   {"coro_elide_safe", OnFunction, MergeSame, 98},
	AttrDeadOnReturn:                    {"dead_on_return", OnParam, MergeBoth, 103},
	AttrDeadOnUnwind:                    {"dead_on_unwind", OnParam, MergeBoth, 91},
	AttrDisableSanitizerInstrumentation: {"disable_sanitizer_instrumentation", OnFunction, MergeSame, 78},
	AttrFnRetThunkExtern:                {"fn_ret_thunk_extern", OnFunction, MergeSame, 84},
	AttrHot:                             {"hot", OnFunction, MergeBoth, 72},
	AttrHybridPatchable:                 {"hybrid_patchable", OnFunction, MergeSame, 95},
	AttrImmArg:                          {"immarg", OnParam, MergeSame, 60},
	AttrInReg:                           {"inreg", OnParam | OnResult, MergeSame, 5},
	AttrInlineHint:                      {"inlinehint", OnFunction, MergeBoth, 4},
	AttrJumpTable:                       {"jumptable", OnFunction, MergeSame, 40},
	AttrMinSize:                         {"minsize", OnFunction, MergeSame, 6},
	AttrMustProgress:                    {"mustprogress", OnFunction, MergeBoth, 70},
	AttrNaked:                           {"naked", OnFunction, MergeSame, 7},
	AttrNest:                            {"nest", OnParam, MergeSame, 8},
	AttrNoAlias:                         {"noalias", OnParam | OnResult, MergeBoth, 9},
	AttrNoBuiltin:                       {"nobuiltin", OnFunction, MergeSame, 10},
	AttrNoCallback:                      {"nocallback", OnFunction, MergeBoth, 71},
	AttrNoCfCheck:                       {"nocf_check", OnFunction, MergeSame, 56},
	AttrNoCreateUndefOrPoison:           {"nocreateundeforpoison", OnFunction, MergeBoth, 105},
	AttrNoDivergenceSource:              {"nodivergencesource", OnFunction, MergeBoth, 100},
	AttrNoDuplicate:                     {"noduplicate", OnFunction, MergeSame, 12},
	AttrNoExt:                           {"noext", OnParam | OnResult, MergeSame, 99},
	AttrNoFree:                          {"nofree", OnFunction | OnParam, MergeBoth, 62},
	AttrNoImplicitFloat:                 {"noimplicitfloat", OnFunction, MergeSame, 13},
	AttrNoInline:                        {"noinline", OnFunction, MergeSame, 14},
	AttrNoMerge:                         {"nomerge", OnFunction, MergeSame, 66},
	AttrNoProfile:                       {"noprofile", OnFunction, MergeSame, 73},
	AttrNoRecurse:                       {"norecurse", OnFunction, MergeBoth, 48},
	AttrNoRedZone:                       {"noredzone", OnFunction, MergeSame, 16},
	AttrNoReturn:                        {"noreturn", OnFunction, MergeBoth, 17},
	AttrNoSanitizeBounds:                {"nosanitize_bounds", OnFunction, MergeSame, 79},
	AttrNoSanitizeCoverage:              {"nosanitize_coverage", OnFunction, MergeSame, 76},
	AttrNoSync:                          {"nosync", OnFunction, MergeBoth, 63},
	AttrNoUndef:                         {"noundef", OnParam | OnResult, MergeBoth, 68},
	AttrNoUnwind:                        {"nounwind", OnFunction, MergeBoth, 18},
	AttrNonLazyBind:                     {"nonlazybind", OnFunction, MergeSame, 15},
	AttrNonNull:                         {"nonnull", OnParam | OnResult, MergeBoth, 39},
	AttrNullPointerIsValid:              {"null_pointer_is_valid", OnFunction, MergeSame, 67},
	AttrOptForFuzzing:                   {"optforfuzzing", OnFunction, MergeSame, 57},
	AttrOptDebug:                        {"optdebug", OnFunction, MergeSame, 88},
	AttrOptSize:                         {"optsize", OnFunction, MergeSame, 19},
	AttrOptNone:                         {"optnone", OnFunction, MergeSame, 37},
	AttrPresplitCoroutine:               {"presplitcoroutine", OnFunction, MergeSame, 83},
	AttrReadNone:                        {"readnone", OnParam, MergeBoth, 20},
	AttrReadOnly:                        {"readonly", OnParam, MergeBoth, 21},
	AttrReturned:                        {"returned", OnParam, MergeBoth, 22},
	AttrReturnsTwice:                    {"returns_twice", OnFunction, MergeSame, 23},
	AttrSExt:                            {"signext", OnParam | OnResult, MergeSame, 24},
	AttrSafeStack:                       {"safestack", OnFunction, MergeSame, 44},
	AttrSanitizeAddress:                 {"sanitize_address", OnFunction, MergeSame, 30},
	AttrSanitizeAllocToken:              {"sanitize_alloc_token", OnFunction, MergeSame, 104},
	AttrSanitizeHWAddress:               {"sanitize_hwaddress", OnFunction, MergeSame, 55},
	AttrSanitizeMemTag:                  {"sanitize_memtag", OnFunction, MergeSame, 64},
	AttrSanitizeMemory:                  {"sanitize_memory", OnFunction, MergeSame, 32},
	AttrSanitizeNumericalStability:      {"sanitize_numerical_stability", OnFunction, MergeSame, 93},
	AttrSanitizeRealtime:                {"sanitize_realtime", OnFunction, MergeSame, 96},
	AttrSanitizeRealtimeBlocking:        {"sanitize_realtime_blocking", OnFunction, MergeSame, 97},
	AttrSanitizeThread:                  {"sanitize_thread", OnFunction, MergeSame, 31},
	AttrSanitizeType:                    {"sanitize_type", OnFunction, MergeSame, 101},
	AttrShadowCallStack:                 {"shadowcallstack", OnFunction, MergeSame, 58},
	AttrSkipProfile:                     {"skipprofile", OnFunction, MergeSame, 85},
	AttrSpeculatable:                    {"speculatable", OnFunction, MergeBoth, 53},
	AttrSpeculativeLoadHardening:        {"speculative_load_hardening", OnFunction, MergeSame, 59},
	AttrStackProtect:                    {"ssp", OnFunction, MergeSame, 26},
	AttrStackProtectReq:                 {"sspreq", OnFunction, MergeSame, 27},
	AttrStackProtectStrong:              {"sspstrong", OnFunction, MergeSame, 28},
	AttrStrictFP:                        {"strictfp", OnFunction, MergeSame, 54},
	AttrSwiftAsync:                      {"swiftasync", OnParam, MergeSame, 75},
	AttrSwiftError:                      {"swifterror", OnParam, MergeSame, 47},
	AttrSwiftSelf:                       {"swiftself", OnParam, MergeSame, 46},
	AttrWillReturn:                      {"willreturn", OnFunction, MergeBoth, 61},
	AttrWritable:                        {"writable", OnParam, MergeBoth, 89},
	AttrWriteOnly:                       {"writeonly", OnParam, MergeBoth, 52},
	AttrZExt:                            {"zeroext", OnParam | OnResult, MergeSame, 34},
	AttrByRef:                           {"byref", OnParam, MergeSame, 69},
	AttrByVal:                           {"byval", OnParam, MergeSame, 3},
	AttrElementType:                     {"elementtype", OnParam, MergeSame, 77},
	AttrInAlloca:                        {"inalloca", OnParam, MergeSame, 38},
	AttrPreallocated:                    {"preallocated", OnFunction | OnParam, MergeSame, 65},
	AttrStructRet:                       {"sret", OnParam, MergeSame, 29},
	AttrAlign:                           {"align", OnParam | OnResult, MergeCustom, 1},
	AttrAllocKind:                       {"allockind", OnFunction, MergeSame, 82},
	AttrAllocSize:                       {"allocsize", OnFunction, MergeSame, 51},
	AttrCaptures:                        {"captures", OnParam, MergeCustom, 102},
	AttrDereferenceable:                 {"dereferenceable", OnParam | OnResult, MergeLeast, 41},
	AttrDereferenceableOrNull:           {"dereferenceable_or_null", OnParam | OnResult, MergeLeast, 42},
	AttrMemory:                          {"memory", OnFunction, MergeCustom, 86},
	AttrNoFPClass:                       {"nofpclass", OnParam | OnResult, MergeCustom, 87},
	AttrAlignStack:                      {"alignstack", OnFunction | OnParam | OnResult, MergeSame, 25},
	AttrUWTable:                         {"uwtable", OnFunction, MergeSame, 33},
	AttrVScaleRange:                     {"vscale_range", OnFunction, MergeSame, 74},
	AttrRange:                           {"range", OnParam | OnResult, MergeCustom, 92},
	AttrInitializes:                     {"initializes", OnParam, MergeSame, 94},
	AttrString:                          {"", OnFunction | OnParam | OnResult, MergeSame, 0},
}

// String returns the attribute's keyword.
func (k AttrKind) String() string { return attrTable[k].name }

// Places returns where the attribute may stand.
func (k AttrKind) Places() AttrPlace { return attrTable[k].places }

// Merge returns what becomes of the attribute when two calls become one.
func (k AttrKind) Merge() AttrMerge { return attrTable[k].merge }

// Code returns the attribute's number in bitcode.
func (k AttrKind) Code() uint8 { return attrTable[k].code }

// HasType reports whether the attribute carries a type.
func (k AttrKind) HasType() bool { return k >= AttrByRef && k <= AttrStructRet }

// HasInt reports whether the attribute carries an integer.
func (k AttrKind) HasInt() bool { return k >= AttrAlign && k <= AttrVScaleRange }
