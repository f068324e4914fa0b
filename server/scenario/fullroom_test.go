package scenario

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

func TestAFullRoomOfClientsRunsAndFiresOverBadLinks(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	t.Parallel()
	s := newSimulation(t, lossy(), immortal, wallsOf(4, at(8, -6), at(8, 6)), func(c *room.Config) {
		c.Sight = room.SightOn
		c.Game.Weapons[0].Interval = 100 * ms
	})
	for range room.MaxPlayers {
		s.connect(s.link, core.Config{})
	}
	s.until("the welcomes", func() bool { return s.Players().Len() == room.MaxPlayers })
	extra := s.connect(s.link, core.Config{})
	extra.mayFail = true
	s.until("the goodbye", func() bool { return extra.Err() != nil })
	goodbye, _ := errors.AsType[*core.GoodbyeError](extra.Err())
	s.expect(goodbye != nil && goodbye.Reason == message.RoomFull, "one too many got %v", extra.Err())
	s.leave(extra)

	s.until("the last welcome", func() bool {
		return !slices.ContainsFunc(s.clients, func(a *client) bool { return a.Welcome() == nil })
	})
	for i, a := range s.clients {
		a.ID = a.Welcome().You
		a.Aim = aim(float64(i)*137.5, 0)
		a.Forward = sim.FullAxis
		s.must(s.SpawnAs(a.ID, room.Placement{Spawn: level.Spawn{Pos: a.Aim.Dir().Scale(12 + float64(i)/4).Up(0.01)}}))
	}
	s.eachTick = func() {
		for i, a := range s.clients {
			a.Aim.Yaw += geom.Degrees(1 + float64(i)/room.MaxPlayers)
		}
	}
	s.run(1500 * ms)
	drawn := map[sim.BodyID]map[history.View][]history.Body{}
	for i, a := range s.clients {
		if i%16 == 15 {
			drawn[a.ID] = drawnFrames(a)
		}
	}
	s.run(100 * ms)
	for _, a := range s.clients {
		a.Trigger = true
	}
	excess := s.ExcessBytes()
	s.run(time.Second)

	var shooters sim.BodySet
	var compared, far, clamped int
	for _, v := range s.verdicts {
		shooters.Put(v.Shooter.Body, true)
		s.expect(!v.Refusal.Refused(), "verdict %d is %q", v.Number, v.Sentence(s.Game()))
		if v.Clamp != history.Unclamped {
			clamped++
			continue
		}
		for _, body := range drawn[v.Shooter.Body][v.Used] {
			tested := history.FindBody(v.Bodies, &body)
			s.expect(*tested == body, "verdict %d tested %+v, and its shooter drew %+v", v.Number, *tested, body)
			compared++
			if v.Mix.Far.Has(body.ID) {
				far++
			}
		}
	}
	s.expect(shooters.Len() == room.MaxPlayers && clamped < len(s.verdicts)/20, "%d fired, and %d shots were clamped", shooters.Len(), clamped)
	s.expect(compared > 4000 && far > 1000, "%d bodies were compared, of which %d were far", compared, far)
	excess = s.ExcessBytes() - excess
	s.expect(excess < room.MaxPlayers*room.DefaultSnapshotBudget/100, "%d bytes were beyond the budget", excess)
}
