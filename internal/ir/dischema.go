package ir

// schemas describes each kind of node for the parser, the printer and bitcode.
// A tuple has only Refs, and a DIExpression only Ints, any number of them. A
// GenericDINode has its operands as further Refs.
var schemas = func() (all [NumNodeKinds]Schema) {
	all[Tuple].Name, all[DIExpression].Name = "tuple", "DIExpression"
	all[GenericDINode].define("GenericDINode", 12, 0, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Rules: Required, At: 1},
		{Field: FieldHeader, Class: StringClass, Slot: 0, At: 3},
	})
	all[DISubrange].define("DISubrange", 13, 4, []FieldSpec{
		{Field: FieldCount, Class: BoundClass, Slot: 0, At: 1},
		{Field: FieldLowerBound, Class: BoundClass, Slot: 1, At: 2},
		{Field: FieldUpperBound, Class: BoundClass, Slot: 2, At: 3},
		{Field: FieldStride, Class: BoundClass, Slot: 3, At: 4},
	})
	all[DIGenericSubrange].define("DIGenericSubrange", 45, 0, []FieldSpec{
		{Field: FieldCount, Class: ExprBoundClass, Slot: 0, At: 1},
		{Field: FieldLowerBound, Class: ExprBoundClass, Slot: 1, At: 2},
		{Field: FieldUpperBound, Class: ExprBoundClass, Slot: 2, At: 3},
		{Field: FieldStride, Class: ExprBoundClass, Slot: 3, At: 4},
	})
	all[DIEnumerator].define("DIEnumerator", 14, 4, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 0, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldValue, Class: BigIntClass, Slot: 1, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldIsUnsigned, Class: BoolClass, At: 0, Shift: 1, Bits: 1},
	})
	all[DIBasicType].define("DIBasicType", 15, 2, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Default: 0x24, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 0, At: 2},
		{Field: FieldSize, Class: SizeClass, Slot: 1, At: 3},
		{Field: FieldAlign, Class: Uint32Class, At: 4},
		{Field: FieldDataSize, Class: Uint32Class, At: 8},
		{Field: FieldEncoding, Class: EncodingClass, At: 5},
		{Field: FieldExtraInhabitants, Class: Uint32Class, At: 7},
		{Field: FieldFlags, Class: FlagsClass, At: 6},
	})
	all[DIFixedPointType].define("DIFixedPointType", 49, 2, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Default: 0x24, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 0, At: 2},
		{Field: FieldSize, Class: SizeClass, Slot: 1, At: 3},
		{Field: FieldAlign, Class: Uint32Class, At: 4},
		{Field: FieldEncoding, Class: EncodingClass, At: 5},
		{Field: FieldFlags, Class: FlagsClass, At: 6},
		{Field: FieldKind, Class: FixedPointKindClass, Rules: AlwaysShown, At: 7},
		{Field: FieldFactor, Class: IntClass, At: 8},
		{Field: FieldNumerator, Class: BigIntClass, Slot: 2, At: 9},
		{Field: FieldDenominator, Class: BigIntClass, Slot: 3, At: 9},
	})
	all[DIStringType].define("DIStringType", 41, 2, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Default: 0x12, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 0, At: 2},
		{Field: FieldStringLength, Class: RefClass, Slot: 2, At: 3},
		{Field: FieldStringLengthExpression, Class: RefClass, Slot: 3, At: 4},
		{Field: FieldStringLocationExpression, Class: RefClass, Slot: 4, At: 5},
		{Field: FieldSize, Class: SizeClass, Slot: 1, At: 6},
		{Field: FieldAlign, Class: Uint32Class, At: 7},
		{Field: FieldEncoding, Class: EncodingClass, At: 8},
	})
	all[DIDerivedType].define("DIDerivedType", 17, 2, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 2, At: 2},
		{Field: FieldScope, Class: RefClass, Slot: 1, At: 5},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 3},
		{Field: FieldLine, Class: Uint32Class, At: 4},
		{Field: FieldBaseType, Class: RefClass, Slot: 5, Rules: Required | AlwaysShown, At: 6},
		{Field: FieldSize, Class: SizeClass, Slot: 3, At: 7},
		{Field: FieldAlign, Class: Uint32Class, At: 8},
		{Field: FieldOffset, Class: SizeClass, Slot: 4, At: 9},
		{Field: FieldFlags, Class: FlagsClass, At: 10},
		{Field: FieldExtraData, Class: RefClass, Slot: 6, At: 11},
		{Field: FieldDwarfAddressSpace, Class: Uint32Class, Rules: Optional, At: 12},
		{Field: FieldAnnotations, Class: RefClass, Slot: 7, At: 13},
		{Field: FieldPtrAuthKey, Class: Uint32Class, At: 14, Shift: 0, Bits: 4},
		{Field: FieldPtrAuthIsAddressDiscriminated, Class: BoolClass, At: 14, Shift: 4, Bits: 1},
		{Field: FieldPtrAuthExtraDiscriminator, Class: Uint16Class, At: 14, Shift: 5, Bits: 16},
		{Field: FieldPtrAuthIsaPointer, Class: BoolClass, At: 14, Shift: 21, Bits: 1},
		{Field: FieldPtrAuthAuthenticatesNullValues, Class: BoolClass, At: 14, Shift: 22, Bits: 1},
	})
	all[DISubrangeType].define("DISubrangeType", 48, 2, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 2, At: 1},
		{Field: FieldScope, Class: RefClass, Slot: 1, At: 4},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 2},
		{Field: FieldLine, Class: Uint32Class, At: 3},
		{Field: FieldSize, Class: SizeClass, Slot: 3, At: 5},
		{Field: FieldAlign, Class: Uint32Class, At: 6},
		{Field: FieldFlags, Class: FlagsClass, At: 7},
		{Field: FieldBaseType, Class: RefClass, Slot: 4, Rules: AlwaysShown, At: 8},
		{Field: FieldLowerBound, Class: BoundClass, Slot: 5, At: 9},
		{Field: FieldUpperBound, Class: BoundClass, Slot: 6, At: 10},
		{Field: FieldStride, Class: BoundClass, Slot: 7, At: 11},
		{Field: FieldBias, Class: BoundClass, Slot: 8, At: 12},
	})
	all[DICompositeType].define("DICompositeType", 18, 6, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 2, At: 2},
		{Field: FieldScope, Class: RefClass, Slot: 1, At: 5},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 3},
		{Field: FieldLine, Class: Uint32Class, At: 4},
		{Field: FieldBaseType, Class: RefClass, Slot: 5, At: 6},
		{Field: FieldSize, Class: SizeClass, Slot: 3, At: 7},
		{Field: FieldAlign, Class: Uint32Class, At: 8},
		{Field: FieldOffset, Class: SizeClass, Slot: 4, At: 9},
		{Field: FieldExtraInhabitants, Class: Uint32Class, At: 22},
		{Field: FieldFlags, Class: FlagsClass, At: 10},
		{Field: FieldElements, Class: RefClass, Slot: 6, At: 11},
		{Field: FieldRuntimeLang, Class: LanguageClass, At: 12},
		{Field: FieldVTableHolder, Class: RefClass, Slot: 7, At: 13},
		{Field: FieldTemplateParams, Class: RefClass, Slot: 8, At: 14},
		{Field: FieldIdentifier, Class: StringClass, Slot: 9, At: 15},
		{Field: FieldDiscriminator, Class: RefClass, Slot: 10, At: 16},
		{Field: FieldDataLocation, Class: RefClass, Slot: 11, At: 17},
		{Field: FieldAssociated, Class: RefClass, Slot: 12, At: 18},
		{Field: FieldAllocated, Class: RefClass, Slot: 13, At: 19},
		{Field: FieldRank, Class: BoundClass, Slot: 14, At: 20},
		{Field: FieldAnnotations, Class: RefClass, Slot: 15, At: 21},
		{Field: FieldSpecification, Class: RefClass, Slot: 16, At: 23},
		{Field: FieldEnumKind, Class: EnumKindClass, Rules: Optional, At: 24},
		{Field: FieldBitStride, Class: BoundClass, Slot: 17, At: 25},
	})
	all[DISubroutineType].define("DISubroutineType", 19, 2, []FieldSpec{
		{Field: FieldFlags, Class: FlagsClass, At: 1},
		{Field: FieldCC, Class: ConventionClass, At: 3},
		{Field: FieldTypes, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown, At: 2},
	})
	all[DIFile].define("DIFile", 16, 0, []FieldSpec{
		{Field: FieldFilename, Class: StringClass, Slot: 0, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldDirectory, Class: StringClass, Slot: 1, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldChecksumKind, Class: ChecksumKindClass, At: 3},
		{Field: FieldChecksum, Class: StringClass, Slot: 2, At: 4},
		{Field: FieldSource, Class: StringClass, Slot: 3, Rules: Optional, At: 5},
	})
	all[DICompileUnit].define("DICompileUnit", 20, 0, []FieldSpec{
		{Field: FieldLanguage, Class: LanguageClass, At: 1},
		{Field: FieldSourceLanguageName, Class: LanguageNameClass, At: 1},
		{Field: FieldSourceLanguageVersion, Class: Uint32Class, At: 22},
		{Field: FieldFile, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown | NotNull, At: 2},
		{Field: FieldProducer, Class: StringClass, Slot: 1, At: 3},
		{Field: FieldIsOptimized, Class: BoolClass, Rules: AlwaysShown, At: 4},
		{Field: FieldFlags, Class: StringClass, Slot: 2, At: 5},
		{Field: FieldRuntimeVersion, Class: Uint32Class, Rules: AlwaysShown, At: 6},
		{Field: FieldSplitDebugFilename, Class: StringClass, Slot: 3, At: 7},
		{Field: FieldEmissionKind, Class: EmissionKindClass, Rules: AlwaysShown, At: 8},
		{Field: FieldEnums, Class: RefClass, Slot: 4, At: 9},
		{Field: FieldRetainedTypes, Class: RefClass, Slot: 5, At: 10},
		{Field: FieldGlobals, Class: RefClass, Slot: 6, At: 12},
		{Field: FieldImports, Class: RefClass, Slot: 7, At: 13},
		{Field: FieldMacros, Class: RefClass, Slot: 8, At: 15},
		{Field: FieldDWOID, Class: Uint64Class, At: 14},
		{Field: FieldSplitDebugInlining, Class: BoolClass, Default: 1, At: 16},
		{Field: FieldDebugInfoForProfiling, Class: BoolClass, At: 17},
		{Field: FieldNameTableKind, Class: NameTableKindClass, At: 18},
		{Field: FieldRangesBaseAddress, Class: BoolClass, At: 19},
		{Field: FieldSysroot, Class: StringClass, Slot: 9, At: 20},
		{Field: FieldSDK, Class: StringClass, Slot: 10, At: 21},
	})
	all[DISubprogram].define("DISubprogram", 21, 6, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 2, At: 2},
		{Field: FieldLinkageName, Class: StringClass, Slot: 3, At: 3},
		{Field: FieldScope, Class: RefClass, Slot: 1, Rules: AlwaysShown, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 4},
		{Field: FieldLine, Class: Uint32Class, At: 5},
		{Field: FieldType, Class: RefClass, Slot: 4, At: 6},
		{Field: FieldScopeLine, Class: Uint32Class, At: 7},
		{Field: FieldContainingType, Class: RefClass, Slot: 8, At: 8},
		{Field: FieldVirtualIndex, Class: Uint32Class, At: 10},
		{Field: FieldThisAdjustment, Class: IntClass, At: 16},
		{Field: FieldFlags, Class: FlagsClass, At: 11},
		{Field: FieldSPFlags, Class: SPFlagsClass, Rules: AlwaysShown, At: 9},
		{Field: FieldUnit, Class: RefClass, Slot: 5, At: 12},
		{Field: FieldTemplateParams, Class: RefClass, Slot: 9, At: 13},
		{Field: FieldDeclaration, Class: RefClass, Slot: 6, At: 14},
		{Field: FieldRetainedNodes, Class: RefClass, Slot: 7, At: 15},
		{Field: FieldThrownTypes, Class: RefClass, Slot: 10, At: 17},
		{Field: FieldAnnotations, Class: RefClass, Slot: 11, At: 18},
		{Field: FieldTargetFuncName, Class: StringClass, Slot: 12, At: 19},
		{Field: FieldKeyInstructions, Class: BoolClass, At: 20},
	})
	all[DILexicalBlock].define("DILexicalBlock", 22, 0, []FieldSpec{
		{Field: FieldScope, Class: RefClass, Slot: 1, Rules: Required | AlwaysShown | NotNull, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 2},
		{Field: FieldLine, Class: Uint32Class, At: 3},
		{Field: FieldColumn, Class: Uint16Class, At: 4},
	})
	all[DILexicalBlockFile].define("DILexicalBlockFile", 23, 0, []FieldSpec{
		{Field: FieldScope, Class: RefClass, Slot: 1, Rules: Required | AlwaysShown | NotNull, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 2},
		{Field: FieldDiscriminator, Class: Uint32Class, Rules: Required | AlwaysShown, At: 3},
	})
	all[DINamespace].define("DINamespace", 24, 0, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 1, At: 2},
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldExportSymbols, Class: BoolClass, At: 0, Shift: 1, Bits: 1},
	})
	all[DICommonBlock].define("DICommonBlock", 44, 0, []FieldSpec{
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldDeclaration, Class: RefClass, Slot: 1, Rules: AlwaysShown, At: 2},
		{Field: FieldName, Class: StringClass, Slot: 2, At: 3},
		{Field: FieldFile, Class: RefClass, Slot: 3, At: 4},
		{Field: FieldLine, Class: Uint32Class, At: 5},
	})
	all[DIModule].define("DIModule", 32, 0, []FieldSpec{
		{Field: FieldScope, Class: RefClass, Slot: 1, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldName, Class: StringClass, Slot: 2, Rules: Required, At: 3},
		{Field: FieldConfigMacros, Class: StringClass, Slot: 3, At: 4},
		{Field: FieldIncludePath, Class: StringClass, Slot: 4, At: 5},
		{Field: FieldAPINotes, Class: StringClass, Slot: 5, At: 6},
		{Field: FieldFile, Class: RefClass, Slot: 0, At: 1},
		{Field: FieldLine, Class: Uint32Class, At: 7},
		{Field: FieldIsDecl, Class: BoolClass, At: 8},
	})
	all[DITemplateTypeParameter].define("DITemplateTypeParameter", 25, 0, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 0, At: 1},
		{Field: FieldType, Class: RefClass, Slot: 1, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldDefaulted, Class: BoolClass, At: 3},
	})
	all[DITemplateValueParameter].define("DITemplateValueParameter", 26, 0, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Default: 0x30, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 0, At: 2},
		{Field: FieldType, Class: RefClass, Slot: 1, At: 3},
		{Field: FieldDefaulted, Class: BoolClass, At: 4},
		{Field: FieldValue, Class: RefClass, Slot: 2, Rules: Required | AlwaysShown, At: 5},
	})
	all[DIGlobalVariable].define("DIGlobalVariable", 27, 4, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 1, At: 2},
		{Field: FieldLinkageName, Class: StringClass, Slot: 4, At: 3},
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: AlwaysShown, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 2, At: 4},
		{Field: FieldLine, Class: Uint32Class, At: 5},
		{Field: FieldType, Class: RefClass, Slot: 3, At: 6},
		{Field: FieldIsLocal, Class: BoolClass, Rules: AlwaysShown, At: 7},
		{Field: FieldIsDefinition, Class: BoolClass, Rules: AlwaysShown, Default: 1, At: 8},
		{Field: FieldDeclaration, Class: RefClass, Slot: 5, At: 9},
		{Field: FieldTemplateParams, Class: RefClass, Slot: 6, At: 10},
		{Field: FieldAlign, Class: Uint32Class, At: 11},
		{Field: FieldAnnotations, Class: RefClass, Slot: 7, At: 12},
	})
	all[DILocalVariable].define("DILocalVariable", 28, 2, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 1, At: 2},
		{Field: FieldArg, Class: Uint16Class, At: 6},
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown | NotNull, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 2, At: 3},
		{Field: FieldLine, Class: Uint32Class, At: 4},
		{Field: FieldType, Class: RefClass, Slot: 3, At: 5},
		{Field: FieldFlags, Class: FlagsClass, At: 7},
		{Field: FieldAlign, Class: Uint32Class, At: 8},
		{Field: FieldAnnotations, Class: RefClass, Slot: 4, At: 9},
	})
	all[DILabel].define("DILabel", 40, 0, []FieldSpec{
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown | NotNull, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 1, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldFile, Class: RefClass, Slot: 2, Rules: Required | AlwaysShown, At: 3},
		{Field: FieldLine, Class: Uint32Class, Rules: Required | AlwaysShown, At: 4},
		{Field: FieldColumn, Class: Uint16Class, At: 5},
		{Field: FieldIsArtificial, Class: BoolClass, At: 0, Shift: 1, Bits: 1},
		{Field: FieldCoroSuspendIdx, Class: Uint32Class, Rules: Optional, At: 6},
	})
	all[DIGlobalVariableExpression].define("DIGlobalVariableExpression", 37, 0, []FieldSpec{
		{Field: FieldVar, Class: RefClass, Slot: 0, Rules: Required, At: 1},
		{Field: FieldExpr, Class: RefClass, Slot: 1, Rules: Required, At: 2},
	})
	all[DIObjCProperty].define("DIObjCProperty", 30, 0, []FieldSpec{
		{Field: FieldName, Class: StringClass, Slot: 0, At: 1},
		{Field: FieldFile, Class: RefClass, Slot: 1, At: 2},
		{Field: FieldLine, Class: Uint32Class, At: 3},
		{Field: FieldSetter, Class: StringClass, Slot: 3, At: 4},
		{Field: FieldGetter, Class: StringClass, Slot: 2, At: 5},
		{Field: FieldAttributes, Class: Uint32Class, At: 6},
		{Field: FieldType, Class: RefClass, Slot: 4, At: 7},
	})
	all[DIImportedEntity].define("DIImportedEntity", 31, 0, []FieldSpec{
		{Field: FieldTag, Class: TagClass, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldName, Class: StringClass, Slot: 2, At: 5},
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown, At: 2},
		{Field: FieldEntity, Class: RefClass, Slot: 1, At: 3},
		{Field: FieldFile, Class: RefClass, Slot: 3, At: 6},
		{Field: FieldLine, Class: Uint32Class, At: 4},
		{Field: FieldElements, Class: RefClass, Slot: 4, At: 7},
	})
	all[DIMacro].define("DIMacro", 33, 0, []FieldSpec{
		{Field: FieldType, Class: MacroTypeClass, Rules: Required | AlwaysShown, At: 1},
		{Field: FieldLine, Class: Uint32Class, At: 2},
		{Field: FieldName, Class: StringClass, Slot: 0, Rules: Required, At: 3},
		{Field: FieldValue, Class: StringClass, Slot: 1, At: 4},
	})
	all[DIMacroFile].define("DIMacroFile", 34, 0, []FieldSpec{
		{Field: FieldType, Class: MacroTypeClass, Default: 3, At: 1},
		{Field: FieldLine, Class: Uint32Class, At: 2},
		{Field: FieldFile, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown, At: 3},
		{Field: FieldNodes, Class: RefClass, Slot: 1, At: 4},
	})
	all[DIAssignID].define("DIAssignID", 47, 0, nil)
	all[DILocation].define("DILocation", 7, 0, []FieldSpec{
		{Field: FieldLine, Class: Uint32Class, Rules: AlwaysShown, At: 1},
		{Field: FieldColumn, Class: Uint16Class, At: 2},
		{Field: FieldScope, Class: RefClass, Slot: 0, Rules: Required | AlwaysShown | NotNull, At: 3},
		{Field: FieldInlinedAt, Class: RefClass, Slot: 1, At: 4},
		{Field: FieldIsImplicitCode, Class: BoolClass, At: 5},
		{Field: FieldAtomGroup, Class: Uint64Class, At: 6},
		{Field: FieldAtomRank, Class: Uint16Class, At: 7},
	})
	return all
}()
