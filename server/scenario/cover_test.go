package scenario

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

func covers(pieces ...sim.Cover) func(*room.Config) {
	return func(c *room.Config) { c.Game.Physics.Covers = pieces }
}

func TestShotsFromARisingLift(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		top := 0.0
		ends := map[weapons.Result]int{}
		a.EachFrame = func() {
			floor := a.Frame.Covers[0].Max.Z
			s.expect(math.Abs(a.Frame.Self.Pose.Pos.Z-floor) < geom.Slop, "the feet are drawn at %v, and the lift at %v", a.Frame.Self.Pose.Pos.Z, floor)
			top = max(top, floor)
		}
		for i := range 40 {
			a.rewoundAsDrawn(b, a.aimAt(b, head))
			// Just over and just under the lift's own edge.
			edge := geom.Vec3{X: 2, Z: a.Frame.Covers[0].Max.Z + 0.002*float64(i%2*2-1)}
			v := a.rewoundAsDrawn(b, geom.AimAlong(edge.Sub(a.Frame.Eye)))
			if v.Bullets[0].Distance < edge.Dist(v.Origin) {
				ends[v.Bullets[0].Met]++
			}
		}
		s.expect(top > 5 && ends[weapons.Wall] == 20 && a.Stats().Correction.Count == 0, "rode to %v; %v ended on the lift; corrections %+v", top, ends, a.Stats().Correction)
	}, immortal, covers(sim.Cover{
		Box: geom.Box{Min: at(-2, -2).Up(-0.2), Max: at(2, 2).Up(0.01)}, Travel: geom.Vec3{Z: 6}, Move: 2 * time.Second, Wait: 500 * ms,
	}))
}

func TestShotsThroughAClosingDoor(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		results := map[weapons.Result]int{}
		shutMeanwhile := 0
		for i := range 80 {
			v := a.rewoundAsDrawn(b, a.aimAt(b, head))
			results[v.Bullets[0].Met]++
			door := s.cfg.Game.Physics.Covers[0].At(s.Rate(), v.Tick.Time())
			if v.Bullets[0].Met == weapons.Hit && door.Min.Y < 0 {
				shutMeanwhile++
			}
			s.run(time.Duration(i) * ms)
		}
		s.expect(results[weapons.Wall] > 10 && results[weapons.Hit] > 10 && shutMeanwhile > 2, "results %v, %d through a door that had shut", results, shutMeanwhile)
	}, immortal, withoutSight, covers(sim.Cover{
		Box: geom.Box{Min: at(10, 1), Max: at(10.1, 4).Up(3)}, Travel: at(0, -2.5), Move: 600 * ms, Wait: 300 * ms,
	}))
}

func TestBodiesArePushedAndCarriedWithoutCorrections(t *testing.T) {
	play(t, func(s *simulation) {
		pushed := s.join(at(3, 0), 0)
		carried := s.join(at(0, 20).Up(1), 0)
		pinned := s.join(at(9, 40), 0)
		under := s.join(at(0, 60), 0)
		furthest := map[*client]float64{}
		s.eachTick = func() {
			for _, a := range s.clients {
				furthest[a] = max(furthest[a], s.Body(a.ID).Pos.X)
			}
			s.expect(s.Body(pinned.ID).Pos.X < 9.66 && s.Body(under.ID).Pos.Z > -0.002, "cover forced a body through the level")
		}
		s.run(14 * time.Second)
		s.expect(math.Abs(furthest[pushed]-10.35) < 0.01, "pushed to %v", furthest[pushed])
		s.expect(furthest[carried] == 10 && s.Body(carried.ID).Riding == 2, "carried to %v", furthest[carried])
		for _, a := range s.clients {
			a.Right = sim.FullAxis
			from := s.Body(a.ID).Pos
			s.run(2 * time.Second)
			s.expect(s.Body(a.ID).Pos.Y < from.Y-8, "body %d is trapped at %v", a.ID, s.Body(a.ID).Pos)
			s.expect(a.Stats().Correction.Count == 0, "body %d needed corrections: %+v", a.ID, a.Stats().Correction)
			a.standStill()
		}
	}, walls(at(10, 38), at(10, 42)), covers(
		sim.Cover{Box: geom.Box{Min: at(-1, -1), Max: at(0, 1).Up(2)}, Travel: at(10, 0), Move: 2 * time.Second, Wait: 3 * time.Second},
		sim.Cover{Box: geom.Box{Min: at(-1, 19), Max: at(1, 21).Up(1)}, Travel: at(10, 0), Move: 2 * time.Second, Wait: 3 * time.Second},
		sim.Cover{Box: geom.Box{Min: at(-1, 39), Max: at(0, 41).Up(2)}, Travel: at(10, 0), Move: 2 * time.Second, Wait: 3 * time.Second},
		sim.Cover{Box: geom.Box{Min: at(-1, 59).Up(3), Max: at(1, 61).Up(4)}, Travel: geom.Vec3{Z: -3}, Move: 2 * time.Second, Wait: 3 * time.Second},
	))
}

