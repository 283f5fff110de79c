package target

import (
	"slices"

	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/target/table"
)

// laneCost returns the cost of an extractelement or insertelement.
func (t *Target) laneCost(v *ir.Value, kind Kind) int {
	vector, op := v.Operand(0), table.Extract
	if v.Operator() == ir.OpInsertElement {
		op = table.Insert
		if vector.IsUndefOrPoison() {
			op = table.InsertIntoPoison
		}
	}
	typ, position := vector.Type(), table.UnknownLane
	if n, ok := v.Operand(v.NumOperands() - 1).Int(); ok {
		lane := int(n.Limited(uint64(typ.Len())))
		// A lane that starts a 128-bit register is reached like the first of its half.
		starts := lane*int(t.layout.SizeInBits(typ.Elem()))%128 == 0
		switch low := lane < typ.Len()/2; {
		case lane == 0 || low && starts:
			position = table.FirstLane
		case low:
			position = table.LowLane
		case lane == typ.Len()/2 || starts:
			position = table.MiddleLane
		default:
			position = table.HighLane
		}
	}
	return t.lookup(op.With(position), typ, kind)
}

func (t *Target) shuffleCost(v *ir.Value, kind Kind) int {
	if !v.IsInstr() {
		return t.lookup(table.Shuffle.With(table.Broadcast), v.Type(), kind)
	}
	mask, typ := v.Indices(), v.Operand(0).Type()
	n := typ.Len()
	if len(mask) >= n && typ.Kind() == ir.VectorKind && !slices.ContainsFunc(mask[n:], func(lane int) bool { return lane >= 0 }) &&
		(isRun(mask, 0) || isRun(mask, n)) {
		return Free // an operand as it is, perhaps padded
	}
	form := maskForm(mask, n)
	if len(mask) > n && form != table.Concatenate {
		typ = v.Type()
	}
	return t.lookup(table.Shuffle.With(form), typ, kind)
}

// maskForm says what a mask does to two vectors of n lanes.
func maskForm(mask []int, n int) table.Form {
	first := slices.IndexFunc(mask, func(lane int) bool { return lane >= 0 })
	if first < 0 {
		return table.Broadcast
	}
	start := mask[first] - first
	oneSource := !slices.ContainsFunc(mask, func(lane int) bool { return lane >= 0 && lane/n != mask[first]/n })
	switch {
	case len(mask) == 2*n && isRun(mask, 0):
		return table.Concatenate
	case len(mask) < n && oneSource && isRun(mask, start) && start%n == 0:
		return table.LowHalf
	case len(mask) < n && oneSource && isRun(mask, start):
		return table.HighHalf
	case everyLane(mask, func(int) int { return mask[first] }):
		return table.Broadcast
	case everyLane(mask, func(i int) int { return n - 1 - i }):
		return table.Reverse
	case oneSource:
		return table.PermuteOne
	case everyLane(mask, func(i int) int { return mask[i]/n*n + i }):
		return table.Blend
	case everyLane(mask, func(i int) int { return mask[0] + i&^1 + i%2*n }):
		return table.Transpose
	case everyLane(mask, func(i int) int { return mask[0] + i/2 + i%2*n }):
		return table.Interleave
	case isRun(mask, start):
		return table.Splice
	}
	return table.PermuteTwo
}

// isRun reports whether mask counts up from start.
func isRun(mask []int, start int) bool {
	return everyLane(mask, func(i int) int { return start + i })
}

// everyLane reports whether each lane of mask is poison or what want returns for it.
func everyLane(mask []int, want func(i int) int) bool {
	for i, lane := range mask {
		if lane >= 0 && lane != want(i) {
			return false
		}
	}
	return true
}
