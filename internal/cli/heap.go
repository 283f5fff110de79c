package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// prepareHeap holds the collector back. Nearly all that we allocate is the
// module, which lives to the end, so collecting would only cost time. Past a
// generous multiple of the input, the collector works as usual.
func prepareHeap(inputSize int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	expected := 32 * inputSize // bitcode grows that much; text a quarter of it
	if inputSize > 256<<10 {
		preferHugePages(min(expected, 1<<30))
	}
	debug.SetMemoryLimit(512<<20 + expected)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(100)
		debug.SetMemoryLimit(math.MaxInt64)
	}, struct{}{})
}
