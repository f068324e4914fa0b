package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// minCeilingTilt is how far down the normal of a ceiling points at least; a steeper
// one is a wall. So ducking under a ceiling is at most four times the level move.
const minCeilingTilt = 0.25

// groundSlide is a grounded body's move, from one contact to the next.
type groundSlide struct {
	motion
	wish  geom.Vec3  // the velocity before any wall
	walls clipPlanes // as if they were upright

	move  geom.Vec3 // the next sweep
	share float64   // of the time left, which that takes

	// followed is the floor, step or ceiling that the body is against and that move runs along, if any.
	followed  plane
	isCeiling bool
}

// slideOnGround moves a grounded body by its level velocity. Its height is free: it
// goes up ramps and steps and down under ceilings at no cost in speed. Walls slow it,
// and so does a place where floor and ceiling leave it no room.
func (c *collider) slideOnGround(m motion) motion {
	s := groundSlide{motion: m, wish: m.vel, move: m.wholeMove(), share: 1}
	for range maxBumps {
		contact, hit := c.sweep(s.pos, s.move)
		if !hit && s.share == 1 {
			s.pos = s.pos.Add(s.move)
			break
		}
		if !hit { // it is level with the top of a step
			s.advance(1)
			s.goLevel()
			continue
		}
		s.advance(contact.Fraction)

		met := contact.plane()
		if met.normal.Z >= c.slopeCos || met.normal.Z <= -minCeilingTilt {
			s.meetSlope(met)
		} else if rise := c.stepRise(s.pos, contact); rise > 0 {
			s.meetStep(met, rise)
		} else {
			s.meetWall(met)
		}
	}
	s.time = 0
	return s.motion
}

// advance takes a fraction of the move.
func (s *groundSlide) advance(fraction float64) {
	made := s.move.Scale(fraction)
	s.pos = s.pos.Add(made)
	s.move = s.move.Sub(made)
	s.walls.moved(made)
	if made.Len() > geom.Slop {
		s.followed = plane{}
	}
	used := float64(s.share * fraction)
	s.time = float64(s.time * (1 - used))
	if s.share < 1 {
		s.share = (s.share - used) / (1 - used)
	}
}

// goLevel makes the next move a level one, for all the time that is left.
func (s *groundSlide) goLevel() {
	s.move = s.vel.Scale(s.time).Add(s.walls.pushOut())
	s.share = 1
	s.followed = plane{}
}

// meetSlope follows walkable ground or a ceiling.
func (s *groundSlide) meetSlope(met plane) {
	following := s.follow(met, met.normal.Z < 0)
	if following {
		s.move.Z = (s.followed.push - s.move.Dot(met.normal)) / met.normal.Z
	}
}

// meetStep follows the face or rim of a step whose top is rise above the feet.
func (s *groundSlide) meetStep(met plane, rise float64) {
	following := s.follow(met, false)
	if following {
		s.move, s.share = upStep(s.move, met.normal, rise)
	}
}

// follow starts a level move that is to be bent along a surface. If the body is between
// a floor and a ceiling that close in, it is stopped as by a wall, and follow returns false.
func (s *groundSlide) follow(met plane, isCeiling bool) bool {
	before := s.followed
	squeezed := before != (plane{}) && s.isCeiling != isCeiling
	s.goLevel()
	if squeezed {
		if wall := pinchWall(before, met); !s.allowedBy(wall) {
			s.addWall(wall)
			return false
		}
		met.push = 0 // it would lead into the other
	}
	s.followed = met
	s.isCeiling = isCeiling
	return true
}

// meetWall slides along what is too steep to walk on.
func (s *groundSlide) meetWall(met plane) {
	if s.followed == (plane{}) || !s.allowedBy(met.asWall()) {
		s.addWall(met.asWall())
		return
	}
	// The wall leans, and only the way up or down leads into it.
	var both clipPlanes
	both.add(s.followed)
	both.add(met)
	s.move = both.clip(s.move).Add(both.pushOut())
}

// allowedBy reports whether the body's velocity stays out of an upright wall.
func (s *groundSlide) allowedBy(wall plane) bool { return s.vel.Dot(wall.normal) >= -1e-9 }

func (s *groundSlide) addWall(wall plane) {
	s.walls.add(wall)
	s.vel = s.walls.clip(s.wish)
	s.goLevel()
}

// upStep bends a level move up the face or rim of a step, by at most rise. If it
// gets to the top sooner, it returns only that share of the move.
func upStep(level, normal geom.Vec3, rise float64) (move geom.Vec3, share float64) {
	needed := -level.Dot(normal)       // along the normal, to stay out of the step
	gained := float64(rise * normal.Z) // along it, by rising to the top
	switch {
	case needed <= 0:
		return level, 1
	case needed <= gained:
		return level.Up(needed / normal.Z), 1
	case gained >= 0:
		share = gained / needed
		return level.Scale(share).Up(rise), share
	}
	back := normal.Flat() // the face overhangs
	return back.Scale(-gained / back.Dot(back)).Up(rise), 0
}

// pinchWall returns the upright wall that a floor and a ceiling make where a body touches
// both. If they are parallel it has no normal.
func pinchWall(a, b plane) plane {
	const parallel = 1e-4

	// In this sum of the two, the vertical parts cancel.
	weightA, weightB := math.Abs(b.normal.Z), math.Abs(a.normal.Z)
	sum := a.normal.Scale(weightA).AddScaled(b.normal, weightB).Flat()
	length := sum.Len()
	if length < parallel {
		return plane{}
	}
	push := (float64(a.push*weightA) + float64(b.push*weightB)) / length
	return plane{sum.Unit(), min(push, maxPush)}
}
