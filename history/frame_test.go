package history

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

var precision = sim.Precision{PosSteps: 256, AimBits: 16, FacingBits: 16}

func sampleOf(b sim.Body) Sample {
	return Sample{Looks: Looks{Status: sim.Status{Health: 100}}, Pose: precision.Pack(b)}
}

func at(x float64) Sample { return sampleOf(sim.Body{Pos: geom.Vec3{X: x}}) }

func frameOf(samples map[sim.BodyID]Sample) *Frame {
	f := &Frame{}
	for id, s := range samples {
		f.Present.Put(id, true)
		f.Fit()
		f.Samples[id] = s
	}
	return f
}

// blendOne blends two frames of a single body.
func blendOne(from, to Sample, fraction sim.Fraction) Body {
	return Blend(nil, precision, frameOf(map[sim.BodyID]Sample{0: from}), frameOf(map[sim.BodyID]Sample{0: to}), fraction)[0]
}

func TestBlendMovesThePoseAndKeepsTheEarlierLooks(t *testing.T) {
	from := at(0)
	to := sampleOf(sim.Body{Pos: geom.Vec3{X: 4, Y: -8, Z: 2}, Aim: geom.Aim{Pitch: geom.Degrees(45)}, Crouch: 1})
	to.Health = 0
	to.Reloading = true

	want := Body{Looks: from.Looks, Pose: sim.Pose{
		Pos: geom.Vec3{X: 1, Y: -2, Z: 0.5}, Facing: geom.Quat{W: 1}, Aim: geom.Aim{Pitch: geom.Degrees(11.25)}, Crouch: 0.25,
	}}
	if diff := cmp.Diff(want, blendOne(from, to, 64)); diff != "" {
		t.Errorf("a quarter of the way (-want +got):\n%s", diff)
	}
	if got := blendOne(to, from, 0).Pose; got != precision.Unpack(to.Pose) {
		t.Errorf("at fraction 0 the pose is %+v, not the published one", got)
	}
}

func TestBlendTurnsTheShortWayRound(t *testing.T) {
	turned := func(degrees float64) Sample {
		yaw := geom.Degrees(degrees)
		return sampleOf(sim.Body{Aim: geom.Aim{Yaw: yaw}, Facing: geom.Euler{Yaw: yaw}})
	}
	for _, c := range []struct{ from, to, want float64 }{{170, -170, 180}, {-170, 170, 180}, {-10, 10, 0}, {100, -120, 170}} {
		pose := blendOne(turned(c.from), turned(c.to), 128).Pose
		for name, got := range map[string]geom.Angle{"aim": pose.Aim.Yaw, "facing": pose.Facing.Euler().Yaw} {
			if math.Abs((got - geom.Degrees(c.want)).Degrees()) > 0.01 {
				t.Errorf("halfway from %v° to %v° the %s is %v°, want %v°", c.from, c.to, name, got.Degrees(), c.want)
			}
		}
	}
}

func TestBlendNeverCrossesAStint(t *testing.T) {
	const stays, respawns, teleports, leaves, joins = 1, 2, 3, 100, 4
	respawned, teleported := at(20), at(20)
	respawned.Life++
	teleported.Teleports++
	from := frameOf(map[sim.BodyID]Sample{stays: at(10), respawns: at(10), teleports: at(10), leaves: at(10)})
	to := frameOf(map[sim.BodyID]Sample{stays: at(20), respawns: respawned, teleports: teleported, joins: at(20)})

	got := map[sim.BodyID]float64{}
	for _, body := range Blend(nil, precision, from, to, 128) {
		got[body.ID] = body.Pose.Pos.X
	}
	if diff := cmp.Diff(map[sim.BodyID]float64{stays: 15, respawns: 10, teleports: 10, leaves: 10}, got); diff != "" {
		t.Errorf("positions by body (-want +got):\n%s", diff)
	}
}
