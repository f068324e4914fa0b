package inspector

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/replay/replaytest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

type silentPeer struct{}

func (silentPeer) SendDatagram([]byte) bool { return true }
func (silentPeer) SendEvent([]byte)         {}
func (silentPeer) Close()                   {}

// onAFloor returns a game whose level is one triangle.
func onAFloor(t *testing.T, cfg room.Config) room.Config {
	floor, err := level.New([]geom.Triangle{{A: geom.Vec3{X: -90, Y: -90}, B: geom.Vec3{X: 90, Y: -90}, C: geom.Vec3{Y: 90}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Level = floor
	cfg.Game.Weapons[0].Spread = 0
	return cfg
}

// recordDeathInFlight records a shot at a body 20 m away, which dies when the bolt has flown 8 m.
func recordDeathInFlight(t *testing.T) (path string) {
	cfg := onAFloor(t, gametest.Deathmatch())
	cfg.Game.Weapons[0].Projectile = weapons.Projectile{Speed: 16, Lifetime: 2 * time.Second}
	return replaytest.Record(t, cfg, func(r *room.Room, run func(time.Duration)) {
		gunner, _ := r.Add(sim.NoTeam, room.Placement{})
		target, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 20}}})
		run(time.Second)
		r.Drive(gunner, sim.Input{Buttons: sim.Fire})
		r.Tick()
		r.Drive(gunner, sim.Input{})
		run(500 * time.Millisecond)
		r.Damage(sim.Nobody, target, weapons.Fatal)
		run(2 * time.Second)
	})
}

func TestAProjectileIsDrawnWhereItWasWhenItsTargetDied(t *testing.T) {
	m, err := readMatch(openFile(t, recordDeathInFlight(t)))
	if err != nil {
		t.Fatal(err)
	}
	s := openShot(t, m, 1)
	trail := s.Scene.Trails[0]
	onward := s.Onward[0]
	then := trail[len(trail)-1]
	if math.Abs(then.X-8) > 0.3 || onward[0] != then || math.Abs(onward[len(onward)-1].X-32) > 0.1 {
		t.Errorf("the trail ends at %v, and the way on runs from %v to %v", then, onward[0], onward[len(onward)-1])
	}
	box := s.TargetPoses.Rewound[*s.TargetPoses.Hitbox]
	gap := geom.Segment{A: geom.Vec3(box.A), B: geom.Vec3(box.B)}.Nearest(geom.Vec3(then)).Dist(geom.Vec3(then)) - box.Radius
	if s.TargetPoses.Close || math.Abs(gap-s.Verdict.Target.Gap) > 1e-3 {
		t.Errorf("it is drawn %v m from its target, with a close-up: %v; %s", gap, s.TargetPoses.Close, s.Verdict.Sentence)
	}
}
