package cli

import (
	"github.com/hindsight/hindsight/server/room"
)

// addMaps names the maps of a binary game, and returns a row for each.
func (r *gameReport) addMaps(cfg *room.Config) (rows []row) {
	for _, m := range cfg.Maps {
		r.Maps = append(r.Maps, m.Name)
		rows = append(rows, line("map", "%q: %d triangles, %d spawns, %d entities", m.Name, m.Level.Len(), len(m.Spawns), len(m.Placed)))
	}
	return rows
}
