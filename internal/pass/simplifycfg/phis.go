package simplifycfg

import "github.com/specopt/specopt/internal/ir"

// phisAgreeAt reports whether each phi of join takes the same value from two of its predecessors.
func (s *simplifier) phisAgreeAt(join, a, b *ir.Block) bool {
	for phi := range join.Phis() {
		if phi.IncomingFor(a) != phi.IncomingFor(b) {
			return false
		}
	}
	return true
}

// phisAgree reports whether the phis of every successor that two different blocks
// share take the same value from both, so that their terminators can become one.
func (s *simplifier) phisAgree(a, b *ir.Block) bool {
	if a.NumSuccs() > b.NumSuccs() {
		a, b = b, a
	}
	for succ := range a.Succs() {
		if succ.HasPhis() && hasEdge(b, succ) && !s.phisAgreeAt(succ, a, b) {
			return false
		}
	}
	return a != b
}

// hasEdge walks both ends' edges in step, so the narrower end bounds its time.
func hasEdge(from, to *ir.Block) bool {
	t, i := from.Last(), 0
	for p := range to.Preds() {
		if i == t.NumSuccs() {
			break
		}
		if p == from || t.Succ(i) == to {
			return true
		}
		i++
	}
	return false
}

// setIncoming sets what phi takes on every edge from pred.
func setIncoming(phi *ir.Value, pred *ir.Block, v *ir.Value) {
	for i, from := range phi.IncomingBlocks() {
		if from == pred {
			phi.SetOperand(i, v)
		}
	}
}
