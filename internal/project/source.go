package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

const scriptFile = "rules.ts"

// A source is the game that a project starts from.
type source struct {
	doc     *document
	path    string   // of its file, absolute; empty for a built-in game
	needs   []string // the other files that it reads, absolute
	players int      // that a match needs
	mover   string   // one that Hindsight does not have, if it names any
}

// readSource reads the game that opts.From names. A game that has no file of its own is given the name.
func readSource(opts Options, name string) (*source, error) {
	from := opts.From
	s := &source{players: 2}
	text := []byte(readTemplate(GameFile))
	if inFolder := filepath.Join(from, GameFile); from != "" && !game.IsBuiltin(from) && isFile(inFolder) {
		from = inFolder
	}
	if from != "" {
		if err := s.load(from, opts); err != nil {
			return nil, err
		}
		var err error
		text, err = game.Source(from)
		if err != nil {
			return nil, err
		}
	}
	var settings struct {
		Rules struct {
			MinPlayers float64 `toml:"min_players"`
		}
	}
	if toml.Unmarshal(text, &settings) == nil {
		s.players = max(s.players, int(settings.Rules.MinPlayers))
	}
	s.doc = parseDocument(string(text))
	if s.path == "" {
		s.doc.set(s.doc.find("name")[0], name)
	}
	return s, nil
}

// load checks the game, and finds the files that it reads.
func (s *source) load(from string, opts Options) error {
	var read []string
	cfg, err := opts.load(game.Options{Game: from, Reading: func(path string) { read = append(read, path) }})
	if err != nil {
		return err
	}
	if cfg.Legacy != nil {
		return fmt.Errorf(`%q speaks the legacy dialect, which a project's client and tests do not: start from deathmatch, teams, coop or ctf. `+
			`For the game file alone, use "game show"`, from)
	}
	for _, kind := range cfg.Game.Kinds {
		if _, err := cfg.Movers.New(kind.Mover); err != nil {
			s.mover = kind.Mover.Name
		}
	}
	packModels(cfg.Models)
	for _, path := range read {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		info, err := os.Stat(absolute)
		switch {
		case path == from:
			s.path = absolute
		case err == nil && info.Mode().IsRegular(): // a game plays without a texture that is missing
			s.needs = append(s.needs, absolute)
		}
	}
	return nil
}

// packModels makes a game read its textures.
func packModels(models room.Models) {
	for _, model := range models.Levels {
		model.Pack()
	}
	for _, model := range models.Kinds {
		if model != nil {
			model.Pack()
		}
	}
}

func (s *source) hasScript() bool { return s.doc.get("rules.script") != "" }

// modeType returns the name of the mode that the rules build on, which is the same in Go and TypeScript.
func (s *source) modeType() string {
	types := map[string]string{"elimination": "Elimination", "coop": "Coop", "ctf": "CaptureTheFlag"}
	return cmp.Or(types[s.doc.get("rules.mode")], "Deathmatch")
}

// addTo adds the game file and those that it needs to a plan that has all the rest.
func (s *source) addTo(p *plan, inGo bool) error {
	switch {
	case inGo && s.hasScript():
		return errors.New("the game's rules are in TypeScript: leave out --go, or take the key script out of its game file")
	case !inGo && s.mover != "":
		return fmt.Errorf("the game has the mover %q, which only a program in Go can have: give --go", s.mover)
	case s.mover != "":
		p.notes = append(p.notes, fmt.Sprintf("the game cannot be played until you add the mover %q to the App in main.go", s.mover))
	}
	if s.doc.get("rules.mode") == "custom" && !s.hasScript() {
		s.doc.set(s.doc.find("rules.mode")[0], "deathmatch")
		p.notes = append(p.notes, `the mode was "custom", whose rules are not in the game file, and is now "deathmatch"`)
	}
	if !inGo && !s.hasScript() {
		s.doc.addRule("script", scriptFile)
	}
	if err := s.addNeeds(p); err != nil {
		return err
	}
	p.files[GameFile] = file{data: s.doc.edited()}
	return nil
}

// gameName returns a folder's name as a game can have it.
func gameName(folderName string) string {
	const maxBytes = 64
	var name string
	for _, r := range strings.ToValidUTF8(folderName, "") {
		if unicode.IsPrint(r) && r != filepath.Separator && len(name+string(r)) <= maxBytes {
			name += string(r)
		}
	}
	return cmp.Or(strings.TrimSpace(name), "game")
}
