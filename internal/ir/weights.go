package ir

// branchWeights returns the weights of a !prof node, and whether they come from llvm.expect.
func (m *Module) branchWeights(node MD) (weights []MD, expected bool) {
	parts := m.Elements(node)
	if len(parts) < 2 || m.MDText(parts[0]) != "branch_weights" {
		return nil, false
	}
	if parts[1].IsString() {
		return parts[2:], true
	}
	return parts[1:], false
}

// BranchWeights appends the weights of a terminator's successors, or of a
// select's two sides, to list. It appends nothing if v has none.
func (m *Module) BranchWeights(list []uint64, v *Value) []uint64 {
	weights, _ := m.branchWeights(v.Metadata(MDProf))
	for _, w := range weights {
		n, _ := m.MDInt(w)
		list = append(list, n)
	}
	return list
}

// HasExpectedWeights reports whether the weights of v come from llvm.expect.
func (m *Module) HasExpectedWeights(v *Value) bool {
	_, expected := m.branchWeights(v.Metadata(MDProf))
	return expected
}

// SetBranchWeights attaches weights to v, shifted right until they fit 32 bits.
func (m *Module) SetBranchWeights(v *Value, weights []uint64, expected bool) {
	parts := []MD{m.MDString("branch_weights")}
	if expected {
		parts = append(parts, m.MDString("expected"))
	}
	shift := 0
	for _, w := range weights {
		for w>>shift >= 1<<32 {
			shift++
		}
	}
	for _, w := range weights {
		parts = append(parts, m.MDConstant(m.Int(I32, int64(w>>shift))))
	}
	v.SetMetadata(MDProf, m.MDTuple(parts...))
}
