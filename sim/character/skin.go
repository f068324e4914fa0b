package character

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// maxElements bounds a character's triangles, and again its vertices.
const maxElements = 2_000_000

// mesh is a node that shows one.
type mesh struct {
	node    int
	name    string // of the mesh itself
	rigid   bool   // it hangs on a joint, and has no weights
	leftOut string // why no hitbox covers it, if none does
}

type vertex struct {
	pos    geom.Vec3
	mesh   int32
	nodes  [4]int32 // that move it, the strongest first
	shares [4]float32
}

// sample is one of some points that are spread evenly over the skin, so that a finely
// modelled face counts for no more than its area.
type sample struct {
	pos    geom.Vec3
	vertex int32 // the nearest corner of its triangle
}

func (m *model) readSkin(file *gltf.File) error {
	for i := range m.nodes {
		if source := &file.Nodes[i]; source.Mesh != nil && m.nodes[i].inScene {
			if err := m.readMesh(file, i); err != nil {
				return source.WrapError(err)
			}
		}
	}
	if len(m.triangles) == 0 {
		switch {
		case len(m.meshes) > 0:
			return errors.New("no mesh follows its skeleton: bind the mesh to the armature, and export it with skinning")
		case m.skinned || len(file.Animations) > 0:
			return errors.New("it has no mesh to fit hitboxes to: export it with its skin, or list it in the clip_files of a file that has one")
		}
		return errors.New("it has no mesh and no skeleton")
	}
	bounds := geom.Box{Min: m.vertices[0].pos, Max: m.vertices[0].pos}
	for i := range m.vertices {
		bounds = bounds.With(m.vertices[i].pos)
	}
	sides := bounds.Max.Sub(bounds.Min)
	m.size = max(sides.X, sides.Y, sides.Z)
	m.mergeCopiedJoints()
	return m.sampleSkin()
}

func (m *model) readMesh(file *gltf.File, n int) error {
	source := &file.Nodes[n]
	shown, err := file.Mesh(*source.Mesh)
	if err != nil {
		return err
	}
	carrier := m.carrierOf(n)
	entry := mesh{node: n, name: textOf(file.Meshes[*source.Mesh].Name), rigid: source.Skin == nil}
	if entry.rigid && carrier == none {
		entry.leftOut = "it does not follow the skeleton"
	}
	m.meshes = append(m.meshes, entry)
	for _, part := range shown.Parts {
		if entry.leftOut != "" {
			break
		}
		vertices, err := file.VertexSource(part, source, shown, 1)
		if err != nil {
			return err
		}
		if !vertices.Skinned() && carrier == none {
			continue
		}
		if len(m.vertices)+int(vertices.Count()) > maxElements || len(m.triangles)+int(part.Triangles) > maxElements {
			return fmt.Errorf("the character has more than the limit of %d vertices or triangles: export a simpler mesh", maxElements)
		}
		if err := m.readTriangles(part, vertices.Count()); err != nil {
			return err
		}
		if err := m.readVertices(file, vertices, n, carrier); err != nil {
			return err
		}
	}
	return nil
}

// carrierOf returns the joint that a node's rigid mesh follows, or none. In a file with no
// skin that is the node itself, unless it only holds the mesh for its parent.
func (m *model) carrierOf(n int) int {
	if own := &m.nodes[n]; !m.skinned && len(own.children) == 0 && own.parent != none {
		namesParent := parseJointName(own.name).bone == "" && parseJointName(m.nodes[own.parent].name).bone != ""
		if namesParent || own.local.Origin == (geom.Vec3{}) {
			return own.parent
		}
	}
	for n != none && !m.nodes[n].isJoint {
		n = m.nodes[n].parent
	}
	return n
}

// readTriangles comes before the part's vertices are read.
func (m *model) readTriangles(part *gltf.Part, vertices gltf.Natural) error {
	for i := range part.Triangles {
		var triangle [3]int32
		for k, corner := range part.Corners(i) {
			index, err := part.Vertex(corner, vertices)
			if err != nil {
				return err
			}
			triangle[k] = int32(len(m.vertices)) + int32(index)
		}
		m.triangles = append(m.triangles, triangle)
	}
	return nil
}

