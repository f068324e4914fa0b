package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes bounds a file, and again the files that it refers to.
const MaxBytes = 2<<30 - 1

// Opener returns the bytes of a file that a model refers to.
type Opener func(name string) ([]byte, error)

// Reader reads files as [ReadFile] does. Unless it is nil, it is first called with each one's path.
type Reader func(path string)

// ReadFile announces a file, and reads it.
func (announce Reader) ReadFile(path string, limit int64) ([]byte, error) {
	if announce != nil {
		announce(path)
	}
	return ReadFile(path, limit)
}

// OpenerBeside opens files relative to the model at path.
func (announce Reader) OpenerBeside(path string) Opener {
	budget := int64(MaxBytes)
	return func(name string) ([]byte, error) {
		uri := filepath.FromSlash(name)
		file := uri
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(path), file)
		}
		data, err := announce.ReadFile(file, budget)
		if err != nil {
			return nil, err
		}
		budget -= int64(len(data))
		return data, checkBuffer(uri, file, data)
	}
}

// ReadFile returns errors that leave the file for the caller to name.
func ReadFile(path string, limit int64) (data []byte, err error) {
	defer func() {
		if named, ok := errors.AsType[*fs.PathError](err); ok {
			err = named.Err
		}
	}()
	// Look before opening: a pipe would block, and a device might never end.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() == 0:
		return nil, errors.New("the file is empty")
	case info.Size() > limit:
		return nil, fmt.Errorf("its %d bytes pass the limit of 2 GiB: export without textures", info.Size())
	}

	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data = make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	err = cmp.Or(err, f.Close())
	if bytes.HasPrefix(data, []byte("version https://git-lfs.")) {
		return nil, errors.New("it is a Git LFS pointer: run `git lfs pull` to get the file itself")
	}
	return data, err
}

// TextReader reads data as the Unicode encoding that its byte-order mark names.
func TextReader(data []byte) io.Reader {
	return transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))
}
