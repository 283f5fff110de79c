package cc

import (
	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/profile"
)

// weighBranches tells the back end how often each measured branch was taken, which
// guides its layout of blocks and its choice of what to keep in registers.
func weighBranches(m *ir.Module, measured profile.Measured) {
	for _, f := range m.Functions() {
		for b := range f.Blocks() {
			if n, ok := measured[b.Last()]; ok {
				m.SetBranchWeights(b.Last(), []uint64{1 + n.Taken, 1 + n.Executions - n.Taken}, false)
			}
		}
	}
}
