package replay

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// shootingRange is a recorded room in which one NPC at the origin fires one weapon.
type shootingRange struct {
	*recordedRoom
	shooter sim.BodyID
}

// rangeSetup says what a range has besides a floor.
type rangeSetup struct {
	weapon  func(w *weapons.Spec) // changes a rifle that has no spread
	walls   []level.Group
	targets []geom.Vec3 // of another team than the shooter's
	allies  []geom.Vec3
	pitch   float64 // in degrees
	config  func(cfg *room.Config)
}

// wall returns a wall across the line of fire, from some distance on.
func wall(name string, penetration, from, thickness float64) level.Group {
	triangles := geom.Box{Min: geom.Vec3{X: from, Y: -3, Z: -0.5}, Max: geom.Vec3{X: from + thickness, Y: 3, Z: 4}}.Triangles()
	return level.Group{Surface: level.Surface{Name: name, Blocks: level.Everything, Penetration: penetration}, Triangles: triangles[:]}
}

func withRange(t *testing.T, setup rangeSetup, test func(r *shootingRange)) {
	cfg := gametest.Deathmatch()
	cfg.Rules = nil
	floor := geom.Box{Min: geom.Vec3{X: -50, Y: -50, Z: -1}, Max: geom.Vec3{X: 50, Y: 50}}.Triangles()
	var err error
	cfg.Level, err = level.NewWith(level.Content{Triangles: floor[:], Groups: setup.walls})
	check(t, err)
	cfg.Spawns = []level.Spawn{{Pos: geom.Vec3{X: -20, Y: 20}}}
	weapon := weapontest.Rifle()
	weapon.Spread = 0
	if setup.weapon != nil {
		setup.weapon(&weapon)
	}
	cfg.Game.Weapons = []weapons.Spec{weapon}
	cfg.Game.Loadouts = []weapons.Loadout{{Weapons: []uint8{0}}}
	if setup.config != nil {
		setup.config(&cfg)
	}
	withRecordedRules(t, cfg, 0, func(s *recordedRoom) {
		s.startMatch()
		r := &shootingRange{recordedRoom: s}
		r.shooter = r.place(1, geom.Vec3{})
		for _, pos := range setup.targets {
			r.place(2, pos)
		}
		for _, pos := range setup.allies {
			s.Damage(sim.Nobody, r.place(1, pos), 50)
		}
		s.Drive(r.shooter, sim.Input{Aim: geom.Aim{Pitch: geom.Degrees(setup.pitch)}})
		s.run(1)
		test(r)
	})
}

// firstTarget is the id of a range's first target, or else of its first ally.
const firstTarget = room.MaxPlayers + 1

func (r *shootingRange) place(team sim.Team, pos geom.Vec3) sim.BodyID {
	id, ok := r.Add(team, room.Placement{Spawn: level.Spawn{Pos: pos}})
	if !ok {
		r.t.Fatal("there is no room for a body")
	}
	return id
}

// fireOnce returns the recording of one shot, which must verify, and its verdict.
func (r *shootingRange) fireOnce() (*File, *verdict.Verdict) {
	r.t.Helper()
	input := r.Input(r.shooter)
	input.Buttons |= sim.Fire
	r.Drive(r.shooter, input)
	r.tick()
	input.Buttons &^= sim.Fire
	r.Drive(r.shooter, input)
	r.run(3)
	f := r.files()[0]
	got, err := f.Verify()
	if err != nil || got.Mismatches > 0 || got.Traced+got.Flown != 1 {
		r.t.Fatalf("as recorded: %+v, %v", got, err)
	}
	verdicts := all(r.t, f.Verdicts())
	return f, verdicts[len(verdicts)-1]
}

// wantMismatch checks that a change to a recording is found, and how it is told.
func wantMismatch(t *testing.T, f *File, problem string, tamper func(*Chunk)) {
	t.Helper()
	got, err := tampered(t, f, tamper).Verify()
	if err != nil || got.Mismatches != 1 || !strings.Contains(got.First[0].Problem, problem) {
		t.Errorf("got %+v and %v, want a mismatch with %q", got.First, err, problem)
	}
}

// inVerdict changes each verdict that has bullets.
func inVerdict(change func(v *verdict.Verdict)) func(*Chunk) {
	return func(c *Chunk) {
		for i := range c.Verdicts {
			if len(c.Verdicts[i].Bullets) > 0 {
				change(&c.Verdicts[i])
			}
		}
	}
}

// movedInFrames puts a body somewhere else in every frame.
func movedInFrames(f *File, id sim.BodyID, to geom.Vec3) func(*Chunk) {
	return func(c *Chunk) {
		for _, frame := range c.Frames {
			if frame.Present.Has(id) {
				frame.Samples[id].Pose.Pos = f.Game.Precision.Pack(sim.Body{Pos: to}).Pos
			}
		}
	}
}
