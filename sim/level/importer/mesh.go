package importer

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// The primitive modes that make triangles. Lower ones are points and lines.
const (
	modeList  = 4
	modeStrip = 5
	modeFan   = 6
)

// mesh is the primitives of a glTF mesh that have triangles.
type mesh struct {
	label
	parts        []*part
	triangles    natural // as the accessors declare
	morphWeights []float64
	quantized    bool // some of its positions are integers
}

type part struct {
	*primitive
	positions       natural // an accessor
	mode, triangles natural
	material        *label // nil for none

	opened  bool
	indices *array            // nil if corners are vertices
	decoded map[string]*array // the attributes that came from Draco data
}

// mesh counts the triangles of mesh n without opening a buffer.
func (g *gltf) mesh(n natural) (*mesh, error) {
	if m, ok := g.meshes[n]; ok {
		return m, nil
	}
	source, err := pick(g.Meshes, n, "mesh")
	if err != nil {
		return nil, err
	}
	m := &mesh{label: labelOf(source.Name, source.Extras), morphWeights: source.Weights}
	for i := range source.Primitives {
		p, err := g.part(&source.Primitives[i])
		if err != nil {
			return nil, err
		}
		m.triangles += p.triangles
		if m.triangles > level.MaxTriangles {
			return nil, errTooManyTriangles
		}
		if p.triangles > 0 {
			m.parts = append(m.parts, p)
			m.quantized = m.quantized || g.Accessors[p.positions].ComponentType != typeFloat32
		}
	}
	g.meshes[n] = m
	return m, nil
}

func (g *gltf) part(source *primitive) (*part, error) {
	positions, hasPositions := source.Attributes["POSITION"]
	p := &part{primitive: source, positions: positions, mode: modeList, material: g.material(source.Material)}
	if p.Mode != nil {
		p.mode = *p.Mode
	}
	if p.mode < modeList || !hasPositions {
		return p, nil
	}
	corners, err := pick(g.Accessors, positions, "accessor")
	if err == nil && p.Indices != nil {
		corners, err = pick(g.Accessors, *p.Indices, "accessor")
	}
	switch {
	case err != nil:
		return nil, err
	case p.mode > modeFan:
		return nil, fmt.Errorf("unknown primitive mode %d", p.mode)
	case p.mode == modeList:
		p.triangles = corners.Count / 3
	default:
		p.triangles = max(corners.Count-2, 0)
	}
	return p, nil
}

// openPart opens p's positions and indices, and decodes p if it is compressed.
func (g *gltf) openPart(p *part) (err error) {
	if p.opened {
		return nil
	}
	p.opened = true
	if g.needsDraco(p) {
		return g.decodeDraco(p)
	}
	if _, err := g.array(p.positions, "VEC3"); err != nil {
		return err
	}
	if p.Indices != nil {
		p.indices, err = g.array(*p.Indices, "SCALAR")
	}
	return err
}

// attribute returns an attribute that the opened part p has.
func (g *gltf) attribute(p *part, name string) (*array, error) {
	if a, ok := p.decoded[name]; ok {
		return a, nil
	}
	return g.array(p.Attributes[name], attributeKind(name))
}

// attributeKind returns the glTF type of positions, joints or weights.
func attributeKind(name string) string {
	if name == "POSITION" {
		return "VEC3"
	}
	return "VEC4"
}

// appendPart appends the triangles of p, in world coordinates.
func (g *gltf) appendPart(dst []geom.Triangle, p *part, vertices *vertexSource, world *affine) ([]geom.Triangle, error) {
	if natural(len(dst))+p.triangles > level.MaxTriangles {
		return nil, errTooManyTriangles // Draco data can hold more than was declared
	}
	worldMirrors := world.mirrors()
	for i := range p.triangles {
		var at [3]geom.Vec3
		var skinMirrors bool
		for k, corner := range p.corners(i) {
			vertex, err := p.vertex(corner, vertices.positions.count)
			if err != nil {
				return nil, err
			}
			at[k], skinMirrors, err = vertices.position(vertex)
			if err != nil {
				return nil, err
			}
			at[k] = g.options.toWorld(world.point(at[k]))
		}
		if worldMirrors != skinMirrors {
			at[1], at[2] = at[2], at[1]
		}
		dst = append(dst, geom.Triangle{A: at[0], B: at[1], C: at[2]})
	}
	return dst, nil
}

// corners returns which corners make triangle i, counter-clockwise.
func (p *part) corners(i natural) [3]natural {
	switch p.mode {
	case modeStrip:
		return [3]natural{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]natural{0, i + 1, i + 2}
	}
	return [3]natural{3 * i, 3*i + 1, 3*i + 2}
}

// vertex returns which of the part's vertices a corner is.
func (p *part) vertex(corner, vertices natural) (natural, error) {
	if p.indices == nil {
		return corner, nil
	}
	return p.indices.index(corner, vertices)
}
