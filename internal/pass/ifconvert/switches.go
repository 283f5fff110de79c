package ifconvert

import (
	"cmp"
	"slices"

	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/ir/intrinsic"
	"github.com/specopt/specopt/internal/opt/edit"
	"github.com/specopt/specopt/internal/opt/remark"
)

// A back end makes a chain of comparisons of a switch with few cases. Done here instead (as by LLVM's
// LowerSwitch), that gives branches which can be flattened. Rust's "match a.cmp(&b)" is such a switch.
// A larger one gives up its common cases in the same way (which LLVM calls peeling), and stays for the others.

const (
	// maxCases is the most cases for which a back end makes no jump table.
	maxCases = 3
	// leastPeeled is the share of a larger switch's executions that its common cases must take. The others pay for their tests.
	leastPeeled = 0.75
)

var (
	lowerSwitch = remark.Rule{Name: "lower-switch", Done: "turned this switch into branches"}
	peelSwitch  = remark.Rule{Name: "peel-switch", Done: "turned the common cases of this switch into branches", Kept: "kept this switch"}
)

// A switchTarget is an edge of a switch.
type switchTarget struct {
	value       *ir.Value // nil for the default
	to          *ir.Block
	probability float64
	isGuess     bool // whether the probability is only an even share of what the others leave
}

// lowerSwitches turns the switches that often miss into branches, or else their common cases.
func (c *converter) lowerSwitches() {
	var switches []*ir.Value
	for b := range c.Func.Blocks() {
		if v := b.Last(); v.Op() == ir.OpSwitch && v.NumCases() >= 2 && v.Cond().IsLocal() {
			switches = append(switches, v)
		}
	}
	for _, v := range switches {
		targets := c.targetsOf(v)
		missed := 0.0
		switch counts := c.Measured[v]; {
		case c.isMeasured(counts):
			missed = counts.MissRate()
		case c.all || v.Metadata(ir.MDUnpredictable) != 0:
			missed = 1 - targets[0].probability
		}
		switch {
		case missed < rare:
		case v.NumCases() > maxCases:
			c.peel(v, targets, missed)
		case c.mayFlatten(v.Block(), targets) && c.Log.Apply(&lowerSwitch, v):
			c.lower(v, targets, missed)
		}
	}
}

// peel lowers the common cases of a large switch. That pays even if they cannot be flattened,
// since a miss of a jump through a table is found out later than one of a comparison.
func (c *converter) peel(v *ir.Value, targets []switchTarget, missed float64) {
	var common []switchTarget
	share := 0.0
	for _, t := range targets[:maxCases] {
		// Cases that share a block are one to a predictor, and would miss anew if they were told apart.
		isShared := slices.ContainsFunc(targets, func(other switchTarget) bool { return other.to == t.to && other.value != t.value })
		if t.probability >= rare && !t.isGuess && !isShared {
			common, share = append(common, t), share+t.probability
		}
	}
	switch {
	case share < leastPeeled:
		c.Log.Decline(&peelSwitch, v, nil, "no three cases with code of their own are known to take most of its executions")
	case c.Log.Apply(&peelSwitch, v):
		c.lower(v, append(common, switchTarget{to: c.switchWithout(v, common), probability: 1 - share}), missed)
	}
}

// switchWithout returns a new block that takes over all the edges of the switch v but some.
func (c *converter) switchWithout(v *ir.Value, some []switchTarget) *ir.Block {
	block := c.Func.AddBlock("", v.Block().Next())
	b := ir.AtEnd(block)
	b.Loc = v.Loc()
	rest := b.Switch(v.Cond(), v.DefaultDest())
	rest.SetMetadata(ir.MDLoop, v.Metadata(ir.MDLoop))
	moveEdge(v.DefaultDest(), v.Block(), block)
	weights := c.switchWeights(v)
	kept := slices.Clone(weights[:min(len(weights), 1)])
	for i := range v.NumCases() {
		if slices.ContainsFunc(some, func(t switchTarget) bool { return t.value == v.CaseValue(i) }) {
			continue
		}
		rest.AddCase(v.CaseValue(i), v.CaseDest(i))
		moveEdge(v.CaseDest(i), v.Block(), block)
		if weights != nil {
			kept = append(kept, weights[1+i])
		}
	}
	if weights != nil {
		c.Module.SetBranchWeights(rest, kept, false)
	}
	return block
}

// moveEdge tells the phis of a block that one of its edges now comes from another predecessor.
func moveEdge(to, old, now *ir.Block) {
	for phi := range to.Phis() {
		phi.SetIncomingBlock(phi.IncomingIndex(old), now)
	}
}

