package scenario

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

func TestEachModeStartsATeamAtItsOwnSpawns(t *testing.T) {
	for name, rules := range map[string]room.Rules{
		"base":        room.BaseRules{},
		"deathmatch":  &modes.Deathmatch{},
		"elimination": &modes.Elimination{TeamSize: 2, MinPlayers: 2, RoundsToWin: 1},
	} {
		cfg := gametest.Deathmatch()
		cfg.Rules = func() room.Rules { return rules }
		cfg.SpawnTeams = map[level.Spawn]sim.Team{}
		for i, spawn := range cfg.Spawns { // they alternate, so neither end of the level is a team's
			cfg.SpawnTeams[spawn] = sim.Team(i % 3)
		}
		playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
			s.InProcess = true
			ann := s.Join()
			s.Do(func(r *room.Room) {
				for team := sim.Team(1); team <= 2; team++ {
					r.SetTeam(ann.ID, team)
					for range cfg.Spawns {
						if spawn := rules.Spawn(r, ann.ID).Spawn; cfg.SpawnTeams[spawn] != team {
							t.Errorf("%s: team %d starts at %v, which is for team %d", name, team, spawn.Pos, cfg.SpawnTeams[spawn])
						}
					}
				}
				owned := func(spawn level.Spawn) bool { return cfg.SpawnTeams[spawn] != sim.NoTeam }
				if slices.ContainsFunc(r.TeamSpawns(3), owned) || !slices.Equal(r.TeamSpawns(sim.NoTeam), cfg.Spawns) {
					t.Errorf("%s: a team without spawns has %v, and no team has %v", name, r.TeamSpawns(3), r.TeamSpawns(sim.NoTeam))
				}
			})
		})
	}
}
