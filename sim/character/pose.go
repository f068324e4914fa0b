package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func (p pose) move(by geom.Vec3) {
	for i := range p {
		p[i].Pos = p[i].Pos.Add(by)
	}
}

// turn rotates a joint where it is, with all that hangs on it.
func (r *rig) turn(p pose, j int, by geom.Quat) {
	pivot := p[j].Pos
	for _, i := range r.joints[j].below {
		p[i] = sim.JointPose{Pos: pivot.Add(by.Rotate(p[i].Pos.Sub(pivot))), Rotation: by.Mul(p[i].Rotation).Unit()}
	}
}

// orient turns a joint to an orientation. It does nothing for none.
func (r *rig) orient(p pose, j int, to geom.Quat) {
	if j != none {
		r.turn(p, j, to.Mul(p[j].Rotation.Inverse()))
	}
}

// orientAs turns a joint as another pose has it.
func (r *rig) orientAs(p pose, j int, other pose) {
	if j != none {
		r.orient(p, j, other[j].Rotation)
	}
}

// pointLimb turns each bone of a limb to a direction.
func (r *rig) pointLimb(p pose, l *limb, upper, lower geom.Vec3) {
	r.turn(p, l.upper, between(p[l.lower].Pos.Sub(p[l.upper].Pos), upper))
	r.turn(p, l.lower, between(l.endOf(p).Sub(p[l.lower].Pos), lower))
}

// reach brings a limb's end as near to a target as it goes, with the knee or elbow toward some direction.
func (r *rig) reach(p pose, l *limb, target, bendToward geom.Vec3) {
	start := p[l.upper].Pos
	upper, lower := start.Dist(p[l.lower].Pos), p[l.lower].Pos.Dist(l.endOf(p))
	way := target.Sub(start).Unit()
	distance := min(max(target.Dist(start), 1.05*math.Abs(upper-lower), 0.1*upper), 0.995*(upper+lower))
	along := (float64(upper*upper) - float64(lower*lower) + float64(distance*distance)) / (2 * distance)
	aside := math.Sqrt(max(float64(upper*upper)-float64(along*along), 0))
	middle := way.Scale(along).AddScaled(across(bendToward, way).Unit(), aside)
	r.pointLimb(p, l, middle, way.Scale(distance).Sub(middle))
}

// bendSpine tips the chest forward by some degrees, shared among the joints up to it.
func (r *rig) bendSpine(p pose, degrees float64) {
	for _, j := range r.spine {
		r.turn(p, j, about(left, degrees/float64(len(r.spine))))
	}
}

// local returns a joint relative to its parent.
func (r *rig) local(p pose, j int) sim.JointPose {
	parent := r.joints[j].parent
	if parent == none {
		return p[j]
	}
	return sim.JointPose{Pos: toLocal(&p[parent], p[j].Pos), Rotation: p[parent].Rotation.Inverse().Mul(p[j].Rotation)}
}

// assemble returns the pose that has each joint as given relative to its parent.
func (r *rig) assemble(local func(j int) sim.JointPose) pose {
	p := make(pose, len(r.joints))
	for j := range p {
		p[j] = local(j)
		if parent := r.joints[j].parent; parent != none {
			p[j] = sim.JointPose{Pos: p[parent].Point(p[j].Pos), Rotation: p[parent].Rotation.Mul(p[j].Rotation).Unit()}
		}
	}
	return p
}

// blend returns a pose part of the way to another.
func (r *rig) blend(from, to pose, t float64) pose {
	return r.assemble(func(j int) sim.JointPose {
		a, b := r.local(from, j), r.local(to, j)
		return sim.JointPose{Pos: a.Pos.Lerp(b.Pos, t), Rotation: a.Rotation.Lerp(b.Rotation, t)}
	})
}

// extent returns how far the body reaches along a direction, each way.
func (r *rig) extent(p pose, direction geom.Vec3) (low, high float64) {
	return r.extentOf(p, direction, r.joints[hips].below)
}

func (r *rig) extentOf(p pose, direction geom.Vec3, joints []int) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, j := range joints {
		way := p[j].Rotation.Inverse().Rotate(direction)
		origin := p[j].Pos.Dot(direction)
		for _, b := range r.joints[j].hull {
			at := origin + b.centre.Dot(way)
			low = min(low, at-b.radius)
			high = max(high, at+b.radius)
		}
	}
	return low, high
}

// headCentre returns the middle of the head's skin.
func (r *rig) headCentre(p pose) geom.Vec3 {
	var sum geom.Vec3
	hull := r.joints[r.head].hull
	for _, b := range hull {
		sum = sum.Add(b.centre)
	}
	return p[r.head].Point(sum.Scale(1 / float64(len(hull))))
}

// apart returns the most that a joint, or skin near it, differs between two poses.
func (r *rig) apart(a, b pose) (most float64) {
	lever := r.height / 10
	for j := range a {
		most = max(most, a[j].Pos.Dist(b[j].Pos)+float64(lever*angleBetween(a[j].Rotation, b[j].Rotation)))
	}
	return most
}

// liftLimb turns each joint of a limb up until its skin is out of the floor.
func (r *rig) liftLimb(p pose, l *limb) {
	const steepest = 0.9 // the sine of the largest turn

	for _, j := range slices.DeleteFunc([]int{l.upper, l.lower, l.end}, func(j int) bool { return j == none }) {
		var bone geom.Vec3
		for _, b := range r.joints[j].hull {
			bone = bone.Add(p[j].Rotation.Rotate(b.centre))
		}
		size := bone.Len() / float64(max(len(r.joints[j].hull), 1))
		outward := bone.Flat().Unit()
		for range 3 {
			sin := 0.0
			for _, b := range r.joints[j].hull {
				at := p[j].Point(b.centre)
				sin = max(sin, (b.radius-at.Z)/max(at.Sub(p[j].Pos).Dot(outward), size))
			}
			if sin > 0 {
				r.turn(p, j, between(outward, outward.Up(min(sin, steepest)/2)))
			}
		}
	}
}
