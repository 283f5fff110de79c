package irtest

import (
	"fmt"

	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/ir/apint"
	"github.com/specopt/specopt/internal/ir/intrinsic"
	"github.com/specopt/specopt/internal/opt/fold"
)

// Int is an integer at run time.
type Int struct {
	apint.Int
	Poison bool
}

// Refines reports whether x may stand where want was computed.
func (x Int) Refines(want Int) bool { return want.Poison || !x.Poison && x.Eq(want.Int) }

// Trace is one run of a function.
type Trace struct {
	// Undefined is set if the run met undefined behaviour, and TimedOut if it did not end.
	Undefined, TimedOut bool
	// Threw is set if an exception left the function. Result is then the exception.
	Threw  bool
	Result Int
	// Calls is a digest of the calls of declared functions, with their arguments.
	Calls uint64

	values   []Int       // by ID; for an alloca, its content
	pointees []*ir.Value // of the selects and phis of pointers
	thrown   Int         // the exception under way
	stopped  bool        // by a call that neither returns nor throws
}

// Refines reports whether t may stand for a run that was defined and came to an end.
func (t *Trace) Refines(want *Trace) bool {
	return !t.Undefined && !t.TimedOut && t.Calls == want.Calls && t.Threw == want.Threw && t.stopped == want.stopped &&
		(t.stopped || t.Result.Refines(want.Result))
}

func (t *Trace) String() string {
	return fmt.Sprintf("{result %v, poison %t, calls %x, threw %t, undefined %t, timed out %t}",
		t.Result.Int, t.Result.Poison, t.Calls, t.Threw, t.Undefined, t.TimedOut)
}

// Of returns the value that a constant has, or that an argument or instruction last had.
func (t *Trace) Of(v *ir.Value) Int {
	if v.IsLocal() {
		return t.values[v.ID()]
	}
	if n, ok := v.SplatInt(); ok {
		return Int{Int: n}
	}
	if v.Op() == ir.OpBlockAddress {
		return Int{Int: apint.New(64, uint64(v.AddressedBlock().ID()))}
	}
	return Int{apint.Zero(v.Type().Scalar().Width()), true}
}

// Eval runs a function of scalar integers, which may keep them in allocas, select among those, and
// read constant arrays, with the rules for poison. It may also have vectors of
// one lane, jump to addresses of blocks, and call and catch as outside.go says.
// Undef, and memory that was never written, count as poison.
func Eval(f *ir.Function, args ...Int) *Trace {
	maxBlocks := 1000 + f.NumBlockIDs()
	t := &Trace{values: make([]Int, f.NumValueIDs()), pointees: make([]*ir.Value, f.NumValueIDs())}
	copy(t.values, args)
	var from *ir.Block
	for b, steps := f.Entry(), 0; b != nil; steps++ {
		t.TimedOut = steps == maxBlocks
		if t.TimedOut {
			break
		}
		var entering []Int
		var pointees []*ir.Value
		for phi := range b.Phis() {
			x := phi.IncomingFor(from)
			entering, pointees = append(entering, t.Of(x)), append(pointees, t.pointee(x))
		}
		for v := range b.Instrs() {
			if v.Op() == ir.OpPhi {
				t.values[v.ID()], entering = entering[0], entering[1:]
				t.pointees[v.ID()], pointees = pointees[0], pointees[1:]
			} else if v != b.Last() {
				t.values[v.ID()] = t.compute(v)
				if t.Threw || t.stopped {
					return t
				}
			}
		}
		from, b = b, t.leave(b.Last())
	}
	return t
}

// leave returns the next block, or nil at the end of the run.
func (t *Trace) leave(term *ir.Value) *ir.Block {
	if term.IsJump() {
		return term.Succ(0)
	}
	switch term.Op() {
	case ir.OpUnreachable:
		t.Undefined = true
		return nil
	case ir.OpInvoke, ir.OpResume, ir.OpCleanupRet, ir.OpCatchSwitch, ir.OpCatchRet:
		return t.leaveWithExceptions(term)
	}
	x := t.Of(term.Operand(0))
	switch {
	case term.Op() == ir.OpRet:
		t.Result = x
		return nil
	case x.Poison:
		t.Undefined = true
		return nil
	case term.Op() == ir.OpBr:
		return term.Succ(1 - int(x.Uint64()))
	case term.Op() == ir.OpIndirectBr:
		for dest := range term.Block().Succs() {
			if uint64(dest.ID()) == x.Uint64() {
				return dest
			}
		}
		t.Undefined = true
		return nil
	}
	for i := range term.NumCases() {
		if term.CaseValue(i).Bits().Eq(x.Int) {
			return term.CaseDest(i)
		}
	}
	return term.DefaultDest()
}

