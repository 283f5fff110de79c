package simplifycfg_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/specopt/specopt/internal/apint"
	"github.com/specopt/specopt/internal/irtest"
	"github.com/specopt/specopt/internal/remark"
)

var branchSeeds = flag.Int("branch-seeds", 400, "how many random functions TestRandomBranches runs")

// TestRandomBranches runs random functions, with loops and poison, before and after the pass, on many inputs.
func TestRandomBranches(t *testing.T) {
	settings := []string{
		"-passes=simplifycfg",
		"-passes=simplifycfg -policy=llvm -bonus-inst-threshold=4",
		"-passes=simplifycfg<no-keep-loops> -two-entry-phi-node-folding-threshold=0 -speculate-one-expensive-inst=false -speculation-budget=20",
		"-passes=simplifycfg<no-keep-loops;hoist-common-insts;sink-common-insts> -two-entry-phi-node-folding-threshold=20",
		"-passes=simplifycfg<no-speculate-blocks> -simplifycfg-merge-cond-stores-aggressively=true",
	}
	fired := map[string]bool{}
	for seed := range *branchSeeds {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		source, _ := irtest.Run(t, randomBranches(r), "-passes=mem2reg")
		args := settings[seed%len(settings)]
		result, decisions := irtest.Run(t, source, args)
		for _, d := range decisions {
			fired[d.Rule.Name] = fired[d.Rule.Name] || d.Verdict == remark.Applied
			if d.Rule.Name == "work-limit" {
				t.Fatalf("seed %d, %s: the rewrites do not settle\n%s", seed, args, source)
			}
		}
		before, after := irtest.Parse(t, source).Function("f"), irtest.Parse(t, result).Function("f")
		for range 48 {
			var inputs []irtest.Int
			for _, arg := range before.Args() {
				inputs = append(inputs, irtest.Int{Int: apint.New(arg.Type().Width(), r.Uint64()), Poison: r.IntN(12) == 0})
			}
			want := irtest.Eval(before, inputs...)
			if want.Undefined || want.TimedOut {
				continue
			}
			if got := irtest.Eval(after, inputs...); got.Undefined || got.TimedOut || !got.Result.Refines(want.Result) {
				t.Fatalf("seed %d, %s: on %v got %+v, want %+v\n%s\n%s", seed, args, inputs, got, want, source, result)
			}
		}
	}
	for _, rule := range []string{
		"two-entry-phi", "speculate-arm", "common-destination", "bare-branch", "crossed-branches", "thread-edge", "merge-stores",
		"empty-block", "implied-branch", "duplicate-phi", "before-unreachable", "undefined-path", "merge-exits",
	} {
		if !fired[rule] {
			t.Errorf("no function reached %s", rule)
		}
	}
}

// randomBranches writes a function over variables in stack slots, all but one of which mem2reg promotes.
func randomBranches(r *rand.Rand) string {
	var out strings.Builder
	emit := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	values := 0
	value := func(format string, args ...any) string {
		values++
		emit("%%t%d = %s", values, fmt.Sprintf(format, args...))
		return fmt.Sprintf("%%t%d", values)
	}
	variable := func() string { return value("load i4, ptr %%v%d", r.IntN(3)) }
	operand := func() string {
		if r.IntN(2) == 0 {
			return fmt.Sprint(r.IntN(4))
		}
		return variable()
	}
	condition := func() string {
		if r.IntN(2) == 0 {
			return pick(r, "%c", "%d", value("load i1, ptr %%flag"))
		}
		return value("icmp %s i4 %s, %s", pick(r, "eq", "ne", "ult", "sgt", "samesign ugt"), variable(), operand())
	}
	statement := func() {
		switch r.IntN(8) {
		case 0:
			emit("store i1 %s, ptr %%flag", pick(r, "true", "false", "%d"))
		case 1:
			emit("store i4 %s, ptr %%memory", operand())
		case 2:
			emit("store i4 %[1]s, ptr %%v%[2]d\nstore i4 %[1]s, ptr %%v%[3]d", operand(), r.IntN(3), r.IntN(3))
		case 3:
			emit("store i4 %s, ptr %%v0", value("udiv i4 7, %s", value("load i4, ptr %%v2")))
		default:
			op := pick(r, "add", "add nsw", "sub nuw", "xor", "shl", "and")
			emit("store i4 %s, ptr %%v%d", value("%s i4 %s, %s", op, variable(), operand()), r.IntN(3))
		}
	}

	emit("define i4 @f(i4 %%x, i4 %%y, i1 %%c, i1 %%d) {")
	emit("%%v0 = alloca i4\n%%v1 = alloca i4\n%%v2 = alloca i4\n%%flag = alloca i1\n%%memory = alloca i4")
	emit("store i4 %%x, ptr %%v0\nstore i4 %%y, ptr %%v1\nstore i4 %s, ptr %%v2\nstore i1 %%c, ptr %%flag\nstore i4 5, ptr %%memory", pick(r, "0", "1", "%y"))
	emit("br label %%b0")
	blocks := 3 + r.IntN(8)
	for b := range blocks {
		dest := func() int {
			if r.IntN(10) == 0 {
				return r.IntN(b + 1)
			}
			return min(b+1+r.IntN(3), blocks)
		}
		emit("b%d:", b)
		for range pick(r, 0, 0, 1, 1, 2) {
			statement()
		}
		switch r.IntN(24) {
		case 0:
			emit("unreachable")
		case 1:
			emit("ret i4 %s", variable())
		case 2:
			emit("br i1 %[1]s, label %%l%[2]d, label %%r%[2]d", condition(), b)
			emit("l%[1]d: br i1 %%d, label %%b%[2]d, label %%b%[3]d\nr%[1]d: br i1 %%d, label %%b%[3]d, label %%b%[2]d", b, dest(), dest())
		case 3, 4:
			for _, half := range []string{"p", "q"} {
				ways := []any{fmt.Sprint(half, "s", b), fmt.Sprint(half, "j", b)}
				first := r.IntN(2)
				emit("br i1 %s, label %%%s, label %%%s\n%s:", condition(), ways[first], ways[1-first], ways[0])
				emit("store i4 %s, ptr %%memory\nbr label %%%[2]s\n%[2]s:", operand(), ways[1])
			}
			fallthrough
		case 5, 6, 7, 8, 9, 10, 11:
			emit("br label %%b%d", dest())
		default:
			emit("br i1 %s, label %%b%d, label %%b%d, !prof !%d", condition(), dest(), dest(), r.IntN(8)/7)
		}
	}
	emit("b%d:", blocks)
	emit("ret i4 %s\n}", value("xor i4 %s, %s", value("add i4 %s, %s", variable(), variable()), value("load volatile i4, ptr %%memory")))
	emit(`!0 = !{!"branch_weights", i32 3, i32 5}` + "\n" + `!1 = !{!"branch_weights", i32 2000, i32 1}`)
	return out.String()
}
