package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Prop is a solid thing that is neither the level nor a body, at one moment: a piece of
// moving cover, or an entity. Its shape is a box or a mesh, which may be turned about Z.
type Prop struct {
	ID     PropID
	Entity EntityID // NoEntity for cover
	Bounds geom.Box

	// The shape is in a frame of its own, unless it is a box that is not turned.
	box      geom.Box     // around the mesh, if there is one
	mesh     *level.Level // or nil
	framed   bool
	origin   geom.Vec3
	sin, cos float64
}

// PropID names a prop for as long as it exists: a cover's index plus one, or a higher
// number for an entity. It is 0 for none.
type PropID uint16

// CoverID returns the id of the cover with an index.
func CoverID(cover int) PropID { return PropID(cover + 1) }

func entityProp(slot int) PropID { return PropID(slot) }

// Cover returns the index of the cover that id names, if it names one.
func (id PropID) Cover() (index int, ok bool) { return int(id) - 1, id != 0 && id <= MaxCovers }

// CoverProp returns the box of the cover with an index as a prop.
func CoverProp(index int, box geom.Box) Prop {
	return Prop{ID: CoverID(index), Bounds: box, box: box}
}

// place moves a prop from the origin to a position, and turns it.
func (p *Prop) place(pos geom.Vec3, yaw geom.Angle) {
	p.Bounds = p.box.Shift(pos)
	if p.mesh == nil && yaw == 0 {
		p.box = p.Bounds
		return
	}
	p.framed = true
	p.origin = pos
	p.sin, p.cos = 0, 1
	if yaw != 0 {
		p.sin, p.cos = yaw.SinCos()
		p.Bounds = boundsOfTurned(p.box, p.sin, p.cos).Shift(pos)
	}
}

func rotateYaw(v geom.Vec3, sin, cos float64) geom.Vec3 {
	return geom.Vec3{X: float64(v.X*cos) - float64(v.Y*sin), Y: float64(v.X*sin) + float64(v.Y*cos), Z: v.Z}
}

func boundsOfTurned(box geom.Box, sin, cos float64) geom.Box {
	a := geom.Vec3{X: box.Min.X, Y: box.Max.Y, Z: box.Min.Z}
	b := geom.Vec3{X: box.Max.X, Y: box.Min.Y, Z: box.Min.Z}
	bounds := geom.BoxAt(rotateYaw(box.Min, sin, cos))
	for _, corner := range [...]geom.Vec3{a, b, box.Max} {
		bounds = bounds.With(rotateYaw(corner, sin, cos))
	}
	return bounds
}

func (p *Prop) toLocal(point geom.Vec3) geom.Vec3 {
	if !p.framed {
		return point
	}
	return rotateYaw(point.Sub(p.origin), -p.sin, p.cos)
}

func (p *Prop) toWorld(point geom.Vec3) geom.Vec3 {
	if !p.framed {
		return point
	}
	return rotateYaw(point, p.sin, p.cos).Add(p.origin)
}

// Cast returns the distance at which a ray meets the prop within reach. That is 0 from inside a box.
func (p *Prop) Cast(ray geom.Ray, reach float64) (distance float64, ok bool) {
	ray = p.rayToLocal(ray)
	if p.mesh != nil {
		hit, ok := p.mesh.Cast(ray, reach)
		return hit.Distance, ok
	}
	distance, ok = ray.Box(p.box)
	return distance, ok && distance <= reach
}

// Contains reports whether a point is in the prop. In a mesh it is if the faces above and below it both look away.
func (p *Prop) Contains(point geom.Vec3) bool {
	point = p.toLocal(point)
	if !p.box.Overlaps(geom.BoxAt(point)) {
		return false
	}
	if p.mesh == nil {
		return true
	}
	above, roofed := p.mesh.Cast(geom.Ray{Origin: point, Dir: geom.Vec3{Z: 1}}, math.Inf(1))
	below, floored := p.mesh.Cast(geom.Ray{Origin: point, Dir: geom.Vec3{Z: -1}}, math.Inf(1))
	return roofed && floored && above.Normal.Z > 0 && below.Normal.Z < 0
}

