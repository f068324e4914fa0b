// Package sky finds the skyboxes, sky domes and outer shells of a level: the
// convex meshes that are around the rest of it, whichever way they face, and
// boxes of separate slabs or sheets.
// They are as solid as anything else, but say nothing of where a game is played.
package sky

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Sky is the shells of one level, of which there may be none. It is immutable.
type Sky struct {
	// Contents is the bounds of all else in the level.
	Contents geom.Box
	// IsRoom is set if the contents stand on a shell's own floor.
	IsRoom bool

	triangles map[geom.Triangle]bool
	shells    []*level.Level // from the outside in
}

// minSkyHeight is the height in metres from which a shell is too tall to be a hall.
const minSkyHeight = 25

// Find returns the sky of l.
func Find(l *level.Level) *Sky {
	const maxShells = 4
	s := &Sky{Contents: l.Bounds(), triangles: map[geom.Triangle]bool{}}
	if m := boxOfSlabs(l); m != nil {
		s.addIfShell(l, m)
	}
	meshes := largestMeshes(l, s.Has)
	for _, m := range meshes[:min(len(meshes), maxShells)] {
		if m.convex() {
			s.addIfShell(l, m)
		}
	}
	if len(s.shells) > 0 {
		s.IsRoom = s.carriesContents()
	}
	return s
}

// Has reports whether a triangle of the level is part of the sky.
func (s *Sky) Has(t geom.Triangle) bool { return len(s.shells) > 0 && s.triangles[t] }

// IsHit reports whether the hit of a ray that was cast into the level is on the sky.
func (s *Sky) IsHit(ray geom.Ray, hit level.Hit) bool {
	for _, shell := range s.shells {
		if _, ok := shell.Cast(ray, hit.Distance+geom.Slop); ok {
			return true
		}
	}
	return false
}

func (s *Sky) addIfShell(l *level.Level, m *mesh) {
	shell, err := level.New(m.triangles, nil)
	if err != nil || !surroundsItsCentre(shell) {
		return
	}
	for _, t := range m.triangles {
		s.triangles[t] = true
	}
	if contents, ok := s.surrounded(l, m.bounds); ok {
		s.Contents = contents
		s.shells = append(s.shells, shell)
		return
	}
	for _, t := range m.triangles {
		delete(s.triangles, t)
	}
}

// surroundsItsCentre reports whether a mesh is on every side of its own centre.
func surroundsItsCentre(shell *level.Level) bool {
	centre := shell.Bounds().Min.Lerp(shell.Bounds().Max, 0.5)
	// Off the axes, so that no ray runs through a seam.
	directions := [...]geom.Vec3{{X: 1, Y: 0.03, Z: 0.01}, {X: -1, Y: 0.03, Z: 0.01}, {X: 0.03, Y: 1, Z: 0.01}, {X: 0.03, Y: -1, Z: 0.01}}
	for _, dir := range directions {
		if _, ok := shell.Cast(geom.Ray{Origin: centre, Dir: dir.Unit()}, math.Inf(1)); !ok {
			return false
		}
	}
	return true
}

// surrounded returns the bounds of what is not sky, and whether a shell's bounds are
// around that. The ground may reach out from under a shell that towers over the rest.
func (s *Sky) surrounded(l *level.Level, shell geom.Box) (contents geom.Box, ok bool) {
	const footing = 0.02 // of a dome's height: the thickness of the ground that it stands on
	height := shell.Max.Z - shell.Min.Z
	around := shell.Grow(geom.Slop)
	around.Min.Z -= float64(footing * height)

	var inside, all int
	for t := range l.Triangles() {
		if s.triangles[t] {
			continue
		}
		box := t.Bounds()
		if all == 0 {
			contents = box
		}
		contents = contents.With(box.Min).With(box.Max)
		all++
		if around.With(box.Min).With(box.Max) == around {
			inside++
		}
	}
	towers := height >= minSkyHeight && contents.Max.Z-shell.Min.Z < float64(0.75*height)
	allInside := all > 0 && inside == all
	return contents, allInside || inside > all/2 && towers
}

func (s *Sky) carriesContents() bool {
	const gap = 0.01 // of the shell's height
	shell := s.shells[len(s.shells)-1]
	reach := float64(gap * (shell.Bounds().Max.Z - shell.Bounds().Min.Z))
	base := s.Contents.Min.Lerp(s.Contents.Max, 0.5)
	base.Z = s.Contents.Min.Z
	_, ok := shell.Cast(geom.Ray{Origin: base.Up(float64(3 * reach)), Dir: geom.Vec3{Z: -1}}, 4*reach)
	return ok
}
