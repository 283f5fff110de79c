package text

import "github.com/specopt/specopt/internal/ir"

// Namer is replaced by the printer.
type Namer struct{}

// NewNamer numbers the values of f.
func NewNamer(*ir.Module, *ir.Function) *Namer { return &Namer{} }

// Instruction prints v.
func (*Namer) Instruction(v *ir.Value) string { return v.Op().String() }

// Operand prints v as an operand, without its type.
func (*Namer) Operand(v *ir.Value) string { return "%" + v.Name() }

// Type prints t.
func Type(t *ir.Type) string { return t.Name() }