// Nearest returns the point of the prop's own box that is nearest to a point.
func (p *Prop) Nearest(point geom.Vec3) geom.Vec3 {
	v := p.toLocal(point)
	low, high := p.box.Min, p.box.Max
	return p.toWorld(geom.Vec3{X: min(max(v.X, low.X), high.X), Y: min(max(v.Y, low.Y), high.Y), Z: min(max(v.Z, low.Z), high.Z)})
}

// PushOut moves a point that is in the prop out through the nearest face of its box, and a margin further.
func (p *Prop) PushOut(point geom.Vec3, margin float64) geom.Vec3 {
	if !p.Contains(point) {
		return point
	}
	local := p.toLocal(point)
	low, high := p.box.Min.Sub(local), p.box.Max.Sub(local)
	exit := geom.Vec3{Z: high.Z + margin}
	otherExits := [...]geom.Vec3{{Z: low.Z - margin}, {X: low.X - margin}, {X: high.X + margin}, {Y: low.Y - margin}, {Y: high.Y + margin}}
	for _, other := range otherExits {
		if other.Len() < exit.Len() {
			exit = other
		}
	}
	return p.toWorld(local.Add(exit))
}

// AppendTriangles appends at least those of the prop's triangles that are in a box.
func (p *Prop) AppendTriangles(dst []geom.Triangle, near geom.Box) []geom.Triangle {
	first := len(dst)
	if p.mesh == nil {
		faces := p.box.Triangles()
		dst = append(dst, faces[:]...)
	} else {
		near.Min.Z = max(near.Min.Z, p.Bounds.Min.Z)
		near.Max.Z = min(near.Max.Z, p.Bounds.Max.Z)
		dst = p.mesh.Near(dst, boundsOfTurned(near.Shift(p.origin.Scale(-1)), -p.sin, p.cos).Grow(geom.Slop))
	}
	for i := first; p.framed && i < len(dst); i++ {
		t := &dst[i]
		*t = geom.Triangle{A: p.toWorld(t.A), B: p.toWorld(t.B), C: p.toWorld(t.C)}
	}
	return dst
}

// Overlaps reports whether an upright body is partly or wholly inside the prop.
func (p *Prop) Overlaps(body geom.Capsule) bool { return p.gapTo(body, body.Radius) < body.Radius }

// gapTo returns the distance from the prop to the axis of an upright body, if that is under
// a limit. Otherwise it returns at least the limit.
func (p *Prop) gapTo(body geom.Capsule, limit float64) float64 {
	axis := geom.Segment{A: p.toLocal(body.A), B: p.toLocal(body.B)}
	toBox := gapToBox(axis, p.box)
	if p.mesh == nil || toBox >= limit {
		return toBox
	}
	if p.Contains(body.A) {
		return 0
	}
	var usual [32]geom.Triangle
	gap := limit
	for _, t := range p.mesh.Near(usual[:0], geom.Capsule{Segment: axis, Radius: limit}.Bounds()) {
		onMesh, onAxis := t.Closest(axis)
		gap = min(gap, onMesh.Dist(onAxis))
	}
	return gap
}

// gapToBox returns the distance from an upright axis to a box.
func gapToBox(axis geom.Segment, box geom.Box) float64 {
	return geom.Vec3{
		X: max(box.Min.X-axis.A.X, axis.A.X-box.Max.X, 0),
		Y: max(box.Min.Y-axis.A.Y, axis.A.Y-box.Max.Y, 0),
		Z: max(box.Min.Z-axis.B.Z, axis.A.Z-box.Max.Z, 0),
	}.Len()
}

// Prop returns the id that the entity has as a prop.
func (id EntityID) Prop() PropID { return entityProp(id.Slot()) }
