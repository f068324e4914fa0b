package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// still is the speed in m/s that counts as none.
const still = 1e-6

// support is a surface that a ball leans on.
type support struct {
	normal geom.Vec3
	vel    geom.Vec3
	prop   sim.PropID // 0 for the level
}

// lacking returns by how many m/s a velocity falls short of staying out of the surface.
func (s *support) lacking(vel geom.Vec3) float64 { return s.vel.Sub(vel).Dot(s.normal) }

// slow returns a velocity after friction has taken up to some m/s from its slip over the surface.
func (s *support) slow(vel geom.Vec3, loss float64) geom.Vec3 {
	slip := vel.Sub(s.vel)
	speed := slip.Len()
	if speed < loss+still {
		return s.vel
	}
	return vel.AddScaled(slip, -loss/speed)
}

// supports are the surfaces that a ball has leant on in one step.
type supports struct {
	all   [maxContacts]support
	count int
}

func (s *supports) add(surface support) {
	s.all[s.count] = surface
	s.count++
}

// slide returns what the supports and their friction make of a velocity, and the one that bears
// most of that, or nil. ok is false if they close in on the ball, so that no velocity will do.
func (s *supports) slide(wanted geom.Vec3, friction float64) (vel geom.Vec3, main *support, ok bool) {
	vel, ok = s.allow(wanted)
	push := vel.Sub(wanted)
	if !ok || push == (geom.Vec3{}) {
		return vel, nil, ok
	}
	for i := range s.count {
		if main == nil || s.all[i].normal.Dot(push) > main.normal.Dot(push) {
			main = &s.all[i]
		}
	}
	vel, ok = s.allow(main.slow(vel, float64(friction*push.Len())))
	return vel, main, ok
}

// allow returns the velocity that is nearest to another, of those that go into no support. It
// runs along one of them, along the crease of two, or keeps to the corner of three.
func (s *supports) allow(wanted geom.Vec3) (vel geom.Vec3, ok bool) {
	if s.permit(wanted) {
		return wanted, true
	}
	least := math.Inf(1)
	try := func(change geom.Vec3) {
		if size := change.Len(); size < least && s.permit(wanted.Add(change)) {
			least = size
			vel = wanted.Add(change)
		}
	}
	for i := range s.count {
		a := &s.all[i]
		try(a.normal.Scale(a.lacking(wanted)))
		for j := range i {
			b := &s.all[j]
			crease := support{normal: a.normal.Cross(b.normal).Unit(), vel: wanted}
			if change, meet := cornerOf(a, b, &crease, wanted); meet {
				try(change)
			}
			for k := range j {
				if change, meet := cornerOf(a, b, &s.all[k], wanted); meet {
					try(change)
				}
			}
		}
	}
	return vel, !math.IsInf(least, 1)
}

func (s *supports) permit(vel geom.Vec3) bool {
	const rounding = 1e-9 // m/s
	for i := range s.count {
		if s.all[i].lacking(vel) > rounding {
			return false
		}
	}
	return true
}

// cornerOf returns the change to a velocity that has it neither enter nor leave three surfaces, unless they have no corner.
func cornerOf(a, b, c *support, vel geom.Vec3) (change geom.Vec3, meet bool) {
	const flat = 1e-4 // the volume of three normals that are as good as in one plane

	volume := a.normal.Dot(b.normal.Cross(c.normal))
	if math.Abs(volume) < flat {
		return change, false
	}
	change = b.normal.Cross(c.normal).Scale(a.lacking(vel))
	change = change.AddScaled(c.normal.Cross(a.normal), b.lacking(vel))
	change = change.AddScaled(a.normal.Cross(b.normal), c.lacking(vel))
	return change.Scale(1 / volume), true
}
