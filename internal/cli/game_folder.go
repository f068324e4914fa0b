package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/game"
)

// This file finds the game of a project's folder.

// usualGameFile is the name that "hindsight new" gives one.
const usualGameFile = "game.toml"

// gameOf returns a game's name or path as it is, unless that is a folder. A built-in game goes before a folder of its name.
func gameOf(name string) (string, error) {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() && !game.IsBuiltin(name) {
		return gameFileIn(name)
	}
	return name, nil
}

// gameFileIn returns a folder's game.toml, or else its only TOML file.
func gameFileIn(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var found []string
	for _, entry := range entries {
		if entry.Name() == usualGameFile {
			return filepath.Join(folder, usualGameFile), nil
		}
		if filepath.Ext(entry.Name()) == ".toml" && !strings.HasPrefix(entry.Name(), ".") {
			found = append(found, filepath.Join(folder, entry.Name()))
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("the folder %q has no game file: name one, such as mygame/game.toml", folder)
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("name one game: there are %q", found)
}

// warnOfUnservedProject is for one who runs a bare "serve" in a project's folder, and would wonder why no edit applies.
func warnOfUnservedProject(log zerolog.Logger, served string) {
	if !game.IsBuiltin(served) {
		return
	}
	for _, path := range []string{filepath.Join(served, usualGameFile), usualGameFile} {
		if _, err := os.Stat(path); err == nil {
			log.Warn().Msgf("this is the built-in game %s: to serve your own, give --game %s", served, path)
			return
		}
	}
}
