package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/format/irfile"
	"github.com/specopt/specopt/internal/opt/pipeline"
)

// cutCompileCommand parts the arguments of a subcommand that may end in a compile command:
// a program, with a source among its arguments. Without one, command is nil.
func cutCompileCommand(flags *flag.FlagSet, args []string) (own, command []string) {
	i := 0
	for i < len(args) && len(args[i]) > 1 && args[i][0] == '-' {
		if f := flags.Lookup(strings.TrimLeft(args[i], "-")); f != nil && !isSwitch(f) {
			i++
		}
		i++
	}
	if i >= len(args) || !slices.ContainsFunc(clang.ExpandResponseFiles(args[i+1:]), func(arg string) bool { return clang.IsSource(arg) || arg == "-x" }) {
		return args, nil
	}
	if _, err := exec.LookPath(args[i]); err != nil && filepath.Ext(args[i]) != "" {
		return args, nil
	}
	return args[:i], args[i:]
}

// measureCommand is size for a compile command. The module is what the command's front end makes, and
// its back end compiles the snapshots. Unless the user has named passes, they are those of its optimizer.
func (s *sizer) measureCommand(ctx context.Context, command clang.Job, hasPasses bool) error {
	session, err := clang.NewSession(ctx, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	inspection, err := session.Inspect(command)
	if err != nil {
		return err
	}
	if len(inspection.Units) != 1 {
		return fmt.Errorf("size takes a command that compiles one C or C++ source, and this one compiles %d", len(inspection.Units))
	}
	u, path := inspection.Units[0], session.Temporary(".bc")
	if _, err := session.Step(u.FrontEnd(path)); err != nil {
		return withDiagnostics(err)
	}
	if err := s.prepare([]string{path}); err != nil {
		return err
	}
	s.name = u.Source
	s.read.For, err = irfile.VersionOf(s.input)
	if err != nil {
		return err
	}
	if s.llvm.opt.Path == "" {
		// If the compiler has no opt of its own, findOpt searches further, or says what to install.
		s.llvm.opt.Path, _ = inspection.Tool("opt")
	}
	if !hasPasses {
		printed, err := session.Step(session.Emitting(u, "-emit-obj").Whole().With("-mllvm", "-print-pipeline-passes"))
		if err != nil {
			return withDiagnostics(err)
		}
		s.stretches = []pipeline.Stretch{{LLVM: strings.TrimSpace(printed.Stdout)}}
	}
	return s.measure(ctx, func(_ context.Context, module []byte) ([]byte, error) { return compileToObject(session, u, module) })
}

func compileToObject(session *clang.Session, u clang.Unit, module []byte) ([]byte, error) {
	path, err := session.Store(".bc", module)
	if err != nil {
		return nil, err
	}
	defer os.Remove(path)
	in, err := session.Input(u, path)
	if err != nil {
		return nil, err
	}
	u = session.Emitting(u, "-emit-obj")
	defer os.Remove(u.Output)
	if _, err := session.Step(u.BackEnd(in)); err != nil {
		return nil, withDiagnostics(err)
	}
	return os.ReadFile(u.Output)
}

// withDiagnostics gives the error of a compiler's step all that the compiler printed.
func withDiagnostics(err error) error {
	if failed, ok := errors.AsType[*clang.StepError](err); ok {
		return fmt.Errorf("%s failed:\n%s", failed.Program, strings.TrimSpace(failed.Stderr))
	}
	return err
}
