package main

import "github.com/hindsight/hindsight/sim/geom"

// object is a mesh or an empty, in world coordinates.
type object struct {
	name       string
	mesh       mesh      // zero for an empty
	pos        geom.Vec3 // the middle of its underside
	size       geom.Vec3
	yaw        float64 // degrees
	properties map[string]any
}

// half collects one team's objects. Its methods take the blue half's coordinates.
type half struct {
	team    int
	name    string
	objects []object
}

type span struct{ min, max float64 }

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func (h *half) colour() material {
	if h.team == 1 {
		return red
	}
	return blue
}

// turn takes a vector from the blue half to this one.
func (h *half) turn(v geom.Vec3) geom.Vec3 {
	if h.team == 1 {
		return at(-v.X, -v.Y, v.Z)
	}
	return v
}

// marker adds an empty. The result is valid until another object is added.
func (h *half) marker(name string, pos geom.Vec3) *object {
	o := object{name: name + "_" + h.name, pos: h.turn(pos)}
	if h.team == 1 {
		o.yaw = 180
	}
	h.objects = append(h.objects, o)
	return &h.objects[len(h.objects)-1]
}

func (h *half) box(name string, of material, x, y, z span) *object {
	o := h.marker(name, at((x.min+x.max)/2, (y.min+y.max)/2, z.min))
	o.mesh = mesh{shape: cube, material: of}
	o.size = at(x.max-x.min, y.max-y.min, z.max-z.min)
	return o
}

// ramp adds a slope that rises from the ground toward +X.
func (h *half) ramp(name string, x, y span, height float64) {
	h.box(name, concrete, x, y, span{0, height}).mesh.shape = wedge
}
