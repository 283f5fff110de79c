// Package upgrade rewrites the forms that older compilers wrote into LLVM 22's.
//
// The readers take care of mere spellings, and leave to this package what needs
// the whole module: intrinsics, debug intrinsics, module flags and metadata. It
// runs before the verifier, so it leaves alone whatever it does not recognize.
// A current module costs one parallel walk over the instructions.
package upgrade

import (
	"fmt"

	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/parallel"
)

// debugInfoVersion is the only "Debug Info Version" that LLVM reads.
const debugInfoVersion = 3

// Module upgrades a module that was read from text. It returns a warning if it
// had to drop the debug info, and else "".
func Module(m *ir.Module, workers int) (warning string) {
	return module(m, workers, false)
}

// Bitcode is Module for a module that was read from bitcode, where LLVM upgrades
// a few things more. The reader has already applied Layout.
func Bitcode(m *ir.Module, workers int) (warning string) {
	arcMarker(m)
	localImports(m)
	return module(m, workers, true)
}

func module(m *ir.Module, workers int, bitcode bool) (warning string) {
	old := oldIntrinsics(m)
	functions := m.Functions()
	calls := make([][]*ir.Value, len(functions))
	parallel.For(workers, len(functions), func(_, i int) {
		f := functions[i]
		if bitcode {
			functionAttrs(f)
		}
		for v := range f.Instrs() {
			if v.HasAttachments() {
				accessTag(m, v)
			}
			if !v.Op().IsCall() {
				continue
			}
			if bitcode && v.Attrs().Fn() != nil {
				callAttrs(f, v)
			}
			if old.has(v.Callee()) {
				calls[i] = append(calls[i], v)
			}
		}
	})
	old.replace(calls)

	moduleFlags(m)
	objcSections(m)
	nvvmAnnotations(m)
	branchProtection(m)
	if version, _ := m.MDInt(m.Flag("Debug Info Version")); version != debugInfoVersion && StripDebugInfo(m, workers) {
		return fmt.Sprintf("ignoring debug info with an invalid version (%d) in %s", version, m.ID)
	}
	return ""
}

// accessTag turns a TBAA tag that is just a scalar type into a path to that type.
func accessTag(m *ir.Module, v *ir.Value) {
	tag := v.Metadata(ir.MDTBAA)
	parts := m.Elements(tag)
	if len(parts) == 0 || len(parts) >= 3 && parts[0].IsNode() {
		return
	}
	zero := m.MDConstant(m.Int(ir.I64, 0))
	if len(parts) == 3 { // a name, a parent, and whether the memory is constant
		scalar := m.MDTuple(parts[:2]...)
		v.SetMetadata(ir.MDTBAA, m.MDTuple(scalar, scalar, zero, parts[2]))
	} else {
		v.SetMetadata(ir.MDTBAA, m.MDTuple(tag, tag, zero))
	}
}
