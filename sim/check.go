package sim

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// The most that a body can hold along each axis, in metres and m/s.
const (
	maxPos = math.MaxInt32 / posSteps
	maxVel = math.MaxInt32 / velSteps
)

// Check returns why b cannot be stored and sent, or nil: a number that is not
// finite, a position beyond ±524 km, or a velocity beyond ±2,097 km/s.
func (b Body) Check() error {
	switch {
	case !within(b.Pos, maxPos):
		return fmt.Errorf("the position %v is not finite, or is over %d m from the origin", b.Pos, maxPos)
	case !within(b.Vel, maxVel):
		return fmt.Errorf("the velocity %v is not finite, or is over %d m/s", b.Vel, maxVel)
	case math.IsNaN(b.Crouch) || math.IsInf(b.Crouch, 0):
		return fmt.Errorf("the crouch %v is not finite", b.Crouch)
	case !(b.Prone >= 0 && b.Prone <= 1 && math.Abs(b.Lean) <= 1):
		return fmt.Errorf("prone is %v and lean %v, and they must be from 0 to 1 and from -1 to 1", b.Prone, b.Lean)
	}
	return nil
}

// within is false for NaN.
func within(v geom.Vec3, limit float64) bool {
	return math.Abs(v.X) <= limit && math.Abs(v.Y) <= limit && math.Abs(v.Z) <= limit
}
