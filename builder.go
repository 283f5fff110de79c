package specopt

import "github.com/specopt/specopt/internal/ir"

// Builder makes instructions at one place. Memory accesses get the alignment of their type.
type Builder struct{ ir ir.Builder }

// AtEnd returns a builder that appends to a block.
func AtEnd(b Block) Builder { return Builder{ir.AtEnd(b.ir)} }

// Before returns a builder that inserts above an instruction, with its source location.
func Before(v Value) Builder { return Builder{ir.Before(v.ir)} }

// spelled returns the one of first to last that the IR spells as word.
func spelled[T interface {
	~uint8
	String() string
}](word string, first, last T, what string) T {
	for x := first; x <= last; x++ {
		if x.String() == word {
			return x
		}
	}
	panic("specopt: " + word + " is not " + what)
}

// Binary makes arithmetic or logic, such as "add", "fmul", "udiv", "shl" or "xor".
func (b Builder) Binary(op Op, x, y Value) Value {
	return Value{b.ir.Binary(spelled(string(op), ir.OpAdd, ir.OpXor, "a binary operation"), x.ir, y.ir)}
}

// Cast makes a conversion, such as "trunc", "zext", "sitofp" or "ptrtoint".
func (b Builder) Cast(op Op, x Value, to Type) Value {
	return Value{b.ir.Cast(spelled(string(op), ir.OpTrunc, ir.OpAddrSpaceCast, "a cast"), x.ir, to.ir)}
}

// Compare makes an icmp, or an fcmp if the operands are floating-point numbers.
func (b Builder) Compare(p Predicate, x, y Value) Value {
	first, last := ir.EQ, ir.SLE
	if x.ir.Type().Scalar().IsFloat() {
		first, last = ir.FFalse, ir.FTrue
	}
	return Value{b.ir.Compare(spelled(string(p), first, last, "a comparison of this type"), x.ir, y.ir)}
}

// Select makes a select.
func (b Builder) Select(cond, yes, no Value) Value { return Value{b.ir.Select(cond.ir, yes.ir, no.ir)} }

// Phi makes a phi, to be filled with [Value.AddIncoming].
func (b Builder) Phi(t Type) Value { return Value{b.ir.Phi(t.ir)} }

// Alloca makes a stack slot.
func (b Builder) Alloca(t Type) Value { return Value{b.ir.Alloca(t.ir)} }

// Load makes a load.
func (b Builder) Load(t Type, address Value) Value { return Value{b.ir.Load(t.ir, address.ir)} }

// Store makes a store.
func (b Builder) Store(x, address Value) Value { return Value{b.ir.Store(x.ir, address.ir)} }

// GEP makes a getelementptr, without flags.
func (b Builder) GEP(elem Type, base Value, indices ...Value) Value {
	return Value{b.ir.GEP(elem.ir, 0, append([]*ir.Value{base.ir}, unwrap(indices)...)...)}
}

// ExtractValue takes element i out of a struct or array.
func (b Builder) ExtractValue(x Value, i int) Value {
	require(x.ir.Type().Member([]int{i}) != nil, "%v has no element %d", x.Type(), i)
	return Value{b.ir.ExtractValue(x.ir, i)}
}

// InsertValue gives a struct or array with element i replaced.
func (b Builder) InsertValue(x, elem Value, i int) Value {
	return Value{b.ir.InsertValue(x.ir, elem.ir, i)}
}

// Call makes a direct call.
func (b Builder) Call(callee Function, args ...Value) Value {
	return Value{b.ir.Call(callee.ir, unwrap(args)...)}
}

// CallIndirect makes a call through a pointer to a function of type t.
func (b Builder) CallIndirect(t Type, callee Value, args ...Value) Value {
	return Value{b.ir.CallIndirect(t.ir, callee.ir, unwrap(args)...)}
}

// Jump makes an unconditional branch.
func (b Builder) Jump(to Block) Value { return Value{b.ir.Jump(to.ir)} }

// Branch makes a two-way branch.
func (b Builder) Branch(cond Value, yes, no Block) Value {
	return Value{b.ir.CondBr(cond.ir, yes.ir, no.ir)}
}

// Switch makes a switch, to be filled with [Value.AddCase].
func (b Builder) Switch(x Value, otherwise Block) Value {
	return Value{b.ir.Switch(x.ir, otherwise.ir)}
}

// Return returns a value.
func (b Builder) Return(x Value) Value { return Value{b.ir.Ret(x.ir)} }

// ReturnVoid returns from a function without a result.
func (b Builder) ReturnVoid() Value { return Value{b.ir.Ret()} }

// Unreachable ends a block that no run gets to the end of.
func (b Builder) Unreachable() Value { return Value{b.ir.Unreachable()} }
