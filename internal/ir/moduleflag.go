package ir

// FlagBehaviour, the first operand of a module flag, says how the linker merges two of them.
type FlagBehaviour uint64

// The behaviours.
const (
	FlagError FlagBehaviour = iota + 1
	FlagWarning
	FlagRequire
	FlagOverride
	FlagAppend
	FlagAppendUnique
	FlagMax
	FlagMin
)