// switchWeights returns the weight of the default and then of each case, or nil if they say nothing.
func (c *converter) switchWeights(v *ir.Value) []uint64 {
	if weights := c.Module.BranchWeights(nil, v); len(weights) == 1+v.NumCases() && slices.Max(weights) > 0 {
		return weights
	}
	return nil
}

// targetsOf returns the edges that a switch may take, the likeliest first and the default last.
func (c *converter) targetsOf(v *ir.Value) []switchTarget {
	var targets []switchTarget
	for i := range v.NumCases() {
		targets = append(targets, switchTarget{value: v.CaseValue(i), to: v.CaseDest(i)})
	}
	if v.DefaultDest().First().Op() != ir.OpUnreachable {
		targets = append(targets, switchTarget{to: v.DefaultDest()})
	}
	if weights := c.switchWeights(v); weights != nil {
		total := 0.0
		for _, w := range weights {
			total += float64(w)
		}
		for i := range targets {
			targets[i].probability = float64(weights[(1+i)%len(weights)]) / total
		}
	} else {
		c.inferProbabilities(v, targets)
	}
	slices.SortStableFunc(targets[:v.NumCases()], func(a, b switchTarget) int { return cmp.Compare(b.probability, a.probability) })
	return targets
}

// inferProbabilities serves a switch without weights. Our profile does not count the
// cases, but it counts the branch that ends a case's block, if there is one.
func (c *converter) inferProbabilities(v *ir.Value, targets []switchTarget) {
	counts, left := c.Measured[v], 1.0
	var unknown []*switchTarget
	for i := range targets {
		t := &targets[i]
		if !c.isMeasured(counts) || t.to.SinglePred() == nil || !t.to.Last().IsCondBr() {
			unknown = append(unknown, t)
			continue
		}
		t.probability = min(float64(c.Measured[t.to.Last()].Executions)/float64(counts.Executions), left)
		left -= t.probability
	}
	for _, t := range unknown {
		t.probability, t.isGuess = left/float64(len(unknown)), true
	}
}

// mayFlatten reports whether each common target of the switch in head could be an arm, or is where arms meet.
func (c *converter) mayFlatten(head *ir.Block, targets []switchTarget) bool {
	r := &region{blocks: []node{{Block: head}}}
	return !slices.ContainsFunc(targets, func(t switchTarget) bool {
		return t.probability >= rare && t.to.SinglePred() != nil && c.blockObstacle(r, t.to).reason != ""
	})
}

// lower replaces a switch by a branch for each target but the last. They share its misses as their biases suggest.
func (c *converter) lower(v *ir.Value, targets []switchTarget, missed float64) {
	head, last := v.Block(), len(targets)-1
	var branches []*ir.Value
	current, left, biasMisses := head, 1.0, 0.0
	for i, t := range targets[:last] {
		next := targets[last].to
		if i+1 < last {
			next = c.Func.AddBlock("", current.Next())
		}
		b := ir.AtEnd(current)
		b.Loc = v.Loc()
		branch := b.CondBr(compareWithCase(b, v.Cond(), t.value), t.to, next)
		branch.SetMetadata(ir.MDLoop, v.Metadata(ir.MDLoop))
		moveEdge(t.to, head, current)
		if i+1 == last {
			moveEdge(next, head, current)
		}
		c.describe(branch, t.probability/max(left, negligible))
		biasMisses += float64(left * c.behaviour(branch).missed)
		branches = append(branches, branch)
		current, left = next, left-t.probability
	}
	for _, branch := range branches {
		how := c.behaviour(branch)
		how.missed *= min(missed/max(biasMisses, negligible), 1)
		c.overridden[branch] = how
	}
	c.noteTransformed(v)
	cond := v.Cond()
	v.Erase()
	edit.DeleteIfDead(cond)
}

// compareWithCase returns whether x equals a case's value. For a three-way comparison that is a plain one.
func compareWithCase(b ir.Builder, x, value *ir.Value) *ir.Value {
	less := map[intrinsic.ID]ir.Predicate{intrinsic.UCmp: ir.ULT, intrinsic.SCmp: ir.SLT}
	predicate, threeWay := less[x.Intrinsic()]
	switch {
	case threeWay && value.IsZero():
		predicate = ir.EQ
	case threeWay && value.IsOne():
		predicate = predicate.Swapped()
	case !threeWay || !value.IsAllOnes():
		return b.Compare(ir.EQ, x, value)
	}
	return b.Compare(predicate, x.Operand(0), x.Operand(1))
}
