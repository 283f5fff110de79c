package ir

import (
	"cmp"
	"iter"
	"slices"
)

// attachment is an immutable list sorted by kind, which clones share.
type attachment struct {
	kind MDKind
	node MD
	next *attachment
}

// Metadata returns what is attached to an instruction or global under a kind, or 0.
func (v *Value) Metadata(kind MDKind) MD {
	if kind == MDDbg && v.IsInstr() {
		return v.loc
	}
	for a := v.attach; a != nil && a.kind <= kind; a = a.next {
		if a.kind == kind {
			return a.node
		}
	}
	return 0
}

// HasAttachments reports whether Attachments would yield anything.
func (v *Value) HasAttachments() bool { return v.attach != nil }

// Attachments yields the attached metadata by kind, without an instruction's
// location. The loop may change them, and still sees the old ones.
func (v *Value) Attachments() iter.Seq2[MDKind, MD] {
	return func(yield func(MDKind, MD) bool) {
		for a := v.attach; a != nil && yield(a.kind, a.node); a = a.next {
		}
	}
}

// SetMetadata replaces what is attached under a kind. Zero removes it.
func (v *Value) SetMetadata(kind MDKind, node MD) {
	if kind == MDDbg && v.IsInstr() {
		v.loc = node
		return
	}
	if node == 0 && v.Metadata(kind) == 0 {
		return
	}
	old, tail := v.attach, &v.attach
	add := func(kind MDKind, node MD) {
		if v.block == nil {
			*tail = new(attachment)
		} else {
			*tail = v.block.fn.store().attachments.one()
		}
		(*tail).kind, (*tail).node, tail = kind, node, &(*tail).next
	}
	for ; old != nil && old.kind <= kind; old = old.next {
		if old.kind < kind {
			add(old.kind, old.node)
		}
	}
	if node != 0 {
		add(kind, node)
	}
	*tail = old
}

// Attached is a node under a kind.
type Attached struct {
	Kind MDKind
	Node MD
}

// SetAttachments replaces all that is attached, and sorts the list.
// Only globals may have several nodes of one kind.
func (v *Value) SetAttachments(list []Attached) {
	slices.SortStableFunc(list, func(a, b Attached) int { return cmp.Compare(a.Kind, b.Kind) })
	store := make([]attachment, len(list))
	v.attach = nil
	for i, a := range slices.Backward(list) {
		store[i] = attachment{a.Kind, a.Node, v.attach}
		v.attach = &store[i]
	}
}

// KeepMetadata removes the attachments for which keep does not hold. The location stays.
func (v *Value) KeepMetadata(keep func(MDKind) bool) {
	for kind := range v.Attachments() {
		if !keep(kind) {
			v.SetMetadata(kind, 0)
		}
	}
}

// CopyAttachments gives v the attachments of another value in place of its own.
func (v *Value) CopyAttachments(from *Value) { v.attach = from.attach }
