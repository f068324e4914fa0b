package importer

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
	"github.com/hindsight/hindsight/sim/model"
)

func mustModel(t *testing.T, data []byte, options Options) (*level.Level, []byte) {
	t.Helper()
	result, err := ImportBytes("level.gltf", data, options)
	if err != nil {
		t.Fatal(err)
	}
	m, err := Model(model.Source{Path: "level.gltf", Data: data}, options)
	if err != nil || m == nil {
		t.Fatalf("the model is %v: %v", m, err)
	}
	return result.Level, m.GLB
}

// drawnTriangles reads a model back, and returns the triangles of each node on the world's axes.
func drawnTriangles(t *testing.T, glb []byte) map[string][]geom.Triangle {
	t.Helper()
	s, err := readGLTF(glb, noFiles, Options{Scale: 1})
	if err != nil {
		t.Fatal(err)
	}
	drawn := map[string][]geom.Triangle{}
	for _, o := range s.objects {
		drawn[o.name] = s.within(o.span)
	}
	return drawn
}

// wantSame wants the same triangles, facing the same way, in any order.
func wantSame(t *testing.T, got []geom.Triangle, l *level.Level) {
	t.Helper()
	count := 0
	for want := range l.AllTriangles() {
		count++
		if !slices.ContainsFunc(got, func(g geom.Triangle) bool { return g.A.Dist(want.A)+g.B.Dist(want.B)+g.C.Dist(want.C) < 1e-4 }) {
			t.Fatalf("%v is not drawn", want)
		}
	}
	if count != len(got) {
		t.Errorf("%d triangles are drawn, want %d", len(got), count)
	}
}

// painted gives every primitive of a GLB a material.
func painted(t *testing.T, glb []byte) []byte {
	t.Helper()
	end := 20 + binary.LittleEndian.Uint32(glb[12:])
	var document map[string]any
	if err := json.Unmarshal(glb[20:end], &document); err != nil {
		t.Fatal(err)
	}
	document["materials"] = []any{map[string]any{}}
	for _, mesh := range document["meshes"].([]any) {
		for _, primitive := range mesh.(map[string]any)["primitives"].([]any) {
			primitive.(map[string]any)["material"] = 0
		}
	}
	text, _ := json.Marshal(document)
	return []byte("glTF" + pack(uint32(2), uint32(20+len(text)+len(glb[end:])), uint32(len(text))) + "JSON" + string(text) + string(glb[end:]))
}

func TestAModelHasTheLevelsOwnTriangles(t *testing.T) {
	for _, name := range []string{"yard", "yard-quantized", "yard-draco", "yard-meshopt", "yard-gltfpack-khr"} {
		t.Run(name, func(t *testing.T) {
			if name != "yard" && name != "yard-quantized" {
				needDecoders(t)
			}
			l, glb := mustModel(t, painted(t, readTestdata(t, name+".glb")), Options{Scale: 1})
			wantSame(t, drawnTriangles(t, glb)["surface_0"], l)
			if bytes.Contains(glb, []byte("compression")) {
				t.Error("it needs a decoder")
			}
		})
	}
}

// paintedMesh adds a box with normals.
func (b *builder) paintedMesh(box geom.Box, material int) {
	var normals []float32
	for _, t := range box.Triangles() {
		n := t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Unit()
		normals = append(normals, slices.Repeat([]float32{float32(n.X), float32(n.Y), float32(n.Z)}, 3)...)
	}
	b.meshes = append(b.meshes, fmt.Sprintf(`{"name": "SECRET", "extras": {"a": "SECRET"},
		"primitives": [{"attributes": {"POSITION": %d, "NORMAL": %d}, "material": %d}]}`,
		b.positions(box), b.accessor("VEC3", normals, false), material))
}

