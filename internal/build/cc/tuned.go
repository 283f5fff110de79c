package cc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/build/stage"
	"github.com/specopt/specopt/internal/build/tuned"
	"github.com/specopt/specopt/internal/format/irfile"
	"github.com/specopt/specopt/internal/opt/remark"
)

// runTuned runs the command with the flags for clang that the tuning implies.
func (r *launch) runTuned() (status int, err error) {
	folder, args := r.Tuned, clang.ExpandResponseFiles(r.command)
	if tuned.IsTuning() && slices.ContainsFunc(args[1:], clang.IsSource) && !args.Has("-E") {
		tuned.Report(tuned.Event{Tool: tuned.Clang, Optimized: args.HasOptimizationFlag()})
	}
	applies := !folder.AddsNothing()
	if applies {
		if name := clang.Name(r.ctx, r.command[0]); name != folder.Compiler {
			r.warnOncePerBuild(fmt.Sprintf("%s was tuned for %s, and this is %s; the build runs without it: tune again", folder.Path, folder.Compiler, name))
			applies = false
		}
	}
	var added []string
	if applies {
		added = folder.ClangFlags(args[1:])
	}
	if applies || clang.Version(r.ctx, r.command[0]) >= int(irfile.Oldest) {
		// Whatever the choice is now, another tuning must make the build tool compile again.
		for _, path := range folder.Inputs() {
			added = append(added, "-Xclang", "-fdepfile-entry="+path)
		}
		r.command = slices.Concat(r.command[:1], clang.Job{"--start-no-unused-arguments"}, added, clang.Job{"--end-no-unused-arguments"}, r.command[1:])
	}
	switch {
	case applies && folder.Specopt, added != nil && args.Has("-E"):
		return r.runInSteps()
	case !applies || !folder.ClangProfile || folder.Training:
		return r.run(r.command)
	}

	var said strings.Builder
	if r.Color {
		r.command = slices.Insert(r.command, 1, "-fcolor-diagnostics")
	}
	status, err = r.runTo(r.Stdout, &said, r.command)
	fmt.Fprint(r.Stderr, countStale(said.String()))
	return status, err
}

// countStale replaces clang's warning about each function that no longer fits its profile by one line for all.
func countStale(diagnostics string) string {
	stale := regexp.MustCompile(`(?m)^.*function control flow change detected \(hash mismatch\).*\n`)
	n := len(stale.FindAllString(diagnostics, -1))
	if n == 0 {
		return diagnostics
	}
	rest := stale.ReplaceAllString(diagnostics, "")
	if !strings.Contains(rest, "warning:") {
		rest = regexp.MustCompile(`(?m)^\d+ warnings? generated\.\n`).ReplaceAllString(rest, "")
	}
	return rest + warning(fmt.Sprintf("functions changed since training, and so built without their profile: %d", n))
}

// reportBets tells a tuning what was decided at each measured site.
func reportBets(decisions []remark.Decision) {
	for i := range decisions {
		if d := &decisions[i]; isBet(d) && d.File != "" {
			tuned.Report(tuned.Event{Bet: stage.BetOf(d), Applied: d.Verdict == remark.Applied, Message: d.Message()})
		}
	}
}
