package bench

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// This file is the truth of [Sight]. It shares no code with the server's culling.

// raySpacing is about the most metres between neighbouring points of a hitbox that rays are cast to.
const raySpacing = 0.06

// sightRays finds whether any part of a body can be seen from a camera, whichever way that faces.
//
// A body has some hundreds of points, and most bodies are hidden. So the triangles that stopped rays are
// remembered, and no ray is cast to a point or a whole hitbox in the shadow of one. That changes no answer.
type sightRays struct {
	level *level.Level // as it blocks sight

	camera   geom.Vec3
	covers   []geom.Box
	entities sim.EntityView

	// Of the body that is being looked at.
	hitboxes []geom.Capsule
	props    []sim.Prop // that may be in the way
	shadows  []shadow   // of the first of its remembered blockers

	points []geom.Vec3
	near   []geom.Triangle
}

// rayMemory is what speeds up the next look at the same body.
type rayMemory struct {
	blockers []geom.Triangle // the most useful first
	hitbox   int             // that was last seen
}

// sightedPoint is a point of a hitbox that a ray reached.
type sightedPoint struct {
	hitbox int
	point  geom.Vec3
}

func (s *sightRays) setScene(camera geom.Vec3, covers []geom.Box, entities sim.EntityView) {
	s.camera = camera
	s.covers = covers
	s.entities = entities
}

// look returns a point of a body that is in sight, if there is any.
func (s *sightRays) look(shape *sim.Shape, pose *sim.Pose, memory *rayMemory) (seen sightedPoint, visible bool) {
	s.place(shape, pose)
	first := memory.hitbox
	for turn := range s.hitboxes {
		i := (first + turn) % len(s.hitboxes)
		if s.isShadowed(s.hitboxes[i], memory) {
			continue
		}
		s.points = appendFacingPoints(s.points[:0], s.hitboxes[i], s.camera)
		for _, point := range s.points {
			if !s.isShadowed(geom.Capsule{Segment: geom.Segment{A: point, B: point}}, memory) && s.reaches(point, memory) {
				memory.hitbox = i
				return sightedPoint{i, point}, true
			}
		}
	}
	return seen, false
}

// exposure returns the share of a body's points that are in sight. It casts a ray to each.
func (s *sightRays) exposure(shape *sim.Shape, pose *sim.Pose) float64 {
	s.place(shape, pose)
	s.points = s.points[:0]
	for _, hitbox := range s.hitboxes {
		s.points = appendFacingPoints(s.points, hitbox, s.camera)
	}
	reached := 0
	for _, point := range s.points {
		reached += count(s.reaches(point, nil))
	}
	return float64(reached) / float64(max(len(s.points), 1))
}

// place poses a body, and finds the props between it and the camera.
func (s *sightRays) place(shape *sim.Shape, pose *sim.Pose) {
	s.hitboxes = shape.Place(s.hitboxes[:0], *pose)
	s.shadows = s.shadows[:0]
	between := geom.BoxAt(s.camera)
	for _, hitbox := range s.hitboxes {
		bounds := hitbox.Bounds()
		between = between.With(bounds.Min).With(bounds.Max)
	}
	s.props = s.entities.AppendNear(s.props[:0], between, level.Sight)
	for i, cover := range s.covers {
		if cover.Overlaps(between) {
			s.props = append(s.props, sim.CoverProp(i, cover))
		}
	}
}

// reaches casts a ray to a point. If the level stops it, memory gets the triangle, unless it is nil.
func (s *sightRays) reaches(point geom.Vec3, memory *rayMemory) bool {
	ray := geom.Ray{Origin: s.camera, Dir: point.Sub(s.camera).Unit()}
	reach := point.Dist(s.camera)
	hit, blocked := s.level.Cast(ray, reach)
	if blocked {
		if memory != nil {
			s.remember(ray.At(hit.Distance), point, memory)
		}
		return false
	}
	for i := range s.props {
		if _, blocked := s.props[i].Cast(ray, reach); blocked {
			return false
		}
	}
	return true
}

// remember finds the triangle at a hit that hides a point, and makes it the first blocker.
func (s *sightRays) remember(hit, hidden geom.Vec3, memory *rayMemory) {
	const most = 24 // blockers

	s.near = s.level.Near(s.near[:0], geom.BoxAt(hit).Grow(geom.Slop))
	for _, triangle := range s.near {
		if cast := shadowOf(&triangle, s.camera); cast.holds(hidden, 0) {
			memory.blockers = slices.Insert(memory.blockers[:min(len(memory.blockers), most-1)], 0, triangle)
			s.shadows = slices.Insert(s.shadows[:min(len(s.shadows), most-1)], 0, cast)
			return
		}
	}
}

