package edit

import (
	"slices"

	"github.com/specopt/specopt/internal/intrinsic"
	"github.com/specopt/specopt/internal/ir"
)

// SplitBlock moves an instruction and all below it to a new block, which the
// old block jumps to and which follows it in the layout.
func SplitBlock(first *ir.Value, name string) *ir.Block {
	head := first.Block()
	tail := head.Func().AddBlock(name, head.Next())
	tail.Splice(nil, first, nil)
	ir.AtEnd(head).Jump(tail).SetLoc(first.Loc())
	movePhiEntries(head, tail)
	return tail
}

// CanSplitEdge reports whether a block can be put on the edges from one block to another.
func CanSplitEdge(from, to *ir.Block) bool {
	op := from.Last().Op()
	return op != ir.OpIndirectBr && op != ir.OpCallBr && !to.IsPad()
}

// SplitPredecessors leads all edges into b from the given predecessors through
// a new block, named as b with a suffix. CanSplitEdge holds for each of them.
func SplitPredecessors(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	middle := b.Func().AddBlock(b.Name()+suffix, b)
	jump := ir.AtEnd(middle).Jump(b)
	jump.SetLoc(b.FirstNonPhi().Loc())
	var edges []*ir.Block // the source of each edge that moves
	for _, pred := range preds {
		for i := range pred.NumSuccs() {
			if pred.Last().Succ(i) == b {
				pred.Last().SetSucc(i, middle)
				edges = append(edges, pred)
			}
		}
	}
	values := make([]*ir.Value, len(edges))
	for phi := range b.Phis() {
		for i, pred := range edges {
			entry := phi.IncomingIndex(pred)
			values[i] = phi.Operand(entry)
			phi.RemoveIncoming(entry)
		}
		merged := values[0]
		if slices.ContainsFunc(values, func(v *ir.Value) bool { return v != values[0] }) {
			merged = ir.Before(jump).Phi(phi.Type()).Named(phi.Name() + ".ph")
			merged.SetLoc(0)
			for i, pred := range edges {
				merged.AddIncoming(values[i], pred)
			}
		}
		phi.AddIncoming(merged, middle)
	}
	return middle
}

// CanMergeIntoPredecessor reports whether b and its only predecessor always run one after the other.
func CanMergeIntoPredecessor(b *ir.Block) bool {
	pred := b.UniquePred()
	if pred == nil || pred == b || b.AddressTaken() {
		return false
	}
	op := pred.Last().Op()
	return (op == ir.OpBr || op == ir.OpSwitch || op == ir.OpIndirectBr) && pred.UniqueSucc() == b && !hasLoopToken(b)
}

// hasLoopToken reports whether b calls llvm.experimental.convergence.loop, which
// no other convergent call in its block may precede.
func hasLoopToken(b *ir.Block) bool {
	for v := range b.Instrs() {
		if v.Intrinsic() == intrinsic.ExperimentalConvergenceLoop {
			return true
		}
	}
	return false
}

// MergeIntoPredecessor appends b to its predecessor, which it returns, and
// erases b. CanMergeIntoPredecessor must hold.
func MergeIntoPredecessor(b *ir.Block) *ir.Block {
	pred := b.UniquePred()
	FoldSinglePhis(b)
	pred.Last().Erase()
	pred.Splice(nil, b.First(), nil)
	movePhiEntries(b, pred)
	if pred.Name() == "" {
		pred.Value().TakeName(b.Value())
	}
	b.Erase()
	return pred
}
