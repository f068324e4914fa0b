package game

import (
	"errors"
	"path/filepath"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
)

func (f *file) readScript(t *table) {
	t.text("script", &f.script)
	if t.has("script") && f.script == "" {
		t.fail("script", `must name a file, such as "rules.ts"`)
	}
}

// loadScript puts the game's script, if it has one, in front of its mode.
func (f *file) loadScript() error {
	if f.script == "" {
		return nil
	}
	path := filepath.FromSlash(f.script)
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.folder, path)
	}
	newMode := f.cfg.Rules
	if newMode == nil {
		newMode = func() room.Rules { return room.BaseRules{} }
	}
	loaded, err := script.Load(path, script.Setting{Game: &f.cfg.Game, Mode: newMode(), Reading: f.reading})
	if unread, ok := errors.AsType[*script.Error](err); ok && unread.Unreadable {
		return f.doc.errorAt(".rules.script", unread.Error())
	} else if err != nil {
		return err
	}
	for _, l := range f.cfg.Levels() {
		loaded.Prepare(l, &f.cfg.Game)
	}
	f.cfg.Rules = func() room.Rules { return loaded.Rules(newMode()) }
	return nil
}
