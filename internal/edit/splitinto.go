package edit

import "github.com/specopt/specopt/internal/ir"

// SplitEdgesInto sees to it that each predecessor of b leads nowhere else, and by one edge.
// All edges from one block that has several go through one new block. CanSplitEdge must
// hold for them. The time is linear in the size of the phis, however many edges there are.
func SplitEdgesInto(b *ir.Block) {
	middles := map[*ir.Block]*ir.Block{}
	// The new jumps join the use list at its front, which the loop has left behind.
	for edge := range b.Value().Uses() {
		term := edge.User()
		if term.NumSuccs() < 2 {
			continue
		}
		from := term.Block()
		if middles[from] == nil {
			middles[from] = edgeBlock(from, b)
		}
		edge.Set(middles[from].Value())
	}
	if len(middles) == 0 {
		return
	}
	entered := map[*ir.Block]*ir.Value{} // the last phi that has an entry for a new block
	for phi := range b.Phis() {
		for i := 0; i < phi.NumOperands(); i++ {
			switch middle := middles[phi.IncomingBlock(i)]; {
			case middle == nil:
			case entered[middle] == phi:
				phi.RemoveIncoming(i)
				i--
			default:
				phi.SetIncomingBlock(i, middle)
				entered[middle] = phi
			}
		}
	}
}

// edgeBlock returns a new block that follows from in the layout and jumps to another.
func edgeBlock(from, to *ir.Block) *ir.Block {
	middle := from.Func().AddBlock(from.Name()+"."+to.Name()+"_crit_edge", from.Next())
	ir.AtEnd(middle).Jump(to).SetLoc(from.Last().Loc())
	return middle
}
