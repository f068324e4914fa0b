package character

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// crouched returns a motion with the hips lowered and the back bent as far as it takes to stay under a
// height, or as far as looks right. The feet stay on the floor, and the head and the arms keep their aim.
func (r *rig) crouched(m *motion, height float64) *motion {
	forearm := m.mean(func(p pose) geom.Vec3 { return r.arms[1].endOf(p).Sub(p[r.arms[1].lower].Pos).Unit() })
	armsHang := forearm.Z < -0.7
	low, depth := r.bentUnder(m, height, func(p pose, depth float64) { r.crouch(p, depth, armsHang) })
	low.stride *= crouchedStep(depth)
	if m.intervals > 1 { // bent knees turn faster between the keys
		low.intervals *= 2
	}
	return low
}

// stooped returns a motion with only its back bent, as far as it takes to stay under a height.
func (r *rig) stooped(m *motion, height float64) *motion {
	const most = 60 // degrees

	low, _ := r.bentUnder(m, height, func(p pose, depth float64) {
		own := slices.Clone(p)
		r.bendSpine(p, most*depth)
		r.keepAim(p, own)
	})
	return low
}

// bentUnder returns a motion that is bent by the least depth from 0 to 1 that keeps it under a height, and that depth.
func (r *rig) bentUnder(m *motion, height float64, bend func(p pose, depth float64)) (_ *motion, depth float64) {
	bent := func(depth float64) *motion { return m.with(func(p pose, _ float64) { bend(p, depth) }) }
	fits := func(depth float64) bool { return r.topOf(bent(depth)) <= 0.99*height }
	if fits(0) {
		return bent(0), 0
	}
	shallow, deep := 0.0, 1.0
	for range 7 {
		if middle := (shallow + deep) / 2; fits(middle) {
			deep = middle
		} else {
			shallow = middle
		}
	}
	return bent(deep), deep
}

// keepAim turns the head and the arms back to how they were before the spine was bent.
func (r *rig) keepAim(p, before pose) {
	for _, j := range []int{r.head, r.arms[0].upper, r.arms[1].upper} {
		r.orientAs(p, j, before)
	}
}

// crouchedStep is the share of its length that a step keeps in a crouch.
func crouchedStep(depth float64) float64 { return 1 - float64(0.5*min(2*depth, 1)) }

// crouch bends a pose by a depth from 0 to 1. The knees bend first, and the back most at the end.
// Arms that hang are bent, to keep them out of the legs and the floor.
func (r *rig) crouch(p pose, depth float64, armsHang bool) {
	const (
		lowestHips = 0.42 // of a leg, above the ankles
		elbows     = 60   // degrees
		firstLean  = 32   // degrees, while the knees bend
		lastLean   = 53   // after that
	)
	if depth == 0 {
		return
	}
	own := slices.Clone(p)
	knees := min(depth/0.6, 1)
	lean := float64(firstLean*knees) + float64(lastLean*max(depth-0.6, 0)/0.4)
	r.turn(p, hips, about(left, 0.6*lean))
	r.bendSpine(p, 0.4*lean)
	r.keepAim(p, own)
	if armsHang {
		r.turn(p, r.arms[0].lower, about(left, -elbows*knees))
		r.turn(p, r.arms[1].lower, about(left, -elbows*knees))
	}

	leg := r.legs[0].length(own)
	thighs := p[r.legs[0].upper].Pos.Lerp(p[r.legs[1].upper].Pos, 0.5)
	room := max(thighs.Z-r.legs[0].endOf(r.rest).Z-float64(lowestHips*leg), 0)
	// The hips go back as the head goes forward, so that it stays near the eye. Short legs must step back too.
	back := 0.75 * (p[r.head].Pos.X - own[r.head].Pos.X)
	stepBack := max(back-float64(0.4*leg), 0)
	p.move(geom.Vec3{X: -back, Z: -room * knees})
	for side := range r.legs {
		r.crouchLeg(p, own, side, depth, stepBack)
		r.raiseHand(p, &r.arms[side])
	}
}

// raiseHand lifts one that is in the floor, as on a body with short legs.
func (r *rig) raiseHand(p pose, arm *limb) {
	if low, _ := r.extentOf(p, up, r.joints[arm.lower].below); low < 0 {
		hand := arm.endOf(p)
		r.reach(p, arm, hand.Up(-low), p[arm.lower].Pos.Sub(hand))
	}
}

// crouchLeg brings a foot of a lowered pose back to the floor, with shorter and lower steps than it had.
func (r *rig) crouchLeg(p, own pose, side int, depth, stepBack float64) {
	l := &r.legs[side]
	step := crouchedStep(depth)
	lift := step * step * step
	kneeToward := geom.Vec3{X: 1, Y: 0.3 * outward(side), Z: 0.5}

	foot := l.endOf(own)
	foot.X = geom.Lerp(own[l.upper].Pos.X, foot.X, step) - stepBack
	r.orientAs(p, l.upper, own)
	if l.end == none {
		foot.Z = geom.Lerp(l.endOf(r.rest).Z, foot.Z, lift)
		r.reach(p, l, foot, kneeToward)
		return
	}
	flatter := r.rest[l.end].Rotation.Lerp(own[l.end].Rotation, lift)
	r.orient(p, l.end, flatter)
	sole, _ := r.extentOf(p, up, []int{l.end})
	ownSole, _ := r.extentOf(own, up, []int{l.end})
	foot.Z = float64(ownSole*lift) + p[l.end].Pos.Z - sole
	r.reach(p, l, foot, kneeToward)
	r.orient(p, l.end, flatter)
}