func TestAModelFollowsEveryAxisScaleAndTransform(t *testing.T) {
	var b builder
	b.paintedMesh(standing(1, 2, 3), 0)
	document := b.document(`"materials": [{}], "nodes": [
		{"mesh": 0, "scale": [-3, 1, 0.5], "translation": [4, 5, 6], "children": [1]},
		{"mesh": 0, "rotation": [0.1, 0.7, 0.1, 0.7], "translation": [9, 0, 0]},
		{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d}}}}]`,
		b.accessor("VEC3", []float32{0, 0, 20, 0, 0, 30}, false))
	for _, options := range []Options{{Scale: 1}, {Scale: 0.25}, {Scale: 2, Up: ZUp}} {
		l, glb := mustModel(t, []byte(document), options)
		wantSame(t, drawnTriangles(t, glb)["surface_0"], l)

		file, err := gltf.Open(glb, noFiles)
		if err != nil {
			t.Fatal(err)
		}
		primitive := file.Meshes[0].Primitives[0]
		positions, _ := file.Array(primitive.Attributes["POSITION"], "VEC3")
		normals, _ := file.Array(primitive.Attributes["NORMAL"], "VEC3")
		indices, _ := file.Array(*primitive.Indices, "SCALAR")
		for i := gltf.Natural(0); i < indices.Count; i += 3 {
			corner := func(k gltf.Natural) geom.Vec3 { return positions.Vec(gltf.Natural(indices.Number(i+k, 0))) }
			face := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))).Unit()
			if normal := normals.Vec(gltf.Natural(indices.Number(i, 0))); math.Abs(normal.Dot(face)-1) > 1e-4 {
				t.Fatalf("with %v a face toward %v has the normal %v", options, face, normal)
			}
		}
	}
}

func TestAModelHasOnlyWhatIsToBeSeen(t *testing.T) {
	var b builder
	b.paintedMesh(ground(), 0)
	b.paintedMesh(figure(), 0)
	b.paintedMesh(figure(), 1)
	var nodes []string
	for i, name := range []string{"Glass", "Door", "Door.001", "PlayerClip", "Pad", "Flag", "spawn", "Notes-noimp", "UCX_Wall", "Barrier"} {
		nodes = append(nodes, fmt.Sprintf(`{"name": %q, "mesh": %d, "translation": [%d, 0, 1], "extras": {"note": "SECRET"}}`,
			name, 1+i/9, 2*i))
	}
	document := b.document(`"materials": [{"name": "SECRET", "extras": {"a": "SECRET"}}, {"name": "Invisible", "alphaMode": "BLEND"}],
		"nodes": [{"name": "SECRET", "mesh": 0}, %s,
			{"name": "Collision", "mesh": 1, "extensions": {"KHR_node_visibility": {"visible": false}}}]`, strings.Join(nodes, ","))
	l, glb := mustModel(t, []byte(document), Options{Scale: 1, Markup: Markup{
		Surfaces: []SurfaceRule{
			surfaceRule("barrier", level.Bodies), surfaceRule("player*", level.Bodies), surfaceRule("glass", level.Bodies|level.Shots),
		},
		Volumes: []VolumeRule{{Match: match("pad")}},
		Markers: []MarkerRule{{Match: match("flag")}},
		Parts:   []Match{match("door")},
	}})

	drawn := drawnTriangles(t, glb)
	if len(drawn) != 4 || len(drawn["surface_0"]) != 12 || len(drawn["surface_3"]) != 12 || l.Surfaces()[3].Name != "glass" {
		t.Errorf("of the surfaces %v it draws %v", l.Surfaces(), drawn)
	}
	for i, part := range l.Parts() {
		wantSame(t, drawn[fmt.Sprint("part_", i)], part.Mesh)
	}
	if meshes := bytes.Count(glb, []byte(`"primitives"`)); meshes != 3 {
		t.Errorf("it has %d meshes, but the doors should share one", meshes)
	}
	for _, leak := range []string{"SECRET", "Door", "extras", "BLEND"} {
		if bytes.Contains(glb, []byte(leak)) {
			t.Errorf("it has %q", leak)
		}
	}
}

func TestALevelWithoutMaterialsHasNoModel(t *testing.T) {
	var b builder
	b.mesh(ground())
	b.paintedMesh(figure(), 0)
	for _, document := range []string{
		b.document(`"nodes": [{"mesh": 0}]`),
		b.document(`"materials": [{}], "nodes": [{"mesh": 0}, {"name": "spawn", "mesh": 1}]`),
	} {
		m, err := Model(model.Source{Path: "level.gltf", Data: []byte(document)}, Options{Scale: 1})
		if m != nil || err != nil {
			t.Errorf("the model is %v: %v", m, err)
		}
	}
}
