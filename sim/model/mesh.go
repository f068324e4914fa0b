package model

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// The attributes that a model's vertices may have.
const (
	position = iota
	normal
	texCoord0
	texCoord1
	colour
	joints
	weights
	attributeCount
)

var attributeSpecs = [attributeCount]struct {
	name       string
	components int
}{{"POSITION", 3}, {"NORMAL", 3}, {"TEXCOORD_0", 2}, {"TEXCOORD_1", 2}, {"COLOR_0", 4}, {"JOINTS_0", 4}, {"WEIGHTS_0", 4}}

// Mesh collects triangles. Those with the same material and attributes become one primitive, and so one draw call.
type Mesh struct {
	primitives []*primitive
	byKind     map[primitiveKind]*primitive
}

type primitiveKind struct {
	material int // in the file, or none
	has      [attributeCount]bool
}

type primitive struct {
	primitiveKind
	attributes [attributeCount][]float32
	indices    []uint32
}

// Piece is a primitive of the file, placed.
type Piece struct {
	Part     *gltf.Part
	Vertices *gltf.VertexSource
	// Transform takes the vertices to the model's frame.
	Transform gltf.Affine

	keepsJoints bool
}

// HasMaterial reports whether a primitive of the file has one.
func (w *Writer) HasMaterial(p *gltf.Part) bool { return w.materialOf(p) != none }

// Append adds the triangles of a piece to a mesh, with only the vertices that those use.
func (w *Writer) Append(m *Mesh, piece *Piece) error {
	arrays := w.arraysOf(piece)
	kind := primitiveKind{material: w.materialOf(piece.Part)}
	vertexBytes := 0
	for i, array := range arrays {
		kind.has[i] = array != nil || i == position
		if kind.has[i] {
			vertexBytes += 4 * attributeSpecs[i].components
		}
	}
	p := m.primitiveOf(kind)

	type copied struct {
		index    uint32
		mirrored bool
	}
	copies := map[gltf.Natural]copied{}
	mirrors := piece.Transform.Mirrors()
	for i := range piece.Part.Triangles {
		var corners [3]copied
		for k, corner := range piece.Part.Corners(i) {
			vertex, err := piece.Part.Vertex(corner, piece.Vertices.Count())
			if err != nil {
				return err
			}
			known, ok := copies[vertex]
			if !ok {
				known.index = uint32(len(p.attributes[position]) / 3)
				known.mirrored, err = p.appendVertex(piece, &arrays, vertex)
				if err != nil {
					return err
				}
				copies[vertex] = known
				w.pending += vertexBytes
			}
			corners[k] = known
		}
		if mirrors != corners[2].mirrored {
			corners[1], corners[2] = corners[2], corners[1]
		}
		p.indices = append(p.indices, corners[0].index, corners[1].index, corners[2].index)
		w.pending += 3 * 4
		if !w.hasRoomFor(0) {
			return ErrTooLarge
		}
	}
	return nil
}

// arraysOf returns the attributes of a piece but for its positions. One that is faulty is left out, since it only shades.
func (w *Writer) arraysOf(piece *Piece) (arrays [attributeCount]*gltf.Array) {
	for i := normal; i < attributeCount; i++ {
		array, err := w.file.Attribute(piece.Part, attributeSpecs[i].name)
		if err == nil && array != nil && array.Count >= piece.Vertices.Count() {
			arrays[i] = array
		}
	}
	if piece.Vertices.Skinned() { // its normals are those of the bind pose
		arrays[normal] = nil
	}
	if !piece.keepsJoints || arrays[joints] == nil || arrays[weights] == nil {
		arrays[joints] = nil
		arrays[weights] = nil
	}
	return arrays
}

func (m *Mesh) primitiveOf(kind primitiveKind) *primitive {
	if m.byKind == nil {
		m.byKind = map[primitiveKind]*primitive{}
	}
	if m.byKind[kind] == nil {
		m.byKind[kind] = &primitive{primitiveKind: kind}
		m.primitives = append(m.primitives, m.byKind[kind])
	}
	return m.byKind[kind]
}

