package scenario

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// roam makes a player run, turn, jump and crouch at random.
func (a *client) roam() {
	r := rand.New(rand.NewPCG(uint64(a.ID), 9))
	var turn geom.Angle
	a.EachFrame = func() {
		a.Aim.Yaw += turn
		if r.IntN(40) == 0 {
			a.Forward = int8(r.IntN(4)*85 - 128)
			a.Right = int8(r.IntN(3)*127 - 127)
			a.Buttons = sim.Buttons(r.IntN(8) & r.IntN(8))
			turn = geom.Degrees(r.NormFloat64())
		}
	}
}

func (a *client) standStill() {
	a.EachFrame = nil
	a.Controls = core.Controls{Input: sim.Input{Aim: a.Aim}}
}

func TestNothingChangesWhenCountersWrap(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	play(t, func(s *simulation) {
		for range 254 {
			s.NextRound()
		}
		a, b := s.duel()
		for range 254 {
			b.spawn(at(20, 0), 180)
		}
		s.NextRound() // round, life and tick each wrap now or within a second
		b.spawn(at(20, 0), 180)
		s.run(time.Second)
		a.checkHit(b, head)
		b.checkHit(a, head)

		// One player fires through the wrap of its shots and its sequence, while the
		// other is gone for over half the range.
		b.asleep = true
		a.Trigger = true
		a.EachFrame = func() {
			a.Aim = a.aimAt(b, torso)
			for _, shot := range a.Frame.Settled {
				s.expect(shot.Ack.Result == weapons.Hit && shot.Ack.Aim == shot.Aim, "at tick %d: %+v", s.Now(), shot)
			}
			a.Settled = nil
			a.Events = nil
			s.verdicts = nil
		}
		for a.fired < 1<<16+100 {
			s.run(time.Second)
			if s.ticks > 40_000 && b.asleep {
				b.asleep = false
				s.run(2 * time.Second)
				b.checkHit(a, head)
			}
		}
		a.standStill()
		b.Right = sim.FullAxis
		s.run(time.Second)
		b.checkHit(a, head)
		a.checkHit(b, head)
		b.standStill()
		s.run(time.Second)
		b.checkConverged()
		s.expect(s.ticks > 1<<16 && s.Body(b.ID).Pos.Y > 5 && a.Unsettled() == 0, "after %d ticks: at %v, %d shots open", s.ticks, s.Body(b.ID).Pos, a.Unsettled())
	}, immortal, func(c *room.Config) {
		c.Start = 1<<32 - 200
		c.Game.Weapons[0].Interval = 16 * ms
	})
}

func TestEverySnapshotDecodedIsTheServersState(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.roam()
		b.roam()
		truth := map[sim.Tick][2]sim.Body{}
		s.eachTick = func() { truth[s.Now()] = [2]sim.Body{s.Body(a.ID), s.Body(b.ID)} }

		snapshots := wire.NewSnapshots()
		decoded := 0
		a.eachSync = func(datagram []byte) {
			if part, err := snapshots.Parse(datagram); err == nil {
				got := part.Snapshot
				want := truth[part.Snapshot.Tick]
				s.expect(got.Self.Body == want[0].Pack() && got.Samples[b.ID].Pose == s.cfg.Game.Precision.Pack(want[1]), "tick %d differs", got.Tick)
				decoded++
			}
		}
		a.up.filter = dropAll // long enough that the server sends whole snapshots, which this decoder can start from
		s.run(1500 * ms)
		a.up.filter = nil

		r := rand.New(rand.NewPCG(3, 3))
		var overtaken []byte
		a.down.filter = func(datagram []byte) []byte {
			if r.IntN(4) == 0 {
				datagram, overtaken = overtaken, datagram
			}
			if r.IntN(3) == 0 {
				return nil
			}
			return datagram
		}
		s.run(10 * time.Second)
		a.down.filter = nil
		s.run(time.Second)

		corrections := a.Stats().Correction.Count
		s.run(2 * time.Second)
		a.standStill()
		s.run(2 * time.Second)
		a.checkConverged()
		s.expect(decoded > 500 && corrections > 0, "%d snapshots decoded, %d corrections", decoded, corrections)
		s.expect(a.Stats().Correction.Count == corrections, "corrections went on after the link recovered")
	})
}

func TestALateJoinerGetsTheWholeState(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		s.Damage(a.ID, b.ID, 100)
		b.spawn(at(20, 5), 180)
		s.run(time.Second)
		a.checkHit(b, torso)
		a.Buttons = sim.Reload
		b.Buttons = sim.Crouch
		s.run(100 * ms)

		late := s.join(at(5, 5), 0)
		s.until("the first frame", func() bool { return late.Frame.Ready && late.Sees(b.ID) != nil })
		s.run(300 * ms)
		seenA, seenB := late.Sees(a.ID), late.Sees(b.ID)
		s.expect(seenA.Reloading && seenB.Health == 78 && seenB.Pose.Crouch == 1 && seenB.Pose.Pos == at(20, 5), "sees %+v and %+v", seenA, seenB)
		var roster [][3]any
		for p := range late.Players() {
			roster = append(roster, [3]any{p.Name, p.Kills, p.Deaths})
		}
		s.expect(slices.Equal(roster, [][3]any{{"client 0", 1, 0}, {"client 1", 0, 1}, {"client 2", 0, 0}}), "the roster is %v", roster)
		s.expect(late.Welcome().Game.Weapons[seenB.Weapon].Name == "rifle", "the weapon is %d", seenB.Weapon)
	})
}

