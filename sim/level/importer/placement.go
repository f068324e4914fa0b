package importer

import (
	"errors"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
	"github.com/hindsight/hindsight/sim/model"

	"github.com/hindsight/hindsight/sim/geom"
)

// placement is a mesh in the scene: once, or once for each GPU instance.
type placement struct {
	node   *gltf.Node
	object *object
	mesh   *gltf.Mesh
	world  gltf.Affine
	unseen bool // it is only to be collided with

	translation, rotation, scale *gltf.Array // of the instances; each may be nil
	first, copies                gltf.Natural
}

// place counts the triangles that n puts in the scene, without reading them.
func (g *gltfReader) place(n *gltf.Node, world gltf.Affine) (p placement, err error) {
	p = placement{node: n, world: world, copies: 1}
	if n.Skin != nil {
		p.world = gltf.Identity() // its joints alone place it
	}
	p.mesh, err = g.Mesh(*n.Mesh)
	if err != nil {
		return p, err
	}
	instanced := false
	for _, attribute := range [...]struct {
		name, kind string
		array      **gltf.Array
	}{{"TRANSLATION", "VEC3", &p.translation}, {"ROTATION", "VEC4", &p.rotation}, {"SCALE", "VEC3", &p.scale}} {
		accessor, ok := n.Extensions.Instancing.Attributes[attribute.name]
		if !ok {
			continue
		}
		a, err := g.Array(accessor, attribute.kind)
		if err != nil {
			return p, err
		}
		if instanced && a.Count != p.copies {
			return p, errors.New("its instance attributes differ in length")
		}
		*attribute.array = a
		p.copies = a.Count
		instanced = true
	}
	if p.mesh.Triangles == 0 {
		p.copies = 0
	}
	return p, g.CountTriangles(p.copies * p.mesh.Triangles)
}

func (p *placement) instanced() bool {
	return p.translation != nil || p.rotation != nil || p.scale != nil
}

// appendPlaced appends the triangles of p, in world coordinates.
func (g *gltfReader) appendPlaced(dst []geom.Triangle, p *placement) (_ []geom.Triangle, err error) {
	if p.copies == 0 {
		return dst, nil
	}
	sources := make([]*gltf.VertexSource, len(p.mesh.Parts))
	for i, part := range p.mesh.Parts {
		sources[i], err = g.VertexSource(part, p.node, p.mesh, p.copies)
		if err != nil {
			return nil, err
		}
	}
	for i := range p.copies {
		world := p.world.Around(p.instance(p.first + i))
		for k, part := range p.mesh.Parts {
			first := len(dst)
			dst, err = g.appendPart(dst, part, sources[k], &world)
			if err != nil {
				return nil, err
			}
			if g.drawing != nil && len(dst) > first {
				piece := model.Piece{Part: part, Vertices: sources[k], Transform: world}
				g.drawing.runs = append(g.drawing.runs, run{span: span{first, len(dst)}, Piece: piece, unseen: p.unseen})
			}
			if !g.options.Markup.empty() {
				p.object.addPiece(span{first, len(dst)}, g.material(part.Material))
			}
		}
	}
	return dst, nil
}

func (p *placement) instance(i gltf.Natural) gltf.Affine {
	translation := geom.Vec3{}
	if p.translation != nil {
		translation = p.translation.Vec(i)
	}
	rotation := geom.Quat{W: 1}
	if r := p.rotation; r != nil {
		rotation = geom.Quat{X: r.Number(i, 0), Y: r.Number(i, 1), Z: r.Number(i, 2), W: r.Number(i, 3)}
	}
	scale := geom.Vec3{X: 1, Y: 1, Z: 1}
	if p.scale != nil {
		scale = p.scale.Vec(i)
	}
	return gltf.Compose(translation, rotation, scale)
}

// appendPart appends the triangles of p, in world coordinates.
func (g *gltfReader) appendPart(dst []geom.Triangle, p *gltf.Part, from *gltf.VertexSource, world *gltf.Affine) ([]geom.Triangle, error) {
	if gltf.Natural(len(dst))+p.Triangles > level.MaxTriangles {
		return nil, gltf.ErrTooManyTriangles // Draco data can hold more than was declared
	}
	worldMirrors := world.Mirrors()
	for i := range p.Triangles {
		var at [3]geom.Vec3
		var skinMirrors bool
		for k, corner := range p.Corners(i) {
			vertex, err := p.Vertex(corner, from.Count())
			if err != nil {
				return nil, err
			}
			at[k], skinMirrors, err = from.Position(vertex)
			if err != nil {
				return nil, err
			}
			at[k] = g.options.toWorld(world.Point(at[k]))
		}
		if worldMirrors != skinMirrors {
			at[1], at[2] = at[2], at[1]
		}
		dst = append(dst, geom.Triangle{A: at[0], B: at[1], C: at[2]})
	}
	return dst, nil
}
