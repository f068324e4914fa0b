package legacy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

// maps says which of a game's maps is played.
type maps struct {
	current, next int
	common        *level.Level // of the maps that have none of their own
}

// SetMap chooses, by name, the map of the next match.
func (d *Dialect) SetMap(name string) error {
	var names []string
	for _, m := range d.game.Maps {
		names = append(names, m.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("the game has no map %.40q: there are %q", name, names)
	}
	d.maps.next = i
	return nil
}

// loadMap puts the level of the map that is chosen in place.
func (d *Dialect) loadMap() {
	d.maps.current = d.maps.next
	d.match.SetLevel(cmp.Or(d.game.Maps[d.maps.current].Level, d.maps.common))
}

// tellMap tells some clients to load the map.
func (d *Dialect) tellMap(audience sim.BodySet) {
	d.tellAll(audience, jsonwire.Go{Map: d.game.Maps[d.maps.current].Name})
}
