package gltf

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// checkBuffer refuses a file that a model has no reason to name. Its vertices are served
// to anybody, so a downloaded model could otherwise publish a key or a token from this machine.
// uri is the file as the model names it, and path where it was read.
func checkBuffer(uri, path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil && hasBufferExtension(target) {
		return nil
	}
	if !hasBufferExtension(uri) && !filepath.IsLocal(uri) {
		return errors.New("it is outside the .gltf file's folder and not named .bin, so it could be private: " +
			"move or rename it if it is geometry")
	}
	if isText(data) {
		return errors.New("it is a text file, which could be private, and not geometry")
	}
	return nil
}

// hasBufferExtension knows the three that glTF recommends.
func hasBufferExtension(name string) bool {
	return slices.Contains([]string{".bin", ".glbin", ".glbuf"}, strings.ToLower(filepath.Ext(name)))
}

func isText(data []byte) bool {
	binary := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return !bytes.ContainsFunc(data, binary) && utf8.Valid(data)
}