// appendVertex also reports whether joints mirror the vertex.
func (p *primitive) appendVertex(piece *Piece, arrays *[attributeCount]*gltf.Array, vertex gltf.Natural) (bool, error) {
	point, mirrored, err := piece.Vertices.Position(vertex)
	if err != nil {
		return false, err
	}
	p.appendVec(position, piece.Transform.Point(point))
	if arrays[normal] != nil {
		p.appendVec(normal, transformNormal(&piece.Transform, arrays[normal].Vec(vertex)))
	}
	for i := texCoord0; i < attributeCount; i++ {
		if arrays[i] == nil {
			continue
		}
		for component := range gltf.Natural(attributeSpecs[i].components) {
			number := 1.0 // the alpha of a colour that has none
			if component < arrays[i].Components() {
				number = arrays[i].Number(vertex, component)
			}
			p.attributes[i] = append(p.attributes[i], finite(number))
		}
	}
	return mirrored, nil
}

func (p *primitive) appendVec(attribute int, v geom.Vec3) {
	p.attributes[attribute] = append(p.attributes[attribute], finite(v.X), finite(v.Y), finite(v.Z))
}

// transformNormal keeps a normal square to its surface under a transform that stretches or mirrors.
func transformNormal(a *gltf.Affine, n geom.Vec3) geom.Vec3 {
	turned := a.Y.Cross(a.Z).Scale(n.X).AddScaled(a.Z.Cross(a.X), n.Y).AddScaled(a.X.Cross(a.Y), n.Z)
	length := turned.Len()
	if !(length > 0) {
		return geom.Vec3{Y: 1}
	}
	if a.Mirrors() {
		length = -length
	}
	return turned.Scale(1 / length)
}

// Key is the same for meshes that are copies, to about a millimetre.
func (m *Mesh) Key() string {
	var key []byte
	for _, p := range m.primitives {
		key = fmt.Append(key, p.primitiveKind, len(p.indices), len(p.attributes[position]))
		for _, index := range p.indices {
			key = binary.AppendUvarint(key, uint64(index))
		}
		for _, numbers := range p.attributes {
			for _, number := range numbers {
				key = binary.AppendVarint(key, int64(math.Round(float64(number)*1024)))
			}
		}
	}
	return string(key)
}

// AddMesh returns the index of a mesh in the model, or nil if it has no triangles.
func (w *Writer) AddMesh(m *Mesh) *int {
	var written []object
	for _, p := range m.primitives {
		if len(p.indices) > 0 {
			written = append(written, w.writePrimitive(p))
		}
	}
	if len(written) == 0 {
		return nil
	}
	return new(add(&w.document.Meshes, object{"primitives": written}))
}

func (w *Writer) writePrimitive(p *primitive) object {
	w.pending -= 4 * len(p.indices)
	attributes := object{}
	for i, numbers := range p.attributes {
		spec := attributeSpecs[i]
		w.pending -= 4 * len(numbers)
		switch {
		case !p.has[i]:
		case i == joints:
			attributes[spec.name] = w.addAccessor(shorts(numbers), typeUint16, spec.components, len(numbers)/spec.components)
		default:
			attributes[spec.name] = w.addFloats(numbers, spec.components, i == position)
		}
	}
	written := object{"attributes": attributes, "indices": w.addIndices(p.indices, len(p.attributes[position])/3)}
	if p.material != none {
		written["material"] = w.addMaterial(p.material)
	}
	return written
}

func (w *Writer) addIndices(indices []uint32, vertices int) int {
	if vertices < math.MaxUint16 {
		return w.addAccessor(shorts(indices), typeUint16, 1, len(indices))
	}
	data := make([]byte, 0, 4*len(indices))
	for _, index := range indices {
		data = binary.LittleEndian.AppendUint32(data, index)
	}
	return w.addAccessor(data, typeUint32, 1, len(indices))
}

func shorts[Number uint32 | float32](numbers []Number) []byte {
	data := make([]byte, 0, 2*len(numbers))
	for _, number := range numbers {
		data = binary.LittleEndian.AppendUint16(data, uint16(number))
	}
	return data
}
