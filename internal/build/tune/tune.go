// Package tune finds the fastest way to build a project, by building it several ways and timing them.
//
// The search has three steps, and each keeps the best of the one before:
//
//  1. the user's build against clang's own profile and ThinLTO;
//  2. specopt on top of the best of those, with a second training run;
//  3. the same without one of specopt's largest bets at a time.
//
// The best of several noisy figures flatters, so the winner is then timed afresh
// against the user's build, and only that figure can make it the choice.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/specopt/specopt/internal/build/tuned"
)

// Options describe a tuning of the project in the current folder.
type Options struct {
	// These are shell commands. Check may be empty.
	Build, Train, Run, Check string

	Output     string        // the folder for the result
	Time       time.Duration // for timing and for trying bets; the other builds come on top. Zero leaves it to defaultTime
	Executable string        // specopt's own
	Progress   func(doing string)
}

// How Options.Time is shared out. What a step leaves goes to the later ones.
const (
	clangShare   = 0.15
	specoptShare = 0.35
)

const (
	// shortestRun is the time below which starting the shell would be most of what is measured.
	shortestRun = 10 * time.Millisecond
	maxBets     = 5
)

type tuner struct {
	Options
	ctx context.Context
	*workspace
	compiler

	candidates []*candidate // the first is the user's own build
	outputs    outputCheck
	beforeRun  listing // of the outputs, which the project may hold from a run of the user's
	clock      clock
	notes      []string
}

// Tune runs a tuning, and writes its result. The project's own files are only read.
func Tune(ctx context.Context, o Options) (result *Result, err error) {
	t := &tuner{Options: o, ctx: ctx}
	if err := checkOutput(o.Output); err != nil {
		return nil, err
	}
	t.workspace, err = newWorkspace(o.Output)
	if err != nil {
		return nil, err
	}
	defer func() {
		// The logs stay after a failure, since its message names one.
		_, isExplained := errors.AsType[*stepError](err)
		t.workspace.remove(isExplained && ctx.Err() == nil)
	}()

	chosen, err := t.search()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, err
	}
	return t.finish(chosen)
}

func (t *tuner) search() (*candidate, error) {
	yours, err := t.baseline()
	if err != nil {
		return nil, err
	}
	t.clock.budget = cmp.Or(t.Time, defaultTime(yours.buildTime))
	best, base, err := t.tryClang(yours)
	if err != nil {
		return nil, err
	}
	ours, err := t.trySpecopt(base)
	if err != nil {
		return nil, err
	}
	best = t.race(specoptShare, best, ours)
	if best == yours {
		return yours, nil
	}
	// The confirmation has the first claim on the time that is left. On a noisy machine it takes all.
	rounds := roundsIn(t.clock.left(1), yours, leastConfirming, min(roundsToShow(best.ratios), mostRounds))
	if best == ours {
		best = t.tryWithoutBets(ours, 2*time.Duration(rounds)*yours.typicalTime())
	}
	if !t.confirm(best, rounds) {
		return yours, nil
	}
	return best, nil
}

// baseline builds and runs the project as it is, and says what is wrong with the user's commands.
func (t *tuner) baseline() (*candidate, error) {
	if err := t.findCompiler(); err != nil {
		return nil, err
	}
	yours := t.add(tuned.Choice{})
	if err := t.build(yours); err != nil {
		message := "the build failed in a copy of the project"
		if t.lacksConfiguration {
			message += ". A copy has no configured build folders, so -build must also configure"
		}
		return nil, explain(err, message)
	}
	if err := t.learnFromBuild(yours); err != nil {
		return nil, err
	}
	if t.Train != t.Run {
		if err := t.shell(yours, "train", t.Train); err != nil {
			return nil, explain(err, "the training command failed on your own build; it must end with status 0")
		}
	}
	return yours, t.learnOutputs(yours)
}

// tryClang returns the fastest build without specopt, and the best one for specopt to add to.
func (t *tuner) tryClang(yours *candidate) (best, base *candidate, err error) {
	trained := t.trainClang()
	if errors.Is(trained, errNeverRan) {
		return nil, nil, trained
	}
	if err := t.checkLongEnough(yours); err != nil && trained == nil {
		return nil, nil, err
	}
	profiled := t.try(tuned.Choice{ClangProfile: true}, trained)
	both := t.try(tuned.Choice{ClangProfile: true, ThinLTO: true}, trained)
	best = t.race(clangShare, yours, profiled, both)
	if best == yours {
		// The profile does not help, and ThinLTO still may.
		best = t.race(clangShare, yours, t.try(tuned.Choice{ThinLTO: true}, nil))
	}
	base = best
	if base.ThinLTO && t.ltoObstacle != "" {
		t.notes = append(t.notes, "specopt was tried without ThinLTO, because "+t.ltoObstacle)
		base = t.race(clangShare, yours, profiled)
	}
	return best, base, nil
}

// trySpecopt trains specopt's profile on the code that base's choice gives, and builds with it.
func (t *tuner) trySpecopt(base *candidate) (*candidate, error) {
	choice := base.Choice
	choice.Specopt = true
	choice.ThinLTO = choice.ThinLTO || t.tool == tuned.Cargo // Rust has no other way to the late step.
	trained := t.trainSpecopt(choice)
	if errors.Is(trained, errNeverRan) && !t.hasClangProfile() {
		return nil, trained
	}
	if err := t.checkLongEnough(t.candidates[0]); err != nil {
		return nil, err
	}
	return t.try(choice, trained), nil
}

// tryWithoutBets drops each of the largest bets if the program is clearly faster without it. It leaves the reserve unspent.
func (t *tuner) tryWithoutBets(best *candidate, reserve time.Duration) *candidate {
	for _, bet := range t.largestBets(best) {
		if t.clock.left(1)-reserve < best.buildTime+2*leastRounds*best.typicalTime() {
			break
		}
		choice := best.Choice
		choice.Vetoes = append(slices.Clone(choice.Vetoes), bet)
		without := t.try(choice, nil)
		t.clock.spent += without.buildTime
		without.isTrial = true
		if t.beats(without, best, (t.clock.left(1)-reserve)/2) {
			best, without.isTrial = without, false
		}
	}
	return best
}

func (t *tuner) checkLongEnough(yours *candidate) error {
	if least := slices.Min(yours.times); least < shortestRun {
		return fmt.Errorf("the workload is too short to time: it took %v. Give it more input, or repeat it, so that it takes 100 ms or more",
			least.Round(100*time.Microsecond))
	}
	return nil
}

// checkOutput refuses an output that is something else than an earlier result.
func checkOutput(path string) error {
	entries, err := os.ReadDir(path)
	isResult := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == tuned.ChoiceFile })
	if os.IsNotExist(err) || err == nil && (len(entries) == 0 || isResult) {
		return nil
	}
	return fmt.Errorf("%s exists and is not the result of a tuning; name another folder with -o", path)
}
