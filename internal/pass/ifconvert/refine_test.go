package ifconvert_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/specopt/specopt/internal/testing/irtest"
)

// tangle returns a function whose blocks branch forward at random, and compute
// with operations that are poison or undefined for some arguments.
func tangle(r *rand.Rand) string {
	operations := []string{"add nsw", "sub nuw", "shl", "lshr exact", "xor", "udiv", "srem", "mul"}
	var b strings.Builder
	b.WriteString("define i4 @f(i4 %x, i4 %y) {\nentry:\n  br label %b0\n")
	n := 3 + r.IntN(6)
	incoming := make([][]string, n+1)
	incoming[0] = []string{"[%x, %entry]"}
	for i := range n {
		if incoming[i] == nil {
			continue
		}
		operand := func() string { return []string{"%x", "%y", "1", "3", "-1"}[r.IntN(5)] }
		fmt.Fprintf(&b, "b%d:\n  %%p%[1]d = phi i4 %s\n", i, strings.Join(incoming[i], ", "))
		fmt.Fprintf(&b, "  %%v%d = %s i4 %%p%[1]d, %[3]s\n", i, operations[r.IntN(len(operations))], operand())
		if r.IntN(8) == 0 { // It cannot move, and so makes an exit.
			fmt.Fprintf(&b, "  %%slot%d = alloca i4\n", i)
		}
		successors := []int{i + 1 + r.IntN(min(n-i, 3)), i + 1 + r.IntN(n-i)}
		if successors[0] == successors[1] {
			successors = successors[:1]
			fmt.Fprintf(&b, "  br label %%b%d\n", successors[0])
		} else {
			fmt.Fprintf(&b, "  %%c%d = icmp slt i4 %%v%[1]d, %s\n", i, operand())
			fmt.Fprintf(&b, "  br i1 %%c%d, label %%b%d, label %%b%d\n", i, successors[0], successors[1])
		}
		for _, s := range successors {
			incoming[s] = append(incoming[s], fmt.Sprintf("[%%%c%d, %%b%[2]d]", "pvv"[r.IntN(3)], i))
		}
	}
	fmt.Fprintf(&b, "b%d:\n  %%r = phi i4 %s\n  ret i4 %%r\n}\n", n, strings.Join(incoming[n], ", "))
	return b.String()
}

