package gltf

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// maxDeformations bounds the triangles that are morphed or skinned, each counted
// once for every morph target and set of joints that moves it.
const maxDeformations = 4 * level.MaxTriangles

var errTooDeformed = errors.New("too many morph targets and joints act on too many triangles: apply them before exporting")

// VertexSource gives the positions of a part as a node shows it when no
// animation plays: morphed by the default weights, and then skinned.
type VertexSource struct {
	positions *Array
	morphs    []morph
	jointSets []jointSet // empty unless it is skinned
	joints    []Affine
}

// morph is a morph target whose weight is not zero.
type morph struct {
	offsets *Array
	weight  float64
}

// VertexSource opens part p of a node's mesh, which is placed some number of times.
func (f *File) VertexSource(p *Part, n *Node, m *Mesh, copies Natural) (*VertexSource, error) {
	if err := f.openPart(p); err != nil {
		return nil, err
	}
	positions, err := f.attribute(p, "POSITION")
	if err != nil {
		return nil, err
	}
	v := &VertexSource{positions: positions}

	weights := n.Weights
	if weights == nil {
		weights = m.morphWeights
	}
	weights = weights[:min(len(weights), len(p.Targets))]
	v.morphs, err = f.morphs(p, weights, positions.Count)
	if err != nil {
		return nil, err
	}
	if n.Skin != nil && p.Attributes.jointSets() > 0 {
		v.joints, err = f.jointTransforms(*n.Skin)
		if err != nil {
			return nil, err
		}
		v.jointSets, err = f.jointSets(p, positions.Count)
		if err != nil {
			return nil, err
		}
	}

	triangles := copies * p.Triangles
	f.deformations += Natural(len(weights)) + triangles*Natural(len(v.morphs)+len(v.jointSets))
	if f.deformations > maxDeformations {
		return nil, errTooDeformed
	}
	return v, nil
}

func (f *File) morphs(p *Part, weights []float64, vertices Natural) ([]morph, error) {
	var morphs []morph
	for i, weight := range weights {
		accessor, moves := p.Targets[i]["POSITION"]
		if weight == 0 || !moves {
			continue
		}
		offsets, err := f.Array(accessor, "VEC3")
		if err != nil {
			return nil, err
		}
		if offsets.Count < vertices {
			return nil, fmt.Errorf("morph target %d has %d of the mesh's %d vertices", i, offsets.Count, vertices)
		}
		morphs = append(morphs, morph{offsets, weight})
	}
	return morphs, nil
}

// Count returns how many vertices there are.
func (v *VertexSource) Count() Natural { return v.positions.Count }

// Position returns where a vertex is, and whether its joints mirror it.
func (v *VertexSource) Position(vertex Natural) (p geom.Vec3, mirrored bool, err error) {
	p = v.positions.Vec(vertex)
	for _, m := range v.morphs {
		p = p.AddScaled(m.offsets.Vec(vertex), m.weight)
	}
	if len(v.jointSets) == 0 {
		return p, false, nil
	}
	skin, err := blendJoints(v.joints, v.jointSets, vertex)
	return skin.Point(p), skin.Mirrors(), err
}

// Skinned reports whether joints move the vertices. The node's own transform then does not.
func (v *VertexSource) Skinned() bool { return len(v.jointSets) > 0 }

// Influence is the share that a joint has in a vertex.
type Influence struct {
	Joint int // among those of the skin
	Share float64
}

// AppendInfluences appends the joints that move a skinned vertex. Their shares add up to 1.
func (v *VertexSource) AppendInfluences(dst []Influence, vertex Natural) ([]Influence, error) {
	return appendInfluences(dst, len(v.joints), v.jointSets, vertex)
}
