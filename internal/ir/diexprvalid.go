package ir

// Operations that only DWIsValid needs to know.
const (
	dwDup               = 0x12
	dwOver              = 0x14
	dwSwap              = 0x16
	dwLit0              = 0x30
	dwReg0              = 0x50
	dwPushObjectAddress = 0x97
	dwImplicitPointer   = 0x1004
)

// DWIsValid reports whether the Ints of a DIExpression are well formed.
func DWIsValid(expr []uint64) bool {
	for at := 0; at < len(expr); {
		op := expr[at]
		end := at + 1 + DWOperands(op)
		if end > len(expr) {
			return false
		}
		switch rest := expr[end:]; op {
		case DWEntryValue:
			return expr[at+1] == 1 && (at == 0 || at == 2 && expr[0] == DWArg && expr[1] == 0)
		case DWFragment:
			return len(rest) == 0
		case DWStackValue:
			if len(rest) > 0 && rest[0] != DWFragment {
				return false
			}
		case dwSwap:
			if len(expr) == 1 {
				return false
			}
		case DWDeref, dwDup, dwOver, dwLit0, dwPushObjectAddress, dwImplicitPointer:
		default:
			if op >= dwReg0 && op < DWRegX {
				return true // LLVM leaves what follows a register to the back end
			}
			if arithmetic := op > dwSwap && op <= DWXor || op >= DWEq && op <= DWNe; !arithmetic && DWOperands(op) == 0 {
				return false
			}
		}
		at = end
	}
	return true
}
