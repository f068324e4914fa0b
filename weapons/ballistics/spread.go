package ballistics

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Spread returns the direction of a shot: aim, moved to a point spread evenly
// over a cone. The server numbers each bullet that it fires, so a client cannot
// choose among draws.
func Spread(s *weapons.Secret, aim geom.Aim, cone geom.Angle, shot uint64) geom.Aim {
	if cone == 0 {
		return aim
	}
	var keyed [len(s) + 8]byte
	copy(keyed[:], s[:])
	binary.BigEndian.PutUint64(keyed[len(s):], shot)
	draw := sha256.Sum256(keyed[:])

	around := geom.Angle(binary.BigEndian.Uint32(draw[0:]))
	share := float64(binary.BigEndian.Uint32(draw[4:])) / (1 << 32)
	sin, cos := geom.Angle(0).Lerp(cone, math.Sqrt(share)).SinCos()
	barrel := geom.Euler{Yaw: aim.Yaw, Pitch: aim.Pitch, Roll: around}.Quat()
	return geom.AimAlong(barrel.Rotate(geom.Vec3{X: cos, Y: sin}))
}

// BulletAim returns the true direction of one bullet along a line.
func BulletAim(l weapons.Line, cone geom.Angle, recoil geom.Aim, view sim.Perspective, key *weapons.Secret, draw uint64) geom.Aim {
	if l.Jammed {
		return l.Aim
	}
	aim := Spread(key, WithRecoil(l, recoil), cone, draw)
	if view == sim.TopDown {
		aim.Pitch = 0
	}
	return aim
}

// Seed returns a key that clients may know, from which s cannot be worked out.
func Seed(s *weapons.Secret) weapons.Secret { return sha256.Sum256(append([]byte("seed"), s[:]...)) }

// BulletNumber numbers a bullet for [Spread] with a seed, in a way that its shooter can too.
func BulletNumber(shooter sim.BodyID, shot weapons.ShotID, bullet int) uint64 {
	return uint64(shooter)<<24 | uint64(shot)<<8 | uint64(bullet)
}
