package ipsccp

import (
	"github.com/specopt/specopt/internal/analysis"
	"github.com/specopt/specopt/internal/edit"
	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/remark"
	"github.com/specopt/specopt/internal/sccp"
)

// rewriter applies what the solver found to the body of one function after
// another. It touches nothing outside that body.
type rewriter struct {
	f   *sccp.Func
	m   *ir.Module
	log *remark.Log

	arena     ir.Arena
	idleMasks []*ir.Value
	pruner
}

func (r *rewriter) rewrite(f *sccp.Func, log *remark.Log) {
	r.f, r.m, r.log = f, f.Module(), log
	for b := range f.Blocks() {
		if f.Executable(b) {
			for v := range b.Instrs() {
				r.rewriteInstr(v)
			}
		}
	}
	// The users of a mask were to see its range, which may be tighter than its operand's.
	for _, mask := range r.idleMasks {
		edit.Replace(mask, mask.Operand(0))
	}
	r.idleMasks = r.idleMasks[:0]
	r.prune()
}

func (r *rewriter) rewriteInstr(v *ir.Value) {
	if v.Type() != ir.Void && r.replace(v) {
		return
	}
	if r.f.SeesFacts(v) {
		for i, operand := range v.Operands() {
			if !operand.IsLocal() {
				continue
			}
			if c := r.f.OperandConstant(v, i); c != nil && r.f.Constant(operand) == nil && r.log.Apply(&replaceValue, v) {
				v.SetOperand(i, c)
			}
		}
	}
	switch op := v.Op(); op {
	case ir.OpSExt, ir.OpSIToFP, ir.OpAShr, ir.OpSDiv, ir.OpSRem:
		r.makeUnsigned(v)
	case ir.OpAnd:
		r.dropMask(v)
	case ir.OpICmp:
		r.shortenRangeTest(v)
	default:
		if flags := r.provenFlags(v) &^ v.Flags(); flags != 0 && r.log.Apply(&addFlags, v) {
			v.AddFlags(flags)
		}
	}
}

// replace gives the users of v its constant, if it has one. It is the one place
// that deletes an instruction for having a known result, which it does only if
// that has no effect. It reports whether it did.
func (r *rewriter) replace(v *ir.Value) bool {
	c := r.f.Constant(v)
	if c == nil {
		return false
	}
	// An allocation may go if nobody wants its result, but not because that is known: it may never return.
	allocates := v.Op().IsCall() && v.HasFnAttr(ir.AttrAllocKind) && analysis.HasSideEffects(v)
	removable := analysis.Removable(v) && !allocates
	if !removable && (!v.HasUses() || mustKeepResult(v)) || !r.log.Apply(&replaceValue, v) {
		return false
	}
	if v.ReplaceUses(c); removable {
		v.Erase()
	}
	return removable
}

// mustKeepResult reports whether the result of v itself has to reach its user.
func mustKeepResult(v *ir.Value) bool {
	if !v.Op().IsCall() {
		return false
	}
	_, _, attached := v.FindBundle("clang.arc.attachedcall")
	return attached || v.IsMustTail()
}
