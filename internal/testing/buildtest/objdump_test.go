package buildtest

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/testing/irtest"
)

// A sourceLine has an absolute path.
type sourceLine struct {
	path string
	line int
}

func (l sourceLine) String() string { return l.path + ":" + strconv.Itoa(l.line) }

func lineIn(dir, path string, line int) sourceLine {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return sourceLine{filepath.Clean(path), line}
}

// lineCode says which kinds of instruction the line table assigns to a line.
type lineCode struct{ jump, indirectJump, conditionalValue, vector bool }

// A listing has the lines that have any code.
type listing map[sourceLine]lineCode

// mnemonics tells instructions apart in llvm-objdump's syntax. The patterns are not
// shared with the product's, since a mistake in them would then go unseen.
type mnemonics struct{ jump, indirectJump, conditionalValue, vector *regexp.Regexp }

func mnemonicsOf(format string) mnemonics {
	starts := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }
	switch {
	case strings.Contains(format, "aarch64"):
		return mnemonics{starts(`b\.|[ct]bn?z`), starts(`br\s`), starts(`f?csel|cs[ein]|cin[cv]|cneg|f?ccm`), starts(`.*(\bv\d+\.|\.\d+[bhsd]\s)`)}
	case strings.Contains(format, "riscv"):
		return mnemonics{starts(`b(eq|ne|lt|ge|gt|le)`), starts(`jr\s`), starts(`s(lt|eq|ne|gt)|czero|min|max`), starts(`v`)}
	}
	return mnemonics{starts(`j[^m]`), starts(`jmpq?\s+\*`), starts(`cmov|set|adc|sbb|(min|max|cmp[a-z]*)s[sd]\s`), starts(`.*%[xyz]mm`)}
}

var (
	formatLine  = regexp.MustCompile(`file format (.*)`)
	listingLine = regexp.MustCompile(`(?m)^; (.*):(\d+)$|^ *[0-9a-f]+:\s+(.*)|^[0-9a-f]+ <.*>:$`)
)

// disassemble compiles a command through the launcher with more flags, and reads the object with llvm-objdump.
func disassemble(t *testing.T, c clang.Command, flags ...string) listing {
	t.Helper()
	object := filepath.Join(t.TempDir(), "object.o")
	outputOf(t, c.Dir, slices.Concat([]string{"specopt", "cc"}, c.Args, flags, []string{"-gline-tables-only", "-o", object})...)
	text := irtest.Tool(t, "", "llvm-objdump-22", "-dl", "--no-show-raw-insn", object)
	kinds, lines := mnemonicsOf(formatLine.FindString(text)), listing{}
	var at sourceLine
	for _, m := range listingLine.FindAllStringSubmatch(text, -1) {
		switch instruction := m[3]; {
		case m[1] != "":
			n, _ := strconv.Atoi(m[2])
			at = lineIn(c.Dir, m[1], n)
		case instruction == "":
			at = sourceLine{} // Another function starts.
		default:
			lines.add(at, lineCode{kinds.jump.MatchString(instruction), kinds.indirectJump.MatchString(instruction),
				kinds.conditionalValue.MatchString(instruction), kinds.vector.MatchString(instruction)})
		}
	}
	delete(lines, sourceLine{})
	return lines
}

func (l listing) add(at sourceLine, c lineCode) {
	was := l[at]
	l[at] = lineCode{was.jump || c.jump, was.indirectJump || c.indirectJump, was.conditionalValue || c.conditionalValue, was.vector || c.vector}
}

// outputOf runs a command that must succeed, and returns its standard output.
func outputOf(t *testing.T, dir string, command ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, &stderr)
	}
	return output
}
