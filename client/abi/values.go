package abi

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// degree is one, in radians.
const degree = math.Pi / 180

// These codecs put the simulation's values in a host's units.
var (
	integer = &codec[int]{Type: &Type{Form: Integer}, write: func(w *writer, value int) { w.Integer(value) }}
	number  = &codec[float64]{Type: &Type{Form: Number}, write: func(w *writer, value float64) { w.Number(value) }}
	flag    = &codec[bool]{Type: &Type{Form: Flag}, write: func(w *writer, value bool) { w.Flag(value) }}
	text    = &codec[string]{Type: &Type{Form: Text}, write: func(w *writer, value string) { w.Text(value) }}
	data    = &codec[[]byte]{Type: &Type{Form: Bytes}, write: func(w *writer, value []byte) { w.Bytes(value) }}

	index    = via(integer, func(i uint8) int { return int(i) })
	radians  = via(number, geom.Angle.Radians)
	duration = via(number, time.Duration.Seconds)
	gameTime = &codec[sim.Time]{Type: number.Type, write: func(w *writer, t sim.Time) {
		w.Number(float64(t) / float64(sim.OneTick) / float64(w.game.TickRate))
	}}

	team         = via(integer, func(t sim.Team) int { return int(t) })
	bodyID       = via(integer, func(id sim.BodyID) int { return int(id) })
	bodyOrNobody = optional(bodyID, sim.Nobody)
	hitboxOrNone = optional(index, weapons.NoHitbox)
	shotID       = via(integer, func(id weapons.ShotID) int { return int(id) })
)

// hitboxOf returns the hitbox of an impact, which means nothing unless it met a body.
func hitboxOf(i *weapons.Impact) uint8 {
	if i.Target == sim.Nobody {
		return weapons.NoHitbox
	}
	return i.Hitbox
}

var vec3 = record("Vec3", "A point or a direction, in metres. Z is up.",
	field("x", number, func(v geom.Vec3) float64 { return v.X }, "Ahead, at yaw 0."),
	field("y", number, func(v geom.Vec3) float64 { return v.Y }, "To the left, at yaw 0."),
	field("z", number, func(v geom.Vec3) float64 { return v.Z }, "Up."),
)

var quat = record("Quat", "A rotation, as a unit quaternion.",
	embed(vec3, func(q geom.Quat) geom.Vec3 { return geom.Vec3{X: q.X, Y: q.Y, Z: q.Z} }),
	field("w", number, func(q geom.Quat) float64 { return q.W }, "The real part."),
)

var aim = record("Aim", "A direction to look in, in radians.",
	field("yaw", radians, func(a geom.Aim) geom.Angle { return a.Yaw }, "0 points along +X, and a positive one turns toward +Y."),
	field("pitch", radians, func(a geom.Aim) geom.Angle { return a.Pitch }, "A positive one turns toward +Z."),
)

var box = record("Box", "A box along the axes.",
	field("min", vec3, func(b geom.Box) geom.Vec3 { return b.Min }, "Its least corner."),
	field("max", vec3, func(b geom.Box) geom.Vec3 { return b.Max }, "Its greatest corner."),
)

var segment = record("Segment", "A straight line.",
	field("from", vec3, func(s geom.Segment) geom.Vec3 { return s.A }, "Its start."),
	field("to", vec3, func(s geom.Segment) geom.Vec3 { return s.B }, "Its end."),
)
