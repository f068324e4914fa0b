package game

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hindsight/hindsight/server/internal/storedtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// decidedFields lists all that a game file decides. It leaves out the built-in arena and the spawns
// that are found in a level, which are tuning.
func decidedFields(cfg room.Config) []storedtest.Field {
	var fields []storedtest.Field
	add := func(path string, value any) { fields = append(fields, storedtest.Fields(path, value)...) }
	addLevel := func(path string, l *level.Level) {
		if l != nil && l.Hash() != level.Arena().Hash() {
			add(path+".Bounds", l.Bounds())
		}
	}

	cfg.Game.Kinds = slices.Clone(cfg.Game.Kinds)
	for i := range cfg.Game.Kinds {
		spec := &cfg.Game.Kinds[i].Mover
		if walker, err := sim.Movers(nil).New(*spec); err == nil { // whose numbers have names
			add(fmt.Sprintf("Walkers[%d]", i), walker)
			spec.Numbers = nil
		}
	}
	add("Config", cfg)
	addLevel("Config.Level", cfg.Level)
	if cfg.Legacy != nil {
		for i, m := range cfg.Legacy.Maps {
			addLevel(fmt.Sprintf("Config.Legacy.Maps[%d].Level", i), m.Level)
		}
	}
	if cfg.Rules == nil {
		add("Mode", "custom")
	} else {
		rules := cfg.Rules()
		add("Mode", fmt.Sprintf("%T", rules))
		add("Rules", rules)
	}
	notFromKeys := regexp.MustCompile(`^(Config\.(Spawn|Secret|Movers)|Rules\.Graph)`)
	return slices.DeleteFunc(fields, func(f storedtest.Field) bool { return notFromKeys.MatchString(f.Path) })
}
