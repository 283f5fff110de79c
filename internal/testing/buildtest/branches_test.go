package buildtest

import (
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/testing/irtest"
)

var (
	database   = flag.String("commands", "", "check specopt branches on the sources of this compilation `database`")
	conditions = flag.Int("conditions", 0, "compare only `n` random lines with llvm-objdump")
)

// A site is an element of the JSON of specopt branches.
type site struct {
	File, Function, Demangled string
	Line                      int
	Copies                    map[string]int
	Reasons                   []struct{ Stage, Text string }
	Advice                    []string
}

func sitesByLine(t *testing.T, c clang.Command, flags ...string) map[sourceLine][]site {
	t.Helper()
	var result struct{ Sites []site }
	if err := json.Unmarshal(outputOf(t, c.Dir, slices.Concat([]string{"specopt", "branches", "-json", "-top=0"}, flags, c.Args)...), &result); err != nil {
		t.Fatal(err)
	}
	byLine := map[sourceLine][]site{}
	for _, s := range result.Sites {
		at := lineIn(c.Dir, s.File, s.Line)
		byLine[at] = append(byLine[at], s)
	}
	return byLine
}

// commandsToCheck returns those of -commands, or else one for an example on each of the targets.
func commandsToCheck(t *testing.T, example string, targets ...string) (commands []clang.Command) {
	irtest.Need(t, "clang-22")
	if *database != "" {
		commands, err := clang.ReadCommands(*database)
		if err != nil {
			t.Fatal(err)
		}
		return commands
	}
	dir, _ := filepath.Abs(filepath.Dir(example))
	for _, target := range targets {
		commands = append(commands, clang.Command{Dir: dir, Args: []string{"clang-22", "--target=" + target + "-linux-gnu", "-O2", "-c", filepath.Base(example)}})
	}
	return commands
}

// sample returns n of the items at random, and the same each time. With 0 it returns all.
func sample[T any](items []T, n int) []T {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(cmp.Or(n, len(items)), len(items))]
}

func compareLines(a, b sourceLine) int { return cmp.Or(cmp.Compare(a.path, b.path), a.line-b.line) }

// A claim is what specopt branches says of a line, beside what the object has there.
type claim struct {
	at      sourceLine
	sites   []site
	code    lineCode
	hasCode bool
}

func (c claim) has(outcome string) bool {
	return slices.ContainsFunc(c.sites, func(s site) bool { return s.Copies[outcome] > 0 })
}

// fault says how the object contradicts the claim, if it does.
func (c claim) fault() string {
	switch {
	case c.code.jump && !c.has("jump"):
		return "a jump was missed"
	case c.has("jump") && !c.code.jump && !c.code.indirectJump:
		return "there is no jump"
	case c.has("vector") && !c.code.vector:
		return "there is no vector code"
	case c.has("select") && !c.hasCode:
		return "there is no code for a select"
	case c.code.conditionalValue && !c.has("jump") && !c.has("select") && !c.has("vector"):
		return "a select was missed"
	}
	return ""
}

func (c claim) hasReasonForJumps() bool {
	return !slices.ContainsFunc(c.sites, func(s site) bool { return s.Copies["jump"] > 0 && s.Reasons[0].Stage == "not known" })
}

// expectSameJumps allows no error on any line, also on one that has no jump at -O0. The example is held to that.
func expectSameJumps(t *testing.T, c clang.Command, object listing, sites map[sourceLine][]site) {
	t.Helper()
	var want, got []sourceLine
	for at, code := range object {
		if code.jump {
			want = append(want, at)
		}
	}
	for at := range sites {
		if (claim{sites: sites[at]}).has("jump") {
			got = append(got, at)
		}
	}
	slices.SortFunc(want, compareLines)
	slices.SortFunc(got, compareLines)
	if !slices.Equal(got, want) || len(want) == 0 {
		t.Errorf("%v: branches has jumps at %v, and llvm-objdump at %v", c.Args, got, want)
	}
}

// TestBranchesAgreeWithObjdump takes the lines with a condition from clang and not from specopt: they
// are those with a conditional jump at -O0. It compares their outcomes with the optimized object.
func TestBranchesAgreeWithObjdump(t *testing.T) {
	var claims []claim
	for _, c := range commandsToCheck(t, "../../../examples/decode.c", "x86_64", "aarch64", "riscv64") {
		plain, optimized, sites := disassemble(t, c, "-O0"), disassemble(t, c), sitesByLine(t, c, "-no-advice")
		if *database == "" {
			expectSameJumps(t, c, optimized, sites)
		}
		for _, at := range slices.SortedFunc(maps.Keys(plain), compareLines) {
			if code, hasCode := optimized[at]; plain[at].jump {
				claims = append(claims, claim{at, sites[at], code, hasCode})
			}
		}
	}
	claims = sample(claims, *conditions)
	var right, jumps, explained int
	for _, c := range claims {
		if fault := c.fault(); fault != "" {
			t.Logf("%v: %s: %+v", c.at, fault, c.sites)
		} else {
			right++
		}
		if c.has("jump") {
			jumps++
			if c.hasReasonForJumps() {
				explained++
			}
		}
	}
	t.Logf("%d of %d lines are right, and %d of %d with a jump have a reason", right, len(claims), explained, jumps)
	if jumps == 0 || 100*right < 98*len(claims) || 100*explained < 90*jumps {
		t.Error("98% must be right, and 90% of the jumps need a reason")
	}
}