func TestSolidBodiesBlockEachOtherUntilTheyDie(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(5, 0), 180)
		s.run(time.Second)
		a.Forward = sim.FullAxis
		s.run(2 * time.Second)
		s.expect(math.Abs(s.Body(a.ID).Pos.X-4.3) < 0.002 && a.Stats().Correction.Count == 0, "stopped at %v", s.Body(a.ID).Pos)
		s.Damage(sim.Nobody, b.ID, 100)
		s.run(time.Second)
		s.expect(s.Body(a.ID).Pos.X > 8, "a corpse blocks the way at %v", s.Body(a.ID).Pos)
	}, func(c *room.Config) { c.Game.Physics.Solid = true })
}

func TestASolidBodyThatMovesIsPredicted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		x, yaw   float64 // of the other body, which runs ahead
		buttons  sim.Buttons
		sum, max float64 // metres of correction, for each tick between snapshots
	}{
		"following": {1.5, 0, 0, 0.3, 0.2},
		"pushing":   {1.5, 0, sim.Sprint, 1, 0.3},
		"head on":   {10, 180, 0, 0.1, 0.05},
	} {
		for _, every := range []sim.Tick{1, 4} {
			s := newSimulation(t, link.Conditions{RTT: 150 * ms}, func(c *room.Config) {
				c.Game.Physics.Solid = true
				c.Game.PublishEvery = every
			})
			a, b := s.join(at(0, 0), 0), s.join(at(c.x, 0), c.yaw)
			s.run(2 * time.Second)
			a.Forward = sim.FullAxis
			a.Buttons = c.buttons
			b.Forward = sim.FullAxis
			s.run(4 * time.Second)
			got := a.Stats().Correction
			gap := s.Body(b.ID).Pos.X - s.Body(a.ID).Pos.X
			s.expect(gap > 0.3 && gap < 1.7 && got.Sum < c.sum*float64(every) && got.Max < c.max*float64(every),
				"%s, with a snapshot every %d ticks: %v m apart, after the corrections %+v", name, every, gap, got)

			a.Forward = 0
			b.Forward = 0
			s.run(2 * time.Second)
			a.checkConverged()
		}
	}
}

func TestAPlayerOnTheHeadOfALiftsRiderIsPredicted(t *testing.T) {
	play(t, func(s *simulation) {
		_, upper := s.join(at(0, 0).Up(0.2), 0), s.join(at(0.05, 0).Up(2.5), 0)
		s.run(4 * time.Second) // the lift has been rising for a second
		before := upper.Stats().Correction.Sum
		s.run(2 * time.Second)
		corrected := upper.Stats().Correction.Sum - before
		s.expect(s.Body(upper.ID).Pos.Z > 6 && corrected < 0.01, "at %v after %v m of corrections", s.Body(upper.ID).Pos, corrected)
	}, func(c *room.Config) { c.Game.Physics.Solid = true }, covers(sim.Cover{
		Box: geom.Box{Min: at(-2, -2), Max: at(2, 2).Up(0.2)}, Travel: geom.Vec3{Z: 6}, Move: 4 * time.Second, Wait: 3 * time.Second,
	}))
}

func TestABodyOfTheServersIsDrawnHitAndShootsBack(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		id, _ := s.Add(2, room.Placement{Spawn: level.Spawn{Pos: at(0, 10)}})
		enemy := &client{Player: playtest.Player{ID: id}}
		s.Drive(id, sim.Input{Aim: aim(-90, -3), Buttons: sim.Fire})
		s.run(time.Second)
		s.expect(id == room.MaxPlayers && a.Sees(enemy.ID).Team == 2 && s.Status(a.ID).Health < 1_000_000, "sees %+v", a.Sees(enemy.ID))
		a.checkHit(enemy, head)
		s.Remove(id)
		s.run(time.Second)
		s.expect(!slices.ContainsFunc(a.Frame.Others, func(b history.Body) bool { return b.ID == id }), "it is still drawn")
		for range 64 {
			_, ok := s.Add(2, room.Placement{})
			s.expect(ok, "no room for a body")
		}
		_, ok := s.Add(2, room.Placement{})
		s.run(time.Second)
		s.expect(!ok && len(a.Frame.Others) == 65, "a 65th was added, or only %d are drawn", len(a.Frame.Others))
	}, immortal)
}
