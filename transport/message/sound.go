package message

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Sound is something that a client can hear and cannot see. It names no body.
type Sound struct {
	Tick   sim.Tick // in which it was sent
	What   SoundKind
	Weapon WeaponIndex // NoWeapon for footsteps
	// Place is the centre of a cell of a fixed grid, which its source is in or near. It can be inside a wall.
	Place geom.Vec3
}

func (*Sound) event() {}

// The size of the cells of sounds, in metres.
const (
	SoundCellWidth  = 8
	SoundCellHeight = 4
)

// SoundKind is what has made a sound.
type SoundKind uint8

// The kinds of sound. Their values are part of the wire protocol.
const (
	ShotSound SoundKind = iota
	FootstepsSound
	BlastSound
)

func (k SoundKind) String() string { return nameOf([]string{"shot", "footsteps", "blast"}, k) }

// Side is one of eight directions in the world, or none. 1 is +X, and each next one is 45° further toward +Y.
type Side uint8

// NoSide is the side of damage that came from nowhere, or from straight above or below.
const NoSide Side = 0

const (
	sides    = 8
	sideSpan = 1 << 32 / sides // as a geom.Angle
)

// SideOf returns the side that is nearest to a direction.
func SideOf(dir geom.Vec3) Side {
	if dir.X == 0 && dir.Y == 0 {
		return NoSide
	}
	return Side((uint32(geom.AimAlong(dir).Yaw)+sideSpan/2)/sideSpan) + 1
}

// Yaw returns the direction of a side. ok is false for NoSide, and for a value that this release does not know.
func (s Side) Yaw() (yaw geom.Angle, ok bool) {
	if s == NoSide || s > sides {
		return 0, false
	}
	return geom.Angle(uint32(s-1) * sideSpan), true
}
