// Package branches says what became of each condition of a C or C++ source in the machine code.
//
// It compiles as the launcher does, and looks at three cuts:
//
//	front end's IR     has a branch, switch or select for each condition: the sites (conditions.go)
//	optimized IR       shows what the optimizer left, and why (reasons.go)
//	assembly           has the jumps and conditional moves, with the line table (assembly.go)
//
// Before the back end runs, each instruction gets a column number of its own (tags.go). So the
// line table leads from a machine instruction to the very IR instruction that it came from, and
// that leads to a site (attribute.go). Advice comes from compiling again with a change (advice.go).
package branches

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/opt/cost"
	"github.com/specopt/specopt/internal/profile"
	"github.com/specopt/specopt/internal/view/report"
)

// Options adjust Analyze. Only Policy is needed.
type Options struct {
	Policy  *cost.Policy
	Workers int
	Filter  *report.Filter

	// Profile ranks the sites. With UseProfile the code is also compiled with it, as by cc -profile-use.
	Profile    *profile.File
	UseProfile bool

	ClangOnly bool // leave out specopt's own steps
	NoAdvice  bool // which saves the second compilation

	Warn func(message string)
}

// A Result is the sites that pass the filter: those that lost most cycles first, and else in the order of the source.
type Result struct {
	Sites []*Site
	// Cycles is what all sites lost together, also those that the filter leaves out.
	Cycles float64
	// Matched says whether the filter takes any code at all, be it without a condition.
	Matched bool
	// Folders are those of the sources that were compiled.
	Folders []string
}

// Analyze compiles the commands' sources into a temporary folder, and finds what became of their conditions.
func Analyze(ctx context.Context, commands []clang.Command, opts Options) (*Result, error) {
	if opts.Filter == nil {
		opts.Filter = new(report.Filter)
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	opts.Workers = max(opts.Workers, 1)
	measured, err := indexProfile(opts.Profile)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(opts.Workers)
	byCommand := make([][]*unitResult, len(commands))
	for i, command := range commands {
		group.Go(func() (err error) {
			byCommand[i], err = analyzeCommand(ctx, command, &opts, measured)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	units := slices.Concat(byCommand...)
	if len(units) == 0 {
		return nil, errors.New("no C or C++ source is compiled to code by these commands")
	}
	if slices.ContainsFunc(units, func(u *unitResult) bool { return u.wasLTO }) {
		opts.Warn("with -flto the machine code is made at the link, after inlining across files; this shows each file compiled alone")
	}
	return combine(units, measured, &opts), nil
}

func analyzeCommand(ctx context.Context, command clang.Command, opts *Options, measured measurements) (results []*unitResult, err error) {
	session, err := clang.NewSession(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	session.Dir = command.Dir
	inspection, err := session.Inspect(command.Args)
	if err != nil {
		return nil, err
	}
	for _, u := range inspection.Units {
		c := &compilation{Options: opts, session: session, measured: measured}
		result, err := c.analyze(u)
		if failed, ok := errors.AsType[*clang.StepError](err); ok {
			return nil, fmt.Errorf("%s does not compile:\n%s", filepath.Base(u.Source), strings.TrimSpace(failed.Stderr))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", u.Source, err)
		}
		result.wasLTO, result.folder = inspection.WasLTO, filepath.Dir(session.Path(u, u.Source))
		results = append(results, result)
	}
	return results, nil
}
