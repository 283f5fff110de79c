//go:build !linux

package cli

// preferHugePages does nothing, since only Linux takes such advice.
func preferHugePages(int64) {}