func TestInputAndShotsFromAnEarlierLifeOrRoundDoNothing(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for name, renew := range map[string]func(){"life": func() { a.spawn(at(0, 0), 0) }, "round": s.NextRound} {
			a.down.stalled = true // so the client goes on in its old life
			s.run(s.link.RTT)
			renew()
			a.Right = sim.FullAxis
			settled := a.fireAlong(a.aimAt(b, torso))
			s.run(300 * ms)
			a.Right = 0
			s.run(300 * ms)
			a.down.stalled = false
			ack := settled().Ack
			s.run(2 * time.Second)
			s.expect(ack.Result == weapons.Stale && s.Status(b.ID).Health == 100, "a shot from the last %s got %+v", name, ack)
			s.expect(s.Body(a.ID).Pos == at(0, 0), "input from the last %s moved the body to %v", name, s.Body(a.ID).Pos)
			a.checkConverged()
		}
		a.checkHit(b, torso)
	})
}

// Package sim has the same run at closer quarters, with checks for sticking and jitter.
func TestMinutesOfRoamingStayInTheLevelAndNeedNoCorrections(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	play(t, func(s *simulation) {
		spawns := s.cfg.Level.Spawns()
		players := []*client{s.join(spawns[0].Pos, 0), s.join(spawns[5].Pos, 0)}
		for _, a := range players {
			a.roam()
		}
		s.eachTick = func() {
			for _, a := range players {
				body := s.Body(a.ID)
				capsule := geom.Upright(body.Pos, 0.35, geom.Lerp(1.8, 1.2, body.Crouch))
				for _, triangle := range s.cfg.Level.Near(nil, capsule.Bounds()) {
					s.expect(capsule.Gap(triangle) > -0.005, "%v is inside the level", body.Pos)
				}
				s.expect(body.Pos.Z > -0.01, "fell to %v", body.Pos)
			}
		}
		for range 12 {
			from := s.Body(players[0].ID).Pos
			furthest := 0.0
			for range 15 {
				s.run(time.Second)
				furthest = max(furthest, s.Body(players[0].ID).Pos.Dist(from))
			}
			s.expect(furthest > 2, "stuck at %v", from)
		}
		for _, a := range players {
			corrections := a.Stats().Correction
			s.expect(corrections.Count == 0 || !s.clean() && corrections.Count < 10, "corrections: %+v", corrections)
		}
	}, func(c *room.Config) { c.Level = level.Arena() })
}

func TestHiddenBodiesAndUnknownMessages(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		c := s.join(at(0, 10), 0)
		s.Hide(b.ID, a.ID, true)
		b.Right = sim.FullAxis
		s.run(time.Second)
		s.Damage(sim.Nobody, b.ID, 10)
		b.standStill()
		s.run(time.Second)
		s.expect(a.Sees(b.ID) == nil && a.Sees(c.ID) != nil && c.Sees(b.ID) != nil, "hiding went wrong")
		s.expect(!slices.ContainsFunc(a.Events, func(e message.Event) bool { _, hit := e.(*message.Hit); return hit }), "a hit gave the hidden body away")

		for _, p := range []*oneWayLink{a.up, a.down} {
			p.SendEvent([]byte{200, 1, 2, 3})
			for range 5 {
				p.SendDatagram([]byte{200, 1, 2, 3})
			}
			p.filter = func(datagram []byte) []byte { return append(datagram, 200, 3, 1, 2, 3) }
		}
		s.Hide(b.ID, a.ID, false)
		s.run(time.Second)
		seen := a.Sees(b.ID)
		s.expect(seen != nil && seen.Health == 90 && seen.Pose.Pos.Dist(s.Body(b.ID).Pos) < 0.004, "shown again as %+v", seen)
		s.expect(a.Stats().Skipped > 1 && s.Refusals()[refusal.UnknownType] > 1 && s.Refusals()[refusal.BadDatagram] == 0, "skipped %d, refused %v", a.Stats().Skipped, s.Refusals())
		a.checkHit(b, head)
	})
}

func TestAnOlderSnapshotNeverUndoesAHit(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, p := range []*oneWayLink{a.down, b.down} { // events overtake snapshots
			p.link.RTT = 0
			p.link.Loss = 0
		}
		least := 100
		a.EachFrame = func() {
			other, _ := a.Client.Player(b.ID)
			s.expect(other.Health <= least, "health went back from %d to %d", least, other.Health)
			least = other.Health
		}
		s.Damage(a.ID, b.ID, 30)
		s.run(45 * ms)
		s.expect(least == 70 && b.Frame.Self.Health == 70 && a.Sees(b.ID).Health == 100, "the event did not come first")
		s.run(time.Second)
	})
}
