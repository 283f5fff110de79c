package edit

import (
	"slices"

	"github.com/specopt/specopt/internal/analysis"
	"github.com/specopt/specopt/internal/apint"
	"github.com/specopt/specopt/internal/ir"
)

// CanCombine reports whether two instructions that do the SameOperation may
// become one. Calls may not if they differ in an attribute that is more than a promise.
func CanCombine(a, b *ir.Value) bool {
	if !a.Op().IsCall() {
		return a.Metadata(ir.MDMMRA) == b.Metadata(ir.MDMMRA)
	}
	_, ok := commonAttrList(a.Func().Module(), a.Attrs(), b.Attrs())
	return ok
}

// Combine lets keep stand for gone as well: of their flags, alignments,
// attributes, metadata and locations, it is left with what is true of both.
// CanCombine must hold. The caller replaces gone.
func Combine(keep, gone *ir.Value) {
	m := keep.Func().Module()
	keep.ClearFlags(ir.OptionalFlags &^ gone.Flags())
	switch op := keep.Op(); {
	case op == ir.OpAlloca:
		keep.SetAlign(max(keep.Align(), gone.Align()))
	case op.IsCall():
		attrs, _ := commonAttrList(m, keep.Attrs(), gone.Attrs())
		keep.SetAttrs(attrs)
	case keep.Address() != nil:
		keep.SetAlign(min(keep.Align(), gone.Align()))
	}
	CombineMetadata(keep, gone)
	MergeLocations(keep, gone)
}

func commonAttrList(m *ir.Module, a, b *ir.AttrList) (*ir.AttrList, bool) {
	if a == b {
		return a, true
	}
	compatible := true
	common := func(a, b *ir.AttrSet) *ir.AttrSet {
		s, ok := commonAttrs(m, a, b)
		compatible = compatible && ok
		return s
	}
	params := make([]*ir.AttrSet, max(len(a.Params()), len(b.Params())))
	for i := range params {
		params[i] = common(a.Param(i), b.Param(i))
	}
	list := m.AttrList(common(a.Fn(), b.Fn()), common(a.Result(), b.Result()), params)
	return list, compatible
}

func commonAttrs(m *ir.Module, a, b *ir.AttrSet) (*ir.AttrSet, bool) {
	if a == b {
		return a, true
	}
	// The alignment of a byval argument is part of how it is passed.
	mayDiffer := func(x ir.Attr) bool {
		return x.Kind.Merge() != ir.MergeSame && !(x.Kind == ir.AttrAlign && a.Has(ir.AttrByVal))
	}
	fixed := m.RemoveAttrsFunc(a, mayDiffer)
	if fixed != m.RemoveAttrsFunc(b, mayDiffer) {
		return nil, false
	}
	attrs := slices.Clone(fixed.All())
	for _, x := range a.All() {
		if mayDiffer(x) && b.Has(x.Kind) {
			if weaker, ok := weakerAttr(x, b.Get(x.Kind)); ok {
				attrs = append(attrs, weaker)
			}
		}
	}
	return m.AttrSet(attrs...), true
}

// weakerAttr returns an attribute that follows from each of two of one kind, unless it would say nothing.
func weakerAttr(x, y ir.Attr) (ir.Attr, bool) {
	switch x.Kind {
	case ir.AttrMemory, ir.AttrCaptures:
		x.Int |= y.Int
	case ir.AttrNoFPClass:
		x.Int &= y.Int
		return x, x.Int != 0
	case ir.AttrRange:
		r := apint.HalfOpen(x.Bounds[0], x.Bounds[1]).Union(apint.HalfOpen(y.Bounds[0], y.Bounds[1]))
		x.Bounds = []apint.Int{r.Lo(), r.Hi()}
		return x, !r.IsFull()
	default:
		x.Int = min(x.Int, y.Int)
	}
	return x, true
}

// MergeLocations gives keep a source location that fits both it and gone: the
// scope that they share, with the line and column only if they agree.
func MergeLocations(keep, gone *ir.Value) {
	if keep.Loc() == gone.Loc() {
		return
	}
	m := keep.Func().Module()
	// Find the innermost inlined call, or else the function, that holds both.
	for a := keep.Loc(); a.IsLocation(); a = m.Location(a).InlinedAt {
		for b := gone.Loc(); b.IsLocation(); b = m.Location(b).InlinedAt {
			x, y := m.Location(a), m.Location(b)
			if x.InlinedAt != y.InlinedAt {
				continue
			}
			merged := ir.Location{Scope: commonScope(m, x.Scope, y.Scope), InlinedAt: x.InlinedAt}
			if merged.Scope == 0 {
				continue
			}
			if file := m.Node(merged.Scope).Ref(ir.FieldFile); x.Line == y.Line &&
				m.Node(x.Scope).Ref(ir.FieldFile) == file && m.Node(y.Scope).Ref(ir.FieldFile) == file {
				if merged.Line = x.Line; x.Column == y.Column {
					merged.Column = x.Column
				}
			}
			keep.SetLoc(m.MDLocation(merged, false))
			return
		}
	}
	DropLocation(keep)
}

// commonScope returns the innermost local scope around both a and b, or 0.
func commonScope(m *ir.Module, a, b ir.MD) ir.MD {
	return commonAncestor(a, b, func(scope ir.MD) ir.MD {
		if m.KindOf(scope) == ir.DISubprogram {
			return 0
		}
		return m.Node(scope).Ref(ir.FieldScope)
	})
}

// commonAncestor returns where the paths from two nodes to the root of their tree meet, or 0.
func commonAncestor(a, b ir.MD, parent func(ir.MD) ir.MD) ir.MD {
	if a == b {
		return a
	}
	const byA, byB = 1, 2
	seen := map[ir.MD]int{}
	for ; a != 0 && seen[a] == 0; a = parent(a) {
		seen[a] = byA
	}
	for ; b != 0 && seen[b] != byB; b = parent(b) {
		if seen[b] == byA {
			return b
		}
		seen[b] = byB
	}
	return 0
}

// mergeAssignIDs links the #dbg_assign records of the store gone to keep.
func mergeAssignIDs(keep, gone *ir.Value) {
	id, old := keep.Metadata(ir.MDAssignID), gone.Metadata(ir.MDAssignID)
	if id == 0 {
		keep.SetMetadata(ir.MDAssignID, old)
		return
	}
	if old == 0 || old == id || gone.Address() == nil {
		return
	}
	for _, address := range [...]*ir.Value{gone.Address(), analysis.UnderlyingObject(gone.Address())} {
		for r := range address.DebugUsers() {
			if r.AssignID == old {
				r.AssignID = id
			}
		}
	}
}
