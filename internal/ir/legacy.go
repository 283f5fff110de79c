package ir

// This file spares a current module the walk over all instructions that
// upgrading an old one needs.

// Attach is SetMetadata for the readers. It turns a TBAA tag that is just a
// scalar type, as the oldest are, into a path to that type.
func (m *Module) Attach(v *Value, kind MDKind, node MD) {
	if kind == MDTBAA {
		node = m.accessTag(node)
	}
	v.SetMetadata(kind, node)
}

func (m *Module) accessTag(tag MD) MD {
	parts := m.Elements(tag)
	if len(parts) == 0 || len(parts) >= 3 && parts[0].IsNode() {
		return tag
	}
	zero := m.MDConstant(m.Int(I64, 0))
	if len(parts) == 3 { // a name, a parent, and whether the memory is constant
		scalar := m.MDTuple(parts[:2]...)
		return m.MDTuple(scalar, scalar, zero, parts[2])
	}
	return m.MDTuple(tag, tag, zero)
}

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

// HasAttrSet reports whether m has ever held a set of attributes that matches.
func (m *Module) HasAttrSet(matches func(*AttrSet) bool) bool {
	for i := range m.attrSets.items.count.Load() {
		if matches(*m.attrSets.items.at(i + 1)) {
			return true
		}
	}
	return false
}
