package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/server/game"
)

// assetsFolder gets the files that are not in the folder of the game file that needs them.
const assetsFolder = "assets"

// fileKeys are the keys of a game file that name other files.
var fileKeys = []string{"level.file", "map.file", "body.character", "body.character.file", "body.character.clip_files", "rules.script"}

// addNeeds adds copies of the files that the game reads, and makes the game file name the copies.
// Files that refer to each other keep their relative places.
func (s *source) addNeeds(p *plan) error {
	if len(s.needs) == 0 {
		return nil
	}
	home := filepath.Dir(s.path)
	named := map[stringValue]string{}
	var namedOutside []string
	for _, value := range s.doc.find(fileKeys...) {
		if value.key == "body.character" && value.value == game.BuiltinFigure {
			continue
		}
		path := filepath.Clean(strings.ReplaceAll(value.value, `\`, "/"))
		if !filepath.IsAbs(path) {
			path = filepath.Join(home, path)
		}
		named[value] = path
		if !isWithin(path, home) {
			namedOutside = append(namedOutside, path)
		}
	}
	needs, err := withWholePackages(s.needs)
	if err != nil {
		return err
	}
	if manifest := filepath.Join(home, "package.json"); s.hasScript() && isFile(manifest) {
		needs = append(needs, manifest)
	}

	// What is beside the game file stays there, unless it may refer to something that is not.
	outside := commonFolder(namedOutside)
	moveAll := slices.ContainsFunc(needs, func(path string) bool { return !isWithin(path, home) && !isWithin(path, outside) })
	if moveAll {
		outside = commonFolder(needs)
	}
	place := func(path string) string {
		if isWithin(path, home) && !moveAll {
			return relative(path, home)
		}
		return assetsFolder + "/" + relative(path, outside)
	}

	for _, path := range needs {
		target := place(path)
		other, taken := p.files[target]
		replaceable := other.copyOf == path || target == "tsconfig.json" // a script's own says how to find its imports
		if taken && !replaceable || target == GameFile {
			return fmt.Errorf("the game needs %q, and the project has another %q: rename the file", path, target)
		}
		p.files[target] = file{copyOf: path}
	}
	for value, path := range named {
		s.doc.set(value, place(path))
	}
	return nil
}

// withWholePackages adds the rest of each npm package that one of the files is in, such as its manifest and types.
func withWholePackages(paths []string) ([]string, error) {
	all := slices.Clone(paths)
	walked := map[string]bool{}
	for _, path := range paths {
		folder := packageAround(path)
		if folder == "" || walked[folder] {
			continue
		}
		walked[folder] = true
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				all = append(all, filepath.Join(folder, name))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// packageAround returns the folder of the npm package that a file is in, or "".
func packageAround(path string) string {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		parent := filepath.Dir(folder)
		if strings.HasPrefix(filepath.Base(parent), "@") {
			parent = filepath.Dir(parent)
		}
		if filepath.Base(parent) == "node_modules" {
			return folder
		}
	}
	return ""
}

// commonFolder returns the deepest folder that has all the files, or "" if there are none.
func commonFolder(paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	folder := filepath.Dir(paths[0])
	for _, path := range paths {
		for !isWithin(path, folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

func isWithin(path, folder string) bool {
	inner, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inner)
}

// relative returns a file's path from a folder, with slashes. One on another drive keeps only its name.
func relative(path, folder string) string {
	inner, err := filepath.Rel(folder, path)
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(inner)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
