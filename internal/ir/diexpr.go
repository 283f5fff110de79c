package ir

import "iter"

// The operations of a DIExpression that passes read or write, by their DWARF
// numbers. Those from 0x1000 on are LLVM's own.
const (
	DWDeref      = 0x06
	DWConstU     = 0x10
	DWConstS     = 0x11
	DWAnd        = 0x1a
	DWDiv        = 0x1b
	DWMinus      = 0x1c
	DWMul        = 0x1e
	DWOr         = 0x21
	DWPlus       = 0x22
	DWPlusUConst = 0x23
	DWShl        = 0x24
	DWShr        = 0x25
	DWShra       = 0x26
	DWXor        = 0x27
	DWEq         = 0x29
	DWGe         = 0x2a
	DWGt         = 0x2b
	DWLe         = 0x2c
	DWLt         = 0x2d
	DWNe         = 0x2e
	DWBReg0      = 0x70
	DWRegX       = 0x90
	DWBRegX      = 0x92
	DWDerefSize  = 0x94
	DWStackValue = 0x9f

	DWFragment        = 0x1000 // offset and size in bits
	DWConvert         = 0x1001 // size in bits and encoding
	DWTagOffset       = 0x1002
	DWEntryValue      = 0x1003
	DWArg             = 0x1005 // pushes one of the record's values
	DWExtractBitsSExt = 0x1006
	DWExtractBitsZExt = 0x1007
)

// The encodings that DWConvert takes.
const (
	DWSigned   = 5
	DWUnsigned = 8
)

// DWOperands returns how many numbers follow an operation in a DIExpression.
func DWOperands(op uint64) int {
	switch op {
	case DWFragment, DWConvert, DWBRegX, DWExtractBitsSExt, DWExtractBitsZExt:
		return 2
	case DWConstU, DWConstS, DWPlusUConst, DWDerefSize, DWRegX, DWTagOffset, DWEntryValue, DWArg:
		return 1
	}
	if op >= DWBReg0 && op < DWRegX {
		return 1
	}
	return 0
}

// DWOperations yields each operation of a DIExpression with its operands. The
// last lacks some if the expression is cut short.
func DWOperations(expr []uint64) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for rest := expr; len(rest) > 0; {
			n := min(1+DWOperands(rest[0]), len(rest))
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
