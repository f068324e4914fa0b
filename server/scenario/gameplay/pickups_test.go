package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestTwoWhoReachAPickupInOneTickGetOneBetweenThem(t *testing.T) {
	y := newYard()
	y.addPickup("vest", v(30, 0, 0), entity.Gift{Armour: 50}, 10*time.Second)
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		far, near := players[0], players[1]
		s.Do(func(r *room.Room) {
			r.Teleport(far.ID, v(30.6, 0, 0))
			r.Teleport(near.ID, v(29.5, 0, 0))
		})
		s.Run(time.Second)
		if far.Frame.Armour != 0 || near.Frame.Armour != 50 || !seen(far, "vest").Inactive {
			t.Errorf("the farther has %d armour, and the nearer %d", far.Frame.Armour, near.Frame.Armour)
		}
		if got := playtest.Got[*message.Pickup](far); len(got) != 1 || got[0].Body != near.ID {
			t.Errorf("the pickups are %+v", got)
		}
	})
}

func TestAPickupWaitsForOneWhoNeedsItAndRespawns(t *testing.T) {
	y := newYard()
	y.addPickup("kit", geom.Vec3{}, entity.Gift{Health: 25}, 2*time.Second)
	r, npc := y.bare(t)
	expect := func(after time.Duration, health int, active bool) {
		t.Helper()
		runTicks(r, after)
		got, kit := r.Status(npc).Health, first(r, "kit")
		if got != health || kit.Active != active {
			t.Errorf("it has %d health, and the kit is %+v", got, kit)
		}
	}
	expect(time.Second, 100, true)
	r.Damage(sim.Nobody, npc, 40)
	expect(1900*time.Millisecond, 85, false)
	expect(200*time.Millisecond, 100, false)
	expect(3*time.Second, 100, true)
}

func TestOverhealDecays(t *testing.T) {
	y := newYard()
	y.Game.Kinds[0].Vitals = sim.Vitals{MaxOverheal: 150, OverhealDecay: 10}
	y.addPickup("mega", geom.Vec3{}, entity.Gift{Overheal: 100}, 0)
	r, npc := y.bare(t)
	for _, want := range []int{130, 110, 100, 100} {
		runTicks(r, 2*time.Second)
		if got := r.Status(npc).Health; got < want || got > want+1 {
			t.Errorf("it has %d health, want %d", got, want)
		}
	}
	if left := first(r, "mega"); left.ID != sim.NoEntity {
		t.Errorf("a pickup with no respawn is still there: %+v", left)
	}
}

func TestAWeaponIsPickedUpFiredAndTakenInOneLife(t *testing.T) {
	y := newYard()
	y.Game.Loadouts[0].Weapons = []uint8{rifle}
	y.addPickup("shotgun", v(3, 0, 0), entity.Gift{Weapons: []string{"shotgun"}}, 0)
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, other := players[0], players[1]
		life := p.Frame.Self.Life
		p.Input = forward
		s.Until("it has the shotgun", func() bool { return p.Frame.Arms.Weapons[1] == shotgun })
		p.Input = sim.Input{Slot: 1}
		s.Run(time.Second)
		shot := p.Shoot(other.ID, "torso")
		if shot.Weapon != shotgun || shot.Ack.Result.Refused() || other.Sees(p.ID).Weapon != shotgun {
			t.Errorf("the shot is %+v, and the other sees weapon %d", shot, other.Sees(p.ID).Weapon)
		}

		s.Do(func(r *room.Room) {
			r.Take(p.ID, "shotgun")
			r.SetAmmo(p.ID, "rifle", weapons.Ammo{Rounds: 3})
		})
		s.Run(time.Second)
		shot = p.Shoot(other.ID, "torso")
		s.Run(200 * time.Millisecond)
		if arms := p.Frame.Confirmed; shot.Weapon != rifle || arms.Weapons[1] != weapons.EmptySlot || arms.Rounds() != 2 {
			t.Errorf("it fired weapon %d, and has %+v", shot.Weapon, arms)
		}
		if p.Frame.Self.Life != life {
			t.Error("that took a new life")
		}
	})
}

func TestRulesHearOfVolumesAndTouches(t *testing.T) {
	y := newYard()
	y.addVolume(box(2, -1, 0, 4, 1, 2), level.Volume{Name: "zone"})
	y.place(sim.EntityKind{Name: "bell", Reach: 1}, entity.Placement{Pos: v(7, 0, 0)})
	y.addVolume(box(10, -1, 0, 90, 1, 2), level.Volume{Name: "lava", Damage: 50})
	r, npc := y.bare(t)
	var hurtFrom, diedAt sim.Tick
	for diedAt == 0 && r.Now() < 1000 {
		r.Drive(npc, forward)
		r.Tick()
		switch health := r.Status(npc).Health; {
		case health <= 0:
			diedAt = r.Now()
		case health < 100 && hurtFrom == 0:
			hurtFrom = r.Now()
		}
	}
	r.Tick()
	y.rules.expect(t, "128 enters zone", "128 exits zone", "128 touches bell", "128 enters lava", "128 dies", "128 exits lava")
	if took := diedAt - hurtFrom; took != r.Rate().Ticks(1750*time.Millisecond) {
		t.Errorf("eight pulses took %d ticks", took)
	}
}

func TestNothingIsTakenThroughAWall(t *testing.T) {
	thin := box(0.36, -2, 0, 0.4, 2, 3)
	for name, c := range map[string]struct {
		build func(*yard)
		pos   geom.Vec3
		taken bool
	}{
		"in the open":        {func(*yard) {}, v(0.7, 0, 0), true},
		"sunk in the floor":  {func(*yard) {}, v(0.3, 0, -0.3), true},
		"on a table":         {func(y *yard) { y.addBlock(box(0.4, -1, 0, 2, 1, 1)) }, v(0.7, 0, 0.95), true},
		"on the wall's face": {func(y *yard) { y.addBlock(box(0.6, -2, 0, 1, 2, 3)) }, v(0.65, 0, 1), true},
		"behind a wall":      {func(y *yard) { y.addBlock(thin) }, v(0.7, 0, 0), false},
		"on the floor above": {func(y *yard) { y.addBlock(box(-2, -2, 1.9, 2, 2, 2.1)) }, v(0, 0, 2.1), false},
		"behind a door": {
			func(y *yard) {
				y.place(sim.EntityKind{Name: "door", Box: thin, Blocks: level.Bodies}, entity.Placement{})
			}, v(0.7, 0, 0), false,
		},
	} {
		y := newYard()
		c.build(y)
		y.addPickup("vest", c.pos, entity.Gift{Armour: 50}, 0)
		r, npc := y.bare(t)
		if taken := r.Armour(npc) > 0; taken != c.taken {
			t.Errorf("%s: taken is %v", name, taken)
		}
	}
}
