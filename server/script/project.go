package script

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const packagesFolder = "node_modules"

// settingsFiles are those that decide how imports are found and files are compiled.
var settingsFiles = []string{"tsconfig.json", "jsconfig.json", "package.json"}

// upFrom yields a folder, which is absolute, and those around it.
func upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
	}
}

func inPackages(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), packagesFolder)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// projectOf returns the outermost of a script's folder, the nearest that has a game file, and those that have a
// package.json, up to the nearest repository. The home folder and the root are no project.
func projectOf(folder string) string {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	project := folder
	foundGame := false
	for around := range upFrom(folder) {
		if around == home || filepath.Dir(around) == around {
			break
		}
		if exists(filepath.Join(around, ".git")) {
			return around
		}
		if exists(filepath.Join(around, "package.json")) {
			project = around
		}
		if !foundGame && hasGameFile(around) {
			foundGame = true
			project = around
		}
	}
	return project
}

func hasGameFile(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(filepath.Ext(e.Name()), ".toml") })
}

// checkData refuses a JSON file that is no part of the project, since that is how other programs keep their secrets.
func (b *bundler) checkData(path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".json") || inPackages(path) {
		return nil
	}
	if relative, err := filepath.Rel(b.project, path); err != nil || !filepath.IsLocal(relative) {
		return errors.New("a .json file must be in the game's folder, in the repository or npm project around that, or in node_modules")
	}
	return nil
}

// noteSettings tells of the settings that apply to the files of a folder.
func (b *bundler) noteSettings(folder string) {
	for around := range upFrom(folder) {
		if _, searched := b.searched.LoadOrStore(around, true); searched {
			return
		}
		for _, name := range settingsFiles {
			if path := filepath.Join(around, name); around == b.folder || exists(path) {
				b.noteWithBases(path)
			}
		}
	}
}

var (
	extendsKey   = regexp.MustCompile(`"extends"\s*:\s*(\[[^\]]*\]|"[^"]*")`)
	relativePath = regexp.MustCompile(`"(\.[^"]*)"`)
)

// noteWithBases tells of a file of settings, and of the files that it extends.
func (b *bundler) noteWithBases(path string) {
	if !b.note(path) {
		return
	}
	text, _ := readSource(path)
	for _, base := range relativePath.FindAllStringSubmatch(extendsKey.FindString(text), -1) {
		b.noteWithBases(filepath.Join(filepath.Dir(path), strings.TrimSuffix(base[1], ".json")+".json"))
	}
}
