package tune

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/specopt/specopt/internal/build/clang"
)

// copyProject copies the project to a new folder. It keeps the times of files, by
// which make would otherwise regenerate a configure script.
func (w *workspace) copyProject(to string) error {
	return filepath.WalkDir(w.project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(w.project, path)
		target := filepath.Join(to, name)
		isLeftOut := name != "." && (path == w.root || path == w.output)
		if name != "." && isConfigured(path) {
			isLeftOut, w.lacksConfiguration = true, true
		}
		switch {
		case entry.IsDir() && isLeftOut:
			if keepsCompiler(path) && !slices.Contains(w.configured, name) {
				w.configured = append(w.configured, name)
			}
			if isBuildFolder(path) {
				if err := copyGeneratedSources(path, target); err != nil {
					return err
				}
			}
			return filepath.SkipDir
		case entry.IsDir():
			return os.Mkdir(target, 0o777)
		case entry.Type() == fs.ModeSymlink:
			return w.copyLink(path, target)
		case entry.Type().IsRegular() && !isLeftOut:
			return copyFile(path, target)
		}
		return nil
	})
}

// isConfigured reports whether path is a build folder of CMake, Meson or cargo, or CMake's own file in
// a folder of sources. Those hold absolute paths, by which a build in the copy would write to the original.
func isConfigured(path string) bool {
	if slices.Contains([]string{"CMakeCache.txt", "CMakeFiles", "Makefile", "build.ninja"}, filepath.Base(path)) {
		return has(filepath.Dir(path), "CMakeFiles")
	}
	return isBuildFolder(path)
}

func isBuildFolder(dir string) bool { return keepsCompiler(dir) || has(dir, ".rustc_info.json") }

// keepsCompiler reports whether dir is a build folder that takes no notice of $CC once it is configured.
func keepsCompiler(dir string) bool {
	return has(dir, "CMakeCache.txt") && !has(dir, "CMakeLists.txt") || has(dir, "meson-private")
}

func has(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

func isHeader(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".def"}, filepath.Ext(name))
}

// copyGeneratedSources copies the headers and sources of a build folder, such as a config.h, which
// a build by another tool may use. Its objects and stamps would keep a candidate from being built afresh.
func copyGeneratedSources(dir, to string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "CMakeFiles" || entry.Name() == "meson-private"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !isHeader(name) && !clang.IsSource(name):
			return nil
		}
		target := filepath.Join(to, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		return copyFile(filepath.Join(dir, name), target)
	})
}

// copyLink makes a link that leads to the copy of its target, or outside the project to the target itself.
func (w *workspace) copyLink(path, target string) error {
	leads, err := os.Readlink(path)
	if err != nil {
		return err
	}
	absolute := leads
	if !filepath.IsAbs(leads) {
		absolute = filepath.Join(filepath.Dir(path), leads)
	}
	// A relative link stays as it is unless it leaves the project on its way.
	if dir, _ := filepath.Rel(w.project, filepath.Dir(path)); filepath.IsAbs(leads) || !filepath.IsLocal(filepath.Join(dir, leads)) {
		if real, err := filepath.EvalSymlinks(absolute); err == nil {
			absolute = real
		}
		leads, _ = w.inCopy(filepath.Clean(absolute))
	}
	return os.Symlink(leads, target)
}

func copyFile(path, target string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		to.Close()
		return err
	}
	if err := to.Close(); err != nil {
		return err
	}
	return os.Chtimes(target, time.Time{}, info.ModTime())
}
