//go:build linux

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fetchPackage unpacks a Debian source package into a folder, and runs the script prepare there. The package comes from
// the archive that the system uses. apt keeps its lists in the work folder, so this needs no root and changes no setting.
func (b *bench) fetchPackage(name, prepare, folder string) error {
	const apt = `apt() {
		apt-get -qq -oDir::Etc::SourceList=/dev/null -oDir::Etc::SourceParts="$APT/parts" -oDir::State::Lists="$APT/lists" -oDir::Cache="$APT" "$@"
	}
	`
	lists := filepath.Join(b.work, "apt")
	return makeOnce(folder, func(partial string) error {
		fmt.Fprintln(b.progress, "fetching", name)
		err := makeOnce(lists, func(partial string) error {
			return b.shell(partial, apt+`mkdir -p parts lists/partial
				sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >parts/debian.sources
				apt update --error-on=any`, "APT="+partial)
		})
		if err != nil {
			return err
		}
		return b.shell(partial, apt+`mkdir .download
			(cd .download; apt source "$NAME")
			cp -a .download/*/. .
			rm -r .download
			`+cmp.Or(prepare, ":"), "APT="+lists, "NAME="+name)
	})
}

// A dataSet is what programs run on. They are trained on one and timed on another.
type dataSet struct {
	name  string
	seed  uint64
	trees []string // of Go's library, which supply text
	tool  string   // of Go's, which supplies machine code
}

func trainingData() dataSet { return dataSet{"train", 1, []string{"net", "crypto"}, "gofmt"} }
func timingData() dataSet   { return dataSet{"test", 2, []string{"go", "encoding", "runtime"}, "go"} }

// dataEnv returns the variables by which a program finds a data set.
func (b *bench) dataEnv(d dataSet) []string {
	return []string{"DATA=" + filepath.Join(b.work, d.name), fmt.Sprint("SEED=", d.seed)}
}

// makeInputs writes the files that the real programs read. They come from the Go installation, which every reader has.
// The script more, which may be empty, then runs in the folder of each data set.
func (b *bench) makeInputs(more string) error {
	goroot, err := b.command("", "go env GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	for _, d := range []dataSet{trainingData(), timingData()} {
		folder := filepath.Join(b.work, d.name)
		err := makeOnce(folder, func(partial string) error {
			if err := d.write(partial, strings.TrimSpace(string(goroot))); err != nil {
				return err
			}
			return b.shell(partial, "bzip2 -c text text text >packed")
		})
		if err == nil && more != "" {
			err = b.shell(folder, more)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d dataSet) write(folder, goroot string) error {
	var text []byte
	for _, tree := range d.trees {
		err := filepath.WalkDir(filepath.Join(goroot, "src", tree), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
				return err
			}
			content, err := os.ReadFile(path)
			text = append(text, content...)
			return err
		})
		if err != nil {
			return err
		}
	}
	code, err := os.ReadFile(filepath.Join(goroot, "bin", d.tool))
	prefix := func(data []byte, n int) []byte { return data[:min(n, len(data))] }
	text = prefix(text, 6_000_000)
	for name, content := range map[string][]byte{
		"text":    text,
		"small":   prefix(text, 300_000),
		"mixed":   slices.Concat(prefix(text, 3_000_000), prefix(code, 2_000_000)),
		"prose":   comments(text),
		"formula": formula(d.seed),
		"seed":    fmt.Append(nil, d.seed),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o666))
	}
	return err
}

// comments returns the comment lines of Go source without their slashes, and an empty line for each other one.
func comments(source []byte) []byte {
	var prose []byte
	for line := range bytes.Lines(source) {
		if comment, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("// ")); ok {
			prose = append(prose, comment...)
		}
		prose = append(prose, '\n')
	}
	return prose
}

// formula returns a random 3-SAT problem. At this ratio of clauses to variables it is
// hard, and most such problems have no solution, as those of both data sets do not.
func formula(seed uint64) []byte {
	const variables, clauses = 210, 945
	r := rand.New(rand.NewPCG(seed, 0))
	text := fmt.Appendf(nil, "p cnf %d %d\n", variables, clauses)
	for range clauses {
		for _, v := range r.Perm(variables)[:3] {
			text = fmt.Appendf(text, "%d ", (v+1)*(1-2*r.IntN(2)))
		}
		text = append(text, "0\n"...)
	}
	return text
}
