package simplifycfg

import "github.com/specopt/specopt/internal/ir"

// phiIndex remembers where the entries of wide phis were last seen. It is never
// told of edits: each answer is checked, and a stale one is searched for again.
type phiIndex map[phiEntry]int

type phiEntry struct {
	phi  *ir.Value
	from *ir.Block
}

// entryIndex returns an entry of phi that comes from a predecessor, which must have one.
func (s *simplifier) entryIndex(phi *ir.Value, pred *ir.Block) int {
	blocks := phi.IncomingBlocks()
	if len(blocks) <= manyEdges {
		return phi.IncomingIndex(pred)
	}
	if i, ok := s.entries[phiEntry{phi, pred}]; ok && i < len(blocks) && blocks[i] == pred {
		return i
	}
	if s.entries == nil {
		s.entries = phiIndex{}
	}
	// New entries are at the end, and a removal moves the last one into the gap.
	// So search from the end, and remember everything on the way.
	for i := len(blocks) - 1; i >= 0; i-- {
		s.entries[phiEntry{phi, blocks[i]}] = i
		if blocks[i] == pred {
			return i
		}
	}
	return -1
}

// incoming returns the value that phi takes from a predecessor.
func (s *simplifier) incoming(phi *ir.Value, pred *ir.Block) *ir.Value {
	return phi.Operand(s.entryIndex(phi, pred))
}

// phisAgreeAt reports whether each phi of join takes the same value from two of its predecessors.
func (s *simplifier) phisAgreeAt(join, a, b *ir.Block) bool {
	for phi := range join.Phis() {
		if s.incoming(phi, a) != s.incoming(phi, b) {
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
