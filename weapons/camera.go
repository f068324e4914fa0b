package weapons

import (
	"github.com/hindsight/hindsight/sim/geom"
)

// Sight is what a shooter was looking along.
type Sight struct {
	Aim geom.Aim

	// A third-person shot also has the camera's place, and the Distance from there
	// along Aim to the point under the crosshair. Without one, Distance is 0. Only
	// the camera decides the shot's line: the distance is checked, never used.
	Camera   geom.Vec3
	Distance float64
}

// Camera is a third-person game's camera, in the frame of its own aim: +X ahead,
// +Y to the left, the origin at the body's eye.
type Camera struct {
	Boom geom.Vec3 // where it is unless a client moves it
	// The envelope that it must stay in: up to MaxBack behind the eye, and up to
	// MaxSide from the line through the eye, in any direction.
	MaxBack, MaxSide float64
}

// Line is the way that a shot leaves its gun, before recoil and spread.
type Line struct {
	Origin geom.Vec3
	Aim    geom.Aim
	// Jammed is set if something is between the eye and the muzzle. The line then
	// runs from the eye straight into that, and nothing turns it.
	Jammed bool
}
