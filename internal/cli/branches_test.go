package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/specopt/specopt/internal/testing/irtest"
)

func TestBranchesWithProfile(t *testing.T) {
	irtest.Need(t, "clang-22")
	if runtime.GOARCH != "amd64" {
		t.Skip("the search is a jump only on x86")
	}
	source := irtest.ReadFile(t, "../../examples/search.c")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("search.c", []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	program, _ := filepath.Abs("search")
	irtest.Tool(t, "", "specopt", "cc", "-profile-generate", "clang-22", "-O2", "search.c", "-o", program)
	t.Setenv("SPECOPT_PROFILE", "app.profile")
	irtest.Tool(t, "", program)
	branches := func(flags ...string) string {
		return irtest.Tool(t, "", "specopt", append(append([]string{"branches"}, flags...), "clang-22", "-O2", "-c", "search.c")...)
	}

	// The worst site has the same place in both commands.
	worst := branches("-profile=app.profile", "-top=1")
	place, _, _ := strings.Cut(worst, " ")
	if !regexp.MustCompile(`(?s)^search.c:8:14: .*k misses, about (9\d|100)% of the cycles lost.*-profile-use removes the jump`).MatchString(worst) ||
		!strings.Contains(irtest.Tool(t, "", "specopt", "profile", "-top=1", "app.profile"), place) {
		t.Errorf("the worst site is\n%s", worst)
	}
	if got := branches("-profile-use=app.profile", "-line=8"); !strings.Contains(got, "a select\n") || !strings.Contains(got, "  specopt ") {
		t.Errorf("with the profile in use, it is\n%s", got)
	}

	b := openPage(t, branches("-profile=app.profile", "-html"))
	b.expectTexts("h2, .found code", "search.c|    if (a[m] < k) lo = m + 1; else hi = m;")
	b.expect(`[$(".found .amount").style.width, $(".found .note").textContent.includes("back into a jump")]`, "100%,true")
	b.screenshot("source")
	b.click("#hotspots a")
	b.press(kb.ArrowDown + kb.Enter)
	b.expect(`$(".found .number").textContent !== "8" && $(":focus").ariaCurrent`, "true")
	b.eval("history.back()")
	b.expectTexts(".found .number", "8")
}
