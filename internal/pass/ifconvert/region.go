package ifconvert

import (
	"cmp"
	"iter"
	"slices"

	"github.com/specopt/specopt/internal/ir"
)

// Bounds on a region. Nothing near them pays, and they keep the pass linear.
const (
	maxBlocks       = 16
	maxInstructions = 128
	maxExits        = 3

	// reconverged is the share of a region's executions from which a block counts
	// as lying after the branches, rather than under them.
	reconverged = 0.98
)

// A region is a head that ends in a branch, and blocks that are entered only from
// the head or from each other, without a cycle. Triangles and diamonds, nested or
// not, have one exit. A region with more, such as "a && b" or an arm with a rare
// call, still ends in a branch when it is flat, but in one that is easier to predict.
type region struct {
	blocks       []share // the head first, and each block after its predecessors
	exits        []share
	instructions int
	obstacle     obstacle // the first reason why it could not grow
}

// A share is a block, with the part of the head's executions that reach it.
type share struct {
	*ir.Block
	reach  float64
	edges  int  // from the region
	barred bool // it cannot join the region
}

func (c *converter) newRegion(head *ir.Block) *region {
	r := new(region)
	c.add(r, share{Block: head, reach: 1})
	return r
}

func (r *region) head() *ir.Block { return r.blocks[0].Block }

// arms returns the blocks under the head.
func (r *region) arms() []share { return r.blocks[1:] }

func find(list []share, b *ir.Block) int {
	return slices.IndexFunc(list, func(s share) bool { return s.Block == b })
}

// defines reports whether v is an instruction of an arm.
func (r *region) defines(v *ir.Value) bool { return v.IsInstr() && find(r.arms(), v.Block()) >= 0 }

func (r *region) clone() *region {
	return &region{blocks: slices.Clone(r.blocks), exits: slices.Clone(r.exits)}
}

// add puts a block in the region, and its successors among the exits, the likeliest first.
func (c *converter) add(r *region, s share) {
	r.blocks = append(r.blocks, s)
	branch := s.Last()
	ways := []float64{1}
	if branch.IsCondBr() {
		taken := c.behaviour(branch).taken
		ways = []float64{taken, 1 - taken}
	}
	for i, way := range ways {
		at := find(r.exits, branch.Succ(i))
		if at < 0 {
			at, r.exits = len(r.exits), append(r.exits, share{Block: branch.Succ(i)})
		}
		r.exits[at].reach += float64(s.reach * way)
		r.exits[at].edges++
	}
	slices.SortStableFunc(r.exits, func(a, b share) int { return cmp.Compare(b.reach, a.reach) })
}

// grow adds the likeliest exit that can join the region, and reports whether there was one.
func (c *converter) grow(r *region) bool {
	if len(r.exits) == 1 {
		return false
	}
	for i := range r.exits {
		e := &r.exits[i]
		// The rest of a block's predecessors may yet join.
		if e.barred || e.Block == r.head() || e.CountPreds(e.edges+1) > e.edges {
			continue
		}
		if e.reach >= reconverged && e.edges > 1 {
			continue
		}
		if o := c.blockObstacle(r, e.Block); o.reason != "" {
			e.barred = true
			r.note(o)
			continue
		}
		next := *e
		r.instructions += next.Len()
		r.exits = slices.Delete(r.exits, i, i+1)
		c.add(r, next)
		return true
	}
	r.note(obstacle{reason: "its ways do not meet again before a loop or another path joins them"})
	return false
}

func (r *region) note(o obstacle) {
	if r.obstacle.reason == "" {
		r.obstacle = o
	}
}

// isWhole reports whether r can be flattened as it stands, leaving fewer branches than it has.
func (c *converter) isWhole(r *region) bool {
	branches := 0
	for _, s := range r.blocks {
		if s.Last().IsCondBr() {
			branches++
		}
	}
	if len(r.exits) > min(branches, maxExits) {
		return false
	}
	for phi := range r.selectedPhis() {
		if !c.canSelect(phi.Type()) && r.countSelects(phi) > 0 {
			r.obstacle = obstacle{phi, "the target selects a value of this type with a branch"}
			return false
		}
	}
	return true
}

// selectedPhis yields the phis whose value depends on the way through the region.
func (r *region) selectedPhis() iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, s := range slices.Concat(r.arms(), r.exits) {
			if s.edges < 2 {
				continue
			}
			for phi := range s.Phis() {
				if !yield(phi) {
					return
				}
			}
		}
	}
}

// choose folds the region's branches into one value. That is arriving(from) on the
// ways that enter goal, an arm or an exit, from a block, and otherwise on the rest.
// A nil value means that any will do. Where a branch's ways differ, pick joins them.
//
// The result nests as the branches do, so an inner condition, which may be poison
// where the program would not have tested it, is never what decides there.
func (r *region) choose(goal *ir.Block, arriving func(from *ir.Block) *ir.Value, otherwise *ir.Value,
	pick func(branch, yes, no *ir.Value) *ir.Value) *ir.Value {
	above := r.blocks
	if i := find(r.arms(), goal); i >= 0 {
		above = r.blocks[:i+1]
	}
	var values [maxBlocks]*ir.Value
	along := func(from, to *ir.Block) *ir.Value {
		if to == goal {
			return arriving(from)
		}
		if i := find(above, to); i > 0 {
			return values[i]
		}
		return otherwise
	}
	for i, s := range slices.Backward(above) {
		branch := s.Last()
		values[i] = along(s.Block, branch.Succ(0))
		if branch.IsCondBr() {
			if no := along(s.Block, branch.Succ(1)); values[i] == nil {
				values[i] = no
			} else if no != nil && no != values[i] {
				values[i] = pick(branch, values[i], no)
			}
		}
	}
	return values[0]
}

// countSelects returns how many selects take the place of the region's entries in phi.
func (r *region) countSelects(phi *ir.Value) int {
	n := 0
	r.choose(phi.Block(), phi.IncomingFor, nil, func(branch, _, _ *ir.Value) *ir.Value {
		n++
		return branch // stands for the select, which equals no other value
	})
	return n
}
