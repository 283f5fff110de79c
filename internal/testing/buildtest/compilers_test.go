package buildtest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/testing/irtest"
)

var (
	compilers  = flag.String("compilers", "clang-22", "test the launcher with each of these `programs`")
	programs   = flag.Int("programs", 2, "run `n` random programs through the launcher")
	extraFlags = flag.String("cflags", "", "more `flags` for the random programs, such as -flto=thin -fuse-ld=lld")
	latePasses = flag.String("late-passes", "if-convert<all>", "the `pipeline` for the random programs")
)

// eachCompiler runs a test for each compiler, in a folder with the common sources.
func eachCompiler(t *testing.T, test func(t *testing.T, s scratch, compiler string)) {
	for name := range strings.FieldsSeq(*compilers) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			compiler, s := irtest.Need(t, name), scratch{t, t.TempDir()}
			t.Setenv("XDG_CACHE_HOME", t.TempDir())
			if err := os.CopyFS(s.dir, os.DirFS("testdata/common")); err != nil {
				t.Fatal(err)
			}
			test(t, s, compiler)
		})
	}
}

type scratch struct {
	*testing.T
	dir string
}

// run runs a command that must succeed, and returns all that it printed.
func (s scratch) run(command ...string) string {
	s.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = s.dir
	printed, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(printed), "specopt: warning") {
		s.Fatalf("%q: %v\n%s", command, err, printed)
	}
	return string(printed)
}

func (s scratch) read(name string) string { return irtest.ReadFile(s, filepath.Join(s.dir, name)) }

func TestUntouchedObjectsAreClangs(t *testing.T) {
	source, _ := filepath.Abs("../../build/cc/testdata/sweep.cc")
	eachCompiler(t, func(t *testing.T, s scratch, compiler string) {
		for _, file := range []string{"alone.c", source} {
			s.run(compiler, "-O2", "-g", "-w", "-c", file, "-o", "want.o")
			// dce finds nothing here, but takes the module through our reader and writer.
			launchers := [][]string{{"specopt", "cc"}, {"specopt", "cc", "-late-passes=dce"}}
			if file == source && clang.Version(t.Context(), compiler) == 18 {
				launchers = launchers[:1] // Its IR for this file has a constant icmp, which our reader turns into an instruction.
			}
			for _, launcher := range launchers {
				s.run(append(launcher, compiler, "-O2", "-g", "-w", "-c", file, "-o", "got.o")...)
				if s.read("got.o") != s.read("want.o") {
					t.Errorf("%q gives another object for %s", launcher, file)
				}
			}
		}
	})
}

func TestExceptionModelIsKept(t *testing.T) {
	source, _ := filepath.Abs("../../build/cc/testdata/sweep.cc")
	eachCompiler(t, func(t *testing.T, s scratch, compiler string) {
		// An older clang goes through whole, with a warning.
		code, err := exec.Command("specopt", "cc", "-late-passes=verify", compiler, "-O2", "-fsjlj-exceptions", "-S", source, "-o", "-").Output()
		if err != nil || !strings.Contains(string(code), "_Unwind_SjLj_Register") {
			t.Errorf("the exceptions are not by setjmp: %v", err)
		}
	})
}

func TestProfileFlattensWithEachCompiler(t *testing.T) {
	eachCompiler(t, func(t *testing.T, s scratch, compiler string) {
		s.run("specopt", "cc", "-profile-generate", compiler, "-O2", "alone.c", "-o", "train")
		want := s.run("./train", "random")
		said := s.run("specopt", "cc", "-explain", "-profile-use=specopt.profile", compiler, "-O2", "-g", "alone.c", "-o", "fast")
		if got := s.run("./fast", "random"); got != want || !strings.Contains(said, "flattened this branch") {
			t.Errorf("got %q, want %q, after:\n%s", got, want, said)
		}
	})
}

// TestRandomPrograms compares csmith's checksums with and without the launcher, which makes every legal bet.
func TestRandomPrograms(t *testing.T) {
	csmith := irtest.Need(t, "csmith")
	eachCompiler(t, func(t *testing.T, s scratch, compiler string) {
		compile := slices.Concat([]string{compiler, "-O2", "-w", "-I/usr/include/csmith", "random.c"}, strings.Fields(*extraFlags))
		bets := 0
		for seed, done := 1, 0; done < *programs; seed++ {
			// A pointer into a packed struct is misaligned, and volatile accesses stop most bets.
			s.run(csmith, "--seed", fmt.Sprint(seed), "--no-argc", "--no-packed-struct", "--no-volatiles", "--no-volatile-pointers",
				"--max-funcs", "5", "--max-block-size", "3", "--max-array-dim", "2", "--max-array-len-per-dim", "4", "--max-expr-complexity", "5", "-o", "random.c")
			// With its variables static, most of a program would fold to its checksum.
			text := strings.ReplaceAll(s.read("random.c"), "\nstatic ", "\n__attribute__((used)) static ")
			if err := os.WriteFile(filepath.Join(s.dir, "random.c"), []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			s.run(append(compile, "-o", "want")...)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			want, err := exec.CommandContext(ctx, filepath.Join(s.dir, "want")).Output()
			cancel()
			if err != nil {
				continue // Some of the programs never end.
			}
			said := s.run(slices.Concat([]string{"specopt", "cc", "-explain", "-late-passes=" + *latePasses}, compile, []string{"-o", "got"})...)
			if got := s.run("./got"); got != string(want) {
				t.Errorf("seed %d: got %q, want %q", seed, got, want)
			}
			bets += strings.Count(said, "flattened this branch")
			done++
		}
		t.Logf("%d programs, with %d branches flattened", *programs, bets)
		if bets == 0 && *programs >= 10 {
			t.Error("no branch was flattened")
		}
	})
}
