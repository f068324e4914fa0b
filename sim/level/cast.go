package level

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Hit is where a ray meets a level.
type Hit struct {
	Distance float64
	// Normal is that of the triangle's front, whichever side was hit.
	Normal geom.Vec3
	// Surface is the triangle's, as an index into [Level.Surfaces].
	Surface int
}

// Cast returns the first hit on either side of a triangle, no farther than
// reach, which may be infinite. It does not allocate.
func (l *Level) Cast(ray geom.Ray, reach float64) (Hit, bool) {
	var p traversal
	if !l.traverse(&p, ray, reach) {
		return Hit{}, false
	}
	return p.best, true
}

// FirstFace is [Level.Cast] for one who wants the triangle that was hit, which [Level.Face] returns.
func (l *Level) FirstFace(ray geom.Ray, reach float64) (index int, ok bool) {
	var p traversal
	ok = l.traverse(&p, ray, reach)
	return int(p.face), ok
}

// Face returns a triangle by the index that [Level.FirstFace] gave.
func (l *Level) Face(index int) geom.Triangle { return l.faces[index].triangle() }

// traverse takes a ray through the tree, and reports whether it hit.
func (l *Level) traverse(p *traversal, ray geom.Ray, reach float64) bool {
	if !(reach >= 0) || !ray.Origin.Finite() || !ray.Dir.Finite() {
		return false
	}
	*p = traversal{
		ray:  ray,
		x:    slabOf(0, ray.Origin.X, ray.Dir.X),
		y:    slabOf(1, ray.Origin.Y, ray.Dir.Y),
		z:    slabOf(2, ray.Origin.Z, ray.Dir.Z),
		best: Hit{Distance: math.Abs(reach)},
	}
	l.cast(p, 0)
	return p.best.Normal != (geom.Vec3{})
}

// traversal is a ray on its way through the tree.
type traversal struct {
	ray     geom.Ray
	x, y, z slab
	best    Hit
	face    uint32 // of the best
}

// slab is a ray seen along one axis of the grid.
type slab struct {
	origin      float64
	inverseDir  float64 // metres along the ray for each unit along the axis
	entry, exit uint8   // the sides of a gridBox that the ray crosses first and last
}

func slabOf(axis uint8, origin, dir float64) slab {
	// A ray that is parallel to the slab is tilted immeasurably, which keeps
	// infinities, and with them NaN, out of the arithmetic.
	const tilt = 1e-100
	s := slab{origin: float64(origin * perMetre), inverseDir: 1.0 / perMetre / max(math.Abs(dir), tilt), entry: axis, exit: axis + 3}
	if dir < 0 {
		s.inverseDir = -s.inverseDir
		s.entry, s.exit = s.exit, s.entry
	}
	return s
}

// crossing returns the rank of the distance at which the ray crosses a plane.
func (s slab) crossing(plane int32) int64 { return rank((float64(plane) - s.origin) * s.inverseDir) }

// rank orders distances as integers, which min and max compare without a
// branch. Negative distances come before all others, in no useful order.
func rank(distance float64) int64 { return int64(math.Float64bits(distance)) }

// cast visits the children of a node from near to far.
func (t *tree) cast(p *traversal, index uint32) {
	n := &t.nodes[index]
	var order [width]int64 // entry distances, each with its child's number in the last two bits
	reach := rank(p.best.Distance)
	x := p.x
	y := p.y
	z := p.z
	xIn := &n.sides[x.entry]
	yIn := &n.sides[y.entry]
	zIn := &n.sides[z.entry]
	xOut := &n.sides[x.exit]
	yOut := &n.sides[y.exit]
	zOut := &n.sides[z.exit]
	for i := range width {
		entry := max(x.crossing(xIn[i]), y.crossing(yIn[i]), z.crossing(zIn[i]), 0)
		exit := min(x.crossing(xOut[i]), y.crossing(yOut[i]), z.crossing(zOut[i]), reach)
		key := entry&^(width-1) | int64(i)
		if entry > exit {
			key = math.MaxInt64
		}
		order[i] = key
	}

	// A sorting network, which has no branches.
	a := min(order[0], order[1])
	b := max(order[0], order[1])
	c := min(order[2], order[3])
	d := max(order[2], order[3])
	a, c = min(a, c), max(a, c)
	b, d = min(b, d), max(b, d)
	order = [width]int64{a, min(b, c), max(b, c), d}

	for _, key := range &order {
		if key&^(width-1) > rank(p.best.Distance) {
			return
		}
		next := n.children[key&(width-1)]
		if next.faces() == 0 {
			t.cast(p, next.index())
			continue
		}
		for f := range next.faces() {
			if face := next.index() + f; !t.skips(face) && p.try(t.faces[face].triangle()) {
				p.best.Surface = t.surfaceOf(face)
				p.face = face
			}
		}
	}
}

// try reports whether t is the nearest hit so far.
func (p *traversal) try(t geom.Triangle) bool {
	if distance, ok := p.ray.Triangle(t); ok && distance <= p.best.Distance {
		// Rounding can report a hit on a triangle that has no area.
		if normal := t.Normal(); normal != (geom.Vec3{}) {
			p.best = Hit{Distance: math.Abs(distance), Normal: normal} // -0 would rank below every distance
			return true
		}
	}
	return false
}