func (t *Trace) compute(v *ir.Value) Int {
	switch {
	case v.Op() == ir.OpCall && v.Intrinsic() == intrinsic.None:
		result, throws := t.callOutside(v)
		if throws {
			t.unwindTo(nil)
		}
		return result
	case v.Op() == ir.OpCall:
		return t.call(v)
	case v.Op().IsPad():
		return t.thrown
	case v.Op() == ir.OpGEP:
		return t.Of(v.Operand(2))
	case v.Op() == ir.OpLoad && v.Address().Op() == ir.OpGEP:
		return t.lookUp(v.Address())
	case v.Op() == ir.OpSelect && v.Type().IsPointer():
		cond := t.Of(v.Cond())
		t.pointees[v.ID()] = nil
		if !cond.Poison {
			t.pointees[v.ID()] = t.pointee(v.Operand(2 - int(cond.Uint64())))
		}
		return cond
	case v.Op() == ir.OpLoad:
		return t.values[t.object(v).ID()]
	case v.Op() == ir.OpStore:
		t.values[t.object(v).ID()] = t.Of(v.Operand(0))
		return Int{}
	}
	x, width := t.Of(v.Operand(0)), v.Type().Width()
	switch op := v.Op(); op {
	case ir.OpAlloca:
		return Int{apint.Zero(v.ElemType().Width()), true}
	case ir.OpBitCast:
		return x
	case ir.OpFreeze:
		return Int{Int: x.Int}
	case ir.OpZExt:
		return Int{x.ZExt(width), x.Poison || v.Has(ir.NNeg) && x.IsNegative()}
	case ir.OpSExt:
		return Int{x.SExt(width), x.Poison}
	case ir.OpTrunc:
		return Int{x.Trunc(width), x.Poison || v.Has(ir.NUW) && x.ActiveBits() > width || v.Has(ir.NSW) && x.SignedBits() > width}
	case ir.OpSelect:
		picked := t.Of(v.Operand(2 - int(x.Uint64())))
		return Int{picked.Int, picked.Poison || x.Poison}
	case ir.OpICmp:
		y, result := t.Of(v.Operand(1)), apint.Zero(1)
		if fold.Relation(v.Predicate()).Holds(x.Int, y.Int) {
			result = apint.One(1)
		}
		return Int{result, x.Poison || y.Poison || v.Has(ir.SameSign) && x.IsNegative() != y.IsNegative()}
	default:
		if !op.IsBinary() {
			panic("irtest: cannot evaluate " + op.String())
		}
		return t.binary(v, x, t.Of(v.Operand(1)))
	}
}

// pointee returns the alloca that a pointer leads to, perhaps through selects and phis, or else nil.
func (t *Trace) pointee(p *ir.Value) *ir.Value {
	switch p.Op() {
	case ir.OpAlloca:
		return p
	case ir.OpSelect, ir.OpPhi:
		return t.pointees[p.ID()]
	}
	return nil
}

// object returns the alloca that a load or a store reaches. Any other
// address, such as null, is undefined behaviour, and the access itself stands in for its object.
func (t *Trace) object(access *ir.Value) *ir.Value {
	if p := t.pointee(access.Address()); p != nil {
		return p
	}
	t.Undefined = true
	t.values[access.ID()] = Int{apint.Zero(max(access.Type().Width(), 1)), true}
	return access
}

// call evaluates an assumption, a masked access, or an intrinsic that folds.
func (t *Trace) call(v *ir.Value) Int {
	holds := func(i int) bool {
		x := t.Of(v.Operand(i))
		t.Undefined = t.Undefined || x.Poison
		return !x.IsZero()
	}
	switch v.Intrinsic() {
	case intrinsic.Assume:
		if !holds(0) {
			t.Undefined = true
		}
		return Int{}
	case intrinsic.MaskedLoad:
		if holds(1) {
			return t.Of(v.Operand(0))
		}
		return t.Of(v.Operand(2))
	case intrinsic.MaskedStore:
		if holds(2) {
			t.values[v.Operand(1).ID()] = t.Of(v.Operand(0))
		}
		return Int{}
	}
	args := make([]*ir.Value, v.NumArgs())
	for i := range args {
		x := t.Of(v.Operand(i))
		if x.Poison {
			return Int{apint.Zero(v.Type().Width()), true}
		}
		args[i] = v.Func().Module().APInt(x.Int)
	}
	result := fold.Call(v, args)
	if result == nil {
		panic("irtest: cannot evaluate a call of " + v.Callee().Name())
	}
	return t.Of(result)
}

// lookUp loads an element of a constant array. The value of the address is its index.
func (t *Trace) lookUp(address *ir.Value) Int {
	array, index := address.Operand(0).AsGlobal(), t.Of(address)
	if index.Poison || index.Uint64() >= array.ValueType().ArrayLen() {
		t.Undefined, index.Int = true, apint.Zero(1)
	}
	return t.Of(array.Module().Element(array.Init, int(index.Uint64())))
}

func (t *Trace) binary(v *ir.Value, x, y Int) Int {
	op := v.Op()
	result, ok := fold.IntBinary(op, x.Int, y.Int)
	if op == ir.OpUDiv || op == ir.OpSDiv || op == ir.OpURem || op == ir.OpSRem {
		signed := op == ir.OpSDiv || op == ir.OpSRem
		t.Undefined = t.Undefined || !ok || y.Poison || signed && x.Poison && y.IsAllOnes()
	}
	if !ok {
		return Int{apint.Zero(x.Width()), true}
	}
	// An operation wraps if it gives another result with room to spare.
	wraps := func(extend func(apint.Int, int) apint.Int) bool {
		room := 2*x.Width() + 1
		amount := extend(y.Int, room)
		if op == ir.OpShl {
			amount = y.ZExt(room)
		}
		exact, _ := fold.IntBinary(op, extend(x.Int, room), amount)
		return !exact.Eq(extend(result, room))
	}
	poison := x.Poison || y.Poison || v.Has(ir.NUW) && wraps(apint.Int.ZExt) || v.Has(ir.NSW) && wraps(apint.Int.SExt) ||
		v.Has(ir.Disjoint) && !x.And(y.Int).IsZero()
	if v.Has(ir.Exact) {
		undone := result.Mul(y.Int)
		if op == ir.OpLShr || op == ir.OpAShr {
			undone = result.Shl(int(y.Uint64()))
		}
		poison = poison || !undone.Eq(x.Int)
	}
	return Int{result, poison}
}