// withRarePaths returns a function whose arms load and store through pointers that may alias or
// be null, call and invoke on rare paths that rejoin them, and loop. It is meant for mem2reg,
// which gives it values that are used far from where they are made.
func withRarePaths(r *rand.Rand) string {
	var out strings.Builder
	emit := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	count := 0
	fresh := func() string {
		count++
		return fmt.Sprint("t", count)
	}
	value := func(format string, args ...any) string {
		name := "%" + fresh()
		emit("%s = %s", name, fmt.Sprintf(format, args...))
		return name
	}
	pointer := func() string { return irtest.Pick(r, "%m0", "%m1", "%either", "%either", "%nullable") }
	operand := func() string {
		if r.IntN(3) == 0 {
			return value("load i4, ptr %s", pointer())
		}
		return value("load i4, ptr %%v%d", r.IntN(3))
	}
	condition := func() string {
		if r.IntN(4) == 0 {
			return "%valid"
		}
		return value("icmp %s i4 %s, %s", irtest.Pick(r, "ult", "sgt", "ne"), operand(), irtest.Pick(r, "3", "%x", "%y"))
	}
	var statements func(depth int)
	branch := func(metadata string, yes, no func()) {
		labels := []any{fresh(), fresh(), fresh()}
		emit("br i1 %s, label %%%s, label %%%s, %s", condition(), labels[0], labels[1], metadata)
		for i, arm := range []func(){yes, no} {
			emit("%s:", labels[i])
			arm()
			emit("br label %%%s", labels[2])
		}
		emit("%s:", labels[2])
	}
	threeWay := func(arm func()) {
		x, labels := operand(), []string{fresh(), fresh(), fresh(), fresh()}
		otherwise := irtest.Pick(r, labels...)
		if r.IntN(2) == 0 {
			x = value("call i4 @llvm.%s.i4.i4(i4 %s, i4 %%y)", irtest.Pick(r, "ucmp", "scmp"), x)
			otherwise = irtest.Pick(r, otherwise, "never")
		}
		rareCases, weights := "", ""
		if r.IntN(2) == 0 {
			rareCases, weights = fmt.Sprintf("i4 2, label %%%s i4 5, label %%%[1]s", labels[3]), ", !prof !2"
		}
		emit("switch i4 %s, label %%%s [i4 -1, label %%%s i4 0, label %%%s i4 1, label %%%s %s], !unpredictable !0%s",
			x, otherwise, labels[0], irtest.Pick(r, labels[1], irtest.Pick(r, labels...)), irtest.Pick(r, labels[2:]...), rareCases, weights)
		for _, label := range labels[:3] {
			emit("%s:", label)
			arm()
			emit("br label %%%s", labels[3])
		}
		emit("%s:", labels[3])
	}
	leave := func(to string) { emit("br label %%%s\n%s:", to, fresh()) }
	rarePath := func() {
		switch r.IntN(5) {
		case 0:
			leave(irtest.Pick(r, "done", "next"))
		case 1, 2:
			label := fresh()
			result := value("invoke i4 @grow(i4 %s) to label %%%s unwind label %%pad\n%[2]s:", operand(), label)
			emit("store i4 %s, ptr %%v%d", result, r.IntN(3))
		default:
			emit("store i4 %s, ptr %s", value("call i4 @refill(i4 %s)", operand()), pointer())
		}
	}
	statements = func(depth int) {
		for range r.IntN(4) {
			switch kind := r.IntN(7); {
			case kind == 0 && depth < 2:
				branch("!unpredictable !0", func() { statements(depth + 1) }, func() { statements(depth + 1) })
			case kind == 1 && depth < 2 && r.IntN(2) == 0:
				threeWay(func() { statements(depth + 1) })
			case kind <= 2:
				branch("!prof !1", rarePath, func() {})
			case kind <= 4:
				emit("store i4 %s, ptr %s", operand(), pointer())
			default:
				op := irtest.Pick(r, "add nsw", "sub", "xor", "xor", "udiv")
				emit("store i4 %s, ptr %%v%d", value("%s i4 %s, %s", op, operand(), operand()), r.IntN(3))
			}
		}
	}

	emit(`define i4 @f(i4 %%x, i4 %%y, i1 %%same, i1 %%valid) personality ptr @personality {
		%%v0 = alloca i4
		%%v1 = alloca i4
		%%v2 = alloca i4
		%%trips = alloca i4
		%%m0 = alloca i4
		%%m1 = alloca i4
		%%either = select i1 %%same, ptr %%m0, ptr %%m1
		%%nullable = select i1 %%valid, ptr %%m1, ptr null`)
	for _, pair := range [][2]string{{"%x", "v0"}, {"%y", "v1"}, {"5", "v2"}, {"0", "trips"}, {"%y", "m0"}, {"7", "m1"}} {
		emit("store i4 %s, ptr %%%s", pair[0], pair[1])
	}
	emit("br label %%outer\nouter: br label %%inner\ninner:")
	trip := value("add i4 %s, 1", value("load i4, ptr %%trips"))
	emit("store i4 %s, ptr %%trips", trip)
	emit("br i1 %s, label %%done, label %%body, !prof !1\nbody:", value("icmp eq i4 %s, 4", trip))
	if r.IntN(2) == 0 {
		emit("br i1 %s, label %%found, label %%%s, !unpredictable !0", condition(), irtest.Pick(r, "inner", "latch"))
		emit("latch: br i1 %%same, label %%done, label %%inner, !prof !1\nfound:")
		statements(1)
	} else {
		branch("!unpredictable !0", func() { statements(1) }, func() { statements(1) })
	}
	emit("br label %%next\nnext: br label %%outer")
	emit("never: unreachable\npad: %%thrown = landingpad i8 cleanup\nbr label %%done\ndone:")
	for _, cell := range []string{"v0", "v1", "v2", "m0", "m1"} {
		value("call i4 @refill(i4 %s)", value("load i4, ptr %%%s", cell))
	}
	emit(`ret i4 0
		}
		declare i4 @grow(i4)
		declare i4 @refill(i4) nounwind
		declare i32 @personality(...)
		!0 = !{}
		!1 = !{!"branch_weights", i32 1, i32 999}
		!2 = !{!"branch_weights", i32 1, i32 40, i32 45, i32 12, i32 1, i32 1}`)
	return out.String()
}

var seeds = flag.Uint64("seeds", 100, "how many random functions of each kind are run")

func TestFlatteningAddsNoPoisonAndNoUndefinedBehaviour(t *testing.T) {
	seen, trials := map[string]int{}, irtest.Trials{Inputs: 17 * 17}
	run := func(source, args string) {
		_, decisions := trials.Run(t, source, args)
		for _, d := range decisions {
			seen[d.Action()]++
		}
	}
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		run(tangle(r), "-passes=if-convert<all>")
		source := withRarePaths(r)
		run(source, "-passes=mem2reg,if-convert<all>")
		run(source, "-passes=mem2reg,if-convert -mispredict-penalty=1000")
	}
	trials.RequireRules(t, map[string]string{
		"pin-select":    "it needs a measured profile, so the launcher's tests run it",
		"pin-condition": "the same",
	})
	for _, action := range []string{"flattened this branch", "kept this branch", "flattened this branch (with a slow path for what is rare)"} {
		if seen[action] < 10 {
			t.Errorf("the functions are too tame for %q: %v", action, seen)
		}
	}
}
