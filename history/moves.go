package history

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// FindBody returns the same body in the same stint among some others, or nil.
func FindBody(bodies []Body, body *Body) *Body {
	if i := slices.IndexFunc(bodies, func(b Body) bool { return b.ID == body.ID && b.Stint == body.Stint }); i >= 0 {
		return &bodies[i]
	}
	return nil
}

// Moves appends to dst how far each of some bodies is from its place among others
// of another moment: nothing if it is not among them.
func Moves(dst []geom.Vec3, bodies, others []Body) []geom.Vec3 {
	for i := range bodies {
		var move geom.Vec3
		// Both are most often the same bodies in the same order.
		other := FindBody(others[min(i, len(others)):], &bodies[i])
		if other == nil {
			other = FindBody(others, &bodies[i])
		}
		if other != nil {
			move = bodies[i].Pose.Pos.Sub(other.Pose.Pos)
		}
		dst = append(dst, move)
	}
	return dst
}
