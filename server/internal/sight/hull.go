package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// spokes is in how many level directions a hull reaches out.
const spokes = 8

// The heights of a column.
const (
	middle = iota
	high
	low
	heights
)

// centre is the column of a hull that is where the body is now.
const centre = spokes

// hull is a region: a column of three points at the end of each spoke, anticlockwise, and one at the centre.
// No wall is between those and the body.
type hull [spokes + 1][heights]geom.Vec3

// centredBox is a box along the axes.
type centredBox struct{ centre, half geom.Vec3 }

// reachAlong returns the most by which a point of the box differs from the centre in its dot product with a vector.
func (b *centredBox) reachAlong(v geom.Vec3) float64 {
	return float64(b.half.X*math.Abs(v.X)) + float64(b.half.Y*math.Abs(v.Y)) + float64(b.half.Z*math.Abs(v.Z))
}

// boundedHull is a hull with a box round it, which one blocker often hides whole.
type boundedHull struct {
	hull
	bounds centredBox
}

// bound finds the box round the hull and one more point.
func (h *boundedHull) bound(with geom.Vec3) {
	box := geom.BoxAt(with)
	for i := range h.hull {
		box = box.With(h.hull[i][high]).With(h.hull[i][low])
	}
	h.bounds = centredBox{centre: box.Min.Lerp(box.Max, 0.5), half: box.Max.Sub(box.Min).Scale(0.5)}
}

// extremes returns the spokes of a hull that end furthest along a level direction and against it.
func (h *hull) extremes(dir geom.Vec3) (most, least int) {
	highest := math.Inf(-1)
	lowest := math.Inf(1)
	for i := range spokes {
		along := float64(h[i][middle].X*dir.X) + float64(h[i][middle].Y*dir.Y)
		if along > highest {
			highest = along
			most = i
		}
		if along < lowest {
			lowest = along
			least = i
		}
	}
	return most, least
}

// spokeDirections returns the directions of a hull's spokes. The first is given.
func spokeDirections(first geom.Vec3) (dirs [spokes]geom.Vec3) {
	dirs[0] = first
	for i := 1; i < spokes; i++ {
		last := dirs[i-1]
		dirs[i] = geom.Vec3{X: last.X - last.Y, Y: last.X + last.Y}.Scale(math.Sqrt2 / 2)
	}
	return dirs
}

// heading returns the level direction in which a body moves, or else that in which it aims.
func heading(b *sim.Body) geom.Vec3 {
	if flat := b.Vel.Flat(); flat.Len() > 1 {
		return flat.Unit()
	}
	return geom.Aim{Yaw: b.Aim.Yaw}.Dir()
}

// columnAt returns the column through a point, from one height down to another.
func columnAt(p geom.Vec3, top, bottom float64) [heights]geom.Vec3 {
	return [heights]geom.Vec3{middle: p, high: {X: p.X, Y: p.Y, Z: top}, low: {X: p.X, Y: p.Y, Z: bottom}}
}
