package profile

import (
	_ "embed"
	"encoding/binary"
	"fmt"
)

//go:embed runtime/runtime.c
var runtimeSource string

// What instrumented code must know of the runtime.
const (
	// StateFunction is `ptr ()`. It returns the calling thread's array of 64-bit
	// words: the outcomes of its latest branches, then a countdown for each site.
	StateFunction = "__specopt_state"
	// ObserveFunction is `void (ptr state, i32 site, i32 taken)`. It is to be
	// called whenever an execution takes the site's countdown below zero.
	ObserveFunction = "__specopt_observe"
)

// Runtime returns the C source that an instrumented unit must be linked with.
// Sites are numbered through all of its functions, from 0.
func (u *Unit) Runtime() []byte {
	sites := 0
	for _, f := range u.Functions {
		sites += len(f.Sites)
	}
	description := u.describe()
	var c []byte
	for _, macro := range []struct {
		name  string
		value uint64
	}{
		{"MAGIC", binary.LittleEndian.Uint64([]byte(magic))}, {"VERSION", version}, {"BUCKETS", buckets},
		{"HEADER_SIZE", headerSize}, {"RECORD_HEAD_SIZE", recordHeadSize}, {"COUNTS_SIZE", countsSize},
		{"SITES", uint64(sites)}, {"IDENTITY", identity(description)},
	} {
		c = fmt.Appendf(c, "#define %s %dull\n", macro.name, macro.value)
	}
	c = fmt.Appendf(c, "static const char description[%d] = \"", len(description))
	for _, b := range description {
		c = append(c, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
	}
	return append(append(c, "\";\n"...), runtimeSource...)
}
