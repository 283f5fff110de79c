package analysis

import (
	"math"

	"github.com/specopt/specopt/internal/ir"
)

// CanAccess reports whether a value of type t can be loaded through p, with the
// given alignment, without a fault. See Dereferenceable.
func CanAccess(f *ir.Function, p *ir.Value, t *ir.Type, align ir.Align, at *ir.Value) bool {
	return t.IsSized() && !t.IsScalable() && Dereferenceable(f, p, f.Module().Layout().StoreSize(t), align, at)
}

// Dereferenceable reports whether p, a value in f, has the alignment and points
// at size bytes that can be read just before the instruction at.
//
// With a nil at the answer holds wherever p is available. It then rests on
// nothing that hoisting p's own computation could take away.
func Dereferenceable(f *ir.Function, p *ir.Value, size uint64, align ir.Align, at *ir.Value) bool {
	return derefQuery{f, size, max(align.Bytes(), 1), at}.holds(p, 0, 0)
}

type derefQuery struct {
	f           *ir.Function
	size, align uint64
	at          *ir.Value
}

func (q derefQuery) holds(p *ir.Value, offset int64, depth int) bool {
	m := q.f.Module()
	// A step that leaves the object may give poison even if a later one comes back.
	base, more := stripOffsets(m.Layout(), p, 0, math.MaxInt32)
	if more < 0 || offset+more < 0 || depth > maxDepth {
		return false
	}
	offset += more
	if extent := q.extent(base); extent >= q.size && uint64(offset) <= extent-q.size && extent > 0 {
		return (uint64(offset)|max(statedAlign(m, base), 1))%q.align == 0
	}
	switch op := base.Operator(); {
	case op == ir.OpSelect:
		// A select on poison is poison, which must not be loaded from.
		return poisonQuery{undefIsFine: true, mayMove: true}.defined(base.Cond(), 0) &&
			q.holds(base.Operand(1), offset, depth+1) && q.holds(base.Operand(2), offset, depth+1)
	case op == ir.OpAddrSpaceCast:
		return q.holds(base.Operand(0), offset, depth+1)
	}
	return false
}

// extent returns how many bytes can be read from p on.
func (q derefQuery) extent(p *ir.Value) uint64 {
	m := q.f.Module()
	switch p.Op() {
	case ir.OpAlloca:
		if size, ok := AllocaSize(m.Layout(), p); ok {
			return size
		}
		return 0
	case ir.OpVariable:
		if g := p.AsGlobal(); g.ValueType().IsSized() && g.Linkage != ir.ExternWeak {
			return m.Layout().StoreSize(g.ValueType())
		}
		return 0
	case ir.OpArgument:
		for _, kind := range [...]ir.AttrKind{ir.AttrByVal, ir.AttrByRef, ir.AttrStructRet, ir.AttrInAlloca, ir.AttrPreallocated} {
			if t := p.ArgAttrs().Get(kind).Type; t != nil && t.IsSized() {
				return max(m.Layout().StoreSize(t), p.ArgAttrs().Get(ir.AttrDereferenceable).Int)
			}
		}
	}
	size := promised(m, p, ir.AttrDereferenceable, ir.MDDereferenceable)
	if orNull := promised(m, p, ir.AttrDereferenceableOrNull, ir.MDDereferenceableOrNull); orNull > size && statedNonNull(p) {
		size = orNull
	}
	if size > 0 && p.IsInstr() && !q.keepsPromises(p) {
		return 0
	}
	return size
}

// keepsPromises reports whether the attributes and metadata of p are sure to
// stay. They go if p is hoisted along with the access that is asked about.
func (q derefQuery) keepsPromises(p *ir.Value) bool {
	if q.at != nil && p.Block() == q.at.Block() || p.Block() == q.f.Entry() {
		return true
	}
	if p.Op() == ir.OpLoad {
		// Only a load from a known object can be hoisted.
		switch base, _ := StripOffsets(q.f.Module().Layout(), p.Address()); base.Op() {
		case ir.OpPhi:
			return true
		case ir.OpArgument:
			return q.extent(base) == 0
		}
		return false
	}
	return p.Op().IsCall() && !p.HasFnAttr(ir.AttrSpeculatable)
}

// statedNonNull reports whether an attribute or metadata says that p is not null.
func statedNonNull(p *ir.Value) bool {
	switch {
	case p.Op() == ir.OpArgument:
		return p.ArgAttrs().Has(ir.AttrNonNull)
	case p.Op().IsCall():
		return p.HasResultAttr(ir.AttrNonNull)
	}
	return p.Op() == ir.OpLoad && p.Metadata(ir.MDNonNull) != 0
}

// Writable reports whether an underlying object may be written wherever it may
// be read. If onlyIfDereferenceable, that holds just for the bytes that
// Dereferenceable vouches for.
func Writable(object *ir.Value) (writable, onlyIfDereferenceable bool) {
	switch {
	case object.Op() == ir.OpAlloca:
		return true, false
	case object.Op() == ir.OpArgument:
		attrs := object.ArgAttrs()
		if attrs.Has(ir.AttrWritable) && attrs.Has(ir.AttrNoAlias) {
			return true, true
		}
		return attrs.Has(ir.AttrByVal), false
	}
	return object.Op().IsCall() && object.HasResultAttr(ir.AttrNoAlias), false
}
