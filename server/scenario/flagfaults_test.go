package scenario

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// meddleWithFlags hurries a match of capture the flag to the moments at which a flag or a pickup could be
// doubled or lost. It only moves, kills and disconnects players, and returns the name of what it did.
func (s *faultRun) meddleWithFlags() string {
	f := s.bots[s.rand.IntN(len(s.bots))]
	if f.since == 0 || !s.Alive().Has(f.ID) || s.audit.race != nil {
		return "none"
	}
	team := s.Team(f.ID)
	if s.Carried(f.ID) == sim.NoEntity {
		if s.rand.IntN(4) == 0 {
			return s.startRace(f.ID)
		}
		if flag := s.flags.flags[1+s.rand.IntN(2)]; flag.Carrier == sim.Nobody && !flag.Moving {
			s.must(s.Teleport(f.ID, flag.Pos))
		}
		return "to a flag"
	}
	switch kind := s.rand.IntN(8); {
	case kind == 0:
		s.Damage(sim.Nobody, f.ID, weapons.Fatal)
		return "carrier killed"
	case kind == 1:
		s.must(s.Teleport(f.ID, geom.Vec3{X: 100, Z: s.Level().KillZ() + 1}))
		return "carrier falls"
	case kind == 2 && len(s.bots) > 2:
		s.leaveForGood(f)
		s.addPlayer()
		return "carrier leaves"
	case kind == 3 && len(s.bots) > 2 && f.Welcome() != nil && f.Welcome().Token != "":
		s.dropAndResume(f, 0)
		return "carrier resumes"
	case kind < 6:
		s.must(s.Teleport(f.ID, s.graph.Place(s.rand.Uint64())))
		return "carrier anywhere"
	}
	for base := range s.Entities("base") {
		if base.Team == team {
			s.must(s.Teleport(f.ID, base.Pos))
		}
	}
	return "carrier home"
}

// startRace puts a player and another on armour that both have a use for.
func (s *faultRun) startRace(player sim.BodyID) string {
	most := s.Game().Kinds[0].MaxArmour()
	others := slices.Collect(s.Alive().All())
	other := others[s.rand.IntN(len(others))]
	for e := range s.Entities("armour") {
		if e.Active && other != player && max(s.Armour(player), s.Armour(other)) < most {
			s.must(s.Teleport(player, e.Pos))
			s.must(s.Teleport(other, e.Pos))
			s.audit.race = &race{pickup: e.ID, players: [2]sim.BodyID{player, other}}
			return "race"
		}
	}
	return "none"
}

// checkEntitiesRecover checks every client's entities, once the room's have been as they are for a second.
func (s *faultRun) checkEntitiesRecover() {
	var before []room.Entity
	deadline := s.now + time.Minute
	for changedAt := s.now; s.now < changedAt+time.Second; {
		s.expect(s.now < deadline, "the entities do not come to rest")
		s.run(tick)
		if now := slices.Collect(s.Entities("")); !slices.Equal(now, before) {
			before = now
			changedAt = s.now
		}
	}
	for _, f := range s.bots {
		s.checkEntities(f.name, f.client)
	}
}
