package character

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file, crouch.go and prone.go make the poses that a file lacks, by bending the joints of those that it has.

// outward returns the sign of Y on the left (0) or the right (1).
func outward(side int) float64 { return float64(1 - 2*side) }

// armsDown returns the rest pose with its arms hanging, since that mostly has them spread.
func (r *rig) armsDown() pose {
	p := slices.Clone(r.rest)
	for side := range r.arms {
		arm := &r.arms[side]
		_, flank := r.extentOf(p, geom.Vec3{Y: outward(side)}, append([]int{hips}, r.spine...))
		overhang := (flank - float64(p[arm.upper].Pos.Y*outward(side))) / arm.length(p)
		spread := outward(side) * min(max(0.2+float64(1.5*overhang), 0.15), 0.8)
		r.pointLimb(p, arm, geom.Vec3{X: -0.05, Y: spread, Z: -1}, geom.Vec3{X: 0.3, Y: spread / 2, Z: -1})
	}
	return p
}

// tucked returns a pose with its knees drawn up, as in a jump.
func (r *rig) tucked(standing pose) pose {
	p := slices.Clone(standing)
	for side, foot := range []geom.Vec3{{X: 0.12, Z: 0.3}, {X: -0.2, Z: 0.18}} {
		leg := &r.legs[side]
		r.reach(p, leg, leg.endOf(p).AddScaled(foot, leg.length(p)), ahead)
	}
	return p
}

// onItsBack returns the pose of a body that has fallen backwards.
func (r *rig) onItsBack() pose {
	p := r.armsDown()
	r.turn(p, hips, about(left, -90))
	low, _ := r.extent(p, up)
	p.move(geom.Vec3{X: -0.5 * r.legs[0].length(p), Z: -low})
	return p
}

// collapse returns a death that falls from one pose to another, and never through the floor.
func (r *rig) collapse(from, to pose) *motion {
	floor, _ := r.extent(to, up)
	return &motion{
		at: func(phase float64) pose {
			p := r.blend(from, to, phase*phase)
			low, _ := r.extent(p, up)
			p.move(geom.Vec3{Z: max(min(floor, 0)-low, 0)})
			return p
		},
		timing:    sim.Once,
		duration:  0.6,
		unbent:    true,
		intervals: madeIntervals,
		made:      "a fall to the floor",
	}
}
