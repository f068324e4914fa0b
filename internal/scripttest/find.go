package scripttest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// IsTestFile reports whether a path has the name of a file of tests.
func IsTestFile(path string) bool {
	return strings.HasSuffix(strings.ToLower(path), ".test.ts") || strings.HasSuffix(strings.ToLower(path), ".test.js")
}

// Find returns the files of tests under a folder, in the order of their paths. It leaves out node_modules,
// hidden files and folders, and tests that are written for another runner, as those of a game's client may be.
func Find(folder string) (files []string, err error) {
	// With the separator, a folder that is a link is followed.
	root := filepath.Clean(folder) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		leftOut := path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch {
		case leftOut && entry.IsDir():
			return filepath.SkipDir
		case err != nil:
			return err
		case !leftOut && !entry.IsDir() && IsTestFile(path) && !isForAnotherRunner(path):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

func isForAnotherRunner(path string) bool {
	text, _ := os.ReadFile(path) // one that cannot be read fails when it is run
	runners := regexp.MustCompile(`["'](vitest|node:test|bun:test|mocha|@jest/globals|@playwright/test)["']`)
	return runners.Match(text) && !strings.Contains(string(text), moduleName)
}
