package importer

import (
	"errors"

	"github.com/hindsight/hindsight/sim/geom"
)

// placement is a mesh in the scene: once, or once for each GPU instance.
type placement struct {
	node   *node
	object *object
	mesh   *mesh
	world  affine

	translation, rotation, scale *array // of the instances; each may be nil
	first, copies                natural
}

// place counts the triangles that n puts in the scene, without reading them.
func (g *gltf) place(n *node, world affine) (p placement, err error) {
	p = placement{node: n, world: world, copies: 1}
	if n.Skin != nil {
		p.world = identity() // its joints alone place it
	}
	p.mesh, err = g.mesh(*n.Mesh)
	if err != nil {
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
		*attribute.array = a
		p.copies = a.count
		instanced = true
	}
	if p.mesh.triangles == 0 {
		p.copies = 0
	}
	return p, g.countTriangles(p.copies * p.mesh.triangles)
}

func (p *placement) instanced() bool {
	return p.translation != nil || p.rotation != nil || p.scale != nil
}

// appendPlaced appends the triangles of p, in world coordinates.
func (g *gltf) appendPlaced(dst []geom.Triangle, p *placement) (_ []geom.Triangle, err error) {
	if p.copies == 0 {
		return dst, nil
	}
	sources := make([]*vertexSource, len(p.mesh.parts))
	for i, part := range p.mesh.parts {
		sources[i], err = g.vertexSource(part, p)
		if err != nil {
			return nil, err
		}
	}
	for i := range p.copies {
		world := p.world.around(p.instance(p.first + i))
		for k, part := range p.mesh.parts {
			first := len(dst)
			dst, err = g.appendPart(dst, part, sources[k], &world)
			if err != nil {
				return nil, err
			}
			if !g.options.Markup.empty() {
				p.object.addPiece(span{first, len(dst)}, part.material)
			}
		}
	}
	return dst, nil
}

func (p *placement) instance(i natural) affine {
	translation := geom.Vec3{}
	if p.translation != nil {
		translation = p.translation.vec(i)
	}
	rotation := geom.Quat{W: 1}
	if r := p.rotation; r != nil {
		rotation = geom.Quat{X: r.number(i, 0), Y: r.number(i, 1), Z: r.number(i, 2), W: r.number(i, 3)}
	}
	scale := geom.Vec3{X: 1, Y: 1, Z: 1}
	if p.scale != nil {
		scale = p.scale.vec(i)
	}
	return compose(translation, rotation, scale)
}
