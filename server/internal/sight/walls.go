package sight

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// A level's walls and floors are cut into many triangles, and few of those hide a whole body. This file finds
// the largest rectangles that the triangles of each plane cover together.

const (
	leastFaceArea = 0.005   // m² of a triangle that is merged with others
	mostFaces     = 200_000 // that are, the largest first
	leastWallArea = 0.5     // m²
	mostWalls     = 8192
)

// wall is a large blocker.
type wall struct {
	blocker
	bounds geom.Box
	area   float64
}

type face struct {
	geom.Triangle
	area  float64
	plane [4]int64 // its normal and its distance from the origin, rounded
}

// findWalls returns the largest blockers of a level. They overlap.
func findWalls(l *level.Level) (walls []wall) {
	faces := largestFaces(l)
	slices.SortStableFunc(faces, func(a, b face) int { return slices.Compare(a.plane[:], b.plane[:]) })
	for len(faces) > 0 {
		n := 1
		for n < len(faces) && faces[n].plane == faces[0].plane {
			n++
		}
		walls = appendWalls(walls, faces[:n])
		faces = faces[n:]
	}
	slices.SortStableFunc(walls, func(a, b wall) int { return cmp.Compare(b.area, a.area) })
	return slices.Clone(walls[:min(len(walls), mostWalls)])
}

func largestFaces(l *level.Level) (faces []face) {
	trim := func() {
		slices.SortStableFunc(faces, func(a, b face) int { return cmp.Compare(b.area, a.area) })
		faces = faces[:min(len(faces), mostFaces)]
	}
	least := leastFaceArea
	for t := range l.Triangles() {
		if area := float64(t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Len() / 2); area > least {
			faces = append(faces, face{Triangle: t, area: area, plane: planeOf(t)})
		}
		if len(faces) == 2*mostFaces {
			trim()
			least = faces[len(faces)-1].area
		}
	}
	trim()
	return faces
}

func planeOf(t geom.Triangle) [4]int64 {
	const normalSteps, distanceSteps = 500, 50

	n := t.Normal()
	if n.Dot(geom.Vec3{X: 0.31, Y: 0.53, Z: 0.79}) < 0 { // both sides block, and no usual wall is square to this
		n = n.Scale(-1)
	}
	round := func(x, steps float64) int64 { return int64(math.Round(float64(x * steps))) }
	return [4]int64{round(n.X, normalSteps), round(n.Y, normalSteps), round(n.Z, normalSteps), round(n.Dot(t.A), distanceSteps)}
}

// appendWalls appends the walls of some faces that lie in about one plane, the largest face first.
func appendWalls(walls []wall, faces []face) []wall {
	total := 0.0
	for i := range faces {
		total += faces[i].area
	}
	if total < leastWallArea {
		return walls
	}
	grid := newPlaneGrid(faces)
	found := map[cellRange]bool{}
	for i := range faces {
		f := &faces[i]
		merged := false
		for _, cells := range grid.rectanglesAt(f.Triangle) {
			merged = merged || grid.holds(cells, f.Triangle)
			if found[cells] {
				continue
			}
			found[cells] = true
			if w := grid.wallOf(cells); w.area >= leastWallArea {
				walls = append(walls, w)
			}
		}
		if !merged && f.area >= leastWallArea {
			walls = append(walls, wall{blocker: triangleBlocker(f.Triangle), bounds: f.Bounds(), area: f.area})
		}
	}
	return walls
}
