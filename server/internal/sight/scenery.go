package sight

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// scenery is the level and the props, and the count of the work that is done on them.
type scenery struct {
	level    *level.Level
	opaque   *level.Level // its layer that blocks sight
	walls    *wallTree
	covers   []sim.Cover
	entities *sim.Entities // or nil
	rate     sim.Rate

	now  sim.Tick
	work int64

	found []sim.Prop // scratch space
}

// The work of each step. The unit is about 0.14 µs in a level of 60,000 triangles.
const (
	pairWork    = 1
	blockerWork = 2 // of one against the points of a pair
	shadowWork  = 1
	propWork    = 1
	wallWork    = 6
	rayWork     = 14
	stepWork    = 4 // a short ray
	sectionWork = 10
	poseWork    = 20
)

// blockerID names a wall by its index plus one, or a face of the level by a higher number. It is 0 for none.
type blockerID uint32

// load makes b the blocker that an id names.
func (s *scenery) load(b *blocker, id blockerID) {
	if index := int(id) - 1; index < len(s.walls.walls) {
		*b = s.walls.walls[index].blocker
	} else {
		*b = triangleBlocker(s.opaque.Face(index - len(s.walls.walls)))
	}
}

// blockerBetween returns a piece of the level that hides two points from each other, or 0. It prefers a large one.
func (s *scenery) blockerBetween(from, to *geom.Vec3) blockerID {
	s.work += wallWork
	if index := s.walls.largestBetween(from, to); index >= 0 {
		return blockerID(index + 1)
	}
	s.work += rayWork
	ray, length := rayBetween(*from, *to)
	if index, met := s.opaque.FirstFace(ray, length); met {
		return blockerID(len(s.walls.walls) + index + 1)
	}
	return 0
}

func rayBetween(from, to geom.Vec3) (ray geom.Ray, length float64) {
	way := to.Sub(from)
	return geom.Ray{Origin: from, Dir: way.Unit()}, way.Len()
}

// movingProp is a prop, and how far it goes before the next test.
type movingProp struct {
	sim.Prop
	travel geom.Vec3
}

// blocks reports whether the prop is in the way of a ray at both ends of its travel.
func (p *movingProp) blocks(ray geom.Ray, length float64) bool {
	distance, met := p.Cast(ray, length)
	if met && p.travel != (geom.Vec3{}) {
		ray.Origin = ray.Origin.Sub(p.travel)
		distance, met = p.Cast(ray, length)
	}
	return met && distance > 0
}

// travelOf returns how far a prop goes from now until a tick. That of none is zero.
func (s *scenery) travelOf(id sim.PropID, until sim.Tick) geom.Vec3 {
	if index, isCover := id.Cover(); isCover {
		cover := &s.covers[index]
		return cover.At(s.rate, until.Time()).Min.Sub(cover.At(s.rate, s.now.Time()).Min)
	}
	if id == 0 || s.entities == nil {
		return geom.Vec3{}
	}
	e := s.entities.Latest(int(id))
	if e == nil {
		return geom.Vec3{}
	}
	return e.Path.At(until.Time()).Sub(e.Path.At(s.now.Time()))
}

// propsAlong returns at least the props that block sight along a ray. They are valid until the next search.
func (s *scenery) propsAlong(ray geom.Ray, length float64) []sim.Prop {
	view := s.entities.ViewAt(s.now.Time())
	s.found = view.AppendAlong(s.found[:0], ray, length, level.Sight)
	for i := range s.covers {
		s.found = append(s.found, sim.CoverProp(i, s.covers[i].At(s.rate, s.now.Time())))
	}
	s.work += int64(propWork * len(s.found))
	return s.found
}

// appendStill appends the props in a box that block one thing, and stay where they are until a tick.
func (s *scenery) appendStill(dst []sim.Prop, box geom.Box, what level.Blocks, until sim.Tick) []sim.Prop {
	view := s.entities.ViewAt(s.now.Time())
	s.found = view.AppendNear(s.found[:0], box, what)
	for i := range s.covers {
		if at := s.covers[i].At(s.rate, s.now.Time()); at.Overlaps(box) {
			s.found = append(s.found, sim.CoverProp(i, at))
		}
	}
	for i := range s.found {
		id := s.found[i].ID
		if s.travelOf(id, until) == (geom.Vec3{}) && s.travelOf(id, (s.now+until)/2) == (geom.Vec3{}) {
			dst = append(dst, s.found[i])
		}
	}
	return dst
}
