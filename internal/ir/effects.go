package ir

// This file has the encodings of the attributes whose Int is not a plain
// number. They are those of bitcode.

// Access is what may be done to some memory.
type Access uint8

// The accesses.
const (
	NoAccess Access = iota
	Read
	Write
	ReadWrite
)

func (a Access) String() string { return [...]string{"none", "read", "write", "readwrite"}[a] }

// Region is a part of memory that the memory attribute tells apart.
type Region uint8

// The regions.
const (
	ArgMem Region = iota
	InaccessibleMem
	ErrnoMem
	OtherMem
	TargetMem0
	TargetMem1
	NumRegions
)

func (r Region) String() string {
	return [...]string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}[r]
}

// Memory is the value of the memory attribute: an Access for each Region. Its
// bits can be joined with | and intersected with &.
type Memory uint32

// Everywhere returns the given access to all regions.
func Everywhere(a Access) Memory { return Memory(a) * ((1<<(2*NumRegions) - 1) / 3) }

// At returns the access to one region.
func (e Memory) At(r Region) Access { return Access(e >> (2 * r) & 3) }

// With returns e with another access to one region.
func (e Memory) With(r Region, a Access) Memory { return e&^(3<<(2*r)) | Memory(a)<<(2*r) }

// Reads reports whether any region may be read.
func (e Memory) Reads() bool { return e&Everywhere(Read) != 0 }

// Writes reports whether any region may be written.
func (e Memory) Writes() bool { return e&Everywhere(Write) != 0 }

// OldMemory returns what one of the function attributes that LLVM 16 replaced
// by memory(...) allows. Several of them narrow each other.
func OldMemory(keyword string) (allowed Memory, ok bool) {
	switch keyword {
	case "readnone":
		return Everywhere(NoAccess), true
	case "readonly":
		return Everywhere(Read), true
	case "writeonly":
		return Everywhere(Write), true
	case "argmemonly":
		return allowed.With(ArgMem, ReadWrite), true
	case "inaccessiblememonly":
		return allowed.With(InaccessibleMem, ReadWrite), true
	case "inaccessiblemem_or_argmemonly":
		return allowed.With(ArgMem, ReadWrite).With(InaccessibleMem, ReadWrite), true
	}
	return 0, false
}

// Memory returns what a set of function attributes allows, which is everything if it is silent.
func (s *AttrSet) Memory() Memory {
	if !s.Has(AttrMemory) {
		return Everywhere(ReadWrite)
	}
	return Memory(s.Get(AttrMemory).Int)
}

// Capture is a set of things about a pointer that may outlive a call.
type Capture uint8

// The components. Each of the larger ones includes the one before it.
const (
	CaptureIsNull         Capture = 1
	CaptureAddress        Capture = 3
	CaptureReadProvenance Capture = 4
	CaptureProvenance     Capture = 12
	CaptureAll                    = CaptureAddress | CaptureProvenance
)

// CapturesAttr returns the attribute for what is captured through the result, and in other ways.
func CapturesAttr(other, result Capture) Attr {
	return Attr{Kind: AttrCaptures, Int: uint64(other)<<4 | uint64(result)}
}

// Captures returns what a parameter's attributes allow to be captured.
func (s *AttrSet) Captures() (other, result Capture) {
	if !s.Has(AttrCaptures) {
		return CaptureAll, CaptureAll
	}
	n := s.Get(AttrCaptures).Int
	return Capture(n >> 4 & 15), Capture(n & 15)
}

// NoAllocCount is the lower half of an allocsize that has one argument. The
// upper half is the size's parameter. A vscale_range has its least value in the
// upper half, and its greatest, or 0, in the lower.
const NoAllocCount = 1<<32 - 1

// The values of uwtable.
const (
	UWTableSync  = 1
	UWTableAsync = 2
)

// The bits of allockind.
const (
	AllocKindAlloc = 1 << iota
	AllocKindRealloc
	AllocKindFree
	AllocKindUninitialized
	AllocKindZeroed
	AllocKindAligned
)

// AllFPClasses has all bits of nofpclass, which are those of llvm.is.fpclass.
const AllFPClasses = 0x3ff
