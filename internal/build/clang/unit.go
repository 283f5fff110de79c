package clang

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Unit is a job that generates code for one C or C++ source, or for one module of a ThinLTO link.
// Its methods give the jobs that do the same work in steps, with bitcode between them.
type Unit struct {
	Common   Job    // without the output and the input
	Output   string // a path, or "-"
	Language string
	Source   string // a path, or "-"
}

// IsSource reports whether an argument of the driver names a C or C++ source, going by its extension.
func IsSource(arg string) bool {
	extensions := []string{".c", ".i", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".ii", ".cppm"}
	return !strings.HasPrefix(arg, "-") && slices.Contains(extensions, filepath.Ext(arg))
}

// AsUnit takes apart a job that ends in "-o OUTPUT -x LANGUAGE SOURCE", as the driver's compilations do.
func AsUnit(j Job) (Unit, bool) {
	n := len(j) - 5
	if !j.GeneratesCode() || n < 2 || j[n] != "-o" || j[n+2] != "-x" {
		return Unit{}, false
	}
	u := Unit{Common: j[:n:n], Output: j[n+1], Language: j[n+3], Source: j[n+4]}
	return u, slices.Contains([]string{"c", "c++", "cpp-output", "c++-cpp-output"}, u.Language) || u.IsThinLTOBackEnd()
}

// PlanUnit returns the unit of a command that compiles one file of any language.
func (s *Session) PlanUnit(command Job) (Unit, error) {
	p, err := s.Plan(command, false)
	if err != nil {
		return Unit{}, err
	}
	if len(p.Jobs) == 1 {
		if u, _ := AsUnit(p.Jobs[0]); u.Common != nil {
			return u, nil
		}
	}
	return Unit{}, &StepError{Program: filepath.Base(command[0]), Status: 1, Printed: Printed{Stderr: p.Messages}}
}

// IsThinLTOBackEnd reports whether the source is a module that the job first imports functions into.
func (u Unit) IsThinLTOBackEnd() bool { return u.Common.Has("-fthinlto-index=") }

// AfterImport returns the unit for bitcode that a link has optimized.
func (u Unit) AfterImport() Unit {
	u.Common = u.Common.Without("-fthinlto-index=")
	return u.WithoutClangProfile()
}

// OwnInput is the input of a unit whose source is bitcode.
func (u Unit) OwnInput() Input { return Input{"-x", "ir", u.Source} }

// Whole returns the job that does all the work in one run.
func (u Unit) Whole() Job { return u.Common.With("-o", u.Output, "-x", u.Language, u.Source) }

// Directory returns where the unit is compiled, as its debug info would name it.
func (u Unit) Directory() string { return u.Common.Value("-fdebug-compilation-dir=") }

// IsForLTO reports whether the output is bitcode that the linker optimizes further.
func (u Unit) IsForLTO() bool { return u.Common.Has("-flto", "-flto=") }

// IsCXX reports whether the source is C++.
func (u Unit) IsCXX() bool { return strings.HasPrefix(u.Language, "c++") }

// WritesBitcode reports whether the output is bitcode, and not text or machine code.
func (u Unit) WritesBitcode() bool { return u.Common.Has("-emit-llvm-bc") }

// WithLocations returns a unit whose instructions know their source lines even without
// -g. Asking for remarks, of a pass that does not exist, has that effect and no other.
func (u Unit) WithLocations() Unit {
	u.Common = slices.Concat(u.Common[:2], Job{"-Rpass=^specopt$"}, u.Common[2:])
	return u
}

// toBitcode returns j, changed to write bitcode to path.
// The order of uses is kept because the later steps' choices depend on it.
func toBitcode(j Job, path string) Job {
	return j.Without(codeActions()...).With("-emit-llvm-bc", "-emit-llvm-uselists", "-o", path)
}

// FrontEnd returns the job that translates the source and stops. It writes no
// summary for LTO, since that step may already split the module in two.
func (u Unit) FrontEnd(bitcode string) Job {
	return toBitcode(u.Common.Without("-flto", "-flto="), bitcode).With("-disable-llvm-passes", "-x", u.Language, u.Source)
}

// afterFrontEnd returns the common words, less those that would repeat the
// front end's output. With bitcode for input, clang ignores the preprocessor's.
func (u Unit) afterFrontEnd() Job { return u.Common.Without("-v", "-fmodule-output=") }

// An Input is the arguments that make a job read a bitcode file.
type Input []string

// Optimizer returns the job that runs clang's optimizer, and writes bitcode.
func (u Unit) Optimizer(in Input, bitcode string) Job {
	return toBitcode(u.afterFrontEnd(), bitcode).With(in...)
}

// PreLink returns the job that applies clang's profile and simplifies, as before
// a ThinLTO link: loops are not yet unrolled or vectorized.
func (u Unit) PreLink(in Input, bitcode string) Job {
	if !u.IsForLTO() {
		u.Common = u.Common.With("-flto=thin")
	}
	return u.Optimizer(in, bitcode)
}

// BackEnd returns the job that generates the unit's output without optimizing.
func (u Unit) BackEnd(in Input) Job {
	return u.afterFrontEnd().With("-disable-llvm-passes", "-o", u.Output).With(in...)
}

// OptimizerAndBackEnd returns the job that does all that follows the front end.
func (u Unit) OptimizerAndBackEnd(in Input) Job {
	return u.afterFrontEnd().With("-o", u.Output).With(in...)
}

// Path returns where the file is that the unit's job calls name.
func (s *Session) Path(u Unit, name string) string {
	for _, dir := range []string{u.Common.Value("-working-directory"), s.Dir} {
		if dir != "" && !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
	}
	return name
}

// Input makes clang read a bitcode file under the name of the unit's source. The input's name reaches
// the output, for instance in AddressSanitizer's tables, and a temporary one would differ on each run.
func (s *Session) Input(u Unit, bitcode string) (Input, error) {
	name := u.Source
	if name == "-" {
		name = "<stdin>"
	}
	path, err := filepath.Abs(s.Path(u, name))
	if err != nil {
		return nil, err
	}
	// An encoder of JSON or YAML would alter the bytes of a name that is not UTF-8. Clang takes them as they are.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace
	overlay, err := s.Store(".yaml", fmt.Appendf(nil,
		`{"version": 0, "use-external-names": false, "roots": [{"type": "file", "name": "%s", "external-contents": "%s"}]}`,
		escape(path), escape(bitcode)))
	return Input{"-ivfsoverlay", overlay, "-x", "ir", name}, err
}
