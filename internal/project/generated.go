package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/internal/scripttest"
	"github.com/hindsight/hindsight/server/script"
)

// These files come from the program, and must be of its version.
const (
	typesFile      = "hindsight.d.ts"
	sdkFolder      = "client/sdk"
	playgroundMark = "playground/.generated"
)

var errNoPages = errors.New("this binary was built without the SDK and the playground")

const pagesCure = `a released binary, or one from "make build" with Node installed`

// parts are the generated parts that a project has.
type parts struct{ types, sdk, playground bool }

// generate returns files by their paths in a project. With errNoPages it still returns those that need no pages.
func generate(site fs.FS, want parts) (map[string][]byte, error) {
	files := map[string][]byte{}
	if want.types {
		files[typesFile] = []byte(script.Types())
		files[scripttest.TypesFile] = []byte(scripttest.Types())
	}
	if !want.sdk && !want.playground {
		return files, nil
	}
	if _, err := fs.Stat(site, "sdk/package.json"); err != nil {
		return files, errNoPages
	}
	err := fs.WalkDir(site, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == ".gitignore" {
			return err
		}
		data, err := fs.ReadFile(site, path)
		if inSDK, ok := strings.CutPrefix(path, "sdk/"); ok && want.sdk {
			files[sdkFolder+"/"+inSDK] = data
		}
		if path == "core.wasm" && want.sdk { // the binary has one for both
			files[sdkFolder+"/dist/core.wasm"] = data
		}
		if !strings.Contains(path, "/") && want.playground {
			files["playground/"+path] = data
		}
		return err
	})
	return files, err
}

// Refresh writes a project's generated files again, and returns the paths of those that have changed. It touches no others.
// A game that has only a game file gains the types.
func Refresh(folder string, site fs.FS) (changed []string, err error) {
	want, err := partsIn(folder)
	if err != nil {
		return nil, err
	}
	files, err := generate(site, want)
	if errors.Is(err, errNoPages) {
		return nil, fmt.Errorf("%w, so nothing was refreshed: use %s", err, pagesCure)
	} else if err != nil {
		return nil, err
	}
	for _, path := range sortedPaths(files) {
		target := filepath.Join(folder, path)
		if old, err := os.ReadFile(target); err == nil && bytes.Equal(old, files[path]) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return changed, err
		}
		if err := os.WriteFile(target, files[path], 0o666); err != nil {
			return changed, err
		}
		changed = append(changed, path)
	}
	return changed, nil
}

// partsIn finds what a project has that is generated. It refuses a file of such a name that is the user's own.
func partsIn(folder string) (parts, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return parts{}, err
	}
	hasGame := false
	for _, entry := range entries {
		hasGame = hasGame || filepath.Ext(entry.Name()) == ".toml"
	}
	if !hasGame {
		return parts{}, fmt.Errorf("%q has no game file, so it is not a project to refresh", folder)
	}
	read := func(path string) string {
		data, _ := os.ReadFile(filepath.Join(folder, path)) // one that cannot be read cannot be written either
		return string(data)
	}
	found := parts{
		sdk:        strings.Contains(read("client/package.json"), `"file:sdk"`),
		playground: read(playgroundMark) != "",
	}
	found.types = read(typesFile) != "" || !found.playground
	signs := map[string]string{typesFile: `declare module "hindsight"`, scripttest.TypesFile: `declare module "hindsight/test"`}
	if found.sdk {
		signs[sdkFolder+"/package.json"] = `"@hindsight/client"`
	}
	for _, path := range sortedPaths(signs) {
		if text := read(path); text != "" && !strings.Contains(text, signs[path]) {
			return parts{}, fmt.Errorf("%q was not written by Hindsight, so nothing was refreshed: rename it", filepath.Join(folder, path))
		}
	}
	return found, nil
}
