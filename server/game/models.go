package game

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/model"
)

// addLevelModel gives the game the textured form of its level, if that is a glTF file of its own. dir is the game file's folder.
func (f *file) addLevelModel(dir string) {
	l := f.level
	if l.imported == nil || l.imported.Built || l.builtin || f.isLegacy() || strings.EqualFold(filepath.Ext(l.path), ".obj") {
		return
	}
	source := model.Source{Path: l.path, Reading: f.reading}
	if l.doc != nil {
		source.Folder = dir
	}
	options := l.options
	textured := packedModel(fmt.Sprintf("level %q", l.path), func() (*model.Model, error) { return importer.Model(source, options) })
	if f.cfg.Models.Levels == nil {
		f.cfg.Models.Levels = map[*level.Level]*room.Model{}
	}
	f.cfg.Models.Levels[l.level] = textured
}

// packedModel returns a model whose warnings start with what it is of. A game plays without it, so an error is a warning too.
func packedModel(of string, pack func() (*model.Model, error)) *room.Model {
	return &room.Model{Pack: func() (glb []byte, warnings []string) {
		m, err := pack()
		if err != nil {
			return nil, []string{terminal.Escape(fmt.Sprintf("%s: clients get no model of it: %v", of, err))}
		}
		if m == nil {
			return nil, nil
		}
		for _, warning := range m.Warnings {
			warnings = append(warnings, terminal.Escape(of+": "+warning))
		}
		return m.GLB, warnings
	}}
}