func (m *model) readVertices(file *gltf.File, source *gltf.VertexSource, n, carrier int) error {
	var influences []gltf.Influence
	for i := range source.Count() {
		pos, _, err := source.Position(i)
		if err != nil {
			return err
		}
		v := vertex{pos: pos, mesh: int32(len(m.meshes) - 1)}
		if source.Skinned() {
			influences, err = source.AppendInfluences(influences[:0], i)
			if err != nil {
				return err
			}
			v.follow(influences, file.Skins[*file.Nodes[n].Skin].Joints)
		} else {
			v.pos = m.nodes[n].world.Point(pos)
			v.nodes[0] = int32(carrier)
			v.shares[0] = 1
		}
		if !(v.pos.Len() < 1e9) {
			return fmt.Errorf("vertex %d, or a joint that moves it, is at no finite place", i)
		}
		m.vertices = append(m.vertices, v)
	}
	return nil
}

// follow keeps the four strongest influences.
func (v *vertex) follow(influences []gltf.Influence, joints []gltf.Natural) {
	slices.SortStableFunc(influences, func(a, b gltf.Influence) int { return cmp.Compare(b.Share, a.Share) })
	influences = influences[:min(len(influences), len(v.nodes))]
	total := 0.0
	for _, in := range influences {
		total += in.Share
	}
	for k, in := range influences {
		v.nodes[k] = int32(joints[in.Joint])
		v.shares[k] = float32(in.Share / total)
	}
}

// mergeCopiedJoints gives the skin of a joint to an earlier one with the same name and place.
// Some exporters copy the skeleton for each mesh.
func (m *model) mergeCopiedJoints() {
	first := map[string]int{}
	merged := make([]int32, len(m.nodes))
	for _, i := range m.order {
		merged[i] = int32(i)
		if !m.nodes[i].isJoint || m.nodes[i].name == "" {
			continue
		}
		original, seen := first[m.nodes[i].name]
		if !seen {
			first[m.nodes[i].name] = i
		} else if m.position(original).Dist(m.position(i)) < m.size/1000 {
			merged[i] = int32(original)
		}
	}
	for i := range m.vertices {
		for k, n := range m.vertices[i].nodes {
			m.vertices[i].nodes[k] = merged[n]
		}
	}
}

// sampleSkin spreads the samples, and shares the area out among the nodes.
func (m *model) sampleSkin() error {
	const samples = 8000

	areas := make([]float64, len(m.triangles))
	total := 0.0
	for i, t := range m.triangles {
		corner := m.vertices[t[0]].pos
		areas[i] = m.vertices[t[1]].pos.Sub(corner).Cross(m.vertices[t[2]].pos.Sub(corner)).Len()
		total += areas[i]
	}
	if !(total > 0) {
		return errors.New("its skin has no area: a node above it may have a scale of 0")
	}
	due := 0.5
	for i, t := range m.triangles {
		share := areas[i] / total
		for _, corner := range t {
			v := &m.vertices[corner]
			for k, n := range v.nodes {
				m.nodes[n].area += float64(share*float64(v.shares[k])) / 3
			}
		}
		for due += float64(share * samples); due >= 1; due-- {
			m.samples = append(m.samples, m.sampleIn(t, len(m.samples)))
		}
	}
	for _, i := range slices.Backward(m.order) {
		n := &m.nodes[i]
		n.areaBelow += n.area
		if n.parent != none {
			parent := &m.nodes[n.parent]
			parent.areaBelow += n.areaBelow
			if n.areaBelow > 0 {
				parent.reach = max(parent.reach, m.reachThrough(i))
			}
		}
	}
	return nil
}

// sampleIn returns a point of a triangle, from a sequence that covers one evenly.
func (m *model) sampleIn(t [3]int32, index int) sample {
	const plastic = 1.324717957244746 // whose powers make the R2 sequence
	_, u := math.Modf(float64(index+1) / plastic)
	_, v := math.Modf(float64(index+1) / (plastic * plastic))
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	weights := []float64{1 - u - v, u, v}
	s := sample{vertex: t[slices.Index(weights, slices.Max(weights))]}
	for k, corner := range t {
		s.pos = s.pos.AddScaled(m.vertices[corner].pos, weights[k])
	}
	return s
}
