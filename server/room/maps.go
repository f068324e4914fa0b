package room

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// Map is one level of a game, with all that stands in it. Its fields take the place of those of a [Config].
type Map struct {
	Name       string
	Level      *level.Level
	Spawns     []level.Spawn
	SpawnTeams map[level.Spawn]sim.Team
	Placed     []entity.Placement
	Covers     []sim.Cover
}

// OnMap returns c as it is played on one of its Maps.
func (c *Config) OnMap(name string) (Config, error) {
	i := slices.IndexFunc(c.Maps, func(m Map) bool { return m.Name == name })
	if i < 0 {
		return Config{}, c.noSuchMap(name)
	}
	m := &c.Maps[i]
	on := *c
	on.Map = m.Name
	on.Level = m.Level
	on.Spawns = m.Spawns
	on.SpawnTeams = m.SpawnTeams
	on.Entities.Placed = m.Placed
	on.Game.Physics.Covers = m.Covers
	return on, nil
}

// Levels returns each level that binary clients of c may have to fetch, once.
func (c *Config) Levels() []*level.Level {
	levels := []*level.Level{c.Level}
	for _, m := range c.Maps {
		if !slices.Contains(levels, m.Level) {
			levels = append(levels, m.Level)
		}
	}
	return levels
}

// mapNames returns the names of c's maps, in either dialect.
func (c *Config) mapNames() (names []string) {
	for _, m := range c.Maps {
		names = append(names, m.Name)
	}
	if c.Legacy != nil {
		for _, m := range c.Legacy.Maps {
			names = append(names, m.Name)
		}
	}
	return names
}

func (c *Config) noSuchMap(name string) error {
	names := c.mapNames()
	if len(names) == 0 {
		return fmt.Errorf("the game has no map %.40q: it lists none", name)
	}
	return fmt.Errorf("the game has no map %.40q: there are %q", name, names)
}

// checkMaps is checkAll for each of c's maps, so that no change of level can fail.
func (c *Config) checkMaps() error {
	if len(c.Maps) > 0 && c.Legacy != nil {
		return errors.New("a legacy game has its maps in Legacy, and not in Maps")
	}
	for i, m := range c.Maps {
		if m.Name == "" || slices.ContainsFunc(c.Maps[:i], func(other Map) bool { return other.Name == m.Name }) {
			return fmt.Errorf("map %d of the room's Config needs a name of its own", i)
		}
		on, _ := c.OnMap(m.Name)
		on.Maps = nil
		if err := on.checkAll(); err != nil {
			return fmt.Errorf("map %q: %w", m.Name, err)
		}
	}
	return nil
}
