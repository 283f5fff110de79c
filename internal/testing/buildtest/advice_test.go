package buildtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/specopt/specopt/internal/build/clang"
)

var hints = flag.Int("hints", 0, "follow only `n` random pieces of advice")

// TestAdviceHoldsInTheSource follows each piece of advice by itself, as a user would, and looks for the jump in
// the new object. llvm-objdump knows only lines, so the site must be the only one on its line that has a jump.
func TestAdviceHoldsInTheSource(t *testing.T) {
	type advised struct {
		command clang.Command
		at      sourceLine
		site
	}
	var all []advised
	for _, c := range commandsToCheck(t, "../../../examples/search.c", "x86_64") {
		sites := sitesByLine(t, c)
		for _, at := range slices.SortedFunc(maps.Keys(sites), compareLines) {
			jumps := slices.DeleteFunc(sites[at], func(s site) bool { return s.Copies["jump"] == 0 })
			if len(jumps) == 1 && len(jumps[0].Advice) > 0 {
				all = append(all, advised{c, at, jumps[0]})
			}
		}
	}
	followed := 0
	for _, a := range sample(all, 0) {
		if followed == *hints && *hints > 0 {
			break
		}
		edited, ok := withHint(t, a.command, a.at, a.site)
		if !ok {
			t.Logf("%v: left out, since the line has several conditions", a.at)
			continue
		}
		followed++
		if disassemble(t, edited)[a.at].jump {
			t.Errorf("%v: the jump stays after %q", a.at, a.Advice[0])
		}
	}
	if t.Logf("followed %d of %d pieces of advice", followed, len(all)); followed == 0 {
		t.Error("there was no advice to follow")
	}
}

// withHint returns the command for a copy of the source with __builtin_unpredictable around the line's
// condition. The copy is preprocessed, so that a condition in a header or a macro needs no care.
func withHint(t *testing.T, c clang.Command, at sourceLine, s site) (edited clang.Command, ok bool) {
	i := slices.IndexFunc(c.Args, regexp.MustCompile(`\.(c|cc|cpp)$`).MatchString)
	path := filepath.Join(t.TempDir(), "edited"+filepath.Ext(c.Args[i]))
	text := outputOf(t, c.Dir, slices.Concat(c.Args, []string{"-E", "-o", "-"})...)
	write := func(parts ...[]byte) {
		if err := os.WriteFile(path, slices.Concat(parts...), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write(text)
	edited = clang.Command{Dir: c.Dir, Args: slices.Concat(c.Args[:i], []string{path}, c.Args[i+1:])}

	// Clang's filter wants a name without its template's arguments or its parameters.
	name := regexp.MustCompile(`(\w+)(<[^()]*>)?(\(|$)`).FindStringSubmatch(cmp.Or(s.Demangled, s.Function))[1]
	dump := outputOf(t, c.Dir, slices.Concat(edited.Args, []string{"-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=" + name})...)
	found, lineOf := map[span]bool{}, originalLines(c.Dir, text)
	for trees := json.NewDecoder(bytes.NewReader(dump)); trees.More(); {
		var root astNode
		if err := trees.Decode(&root); err != nil {
			t.Fatal(err)
		}
		root.eachCondition(func(s span) {
			if first, last := lineOf(s.start), lineOf(s.end); first.path == at.path && first.line <= at.line && at.line <= last.line {
				found[s] = true
			}
		})
	}
	if len(found) != 1 {
		return edited, false
	}
	only := slices.Collect(maps.Keys(found))[0]
	write(text[:only.start], []byte("__builtin_unpredictable(!!("), text[only.start:only.end], []byte("))"), text[only.end:])
	return edited, true
}

// A span is a range of bytes.
type span struct{ start, end int }

// An astNode is a node of clang's syntax tree.
type astNode struct {
	Kind  string
	Range struct{ Begin, End struct{ Offset, TokLen int } }
	Inner []astNode
}

func (n astNode) eachCondition(visit func(span)) {
	if n.Kind == "IfStmt" || n.Kind == "ConditionalOperator" {
		r := n.Inner[0].Range
		visit(span{r.Begin.Offset, r.End.Offset + r.End.TokLen})
	}
	for _, inner := range n.Inner {
		inner.eachCondition(visit)
	}
}

// originalLines returns a function that says from which line a byte of preprocessed text came.
func originalLines(dir string, text []byte) func(offset int) sourceLine {
	marker := regexp.MustCompile(`^# (\d+) "([^"]*)"`)
	var starts []int
	var lines []sourceLine
	offset, at := 0, sourceLine{}
	for line := range strings.Lines(string(text)) {
		starts, lines = append(starts, offset), append(lines, at)
		offset += len(line)
		at.line++
		if m := marker.FindStringSubmatch(line); m != nil {
			n, _ := strconv.Atoi(m[1])
			at = lineIn(dir, m[2], n)
		}
	}
	return func(offset int) sourceLine {
		after, _ := slices.BinarySearch(starts, offset+1)
		return lines[after-1]
	}
}
