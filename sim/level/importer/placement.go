package importer

import (
	"errors"

	"github.com/hindsight/hindsight/sim/geom"
)

// placement is a mesh in the scene: once, or once for each GPU instance.
type placement struct {
	node   *node
	mesh   *mesh
	world  affine
	copies natural

	translation, rotation, scale *array // of the instances; each may be nil
}

// place counts the triangles that n puts in the scene, without reading them.
func (g *gltf) place(n *node, world affine) (p placement, err error) {
	p = placement{node: n, world: world, copies: 1}
	if n.Skin != nil {
		p.world = identity() // a skin's joints place it, and at rest they cancel out
	}
	if p.mesh, err = g.mesh(*n.Mesh); err != nil {
		return p, err
	}
	instanced := false
	for _, attribute := range [...]struct {
		name, kind string
		array      **array
	}{{"TRANSLATION", "VEC3", &p.translation}, {"ROTATION", "VEC4", &p.rotation}, {"SCALE", "VEC3", &p.scale}} {
		accessor, ok := n.Extensions.Instancing.Attributes[attribute.name]
		if !ok {
			continue
		}
		a, err := g.array(accessor, attribute.kind)
		if err != nil {
			return p, err
		}
		if instanced && a.count != p.copies {
			return p, errors.New("its instance attributes differ in length")
		}
		*attribute.array, p.copies, instanced = a, a.count, true
	}
	if p.mesh.triangles == 0 {
		p.copies = 0
	}
	return p, g.spend(p.copies * p.mesh.triangles)
}

func (g *gltf) appendPlaced(dst []geom.Triangle, p placement) (_ []geom.Triangle, err error) {
	for i := range p.copies {
		world := p.world.around(p.instance(i))
		for _, part := range p.mesh.parts {
			if dst, err = g.appendPart(dst, part, &world); err != nil {
				return nil, err
			}
		}
	}
	return dst, nil
}

func (p *placement) instance(i natural) affine {
	translation, rotation, scale := geom.Vec3{}, geom.Quat{W: 1}, geom.Vec3{X: 1, Y: 1, Z: 1}
	if p.translation != nil {
		translation = p.translation.vec(i)
	}
	if r := p.rotation; r != nil {
		rotation = geom.Quat{X: r.number(i, 0), Y: r.number(i, 1), Z: r.number(i, 2), W: r.number(i, 3)}
	}
	if p.scale != nil {
		scale = p.scale.vec(i)
	}
	return compose(translation, rotation, scale)
}
