// Package tuned is the folder that specopt tune writes: a choice of how to build, and
// the profiles that it needs. It turns the choice into flags for clang, rustc and the launcher.
package tuned

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a folder.
const (
	ChoiceFile     = "tuned.json"
	ClangProfile   = "clang.profdata"
	SpecoptProfile = "specopt.profile"
)

// version changes only when an older specopt would misread the folder.
const version = 1

// Choice says what is added to the user's own build. The zero value adds nothing.
type Choice struct {
	ClangProfile bool `json:"clangProfile"` // under cargo, rustc's use of the same kind of profile
	ThinLTO      bool `json:"thinLTO"`
	Specopt      bool `json:"specopt"`
	// Vetoes are the bets that the clock did not bear out, as the launcher's -veto takes them.
	Vetoes []string `json:"vetoes,omitempty"`
	// Training makes the build write the profile of the last thing that it adds, instead of reading it.
	Training bool `json:"training,omitempty"`
}

// AddsNothing reports whether the choice is the user's own build.
func (c Choice) AddsNothing() bool { return !c.ClangProfile && !c.ThinLTO && !c.Specopt }

// String names what the choice adds.
func (c Choice) String() string {
	if c.AddsNothing() {
		return "yours"
	}
	var parts []string
	add := func(is bool, name string) {
		if is {
			parts = append(parts, "+ "+name)
		}
	}
	add(c.ClangProfile, "clang's profile")
	add(c.ThinLTO, "ThinLTO")
	add(c.Specopt, "specopt")
	name := strings.Join(parts, " ")
	if n := len(c.Vetoes); n > 0 {
		name += fmt.Sprintf(", without %s", strings.Join(c.Vetoes, ", "))
	}
	return name
}

// A Folder is the result of a tuning, or one of its candidates.
type Folder struct {
	Version int `json:"version"`
	// Compiler is the one that the profiles are for: "clang 22", or "rustc 1.95.0".
	Compiler string `json:"compiler"`
	Choice

	Path string `json:"-"` // absolute
}

// Open reads a folder. A relative path is also looked for in the folders above
// the current one, since a build runs its compiler in those below the user's.
func Open(path string) (*Folder, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
		f := &Folder{Path: filepath.Join(dir, path)}
		if filepath.IsAbs(path) {
			f.Path = path
		}
		if err := f.read(); !errors.Is(err, fs.ErrNotExist) {
			return f, err
		}
	}
	return nil, fmt.Errorf("there is no %s; specopt tune -o %s writes it", filepath.Join(path, ChoiceFile), path)
}

func (f *Folder) read() error {
	path := filepath.Join(f.Path, ChoiceFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// An editor on Windows may have put a byte-order mark in front.
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), f); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	if f.Version != version {
		return fmt.Errorf("%s has version %d, and this specopt reads version %d: tune again", path, f.Version, version)
	}
	return nil
}

// Write writes the choice to the folder, which must exist.
func (f *Folder) Write() error {
	f.Version = version
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.File(ChoiceFile), append(data, '\n'), 0o666)
}

// File returns the path of one of the folder's files.
func (f *Folder) File(name string) string { return filepath.Join(f.Path, name) }

// Inputs returns the paths of the files that a build by the folder reads.
func (f *Folder) Inputs() []string {
	paths := []string{f.File(ChoiceFile)}
	if f.ClangProfile && !f.trainsClang() {
		paths = append(paths, f.File(ClangProfile))
	}
	if f.Specopt && !f.Training {
		paths = append(paths, f.File(SpecoptProfile))
	}
	return paths
}

func (f *Folder) trainsClang() bool { return f.Training && !f.Specopt }

// LauncherFlags returns the flags of specopt cc that the choice implies.
func (f *Folder) LauncherFlags() []string {
	switch {
	case !f.Specopt:
		return nil
	case f.Training:
		return []string{"-profile-generate"}
	}
	flags := []string{"-stats=false", "-profile-use=" + f.File(SpecoptProfile)}
	for _, veto := range f.Vetoes {
		flags = append(flags, "-veto="+veto)
	}
	return flags
}

// ClangFlags returns the flags to put before the user's arguments, which so have the last word.
func (f *Folder) ClangFlags(args []string) []string {
	var flags []string
	switch {
	case slices.ContainsFunc(args, isProfileFlag):
		// clang takes only one profile, and the user's own is for a purpose, such as coverage.
	case f.trainsClang():
		flags = append(flags, "-fprofile-generate")
	case f.ClangProfile && f.Specopt:
		// The launcher says which functions have changed, so clang need not.
		flags = append(flags, "-fprofile-use="+f.File(ClangProfile), "-Wno-backend-plugin")
	case f.ClangProfile:
		flags = append(flags, "-fprofile-use="+f.File(ClangProfile), "-Wno-error=backend-plugin")
	}
	// Clang's name for a static function would hold the path of its source, which differs from one build folder to another.
	if flags != nil {
		flags = append(flags, "-mllvm", "-static-func-full-module-prefix=false")
	}
	// Under LTO, -S would give IR where the build expects assembly.
	if f.ThinLTO && !slices.Contains(args, "-S") {
		flags = append(flags, "-flto=thin", "-fuse-ld=lld")
	}
	return flags
}

// isProfileFlag reports whether an argument of clang makes it write or read a profile.
func isProfileFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains([]string{"-fprofile-generate", "-fprofile-instr-generate", "-fprofile-use", "-fprofile-instr-use",
		"-fprofile-sample-use", "-fauto-profile"}, name)
}

// RustcFlags returns the flags for each optimized crate.
func (f *Folder) RustcFlags() []string {
	switch {
	case f.trainsClang():
		return []string{"-Cprofile-generate"}
	case f.ClangProfile:
		return []string{"-Cprofile-use=" + f.File(ClangProfile)}
	}
	return nil
}