// isShadowed reports whether one remembered triangle hides all of a capsule. That one becomes the first.
func (s *sightRays) isShadowed(capsule geom.Capsule, memory *rayMemory) bool {
	for i := range memory.blockers {
		if i == len(s.shadows) {
			s.shadows = append(s.shadows, shadowOf(&memory.blockers[i], s.camera))
		}
		if cast := &s.shadows[i]; cast.holds(capsule.A, capsule.Radius) && cast.holds(capsule.B, capsule.Radius) {
			moveToFront(memory.blockers, i)
			moveToFront(s.shadows, i)
			return true
		}
	}
	return false
}

func moveToFront[T any](list []T, i int) {
	if i > 0 {
		moved := list[i]
		copy(list[1:], list[:i])
		list[0] = moved
	}
}

// shadow is the space that a triangle hides from a camera: what is inside four planes.
type shadow [4]struct {
	inward geom.Vec3
	offset float64
}

func shadowOf(t *geom.Triangle, camera geom.Vec3) (s shadow) {
	a := t.A.Sub(camera)
	b := t.B.Sub(camera)
	c := t.C.Sub(camera)
	if a.Cross(b).Dot(c) < 0 {
		b, c = c, b
	}
	for i, normal := range [...]geom.Vec3{a.Cross(b), b.Cross(c), c.Cross(a), b.Sub(a).Cross(c.Sub(a))} {
		s[i].inward = normal.Unit()
		s[i].offset = s[i].inward.Dot(camera)
	}
	s[3].offset = s[3].inward.Dot(t.A)
	return s
}

// holds reports whether all of a sphere is in the shadow.
func (s *shadow) holds(centre geom.Vec3, radius float64) bool {
	const rounding = 1e-6 // metres

	for i := range s {
		if s[i].inward.Dot(centre)-s[i].offset < radius+rounding {
			return false
		}
	}
	return true
}

// appendFacingPoints appends points that cover the side of a capsule that faces a camera, and its whole outline.
func appendFacingPoints(dst []geom.Vec3, capsule geom.Capsule, camera geom.Vec3) []geom.Vec3 {
	const mostAcross = 8 // steps in a radius, which bounds the work for the hull of a vehicle

	axis := capsule.B.Sub(capsule.A)
	toward := camera.Sub(capsule.A.Lerp(capsule.B, 0.5)).Unit()
	side := axis.Cross(toward).Unit()
	for _, other := range [...]geom.Vec3{{X: 1}, {Y: 1}} { // for a sphere, or a capsule that is seen end on
		if side == (geom.Vec3{}) {
			side = other.Cross(toward).Unit()
		}
	}
	along := toward.Cross(side) // the axis as it appears
	radius := capsule.Radius
	across := min(max(int(math.Ceil(radius/raySpacing)), 1), mostAcross)
	spacing := max(raySpacing, radius/mostAcross)

	rows := max(int(math.Ceil(axis.Len()/spacing)), 1)
	for column := range 2*across + 1 {
		share := float64((column+across)%(2*across+1)-across) / float64(across) // from the middle out
		offset := side.Scale(share*radius).AddScaled(toward, math.Sqrt(1-share*share)*radius)
		for row := range rows + 1 {
			dst = append(dst, capsule.A.AddScaled(axis, float64(row)/float64(rows)).Add(offset))
		}
	}
	for ring := 1; ring <= across; ring++ { // half rings on the two ends
		share := float64(ring) / float64(across)
		bulge := toward.Scale(math.Sqrt(1-share*share) * radius)
		for _, turn := range halfRings[ring] {
			offset := bulge.AddScaled(side, turn.cos*share*radius)
			out := along.Scale(turn.sin * share * radius)
			dst = append(dst, capsule.B.Add(offset).Add(out), capsule.A.Add(offset).Sub(out))
		}
	}
	return dst
}

type sinCos struct{ sin, cos float64 }

// halfRings has the directions of the points between the two ends of a half ring, by its radius in steps.
var halfRings = func() (rings [9][]sinCos) {
	for ring := range rings {
		for step := 1; step < 4*ring; step++ {
			sin, cos := math.Sincos(math.Pi * float64(step) / float64(4*ring))
			rings[ring] = append(rings[ring], sinCos{sin, cos})
		}
	}
	return rings
}()
