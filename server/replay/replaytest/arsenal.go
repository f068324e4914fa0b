package replaytest

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// The numbers of the verdicts in the recording of [Arsenal]. Those of the beam go on from Beam to the end.
const (
	Pierce  = iota + 1 // through 4 cm of plywood, into a torso 10 m off
	Stop               // 50 cm into a block of plywood, short of a body
	Grenade            // which bounces, and goes off near a body
	Swing              // at a body 1.5 m off
	Beam               // held on a body for ten shots
)

// Plywood is the name of the surface that bullets go through.
const Plywood = "<b>plywood</b>"

// Arsenal records NPCs that use each sort of weapon once, each in a lane of its own along +X. It returns the file's path.
func Arsenal(t testing.TB) string {
	t.Helper()
	cfg, err := arsenalGame()
	if err != nil {
		t.Fatal(err)
	}
	return Record(t, cfg, useEachWeapon)
}

func useEachWeapon(r *room.Room, run func(time.Duration)) {
	for lane, shot := range []struct {
		weapon   uint8
		distance float64
		held     time.Duration
	}{{0, 10, 0}, {0, 10, 0}, {1, 13, 0}, {2, 1.5, 0}, {3, 10, 950 * time.Millisecond}} {
		feet := geom.Vec3{Y: laneWidth * float64(lane)}
		shooter, _ := r.Add(1, room.Placement{Loadout: shot.weapon, Spawn: level.Spawn{Pos: feet}})
		r.Add(2, room.Placement{Spawn: level.Spawn{Pos: feet.Add(geom.Vec3{X: shot.distance})}})
		aim := geom.AimAlong(geom.Vec3{X: shot.distance, Z: -0.45})
		r.Drive(shooter, sim.Input{Aim: aim})
		run(time.Second)
		r.Drive(shooter, sim.Input{Aim: aim, Buttons: sim.Fire})
		run(max(shot.held, 20*time.Millisecond))
		r.Drive(shooter, sim.Input{Aim: aim})
		run(2500 * time.Millisecond)
	}
}

const laneWidth = 20 // metres

func arsenalGame() (room.Config, error) {
	rifle := weapontest.Rifle()
	rifle.Spread = 0
	grenade := rifle
	grenade.Name = "grenade"
	grenade.Damage = 0
	grenade.Projectile = weapons.Projectile{Speed: 10, Gravity: 20, Lifetime: 2 * time.Second, Radius: 0.05}
	grenade.Projectile.Bounces = true
	grenade.Projectile.Bounce = 0.5
	grenade.Projectile.Friction = 0.2
	grenade.Splash = weapons.Splash{Radius: 6, Damage: 90}
	knife := rifle
	knife.Name = "knife"
	knife.Range = 2
	knife.Melee = weapons.Melee{Arc: 70, Radius: 0.15}
	beam := rifle
	beam.Name = "beam"
	beam.Beam = true
	beam.Damage = 3

	cfg := gametest.Deathmatch()
	cfg.Game.Weapons = []weapons.Spec{rifle, grenade, knife, beam}
	cfg.Game.Loadouts = nil
	for i := range cfg.Game.Weapons {
		cfg.Game.Loadouts = append(cfg.Game.Loadouts, weapons.Loadout{Weapons: []uint8{uint8(i)}})
	}
	box := func(from, to geom.Vec3) []geom.Triangle {
		triangles := geom.Box{Min: from, Max: to}.Triangles()
		return triangles[:]
	}
	thin := box(geom.Vec3{X: 5, Y: -2}, geom.Vec3{X: 5.04, Y: 2, Z: 3})
	thick := box(geom.Vec3{X: 5, Y: laneWidth - 2}, geom.Vec3{X: 6, Y: laneWidth + 2, Z: 3})
	plywood := level.Surface{Name: Plywood, Blocks: level.Everything, Penetration: 0.5}
	var err error
	cfg.Level, err = level.NewWith(level.Content{
		Triangles: box(geom.Vec3{X: -20, Y: -20, Z: -1}, geom.Vec3{X: 40, Y: 5 * laneWidth}),
		Groups:    []level.Group{{Surface: plywood, Triangles: slices.Concat(thin, thick)}},
	})
	return cfg, err
}
