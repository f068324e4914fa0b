// Package diagnose tells from a level's geometry that its file was read with the
// wrong axis up or at the wrong scale. Where it cannot tell, it finds no fault.
package diagnose

import (
	"iter"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/level/sky"
)

// Bodies is the range of the sizes, in metres, that a level may be made for.
type Bodies struct{ Smallest, Largest float64 }

// Finding is how a level should have been read, which may be how it was.
type Finding struct {
	importer.Options
	Unit  string  // the name of the unit that Scale is the length of, if it has changed
	Width float64 // metres across the level as it was read, without its sky
	Walls float64 // and the usual height of its walls; 0 if it has none
}

// Level examines a level that was read with some options.
func Level(l *level.Level, read importer.Options, bodies Bodies) Finding {
	s := newScene(l)
	found := Finding{Options: read}
	up := geom.Vec3{Z: 1}

	// This is where the file's other axis points in the world.
	other := importer.ZUp
	otherUp := geom.Vec3{X: -1}
	if read.Up == importer.ZUp {
		other = importer.YUp
		otherUp = geom.Vec3{X: 1}
	}
	if s.liesOnItsSide(otherUp, bodies) {
		found.Up = other
		up = otherUp
	}

	m := s.measure(up)
	found.Width = m.width
	found.Walls = m.wallHeight()
	if m.tooLarge(bodies.Largest) || m.tooSmall(bodies.Smallest) {
		if u, ok := m.likeliestUnit(read.Scale); ok {
			found.Scale = u.metres
			found.Unit = u.name
		}
	}
	return found
}

// scene is a level without its skybox.
type scene struct {
	level  *level.Level
	sky    *sky.Sky
	bounds geom.Box
}

func newScene(l *level.Level) *scene {
	const flattest = 0.4 // a shell whose least extent is a smaller share of its greatest is a hall
	size := l.Bounds().Max.Sub(l.Bounds().Min)
	found := sky.Find(l)
	if found.IsRoom || min(size.X, size.Y, size.Z) < flattest*max(size.X, size.Y, size.Z) {
		found = &sky.Sky{Contents: l.Bounds()}
	}
	return &scene{level: l, sky: found, bounds: found.Contents}
}

func (s *scene) size() geom.Vec3 { return s.bounds.Max.Sub(s.bounds.Min) }

func (s *scene) triangles() iter.Seq[geom.Triangle] {
	return func(yield func(geom.Triangle) bool) {
		for t := range s.level.Triangles() {
			if !s.sky.Has(t) && !yield(t) {
				return
			}
		}
	}
}

// cast returns a hit at an infinite distance if the ray escapes.
func (s *scene) cast(from, dir geom.Vec3) level.Hit {
	ray := geom.Ray{Origin: from, Dir: dir}
	hit, ok := s.level.Cast(ray, math.Inf(1))
	if !ok || s.sky.IsHit(ray, hit) {
		return level.Hit{Distance: math.Inf(1)}
	}
	return hit
}

func (s *scene) escapes(from, dir geom.Vec3) bool { return math.IsInf(s.cast(from, dir).Distance, 1) }
