package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Body is all that a mover needs in order to take the next step. Its owner is
// sent the whole of it; everyone else gets only its [Pose].
type Body struct {
	Pos       geom.Vec3  // of the feet
	Vel       geom.Vec3  // m/s; relative to the prop that it stands on, if any
	Facing    geom.Euler // of the lower body or the hull
	Aim       geom.Aim
	Crouch    float64 // 0 standing to 1 crouched
	Prone     float64 // 0 to 1; above 0 only from a full crouch
	Lean      float64 // -1 to the left, to 1 to the right
	Grounded  bool
	Riding    PropID    // that it stands on, or has left and not yet landed from
	Own       [8]int32  // the mover's own state, which nothing else reads
	Effects   Effects   // not the mover's to change
	Animation Animation // likewise
}

// Status is what a body is, apart from how it moves.
type Status struct {
	Kind uint8 // index into the game's kinds
	Stint
	Health int
}

// Alive reports whether the body has health left.
func (s Status) Alive() bool { return s.Health > 0 }

// A body is rounded to these steps after every tick, so that it can be sent
// exactly and rounding differences have nothing to build up in.
const (
	posSteps    = 4096 // to the metre, which gives a range of ±524 km
	velSteps    = 1024 // to the m/s
	crouchSteps = 64   // also of prone and lean
	facingBits  = 20
)

// PackedBody is a Body in whole steps.
type PackedBody struct {
	Pos, Vel, Facing [3]int32
	Aim              [2]int32
	Crouch           int32
	Prone, Lean      int32
	Grounded         bool
	Riding           PropID
	Own              [8]int32
	Effects          Effects
	Animation        Animation
}

// Pack rounds b to whole steps.
func (b Body) Pack() PackedBody {
	return PackedBody{
		Pos:       packVec(b.Pos, posSteps),
		Vel:       packVec(b.Vel, velSteps),
		Facing:    packEuler(b.Facing, facingBits),
		Aim:       packAim(b.Aim, AimBits),
		Crouch:    packFloat(b.Crouch, crouchSteps),
		Prone:     packFloat(b.Prone, crouchSteps),
		Lean:      packFloat(b.Lean, crouchSteps),
		Grounded:  b.Grounded,
		Riding:    b.Riding,
		Own:       b.Own,
		Effects:   b.Effects,
		Animation: b.Animation,
	}
}

// Unpack returns the body that p stands for. Packing that gives p again.
func (p PackedBody) Unpack() Body {
	return Body{
		Pos:       unpackVec(p.Pos, posSteps),
		Vel:       unpackVec(p.Vel, velSteps),
		Facing:    unpackEuler(p.Facing, facingBits),
		Aim:       unpackAim(p.Aim, AimBits),
		Crouch:    float64(p.Crouch) / crouchSteps,
		Prone:     float64(p.Prone) / crouchSteps,
		Lean:      float64(p.Lean) / crouchSteps,
		Grounded:  p.Grounded,
		Riding:    p.Riding,
		Own:       p.Own,
		Effects:   p.Effects,
		Animation: p.Animation,
	}
}

// packFloat saturates, and turns NaN into 0: Go leaves both to the platform.
func packFloat(v, steps float64) int32 {
	v = math.RoundToEven(v * steps)
	if math.IsNaN(v) {
		return 0
	}
	return int32(min(max(v, math.MinInt32), math.MaxInt32))
}

func packVec(v geom.Vec3, steps float64) [3]int32 {
	return [3]int32{packFloat(v.X, steps), packFloat(v.Y, steps), packFloat(v.Z, steps)}
}

func unpackVec(p [3]int32, steps float64) geom.Vec3 {
	return geom.Vec3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}.Scale(1 / steps)
}

func packAngle(a geom.Angle, bits int) int32 { return int32(a.Round(bits)) >> (32 - bits) }

func unpackAngle(p int32, bits int) geom.Angle { return geom.Angle(p << (32 - bits)) }

func packAim(a geom.Aim, bits int) [2]int32 {
	return [2]int32{packAngle(a.Yaw, bits), packAngle(a.Pitch, bits)}
}

func unpackAim(p [2]int32, bits int) geom.Aim {
	return geom.Aim{Yaw: unpackAngle(p[0], bits), Pitch: unpackAngle(p[1], bits)}
}

func packEuler(e geom.Euler, bits int) [3]int32 {
	return [3]int32{packAngle(e.Yaw, bits), packAngle(e.Pitch, bits), packAngle(e.Roll, bits)}
}

func unpackEuler(p [3]int32, bits int) geom.Euler {
	return geom.Euler{Yaw: unpackAngle(p[0], bits), Pitch: unpackAngle(p[1], bits), Roll: unpackAngle(p[2], bits)}
}
