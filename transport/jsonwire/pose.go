package jsonwire

import (
	"encoding/json"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Vec is a vector that is Y-up in JSON.
type Vec geom.Vec3

// MarshalJSON implements json.Marshaler.
func (v Vec) MarshalJSON() ([]byte, error) {
	return json.Marshal([3]float64{0 - v.Y, v.Z + 0, 0 - v.X})
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Vec) UnmarshalJSON(text []byte) error {
	var n [3]float64
	err := json.Unmarshal(text, &n)
	*v = Vec(geom.FromYUp(n[0], n[1], n[2]))
	return err
}

// Pose is how a unit stands, in the numbers that its client reported. They are
// passed on as they came, since a client may blend angles without wrapping them.
type Pose struct {
	Pos  Vec         `json:"p"`
	Quat *[4]float64 `json:"q,omitempty"` // of an aircraft: Y-up, with w last
	*Turret
}

// Turret is the angles of a ground unit, in radians.
type Turret struct {
	Yaw     float64 `json:"ty"`
	Pitch   float64 `json:"tp"`
	BodyYaw float64 `json:"by"`
}

// PoseOf returns a pose as a ground unit or an aircraft reports it.
func PoseOf(pose sim.Pose, ground bool) Pose {
	if ground {
		return Pose{Pos: Vec(pose.Pos), Turret: &Turret{pose.Aim.Yaw.Radians(), pose.Aim.Pitch.Radians(), pose.Facing.Euler().Yaw.Radians()}}
	}
	q := pose.Facing
	return Pose{Pos: Vec(pose.Pos), Quat: &[4]float64{-q.Y, q.Z, -q.X, q.W}}
}

// Body returns a body at rest in the pose. An aircraft aims along its nose.
func (p Pose) Body() sim.Body {
	body := sim.Body{Pos: geom.Vec3(p.Pos)}
	if q := p.Quat; q != nil {
		axis := geom.FromYUp(q[0], q[1], q[2])
		body.Facing = geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: q[3]}.Euler()
		body.Aim = geom.Aim{Yaw: body.Facing.Yaw, Pitch: body.Facing.Pitch}
	} else if t := p.Turret; t != nil {
		body.Facing.Yaw = geom.Radians(t.BodyYaw)
		body.Aim = sim.LegalAim(geom.Aim{Yaw: geom.Radians(t.Yaw), Pitch: geom.Radians(t.Pitch)})
	}
	return body
}

// Rounded returns p to the millimetre and to four decimals, which halves its JSON.
func (p Pose) Rounded() Pose {
	round := func(n, steps float64) float64 { return math.Round(n*steps)/steps + 0 }
	rounded := Pose{Pos: Vec{round(p.Pos.X, 1e3), round(p.Pos.Y, 1e3), round(p.Pos.Z, 1e3)}}
	if q := p.Quat; q != nil {
		rounded.Quat = &[4]float64{round(q[0], 1e4), round(q[1], 1e4), round(q[2], 1e4), round(q[3], 1e4)}
	}
	if t := p.Turret; t != nil {
		rounded.Turret = &Turret{round(t.Yaw, 1e4), round(t.Pitch, 1e4), round(t.BodyYaw, 1e4)}
	}
	return rounded
}
