package typepromotion_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/specopt/specopt/internal/apint"
	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/irtest"
	"github.com/specopt/specopt/internal/text"
)

const aarch64 = "target triple = \"aarch64-unknown-linux-gnu\"\n"

func TestGolden(t *testing.T) { irtest.Golden(t) }

// checkEveryInput promotes functions of one i8, and compares each result before
// and after. It returns how many of the functions changed.
func checkEveryInput(t *testing.T, source string) (changed int) {
	t.Helper()
	result, _ := irtest.Run(t, source, "-passes=typepromotion")
	after := irtest.Parse(t, result)
	for _, f := range irtest.Parse(t, source).Functions() {
		g := after.Function(f.Name())
		if g.Entry().First().Op() != ir.OpZExt || g.Entry().First().Name() != "" {
			continue
		}
		changed++
		for n := range uint64(256) {
			x := irtest.Int{Int: apint.New(8, n)}
			if want, got := irtest.Eval(f, x), irtest.Eval(g, x); !want.Undefined && (got.Undefined || !got.Result.Refines(want.Result)) {
				t.Fatalf("for %d, %v became %v:\n%s%s", n, want.Result, got.Result, text.Function(f), text.Function(g))
			}
		}
	}
	return changed
}

// TestWraps takes every amount with the bounds at which the rules change, in forms picked at random.
func TestWraps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	var source strings.Builder
	source.WriteString(aarch64)
	count := 0
	for c := range 256 {
		for _, op := range []string{"add", "sub"} {
			for _, bound := range []int{0, 127, 128, 255, c - 1, c, c + 1, -c - 1, -c, -c + 1, r.IntN(256)} {
				count++
				fmt.Fprintf(&source, "define i1 @f%d(i8 %%x) {\n%%d = %s %s i8 %%x, %d\n%%c = icmp %s %s i8 %s\nret i1 %%c\n}\n",
					count, op, pick("", "", "nsw"), c, pick("", "samesign"), pick("ult", "ule", "ugt", "uge"),
					fmt.Sprintf(pick("%%d, %d", "%d, %%d"), uint8(bound)))
			}
		}
	}
	if changed := checkEveryInput(t, source.String()); changed != count {
		t.Errorf("%d of %d wraps were widened", changed, count)
	}
}

func TestRandomTrees(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	var source strings.Builder
	source.WriteString(aarch64)
	const count = 1500
	for i := range count {
		fmt.Fprintf(&source, "define i8 @f%d(i8 zeroext %%x) {\n%%v0 = xor i8 %%x, 1\n", i)
		const length = 5
		for k := 1; k <= length; k++ {
			last, other := fmt.Sprintf("%%v%d", k-1), pick(fmt.Sprintf("%%v%d", r.IntN(k)), fmt.Sprint(r.IntN(256)), fmt.Sprint(r.IntN(8)))
			switch r.IntN(6) {
			case 0, 1:
				fmt.Fprintf(&source, "%%c%d = icmp %s i8 %s, %s\n%%v%[1]d = select i1 %%c%[1]d, i8 %%x, i8 %[4]s\n",
					k, pick("eq", "ult", "uge", "samesign ugt", "slt"), last, other)
			case 2:
				fmt.Fprintf(&source, "%%w%d = zext i8 %s to i%d\n%%n%[1]d = trunc %[4]s i%[3]d %%w%[1]d to i5\n%%v%[1]d = zext i5 %%n%[1]d to i8\n",
					k, last, 16<<r.IntN(3), pick("", "nsw"))
			default:
				fmt.Fprintf(&source, "%%v%d = %s i8 %s, %s\n", k, pick("and", "or", "xor", "lshr", "udiv", "urem",
					"add nuw", "sub nuw nsw", "mul nuw", "shl nuw", "add", "sub nsw", "ashr"), last, other)
			}
		}
		fmt.Fprintf(&source, "%%c = icmp ult i8 %%v0, 99\nret i8 %%v%d\n}\n", length)
	}
	if changed := checkEveryInput(t, source.String()); changed < count/4 {
		t.Errorf("only %d of %d trees were widened", changed, count)
	}
}

func TestMachineCode(t *testing.T) {
	source := irtest.ReadFile(t, "testdata/phis.ll")
	result, _ := irtest.Run(t, source, "-passes=typepromotion")
	// part returns the code of a module between two patterns.
	part := func(module, pattern string) string {
		code := regexp.MustCompile("(?ms)" + pattern).FindString(irtest.Tool(t, module, "llc-22", "-disable-type-promotion"))
		if code == "" {
			t.Fatalf("no code matches %s", pattern)
		}
		return code
	}
	extension := regexp.MustCompile(`\b(and|uxt[bh])\b`)
	extensions := func(code string) int { return len(extension.FindAllString(code, -1)) }

	const signedTag, scanLoop = `^signed_tag:.*?^\.Lfunc_end`, `Inner Loop Header.*?^\tb\.`
	if before, after := part(source, signedTag), part(result, signedTag); extensions(after) > extensions(before) || strings.Contains(after, "\tand\t") {
		t.Errorf("@signed_tag has a needless mask:\n%s", after)
	}
	if before := part(source, scanLoop); extensions(before) == 0 {
		t.Errorf("the loop of @scan has no extension to take out:\n%s", before)
	}
	if after := part(result, scanLoop); extensions(after) > 0 {
		t.Errorf("the loop of @scan has an extension:\n%s", after)
	}
}
