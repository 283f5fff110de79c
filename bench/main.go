//go:build linux

// Bench repeats the figures of the manual. See docs/benchmarks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
)

const usage = `usage: go run ./bench kernels|apps|others|rust [FLAG...] BUILD...
       go run ./bench opt [FLAG...] FILE...

kernels, apps, others and rust compare builds of a suite of programs with a baseline.
opt compares specopt's time and memory with opt's, on files of LLVM IR.
`

// options are the command's flags.
type options struct {
	work, specopt   string
	cc, cxx, cflags string
	profdata        string
	over, measure   string
	only            *regexp.Regexp
	rounds          int
	opt, passes     string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run writes its table to out, and says on progress what it is building.
func run(ctx context.Context, args []string, out, progress io.Writer) error {
	o := options{only: regexp.MustCompile("")}
	flags := o.flags(progress)
	if len(args) == 0 || suites()[args[0]] == nil && args[0] != "opt" {
		flags.Usage()
		return errors.New("name kernels, apps, others, rust or opt first")
	}
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	switch {
	case flags.NArg() == 0:
		flags.Usage()
		return errors.New("name at least one build, or for opt one file")
	case o.rounds < 1:
		return errors.New("-rounds must be at least 1")
	}
	b := &bench{options: o, ctx: ctx, out: out, progress: progress}
	if args[0] == "opt" {
		return b.compareWithOpt(flags.Args())
	}
	return b.compareBuilds(suites()[args[0]], flags.Args())
}

func (o *options) flags(messages io.Writer) *flag.FlagSet {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(messages)
	flags.Usage = func() {
		fmt.Fprintln(messages, usage+"\nBuilds:")
		for _, b := range builds() {
			fmt.Fprintf(messages, "  %-9s %s\n", b.name, b.summary)
		}
		fmt.Fprintln(messages, "\nFlags:")
		flags.PrintDefaults()
	}
	cache, _ := os.UserCacheDir() // Without one, the work folder is in the current folder.
	flags.StringVar(&o.work, "work", filepath.Join(cache, "specopt-bench"), "the `folder` that keeps sources, inputs and builds")
	flags.StringVar(&o.specopt, "specopt", "", "the `program` to measure (default: built from this tree)")
	flags.StringVar(&o.cc, "cc", "clang-22", "the C `compiler`")
	flags.StringVar(&o.cxx, "cxx", "clang++-22", "the C++ `compiler`")
	flags.StringVar(&o.profdata, "profdata", "llvm-profdata-22", "the `program` that merges the compiler's profiles")
	flags.StringVar(&o.cflags, "cflags", "", "more `flags` for every build of C and C++, the baseline included")
	flags.StringVar(&o.over, "over", "base", "the `build` to compare with")
	flags.StringVar(&o.measure, "measure", "speed", "`what` to compare: speed, compile (its CPU time) or size (of the code)")
	flags.IntVar(&o.rounds, "rounds", 15, "how often each is run")
	flags.StringVar(&o.opt, "opt", "opt-22", "for opt: LLVM's `program`")
	flags.StringVar(&o.passes, "passes", "", "for opt: the `pipeline` that both tools run")
	flags.Func("only", "only the rows whose \"GROUP NAME\" matches a regular `expression`", func(s string) (err error) {
		o.only, err = regexp.Compile(s)
		return err
	})
	return flags
}
