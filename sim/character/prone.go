package character

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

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
