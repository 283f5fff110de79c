package mem2reg

import (
	"slices"

	"github.com/specopt/specopt/internal/ir"
)

// A variable that lived in a slot gets a #dbg_value wherever the slot gets a value.

// variablesIn returns a #dbg_declare for each variable in an alloca. With
// assignment tracking there is none, and each #dbg_assign becomes a #dbg_value.
func variablesIn(alloca *ir.Value) []*ir.Record {
	f := alloca.Func()
	if !f.HasRecords() {
		return nil
	}
	var variables []*ir.Record
	for r := range alloca.DebugUsers() {
		switch {
		case r.Kind == ir.DeclareRecord && !slices.Contains(variables, r):
			variables = append(variables, r)
		case r.Kind == ir.AssignRecord && r.Address() == alloca:
			r.SetAddress(nil)
			r.Kind, r.AssignID, r.AddressExpr = ir.ValueRecord, 0, 0
			if !slices.ContainsFunc(variables, func(known *ir.Record) bool { return sameVariable(f.Module(), known, r) }) {
				template := f.NewRecord(ir.AssignRecord)
				template.Variable, template.Expr, template.Loc = r.Variable, onlyFragment(f.Module(), r.Expr), r.Loc
				variables = append(variables, template)
			}
		}
	}
	slices.Reverse(variables)
	return variables
}

func sameVariable(m *ir.Module, a, b *ir.Record) bool {
	return a.Variable == b.Variable && m.Location(a.Loc).InlinedAt == m.Location(b.Loc).InlinedAt &&
		onlyFragment(m, a.Expr) == onlyFragment(m, b.Expr)
}

// onlyFragment returns the part of an expression that says which bits of the variable it gives.
func onlyFragment(m *ir.Module, expr ir.MD) ir.MD {
	for op := range ir.DWOperations(m.Node(expr).Ints) {
		if op[0] == ir.DWFragment {
			return m.MDExpression(op...)
		}
	}
	return m.MDExpression()
}

func (p *promoter) describeStore(s *slot, store *ir.Value) {
	for _, variable := range s.variables {
		// A store with an ID has a record of its own.
		if variable.Kind != ir.AssignRecord || store.Metadata(ir.MDAssignID) == 0 {
			store.AppendRecord(p.describe(s, variable, store.Operand(0)))
		}
	}
}

func (p *promoter) describePhi(s *slot, phi, afterPhis *ir.Value) {
	if afterPhis == nil { // the block of a catchswitch has no room for records
		return
	}
	for _, variable := range s.variables {
		afterPhis.PrependRecord(p.describe(s, variable, phi))
	}
}

// describe returns a record which says that a variable's slot now holds v.
func (p *promoter) describe(s *slot, variable *ir.Record, v *ir.Value) *ir.Record {
	// The expression started from the slot's address. It suits the content only if
	// the variable is all of the slot, or all of what the slot points to.
	expr := variable.Expr
	isPointee := slices.Equal(p.Module.Node(expr).Ints, []uint64{ir.DWDeref})
	if fragment := onlyFragment(p.Module, expr); !s.alloca.Operand(0).IsOne() || expr != fragment && !isPointee {
		v, expr = p.Module.Poison(v.Type()), fragment
	}
	r, declared := p.Func.NewRecord(ir.ValueRecord, v), p.Module.Location(variable.Loc)
	r.Variable, r.Expr = variable.Variable, expr
	r.Loc = p.Module.MDLocation(ir.Location{Scope: declared.Scope, InlinedAt: declared.InlinedAt}, false)
	return r
}
