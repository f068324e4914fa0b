package bench

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// thinWallsOf returns a landmark for each place where the level has walls that bullets go through.
func thinWallsOf(l *level.Level) (walls []landmark) {
	const (
		apart   = 6 // metres
		most    = 4 // so that a level made of such walls still has a short tour
		upright = 0.5
	)
	for face, surface := range l.AllTriangles() {
		normal := face.B.Sub(face.A).Cross(face.C.Sub(face.A)).Unit()
		box := face.Bounds()
		pos := box.Min.Lerp(box.Max, 0.5).Flat().Up(box.Min.Z)
		known := slices.ContainsFunc(walls, func(wall landmark) bool { return wall.pos.Dist(pos) < apart })
		if l.Surfaces()[surface].Penetration > 0 && math.Abs(normal.Z) < upright && !known && len(walls) < most {
			walls = append(walls, landmark{pos: pos, solid: true})
		}
	}
	return walls
}

// opaqueOf returns what shooters cannot see through. They aim through walls that bullets go through.
func opaqueOf(l *level.Level) (*level.Level, error) {
	if !slices.ContainsFunc(l.Surfaces(), func(s level.Surface) bool { return s.Penetration > 0 }) {
		return l.For(level.Sight), nil
	}
	var faces []geom.Triangle
	for face, i := range l.AllTriangles() {
		if surface := &l.Surfaces()[i]; surface.Blocks&level.Sight != 0 && surface.Penetration == 0 {
			faces = append(faces, face)
		}
	}
	if len(faces) == 0 {
		return l.For(level.Sight), nil
	}
	return level.NewWith(level.Content{Triangles: faces})
}
