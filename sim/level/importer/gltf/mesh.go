package gltf

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/level"
)

// The primitive modes that make triangles. Lower ones are points and lines.
const (
	modeList  = 4
	modeStrip = 5
	modeFan   = 6
)

// ErrTooManyTriangles is the error for a scene past the limit of a level.
var ErrTooManyTriangles = fmt.Errorf("more than the limit of %d triangles: export a simpler collision mesh", level.MaxTriangles)

// Mesh is the primitives of a glTF mesh that have triangles.
type Mesh struct {
	Parts        []*Part
	Triangles    Natural // as the accessors declare
	morphWeights []float64
	Quantized    bool // some of its positions are integers
}

// Part is a primitive that has triangles.
type Part struct {
	*Primitive
	positions Natural // an accessor
	mode      Natural
	Triangles Natural

	opened  bool
	indices *Array            // nil if corners are vertices
	decoded map[string]*Array // the attributes that came from Draco data
}

// Mesh counts the triangles of mesh n without opening a buffer.
func (f *File) Mesh(n Natural) (*Mesh, error) {
	if m, ok := f.meshes[n]; ok {
		return m, nil
	}
	source, err := pick(f.Meshes, n, "mesh")
	if err != nil {
		return nil, err
	}
	m := &Mesh{morphWeights: source.Weights}
	for i := range source.Primitives {
		p, err := f.part(&source.Primitives[i])
		if err != nil {
			return nil, err
		}
		m.Triangles += p.Triangles
		if m.Triangles > level.MaxTriangles {
			return nil, ErrTooManyTriangles
		}
		if p.Triangles > 0 {
			m.Parts = append(m.Parts, p)
			m.Quantized = m.Quantized || f.Accessors[p.positions].ComponentType != typeFloat32
		}
	}
	f.meshes[n] = m
	return m, nil
}

func (f *File) part(source *Primitive) (*Part, error) {
	positions, hasPositions := source.Attributes["POSITION"]
	p := &Part{Primitive: source, positions: positions, mode: modeList}
	if p.Mode != nil {
		p.mode = *p.Mode
	}
	if p.mode < modeList || !hasPositions {
		return p, nil
	}
	corners, err := pick(f.Accessors, positions, "accessor")
	if err == nil && p.Indices != nil {
		corners, err = pick(f.Accessors, *p.Indices, "accessor")
	}
	switch {
	case err != nil:
		return nil, err
	case p.mode > modeFan:
		return nil, fmt.Errorf("unknown primitive mode %d", p.mode)
	case p.mode == modeList:
		p.Triangles = corners.Count / 3
	default:
		p.Triangles = max(corners.Count-2, 0)
	}
	return p, nil
}

// openPart opens p's positions and indices, and decodes p if it is compressed.
func (f *File) openPart(p *Part) (err error) {
	if p.opened {
		return nil
	}
	p.opened = true
	if f.needsDraco(p) {
		return f.decodeDraco(p)
	}
	if _, err := f.Array(p.positions, "VEC3"); err != nil {
		return err
	}
	if p.Indices != nil {
		p.indices, err = f.Array(*p.Indices, "SCALAR")
	}
	return err
}

// attribute returns an attribute that the opened part p has.
func (f *File) attribute(p *Part, name string) (*Array, error) {
	if a, ok := p.decoded[name]; ok {
		return a, nil
	}
	return f.Array(p.Attributes[name], f.attributeKind(p, name))
}

// Corners returns which corners make triangle i, counter-clockwise.
func (p *Part) Corners(i Natural) [3]Natural {
	switch p.mode {
	case modeStrip:
		return [3]Natural{i, i + 1 + i%2, i + 2 - i%2}
	case modeFan:
		return [3]Natural{0, i + 1, i + 2}
	}
	return [3]Natural{3 * i, 3*i + 1, 3*i + 2}
}

// Vertex returns which of the part's vertices a corner is.
func (p *Part) Vertex(corner, vertices Natural) (Natural, error) {
	if p.indices == nil {
		return corner, nil
	}
	return p.indices.index(corner, vertices)
}

// CountTriangles counts triangles toward the limit.
func (f *File) CountTriangles(triangles Natural) error {
	f.triangles += triangles
	if f.triangles > level.MaxTriangles {
		return ErrTooManyTriangles
	}
	return nil
}
