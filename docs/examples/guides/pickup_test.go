package main

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestHealthIsTakenAndComesBack(t *testing.T) {
	play(t, "pickup", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, ann.ID, 60) })
		pack := *ann.Nearest("health")
		ann.WalkTo(pack.Pos)
		s.Until("ann is healed", func() bool { return ann.Frame.Self.Health == 65 })
		s.Until("bob sees it gone", func() bool { return bob.Frame.Entity(pack.ID).Inactive })

		walk(s, ann, geom.Vec3{X: -10})
		s.Until("it is back", func() bool { return !bob.Frame.Entity(pack.ID).Inactive })
		if got := playtest.Got[*message.Pickup](bob); len(got) != 1 || got[0].Body != ann.ID || got[0].Entity != pack.ID {
			t.Errorf("bob heard of %+v, want ann's one pickup", got)
		}
	})
}

func TestAPickupOfNoUseIsLeft(t *testing.T) {
	play(t, "pickup", func(t *testing.T, s *playtest.Session, ann, _ *playtest.Player) {
		walk(s, ann, ann.Nearest("health").Pos)
		walk(s, ann, ann.Nearest("shells").Pos)
		s.Run(time.Second)
		if got := playtest.Got[*message.Pickup](ann); len(got) > 0 {
			t.Errorf("ann took %+v, with full health and no shotgun", got[0])
		}
	})
}

func TestAShotgunAndItsShellsCanBeFired(t *testing.T) {
	play(t, "pickup", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		walk(s, ann, ann.Nearest("shotgun").Pos)
		walk(s, ann, ann.Nearest("shells").Pos)
		walk(s, ann, bob.Frame.Body.Pos.Add(geom.Vec3{X: 3}))
		ann.Slot = 1
		s.Run(time.Second)
		ann.Shoot(bob.ID, "legs")
		s.Run(time.Second)
		got, want := ann.Frame.Arms.Ammo[1], (weapons.Ammo{Rounds: 5, Reserve: 18})
		if got != want || bob.Frame.Self.Health == 100 {
			t.Errorf("the shotgun has %+v, want %+v; bob has %d health", got, want, bob.Frame.Self.Health)
		}
	})
}

func TestHasteIsFasterForTenSeconds(t *testing.T) {
	play(t, "pickup", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		walk(s, ann, ann.Nearest("haste").Pos)
		ann.Forward = -sim.FullAxis
		s.Run(time.Second)
		if speed := ann.Frame.Body.Vel.Len(); math.Abs(speed-1.5*5.5) > 0.01 || !bob.InState(bob.Sees(ann.ID), "haste") {
			t.Errorf("ann runs at %.2f m/s, and bob sees the states %b", speed, bob.Sees(ann.ID).States)
		}
		ann.Forward = 0
		if left := ann.Timers("haste").Left; left < 8*time.Second || left > 9*time.Second {
			t.Errorf("%v are left", left)
		}
		s.Run(9 * time.Second)
		if timers := ann.Timers("haste"); timers != (core.StateTimers{}) {
			t.Errorf("ann still has %+v", timers)
		}
	})
}

func TestAVictimLeavesLootOnce(t *testing.T) {
	play(t, "pickup", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		walk(s, bob, geom.Vec3{X: -20})
		s.Run(time.Second)
		s.Do(func(r *room.Room) { r.Damage(ann.ID, bob.ID, weapons.Fatal) })
		s.Until("ann sees the loot", func() bool { return ann.Nearest("loot") != nil })
		walk(s, ann, geom.Vec3{X: -20})
		s.Run(time.Second)
		if ann.Frame.Armour != 25 || ann.Nearest("loot") != nil {
			t.Errorf("ann has %d armour, and sees %+v", ann.Frame.Armour, ann.Nearest("loot"))
		}
	})
}
