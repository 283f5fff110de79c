package ir

// Watch has f tell the watcher of each block that an edit concerns: one whose
// instructions or their operands change, one that loses or gains an edge through
// an operand, and one whose instruction loses a use. A block may come many
// times, and in the middle of an edit. Nil ends the watch.
func (f *Function) Watch(watcher func(*Block)) { f.watcher = watcher }

func (b *Block) noteChange() {
	if b != nil && b.fn.watcher != nil {
		b.fn.watcher(b)
	}
}

// noteChange is called before the operand becomes v.
func (u *Use) noteChange(v *Value) {
	if u.user == nil || u.user.block == nil || u.user.block.fn.watcher == nil {
		return
	}
	u.user.block.noteChange()
	if old := u.value; old != nil {
		old.block.noteChange()
		old.AsBlock().noteChange()
	}
	if v != nil {
		v.AsBlock().noteChange()
	}
}
