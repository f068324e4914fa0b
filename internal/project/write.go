package project

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A writer makes files that do not exist yet, and can take back all that it made.
type writer struct {
	folder string
	made   []string // files and folders, in order
}

func sortedPaths[T any](files map[string]T) []string { return slices.Sorted(maps.Keys(files)) }

func (w *writer) writeAll(files map[string]file) error {
	for _, path := range sortedPaths(files) {
		if err := w.write(filepath.Join(w.folder, path), files[path]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) write(path string, f file) error {
	var content io.Reader = bytes.NewReader(f.data)
	if f.copyOf != "" {
		original, err := os.Open(f.copyOf)
		if err != nil {
			return err
		}
		defer func() { _ = original.Close() }()
		content = original
	}
	if err := w.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	w.made = append(w.made, path)
	_, err = io.Copy(out, content)
	return cmp.Or(err, out.Close())
}

func (w *writer) makeFolder(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return err
	}
	if err := w.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	w.made = append(w.made, path)
	return nil
}

// undo removes what was made. A folder stays if something else has been put in it meanwhile.
func (w *writer) undo() {
	for _, path := range slices.Backward(w.made) {
		_ = os.Remove(path)
	}
}
