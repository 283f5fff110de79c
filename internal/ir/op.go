package ir

// Op says what a Value is.
type Op uint8

// The opcodes. An instruction's comment lists its operands, in LLVM's order.
const (
	OpInvalid    Op = iota
	OpConstInt      // a scalar integer
	OpConstFloat    // a scalar floating-point number
	OpNull          // the null pointer
	OpNone          // the empty token
	OpZero          // an aggregate, vector or target type that is all zero
	OpUndef
	OpPoison
	OpData      // an array of integers or floats, packed
	OpAggregate // any other array, struct or fixed vector
	OpSplat     // a scalable vector of one constant
	OpConstExpr // see ExprOp
	OpBlockAddress
	OpDSOLocalEquivalent
	OpNoCFI
	OpPtrAuth
	OpVariable // a global variable
	OpFunction
	OpAlias
	OpIFunc
	OpInlineAsm
	OpMetadata // metadata as the argument of a call
	OpArgument
	OpBlock
	OpPlaceholder // stands for a value that is not read yet

	OpRet        // [value]
	OpBr         // destination; or condition, false, true
	OpSwitch     // condition, default, then value and destination of each case
	OpIndirectBr // address, destinations
	OpInvoke     // arguments, bundle operands, normal, unwind, callee
	OpCallBr     // arguments, bundle operands, fallthrough, indirect destinations, callee
	OpResume     // exception
	OpUnreachable
	OpCleanupRet  // pad, [unwind]
	OpCatchRet    // pad, destination
	OpCatchSwitch // parent pad, [unwind], handlers
	OpFNeg
	OpAdd
	OpFAdd
	OpSub
	OpFSub
	OpMul
	OpFMul
	OpUDiv
	OpSDiv
	OpFDiv
	OpURem
	OpSRem
	OpFRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpTrunc
	OpZExt
	OpSExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpFPTrunc
	OpFPExt
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast
	OpAlloca // count
	OpLoad   // address
	OpStore  // value, address
	OpGEP    // base, indices
	OpFence
	OpCmpXchg   // address, expected, new
	OpAtomicRMW // address, value
	OpICmp
	OpFCmp
	OpPhi            // incoming values
	OpCall           // arguments, bundle operands, callee
	OpSelect         // condition, true, false
	OpVAArg          // list
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffleVector  // two vectors; a constant expression has its mask as a third
	OpExtractValue   // aggregate
	OpInsertValue    // aggregate, member
	OpLandingPad     // clauses; one of array type is a filter
	OpCleanupPad     // arguments, parent pad
	OpCatchPad       // arguments, catchswitch
	OpFreeze

	NumOps
)

var opNames = [NumOps]string{
	OpInvalid: "invalid", OpConstInt: "integer", OpConstFloat: "float", OpNull: "null", OpNone: "none",
	OpZero: "zeroinitializer", OpUndef: "undef", OpPoison: "poison", OpData: "data", OpAggregate: "aggregate",
	OpSplat: "splat", OpConstExpr: "constant expression", OpBlockAddress: "blockaddress", OpDSOLocalEquivalent: "dso_local_equivalent", OpNoCFI: "no_cfi",
	OpPtrAuth: "ptrauth", OpVariable: "variable", OpFunction: "function", OpAlias: "alias", OpIFunc: "ifunc",
	OpInlineAsm: "asm", OpMetadata: "metadata", OpArgument: "argument", OpBlock: "label", OpPlaceholder: "placeholder",
	OpRet: "ret", OpBr: "br", OpSwitch: "switch", OpIndirectBr: "indirectbr", OpInvoke: "invoke",
	OpCallBr: "callbr", OpResume: "resume", OpUnreachable: "unreachable", OpCleanupRet: "cleanupret", OpCatchRet: "catchret",
	OpCatchSwitch: "catchswitch", OpFNeg: "fneg", OpAdd: "add", OpFAdd: "fadd", OpSub: "sub",
	OpFSub: "fsub", OpMul: "mul", OpFMul: "fmul", OpUDiv: "udiv", OpSDiv: "sdiv",
	OpFDiv: "fdiv", OpURem: "urem", OpSRem: "srem", OpFRem: "frem", OpShl: "shl",
	OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPToUI: "fptoui", OpFPToSI: "fptosi",
	OpUIToFP: "uitofp", OpSIToFP: "sitofp", OpFPTrunc: "fptrunc", OpFPExt: "fpext", OpPtrToInt: "ptrtoint",
	OpPtrToAddr: "ptrtoaddr", OpIntToPtr: "inttoptr", OpBitCast: "bitcast", OpAddrSpaceCast: "addrspacecast", OpAlloca: "alloca",
	OpLoad: "load", OpStore: "store", OpGEP: "getelementptr", OpFence: "fence", OpCmpXchg: "cmpxchg",
	OpAtomicRMW: "atomicrmw", OpICmp: "icmp", OpFCmp: "fcmp", OpPhi: "phi", OpCall: "call",
	OpSelect: "select", OpVAArg: "va_arg", OpExtractElement: "extractelement", OpInsertElement: "insertelement", OpShuffleVector: "shufflevector",
	OpExtractValue: "extractvalue", OpInsertValue: "insertvalue", OpLandingPad: "landingpad", OpCleanupPad: "cleanuppad", OpCatchPad: "catchpad",
	OpFreeze: "freeze",
}

// String returns an instruction's keyword.
func (op Op) String() string { return opNames[op] }

// IsInstr reports whether op is an instruction's.
func (op Op) IsInstr() bool { return op >= OpRet }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet && op <= OpCatchSwitch }

// IsBinary reports whether op is arithmetic or logic on two operands.
func (op Op) IsBinary() bool { return op >= OpAdd && op <= OpXor }

// IsFloatArithmetic reports whether op is fneg or a floating-point binary operation.
func (op Op) IsFloatArithmetic() bool {
	return op == OpFNeg || op == OpFAdd || op == OpFSub || op == OpFMul || op == OpFDiv || op == OpFRem
}

// IsCast reports whether op converts its operand to another type.
func (op Op) IsCast() bool { return op >= OpTrunc && op <= OpAddrSpaceCast }

// IsCall reports whether op is call, invoke or callbr.
func (op Op) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsPad reports whether op receives an exception.
func (op Op) IsPad() bool {
	return op == OpLandingPad || op == OpCleanupPad || op == OpCatchPad || op == OpCatchSwitch
}

// IsCommutative reports whether the operands of a binary op may be swapped.
func (op Op) IsCommutative() bool {
	return op == OpAdd || op == OpFAdd || op == OpMul || op == OpFMul || op == OpAnd || op == OpOr || op == OpXor
}

// IsDivision reports whether op gives the quotient or the remainder of integers.
func (op Op) IsDivision() bool { return op == OpUDiv || op == OpSDiv || op == OpURem || op == OpSRem }

// IntFlags returns those of nuw, exact, inbounds and their kin that op takes.
func (op Op) IntFlags() Flags {
	switch op {
	case OpAdd, OpSub, OpMul, OpShl, OpTrunc:
		return NUW | NSW
	case OpGEP:
		return InBounds | NUSW | NUW
	case OpUDiv, OpSDiv, OpLShr, OpAShr:
		return Exact
	case OpOr:
		return Disjoint
	case OpZExt, OpUIToFP:
		return NNeg
	case OpICmp:
		return SameSign
	}
	return 0
}
