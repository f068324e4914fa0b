package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// Spawns returns the places to spawn at. The caller must not change them.
func (r *Room) Spawns() []level.Spawn { return r.cfg.Spawns }

// TeamSpawns returns the places for a team to spawn at: those that the level marks as its own,
// or else those that are no team's, or else all. [sim.NoTeam] has all. The caller must not change them.
func (r *Room) TeamSpawns(team sim.Team) []level.Spawn {
	switch {
	case team == sim.NoTeam:
		return r.cfg.Spawns
	case len(r.spawnsByTeam[team]) > 0:
		return r.spawnsByTeam[team]
	case len(r.spawnsByTeam[sim.NoTeam]) > 0:
		return r.spawnsByTeam[sim.NoTeam]
	}
	return r.cfg.Spawns
}

func (c *Config) spawnsByTeam() map[sim.Team][]level.Spawn {
	byTeam := map[sim.Team][]level.Spawn{}
	for _, spawn := range c.Spawns {
		team := c.SpawnTeams[spawn]
		byTeam[team] = append(byTeam[team], spawn)
	}
	return byTeam
}
