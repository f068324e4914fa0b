package character

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file makes the poses that a file lacks, by bending the joints of those that it has.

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

// crouched returns a motion with the hips lowered and the back bent as far as it takes to stay under a
// height, or as far as looks right. The feet stay on the floor, and the head and the arms keep their aim.
func (r *rig) crouched(m *motion, height float64) *motion {
	poses := m.poses(min(m.intervals, 12))
	fits := func(depth float64) bool {
		return !slices.ContainsFunc(poses, func(own pose) bool {
			p := slices.Clone(own)
			r.crouch(p, depth)
			_, top := r.extent(p, up)
			return top > 0.99*height
		})
	}
	if fits(0) {
		return m
	}
	shallow, deep := 0.0, 1.0
	for range 7 {
		if middle := (shallow + deep) / 2; fits(middle) {
			deep = middle
		} else {
			shallow = middle
		}
	}
	low := m.with(func(p pose, _ float64) { r.crouch(p, deep) })
	low.stride *= crouchedStep(deep)
	return low
}

// crouchedStep is the share of its length that a step keeps in a crouch.
func crouchedStep(depth float64) float64 { return 1 - float64(0.5*min(2*depth, 1)) }

// crouch bends a pose by a depth from 0 to 1. The knees bend first, and the back most at the end.
func (r *rig) crouch(p pose, depth float64) {
	const (
		lowestHips = 0.42 // of a leg, above the ankles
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
	for _, j := range []int{r.head, r.arms[0].upper, r.arms[1].upper} {
		r.orientAs(p, j, own)
	}

	leg := r.legs[0].length(own)
	thighs := p[r.legs[0].upper].Pos.Lerp(p[r.legs[1].upper].Pos, 0.5)
	room := max(thighs.Z-r.legs[0].endOf(r.rest).Z-float64(lowestHips*leg), 0)
	// The hips go back as the head goes forward, so that it stays near the eye. Short legs must step back too.
	back := 0.75 * (p[r.head].Pos.X - own[r.head].Pos.X)
	stepBack := max(back-float64(0.4*leg), 0)
	p.move(geom.Vec3{X: -back, Z: -room * knees})
	for side := range r.legs {
		l := &r.legs[side]
		r.orientAs(p, l.upper, own)
		foot, floor := l.endOf(own), l.endOf(r.rest).Z
		foot.X = geom.Lerp(own[l.upper].Pos.X, foot.X, crouchedStep(depth)) - stepBack
		foot.Z = min(foot.Z, geom.Lerp(floor, foot.Z, crouchedStep(depth)))
		r.reach(p, l, foot, geom.Vec3{X: 1, Y: 0.3 * outward(side), Z: 0.5})
		if l.end != none {
			r.orient(p, l.end, r.rest[l.end].Rotation.Lerp(own[l.end].Rotation, 1-float64(0.8*knees)))
			low, _ := r.extentOf(p, up, []int{l.end})
			ownLow, _ := r.extentOf(own, up, []int{l.end})
			turned := p[l.end].Rotation
			r.reach(p, l, foot.Up(float64(ownLow*crouchedStep(depth))-low), geom.Vec3{X: 1, Y: 0.3 * outward(side), Z: 0.5})
			r.orient(p, l.end, turned)
		}
	}
}

// lying returns the trunk on its front with the chest raised by some degrees, and the head over the
// origin and tipped forward by some more.
func (r *rig) lying(arch, nod float64) pose {
	p := r.armsDown()
	r.turn(p, hips, about(left, 90))
	r.bendSpine(p, -arch)
	for _, j := range r.neck {
		r.orient(p, j, about(left, (90-arch+nod)/2).Mul(r.rest[j].Rotation))
	}
	r.orient(p, r.head, about(left, nod).Mul(r.rest[r.head].Rotation))
	for side, leg := range r.legs { // so that the toes point out, and the knees bend along the floor
		r.turn(p, leg.upper, about(ahead, 75*outward(side)))
	}
	low, _ := r.extentOf(p, up, slices.Concat([]int{hips, r.head, r.legs[0].upper, r.legs[1].upper}, r.spine))
	p.move(r.headCentre(p).Flat().Up(low).Scale(-1))
	return p
}

// proneLimbs lays the limbs of a lying trunk on the floor. The hands go where an aiming pose has them,
// if there is one. Each side's knee is drawn up by a share, and the other side's hand pulled back.
func (r *rig) proneLimbs(p pose, aim pose, drawn [2]float64) {
	for side := range 2 {
		leg := &r.legs[side]
		length := leg.length(p)
		foot := p[leg.upper].Pos.AddScaled(geom.Vec3{X: -0.96 + float64(0.3*drawn[side]), Y: 0.22 * outward(side)}, length)
		foot.Z = 0.6 * p[leg.upper].Pos.Z
		r.reach(p, leg, foot, geom.Vec3{Y: outward(side), Z: -0.1})
		r.liftLimb(p, leg)

		arm := &r.arms[side]
		length = arm.length(p)
		hand := geom.Vec3{X: 0.75 * length, Y: 0.6 * p[arm.upper].Pos.Y}
		if aim != nil {
			hand = arm.endOf(aim).Sub(aim[r.arms[0].upper].Pos.Lerp(aim[r.arms[1].upper].Pos, 0.5)).Flat()
		} else {
			r.pointLimb(p, arm, geom.Vec3{X: 0.5, Z: -1}, ahead)
		}
		hand.X += p[arm.upper].Pos.X - float64(0.25*length*drawn[1-side])
		hand.Z = 0.6 * p[arm.upper].Pos.Z
		if aim != nil {
			r.orientAs(p, arm.upper, aim)
			r.orientAs(p, arm.lower, aim)
		}
		r.reach(p, arm, hand, geom.Vec3{Y: 0.7 * outward(side), Z: -1})
		if aim != nil {
			r.orientAs(p, arm.end, aim)
		}
		r.liftLimb(p, arm)
	}
}

// lookingAhead returns a lying trunk that is raised on its elbows. One that would then be high,
// as a body with a large head is, stays flat.
func (r *rig) lookingAhead() pose {
	const highest = 0.4 // of the height

	p := r.lying(25, 5)
	if _, top := r.extentOf(p, up, []int{r.head}); top > highest*r.height {
		return r.lying(0, 20)
	}
	return p
}

func (r *rig) madeProne(aim pose) *motion {
	p := r.lookingAhead()
	r.proneLimbs(p, aim, [2]float64{})
	return still(p).described("lying on its front")
}

func (r *rig) madeCrawl(aim pose) *motion {
	crawl := still(r.lookingAhead()).with(func(p pose, phase float64) {
		_, cos := cycle(phase)
		r.proneLimbs(p, aim, [2]float64{(1 + cos) / 2, (1 - cos) / 2})
	})
	crawl.timing = sim.ByDistance
	crawl.stride = r.legs[0].length(r.rest)
	crawl.intervals = madeIntervals
	return crawl.described("a crawl on its front")
}

// proneDeath returns a prone body that has gone limp.
func (r *rig) proneDeath() *motion {
	p := r.lying(0, 85)
	r.proneLimbs(p, nil, [2]float64{0.5, 0})
	dead := still(p)
	dead.unbent = true
	return dead.described("lying limp")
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
