package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// writeFile writes a file whole or not at all, by way of a temporary one beside
// it. "-" is standard output. Devices and pipes are written directly.
func writeFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(os.Stdout)
	}
	var err error
	if info, missing := os.Stat(path); missing == nil && !info.Mode().IsRegular() {
		err = writeOpened(path, os.O_WRONLY, write)
	} else {
		err = replaceFile(path, info, write)
	}
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

func writeOpened(path string, mode int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, mode, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// replaceFile keeps the permissions of the old file, if there is one, and links to it.
func replaceFile(path string, old fs.FileInfo, write func(io.Writer) error) error {
	if old != nil {
		// A file that may not be written may not be replaced either.
		if err := writeOpened(path, os.O_WRONLY, func(io.Writer) error { return nil }); err != nil {
			return err
		}
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
		}
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".specopt-%016x.tmp", rand.Uint64()))
	defer removeOnSignal(temporary)()
	defer os.Remove(temporary)
	err := writeOpened(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
