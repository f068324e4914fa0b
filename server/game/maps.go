package game

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has the maps of a binary game, which are its rotation. legacy.go reads those of a legacy one.

// mapTable is one [[map]].
type mapTable struct {
	name   string
	level  *levelFile // nil for the game's own
	covers []sim.Cover
}

// readMaps comes after the rules.
func (f *file) readMaps(root *table) {
	if f.isLegacy() && root.has("map") {
		root.fail("map", "a legacy game lists its maps as [[legacy.map]]")
	}
	tables(root, "map", &f.rotation, func(t *table, m *mapTable) {
		t.require("name")
		t.name("name", &m.name)
		own := readOwnLevel(t)
		if t.has("file") || t.has("builtin") {
			m.level = own
		}
		tables(t, "cover", &m.covers, readCover)
	})
	hasLine := func(side modes.Side) bool { return side.Spawns != nil }
	if len(f.rotation) > 1 && slices.ContainsFunc(f.sides, hasLine) {
		root.fail("map", "a team's spawn line is for one level: delete it, and give each map's level spawns for the teams")
	}
	playsOwn := func(m mapTable) bool { return m.level == nil }
	if len(f.rotation) > 0 && !slices.ContainsFunc(f.rotation, playsOwn) {
		root.requireEffect(false, "on a [[map]] that names no level of its own", "level", "cover")
	}
}

// loadRotation loads the levels of the maps, once the game's own is loaded. It returns each once, and whether any has a file.
func (f *file) loadRotation(opts Options, dir string) (played []*levelFile, hasFile bool, err error) {
	for i := range f.rotation {
		m := &f.rotation[i]
		if err := f.checkCovers(m.covers); err != nil {
			return nil, false, err
		}
		switch {
		case m.level == nil:
			m.level = f.level
			m.covers = slices.Concat(f.cfg.Game.Physics.Covers, m.covers)
		case m.level.path == "":
			m.level.level = level.Arena()
		default:
			if err := m.level.load(f, dir, opts); err != nil {
				return nil, false, err
			}
			hasFile = hasFile || !m.level.builtin
		}
		if !slices.Contains(played, m.level) {
			m.level.label = fmt.Sprintf("map %q: ", m.name)
			played = append(played, m.level)
		}
	}
	return played, hasFile, nil
}

// furnish gives the game's level its entities, spawns and model. Only a legacy game plays more levels than that one.
func (f *file) furnish(played []*levelFile, dir string) error {
	if err := f.placeEntities(); err != nil {
		return err
	}
	if err := f.checkFlags(); err != nil {
		return err
	}
	if err := f.placeSpawns(played); err != nil {
		return err
	}
	f.addLevelModel(dir)
	return nil
}

// furnishMaps is furnish for each map in turn. It leaves the game on the first.
func (f *file) furnishMaps(dir string) error {
	cfg := &f.cfg
	graphs := map[*level.Level]func() *nav.Graph{}
	for _, m := range f.rotation {
		f.level = m.level
		cfg.Level = m.level.level
		cfg.Game.Physics.Covers = m.covers
		cfg.Entities.Placed = nil
		cfg.SpawnTeams = nil
		err := f.checkCovers(m.covers)
		if err == nil {
			err = f.furnish([]*levelFile{m.level}, dir)
		}
		if err != nil {
			return fmt.Errorf("%w (on the map %q)", err, m.name)
		}
		graphs[cfg.Level] = f.graph
		cfg.Maps = append(cfg.Maps, room.Map{
			Name:       m.name,
			Level:      cfg.Level,
			Spawns:     cfg.Spawns,
			SpawnTeams: cfg.SpawnTeams,
			Placed:     cfg.Entities.Placed,
			Covers:     m.covers,
		})
	}
	first, err := cfg.OnMap(cfg.Maps[0].Name)
	f.cfg = first
	f.cfg.Warnings = withoutRepeats(f.cfg.Warnings)
	f.level = f.rotation[0].level
	f.graph = graphs[first.Level]
	f.mapGraphs = graphs
	return err
}

// checkCovers checks the game with the moving cover of a map.
func (f *file) checkCovers(covers []sim.Cover) error {
	game := f.cfg.Game
	game.Physics.Covers = covers
	err := game.Check()
	if field, ok := errors.AsType[*message.FieldError](err); ok {
		return f.doc.errorAtField(field.Field, field.Problem)
	}
	return err
}

// graphsOfMaps builds the graph of each map, so that no change of level has to. It is nil without maps.
func (f *file) graphsOfMaps() (graphs map[*level.Level]*nav.Graph) {
	if len(f.mapGraphs) == 0 {
		return nil
	}
	graphs = map[*level.Level]*nav.Graph{}
	for l, build := range f.mapGraphs {
		graphs[l] = build()
	}
	return graphs
}

func withoutRepeats(lines []string) (kept []string) {
	for _, line := range lines {
		if !slices.Contains(kept, line) {
			kept = append(kept, line)
		}
	}
	return kept
}
