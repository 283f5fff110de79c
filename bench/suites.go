//go:build linux

package main

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

//go:embed kernels apps others rust/Cargo.* rust/driver rust/kernels
var sources embed.FS

// A program is built once in each way, and trained on all of its workloads.
type program struct {
	name   string
	folder string // of its sources
	// compile has the sources and flags for clang. It is empty for a cargo workspace.
	compile string
	byHand  string // the flags that choose a version rewritten by hand, if there is one
	// fetch, if set, brings the sources and the inputs.
	fetch     func() error
	workloads []workload
}

// A workload is a run of a program, and a row of the table.
type workload struct {
	group, name string
	folder      string // to run in
	args        string // for a shell; $DATA is the folder of inputs
	status      int
	// selfTimed workloads print the seconds that their kernel took, and then a checksum.
	selfTimed bool
}

// A suite lists programs. Its argument is the folder with a copy of the embedded sources.
type suite func(b *bench, root string) ([]program, error)

func suites() map[string]suite {
	packages := func(group string) suite {
		return func(b *bench, root string) ([]program, error) { return b.packages(root, group) }
	}
	return map[string]suite{"kernels": (*bench).kernels, "apps": packages("apps"), "others": packages("others"), "rust": (*bench).rust}
}

// kernels has a program for each row, since random and predictable data each need their own profile.
func (b *bench) kernels(root string) ([]program, error) {
	folder := filepath.Join(root, "kernels")
	rows, err := readTable(folder)
	var programs []program
	for _, row := range rows {
		w := workload{group: row["group"], name: row["run"], folder: folder, args: row["run"], selfTimed: true}
		programs = append(programs, program{
			name: w.group + " " + w.name, folder: folder, compile: row["compile"], byHand: row["by hand"], workloads: []workload{w},
		})
	}
	return programs, err
}

// packages has a program for each of Debian's packages in a group's table. A package's
// first row says how to build it, and how to make any inputs that only it needs.
func (b *bench) packages(root, group string) ([]program, error) {
	scripts := filepath.Join(root, group)
	rows, err := readTable(scripts)
	var programs []program
	for _, row := range rows {
		status, err := strconv.Atoi(row["status"])
		if err != nil {
			return nil, err
		}
		name := row["package"]
		i := slices.IndexFunc(programs, func(p program) bool { return p.name == name })
		if i < 0 {
			i = len(programs)
			folder := filepath.Join(b.work, "src", name)
			programs = append(programs, program{name: name, folder: folder, compile: "-fuse-ld=lld " + row["compile"], fetch: func() error {
				if err := b.makeInputs(row["inputs"]); err != nil {
					return err
				}
				return b.fetchPackage(name, row["prepare"], folder)
			}})
		}
		w := workload{group: group, name: row["name"], folder: scripts, args: row["run"], status: status}
		programs[i].workloads = append(programs[i].workloads, w)
	}
	return programs, err
}

// rust has one program, with a workload for each public function of its library.
func (b *bench) rust(root string) ([]program, error) {
	p := program{name: "rust", folder: filepath.Join(root, "rust")}
	library, err := os.ReadFile(filepath.Join(p.folder, "kernels", "src", "lib.rs"))
	for _, match := range regexp.MustCompile(`(?m)^pub fn (\w+)`).FindAllStringSubmatch(string(library), -1) {
		p.workloads = append(p.workloads, workload{group: "rust", name: match[1], folder: p.folder, args: match[1], selfTimed: true})
	}
	return []program{p}, err
}

// readTable returns the rows of a folder's table.tsv, each by the names in the first line. Quotes mean nothing in it.
func readTable(folder string) ([]map[string]string, error) {
	text, err := os.ReadFile(filepath.Join(folder, "table.tsv"))
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	var rows []map[string]string
	for _, line := range lines[1:] {
		row, cells := map[string]string{}, strings.Split(line, "\t")
		for i, column := range strings.Split(lines[0], "\t") {
			if i < len(cells) {
				row[column] = cells[i]
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}

// unpackSources copies the embedded sources to a folder that is named for their content, and returns it.
func (b *bench) unpackSources() (string, error) {
	var parts []string
	err := fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := sources.ReadFile(path)
		parts = append(parts, path, string(content))
		return err
	})
	if err != nil {
		return "", err
	}
	b.sourcesDigest = digest(parts...)
	root := filepath.Join(b.work, "src", "bench-"+b.sourcesDigest)
	return root, makeOnce(root, func(partial string) error { return os.CopyFS(partial, sources) })
}

// makeOnce has fill make a folder, unless it exists. An interrupted attempt leaves nothing under the final name.
func makeOnce(folder string, fill func(partial string) error) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	partial := folder + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.MkdirAll(partial, 0o777); err != nil {
		return err
	}
	if err := fill(partial); err != nil {
		return err
	}
	return os.Rename(partial, folder)
}
