package ir

// HasDebugNodes reports whether m has ever held metadata other than tuples. It
// takes time only for the tuples, of which a module without debug info has few.
func (m *Module) HasDebugNodes() bool {
	for i := range m.md.nodes.count.Load() {
		if m.md.nodes.at(i+1).Kind > Tuple {
			return true
		}
	}
	return m.md.locations.count.Load() > 0
}
