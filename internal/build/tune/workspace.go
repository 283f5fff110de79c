package tune

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workspace is the temporary folder of a tuning. Each candidate has a copy of the project in it.
//
// A copy is moved to one and the same path whenever it is built or run. So a program
// that prints a path prints the same in each, and none gains from the length of its name.
type workspace struct {
	project string // the user's folder
	output  string
	root    string
	mounted string // where the copy that is now at stage() belongs
	// configured holds the names of the project's build folders of CMake and Meson.
	configured []string
	// lacksConfiguration says whether the copies leave out any configured folder or file.
	lacksConfiguration bool
}

func newWorkspace(output string) (*workspace, error) {
	project, projectErr := realPath(".")
	temporary, temporaryErr := realPath(os.TempDir())
	if err := errors.Join(projectErr, temporaryErr); err != nil {
		return nil, err
	}
	if !filepath.IsAbs(output) {
		output = filepath.Join(project, output)
	}
	root, err := os.MkdirTemp(temporary, "specopt-tune-")
	if err != nil {
		return nil, err
	}
	w := &workspace{project: project, output: filepath.Clean(output), root: root}
	return w, os.Mkdir(w.path("logs"), 0o777)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (w *workspace) path(parts ...string) string {
	return filepath.Join(w.root, filepath.Join(parts...))
}

// stage has the base name of the project, which some builds put in their output.
func (w *workspace) stage() string { return w.path("stage", filepath.Base(w.project)) }

// mount moves the copy at home to the stage.
func (w *workspace) mount(home string) error {
	if w.mounted == home {
		return nil
	}
	if w.mounted != "" {
		if err := os.Rename(w.stage(), w.mounted); err != nil {
			return err
		}
	}
	w.mounted = home
	if err := os.MkdirAll(filepath.Dir(w.stage()), 0o777); err != nil {
		return err
	}
	return os.Rename(home, w.stage())
}

// discard removes the copy at home, wherever it is now.
func (w *workspace) discard(home string) {
	if w.mounted == home {
		home, w.mounted = w.stage(), ""
	}
	os.RemoveAll(home)
}

// remove removes the workspace, or all of it but the logs.
func (w *workspace) remove(keepLogs bool) {
	entries, _ := os.ReadDir(w.root)
	for _, entry := range entries {
		if !keepLogs || entry.Name() != "logs" {
			os.RemoveAll(w.path(entry.Name()))
		}
	}
	os.Remove(w.root) // This fails if the logs are kept.
}

// inCopy returns the path on the stage that stands for an absolute path, if that leads into the project.
func (w *workspace) inCopy(path string) (string, bool) {
	// The file may not exist yet, and the way to it may pass through links.
	for dir := path; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if real, _ := filepath.EvalSymlinks(dir); real == w.project {
			return filepath.Join(w.stage(), path[len(dir):]), true
		}
	}
	return path, false
}

// onStage returns an environment whose paths into the project lead into the copy instead.
func (w *workspace) onStage(env []string) []string {
	for i, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		path, isInside := w.inCopy(filepath.Clean(value))
		switch {
		case strings.HasPrefix(value, w.root), name == "TMPDIR":
		case isInside:
			env[i] = name + "=" + path
		case name == "CARGO_TARGET_DIR" && filepath.IsAbs(value):
			env[i] = name + "=" + filepath.Join(w.stage(), "target") // The candidates must not share one.
		}
	}
	return env
}

// A listing has the time of each file on the stage, by its relative name.
type listing map[string]time.Time

func (w *workspace) list() listing {
	files := listing{}
	fs.WalkDir(os.DirFS(w.stage()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				files[name] = info.ModTime()
			}
		}
		return nil
	})
	return files
}

// listOnly is list for some names.
func (w *workspace) listOnly(names iter.Seq[string]) listing {
	files := listing{}
	for name := range names {
		if info, err := os.Stat(filepath.Join(w.stage(), name)); err == nil {
			files[name] = info.ModTime()
		}
	}
	return files
}

// writtenSince returns the names of the files that are new or changed, in order.
func (w *workspace) writtenSince(before listing) (names []string) {
	for name, changed := range w.list() {
		if !changed.Equal(before[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
