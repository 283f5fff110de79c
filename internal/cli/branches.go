package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/profile"
	"github.com/specopt/specopt/internal/view/branches"
	"github.com/specopt/specopt/internal/view/report"
)

const branchesHelp = `Usage: specopt branches [flags] COMPILER [arguments]
       specopt branches [flags] -commands=compile_commands.json

Compiles as specopt cc would, writes none of the command's files, and says what became
of each condition in the machine code: a jump, a select, vector code, or nothing.

  specopt branches clang-22 -O2 -c search.c
  specopt branches -commands=build/compile_commands.json -profile=app.profile
  specopt branches -clang-only -fail-on-jump -function='^compare$' clang-22 -O2 -c secret.c

-fail-on-jump shows that there is no conditional jump in the code that the filters
select. It proves nothing else about timing, and does not follow calls.

Flags, besides the thresholds that specopt -help-hidden lists:
`

// branchLister is the command "specopt branches".
type branchLister struct {
	options branches.Options
	filter  report.Filter
	policy  policyFlags
	folders *[]string

	commands, profile, output string
	outcomes                  []branches.Outcome
	top                       uint
	asJSON, asSARIF, asPage   bool
	failOnJump                bool
}

func (b *branchLister) flags() *flag.FlagSet {
	flags := newFlagSet("specopt branches")
	flags.StringVar(&b.commands, "commands", "", "compile the commands in this compilation `database`")
	flags.StringVar(&b.profile, "profile", "", "rank by the cycles lost in this `profile`")
	flags.Func("profile-use", "rank by this `profile`, and compile with it as specopt cc -profile-use would", func(path string) error {
		b.profile, b.options.UseProfile = path, true
		return nil
	})
	flags.UintVar(&b.top, "top", 0, "list the first `n` sites, or all with 0 (default: 20 with a profile, else all)")
	flags.BoolVar(&b.options.ClangOnly, "clang-only", false, "compile as clang does without specopt")
	flags.BoolVar(&b.options.NoAdvice, "no-advice", false, "try no changes, which saves up to half of the time")
	flags.BoolVar(&b.failOnJump, "fail-on-jump", false, "end with status 1 if the filters select a conditional jump")
	flags.Func("outcome", "only sites with these `outcomes`: jump, select, vector, gone, mixed", b.addOutcomes)
	flags.BoolVar(&b.asJSON, "json", false, "print JSON")
	flags.BoolVar(&b.asSARIF, "sarif", false, "print SARIF, for code review")
	flags.BoolVar(&b.asPage, "html", false, "print a web page with the source")
	flags.StringVar(&b.output, "o", "-", "write to `file`")
	flags.IntVar(&b.options.Workers, "j", runtime.GOMAXPROCS(0), "compile `n` commands at once (default: all processors)")
	filterFlags(flags, &b.filter)
	b.folders = sourceFolderFlag(flags)
	b.policy.register(flags)
	return flags
}

func (b *branchLister) addOutcomes(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		o := branches.Outcome(word)
		if !slices.Contains([]branches.Outcome{branches.Jump, branches.Select, branches.Vector, branches.Gone, branches.Mixed}, o) {
			return errors.New("expected jump, select, vector, gone or mixed")
		}
		b.outcomes = append(b.outcomes, o)
	}
	return nil
}

func branchesCommand(args []string) error {
	var b branchLister
	flags := b.flags()
	// The flags end at the first other word: the rest are the compiler's.
	switch err := flags.Parse(args); {
	case err == flag.ErrHelp:
		fmt.Print(branchesHelp)
		printFlags(flags)
		return err
	case err != nil:
		return fmt.Errorf("%w (the compiler's own flags go after its name)", explainFlagError(flags, err))
	case b.asJSON && b.asSARIF, b.asPage && (b.asJSON || b.asSARIF):
		return errors.New("choose one of -json, -sarif and -html")
	case b.options.UseProfile && b.options.ClangOnly:
		return errors.New("-clang-only leaves out the step that -profile-use is for; rank with -profile")
	}
	if b.profile != "" && !b.asPage && !isGiven(flags, "top") {
		b.top = 20
	}
	commands, err := b.prepare(flags.Args())
	if err != nil {
		return err
	}
	if b.options.Profile != nil {
		defer b.options.Profile.Close()
	}
	var result *branches.Result
	err = interruptible(func(ctx context.Context) error {
		result, err = branches.Analyze(ctx, commands, b.options)
		return err
	})
	if err != nil {
		return err
	}
	return b.show(result)
}

// prepare reads what the flags name, and returns the commands to compile.
func (b *branchLister) prepare(command []string) (commands []clang.Command, err error) {
	b.options.Filter, b.options.Warn = &b.filter, warn
	b.options.Policy, err = b.policy.policy()
	if err != nil {
		return nil, err
	}
	if err := checkPassNames("-pass", b.filter.Passes); err != nil {
		return nil, err
	}
	if b.profile != "" {
		b.options.Profile, err = profile.Open(b.profile)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case b.commands != "" && len(command) > 0:
		return nil, fmt.Errorf("-commands takes the place of a compile command, but there is also %q", command[0])
	case b.commands != "":
		return clang.ReadCommands(b.commands)
	case len(command) == 0 || clang.IsSource(command[0]):
		return nil, errors.New("give a compile command or -commands, as in: specopt branches clang-22 -O2 -c app.c")
	}
	return []clang.Command{{Args: command}}, nil
}

func (b *branchLister) show(result *branches.Result) error {
	if b.failOnJump && !result.Matched {
		return errors.New("the filters select no code, so -fail-on-jump would check nothing")
	}
	jumps := 0
	for _, s := range result.Sites {
		if s.DecidesJump() {
			jumps++
		}
	}
	result.Sites = slices.DeleteFunc(result.Sites, func(s *branches.Site) bool {
		return b.outcomes != nil && !slices.Contains(b.outcomes, s.Outcome())
	})
	if b.top != 0 && b.top < uint(len(result.Sites)) {
		result.Sites = result.Sites[:b.top]
	}
	if !result.Matched {
		fmt.Fprintln(os.Stderr, "specopt: the filters select no code")
	} else if len(result.Sites) == 0 {
		fmt.Fprintln(os.Stderr, "specopt: there is no such condition, and no such jump")
	}
	// The user has named these sources, so their folders are trusted as the current one is.
	sources := report.NewSources(slices.Concat(*b.folders, result.Folders)...)
	err := writeFile(b.output, func(w io.Writer) error {
		switch {
		case b.asJSON:
			return result.WriteJSON(w, sources)
		case b.asSARIF:
			return result.WriteSARIF(w, b.failOnJump)
		case b.asPage:
			return result.WritePage(w, cmp.Or(b.profile, "Conditions"), sources)
		}
		return result.WriteText(w, sources, b.output == "-" && wantsColor(os.Stdout))
	})
	if err == nil && b.failOnJump && jumps > 0 {
		return fmt.Errorf("-fail-on-jump: a conditional jump depends on %d of the selected sites", jumps)
	}
	return err
}
