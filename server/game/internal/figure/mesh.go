package main

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// mesh is the triangles of one material, in the bind pose.
type mesh struct {
	vertices  []vertex
	triangles [][3]int // counter-clockwise from outside
}

type vertex struct {
	pos    geom.Vec3
	normal geom.Vec3 // the sum of its faces', by their areas, so that a bevelled face stays flat
	joints [2]int
	second float64 // the weight of the second joint
}

// ring is a cross-section: a rectangle with round corners, level in its joint's frame.
type ring struct {
	centre       geom.Vec3
	depth, width float64 // halves, along X and Y
	corner       float64 // their radius; 0 makes an ellipse

	other  int // a joint that also moves it,
	weight float64
}

func oval(x, z, depth, width float64) ring {
	return ring{centre: at(x, 0, z), depth: depth, width: width}
}

func (r ring) rounded(corner float64) ring {
	r.corner = corner
	return r
}

// with gives another joint a share of the ring.
func (r ring) with(joint int, weight float64) ring {
	r.other = joint
	r.weight = weight
	return r
}

const ringPoints = 12

// points returns the ring counter-clockwise from above. An ellipse is a regular polygon, stretched.
func (r ring) points() []geom.Vec3 {
	const regular, diagonal = 0.732, 0.366
	corner := at(r.depth, r.width, 0).Scale(regular)
	if r.corner > 0 {
		corner = at(min(r.corner, corner.X), min(r.corner, corner.Y), 0)
	}
	quarter := []geom.Vec3{
		at(r.depth, r.width-corner.Y, 0),
		at(r.depth, r.width, 0).AddScaled(corner, -diagonal),
		at(r.depth-corner.X, r.width, 0),
	}
	points := slices.Clone(quarter)
	for _, p := range slices.Backward(quarter) {
		points = append(points, at(-p.X, p.Y, 0))
	}
	for _, p := range points {
		points = append(points, p.Scale(-1))
	}
	for i := range points {
		points[i] = points[i].Add(r.centre)
	}
	return points
}

// model collects the meshes, by material.
type model [len(materials)]mesh

// part adds shapes to one joint. They are given for the left side, in that joint's frame.
type part struct {
	model *model
	side  side
	joint int

	offset   geom.Vec3
	rotation geom.Quat
}

func (m *model) on(s side, joint int) part {
	return part{model: m, side: s, joint: joint, rotation: turned(0, 0, 0)}
}

// moved returns the part with its origin elsewhere, and turned by degrees.
func (p part) moved(origin geom.Vec3, yaw, pitch, roll float64) part {
	p.offset = origin
	p.rotation = turned(yaw, pitch, roll)
	return p
}

// box adds a bevelled box, by its middle and the halves of its sides.
func (p part) box(of material, centre, half geom.Vec3, bevel float64) {
	slice := func(z, inset float64) ring {
		return ring{centre: centre.Up(z), depth: half.X - inset, width: half.Y - inset, corner: bevel}
	}
	inset := float64(0.7 * bevel)
	p.loft(of, slice(-half.Z, inset), slice(inset-half.Z, 0), slice(half.Z-inset, 0), slice(half.Z, inset))
}

// loft adds a closed surface through rings, which are listed from the lowest up.
func (p part) loft(of material, rings ...ring) {
	m := &p.model[of]
	joint := p.side.of(p.joint)
	frame := &bindPose()[joint]
	first := len(m.vertices)
	for _, r := range rings {
		for _, point := range r.points() {
			pos := frame.Point(p.side.mirror(p.offset.Add(p.rotation.Rotate(point))))
			m.vertices = append(m.vertices, vertex{pos: pos, joints: [2]int{joint, p.side.of(r.other)}, second: r.weight})
		}
	}
	index := func(ring, point int) int { return first + ring*ringPoints + point%ringPoints }
	top := len(rings) - 1
	var bottomCap, topCap []int
	for i := range ringPoints {
		for r := range top {
			m.addFace(p.side, index(r, i), index(r, i+1), index(r+1, i+1), index(r+1, i))
		}
		bottomCap = append(bottomCap, index(0, ringPoints-i))
		topCap = append(topCap, index(top, i))
	}
	m.addFace(p.side, bottomCap...)
	m.addFace(p.side, topCap...)
}

// addFace adds a convex polygon. On the right side it is a mirror image, so its corners go the other way round.
func (m *mesh) addFace(s side, corners ...int) {
	var area geom.Vec3
	for i := 2; i < len(corners); i++ {
		t := [3]int{corners[0], corners[i-1], corners[i]}
		if s == right {
			t[1], t[2] = t[2], t[1]
		}
		m.triangles = append(m.triangles, t)
		origin := m.vertices[t[0]].pos
		area = area.Add(m.vertices[t[1]].pos.Sub(origin).Cross(m.vertices[t[2]].pos.Sub(origin)))
	}
	for _, corner := range corners {
		m.vertices[corner].normal = m.vertices[corner].normal.Add(area)
	}
}
