package importer

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// bounds is a box that may be empty, as its zero value is.
type bounds struct {
	geom.Box
	filled bool
}

func (b *bounds) add(points ...geom.Vec3) {
	for _, p := range points {
		if !b.filled {
			*b = bounds{geom.BoxAt(p), true}
		}
		b.Box = b.With(p)
	}
}

func (b *bounds) addTriangles(triangles []geom.Triangle) {
	for _, t := range triangles {
		b.add(t.A, t.B, t.C)
	}
}

// tolerance is more than rounding or compression moves a marker, in metres.
const tolerance = 0.05

func (b *bounds) near(p geom.Vec3) bool {
	return b.filled && b.Grow(tolerance).Overlaps(geom.BoxAt(p))
}

func (b *bounds) merge(other bounds) {
	if other.filled {
		b.add(other.Min, other.Max)
	}
}

// foot returns the middle of the underside.
func (b *bounds) foot() geom.Vec3 {
	p := b.Min.Lerp(b.Max, 0.5)
	p.Z = b.Min.Z
	return p
}

// shape is the size of an object in metres, however it is turned about Z.
type shape struct {
	width  float64 // the longer side of its footprint
	depth  float64 // the shorter
	height float64
}

// shapeOf measures triangles that lie within b. A thin wall that runs at a slant
// has square bounds, so it looks for the smallest footprint among several yaws.
func shapeOf(triangles []geom.Triangle, b bounds) shape {
	const (
		yaws         = 16
		maxTriangles = 256 // of a larger mesh, an even sample is measured
	)
	size := b.Max.Sub(b.Min)
	best := shape{width: max(size.X, size.Y), depth: min(size.X, size.Y), height: size.Z}
	if len(triangles) == 0 {
		return best
	}
	footprint := func(yaw geom.Angle) (width, depth float64) {
		along := geom.Aim{Yaw: yaw}.Dir()
		across := geom.Vec3{X: -along.Y, Y: along.X}
		var turned bounds
		for i := 0; i < len(triangles); i += 1 + len(triangles)/maxTriangles {
			for _, p := range [...]geom.Vec3{triangles[i].A, triangles[i].B, triangles[i].C} {
				turned.add(geom.Vec3{X: p.Dot(along), Y: p.Dot(across)})
			}
		}
		sides := turned.Max.Sub(turned.Min)
		return max(sides.X, sides.Y), min(sides.X, sides.Y)
	}
	// A sample may miss parts, so it only says by how much turning shrinks the bounds.
	straightWidth, straightDepth := footprint(0)
	if straightDepth == 0 {
		return best
	}
	straight := best
	smallest := math.Inf(1)
	for i := range geom.Angle(yaws) {
		width, depth := footprint(i * (geom.QuarterTurn / yaws))
		if width*depth < smallest {
			smallest = width * depth
			best.width = straight.width * (width / straightWidth)
			best.depth = straight.depth * (depth / straightDepth)
		}
	}
	return best
}

// suits reports whether an object of this shape is a marker, given its name.
// The sizes leave room for an editor's default cube of 2 m.
func (s shape) suits(kind nameKind) bool {
	upright := s.height > 1.2*s.width
	thin := s.depth < s.width/4 && s.height > 1
	switch kind {
	case nameMarker:
		// One as tall as this is in a file that is read at the wrong scale.
		outOfScale := s.height >= 20 && s.height > 0.9*s.width
		return outOfScale || (s.width <= 4.2 && !(thin && s.width > 2.5))
	case nameUnknown:
		return s.width <= 4.2 && s.width*s.depth <= 5 && s.height <= 2.5 && !(thin && s.width > 1.9)
	case namePlace:
		return upright && !thin && s.width <= 1.2 && s.height <= 2.5
	}
	return false
}

// isTypicalMarker reports whether s is what people mark a place with: a figure of a player's
// size, a flat pad, or an editor's cube, sphere or cone.
func (s shape) isTypicalMarker() bool {
	figure := s.height >= 1.4 && s.height > 1.2*s.width
	pad := s.height < s.depth/4
	return figure || pad || s.equals(shape{s.height, s.height, s.height})
}

func (s shape) equals(other shape) bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= max(a, b)/10 }
	return near(s.width, other.width) && near(s.depth, other.depth) && near(s.height, other.height)
}

// maxPieces bounds the separate pieces of a mesh that are compared with each other.
const maxPieces = 4096

// separatePieces returns the bounds of the pieces of a mesh that stand apart,
// or nil if it has too many.
func separatePieces(triangles []geom.Triangle) []bounds {
	const gap = 0.25 // metres

	var pieces []bounds
	for _, piece := range connectedPieces(triangles) {
		// Absorbing one piece may make it reach another, so the search starts over.
		for i := 0; i < len(pieces); i++ {
			if piece.Grow(gap).Overlaps(pieces[i].Box) {
				piece.merge(pieces[i])
				pieces = append(pieces[:i], pieces[i+1:]...)
				i = -1
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

// connectedPieces returns the bounds of each set of triangles that share
// corners, or nil if there are more than maxPieces.
func connectedPieces(triangles []geom.Triangle) []bounds {
	// Each triangle leads to an earlier one of its piece, and the first to itself.
	earlier := make([]int, len(triangles))
	firstOf := func(i int) int {
		for earlier[i] != i {
			earlier[i] = earlier[earlier[i]]
			i = earlier[i]
		}
		return i
	}
	triangleAt := map[geom.Vec3]int{}
	for i, t := range triangles {
		earlier[i] = i
		for _, corner := range [...]geom.Vec3{t.A, t.B, t.C} {
			if other, ok := triangleAt[corner]; ok {
				a, b := firstOf(i), firstOf(other)
				earlier[max(a, b)] = min(a, b)
			}
			triangleAt[corner] = i
		}
	}

	var pieces []bounds
	pieceOf := map[int]int{}
	for i, t := range triangles {
		first := firstOf(i)
		if first == i {
			pieceOf[i] = len(pieces)
			pieces = append(pieces, bounds{})
		}
		if len(pieces) > maxPieces {
			return nil
		}
		pieces[pieceOf[first]].add(t.A, t.B, t.C)
	}
	return pieces
}
