package importer

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"io/fs"
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"

	"github.com/hindsight/hindsight/sim/geom"
)

func pack(values ...any) string {
	var data []byte
	for _, v := range values {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, v)
		if err != nil {
			panic(err)
		}
	}
	return string(data)
}

// squareBin holds the square of squareOBJ in several forms, one to a view.
func squareBin() string {
	return pack(
		[]float32{0, 0, 0, 0, 0, 2, 1, 0, 2, 1, 0, 0},
		[]uint8{0, 1, 2, 0, 2, 3, 1, 2, 0, 3, 0, 0}, // a list, then a strip
		[]uint16{0, 1, 2, 0, 2, 3},
		[]uint32{0, 1, 2, 0, 2, 3},
		[]int16{0, 0, 0, 9, 0, 0, -32768, 9, 32767, 0, -32767, 9, 32767, 0, 0, 9},
	)
}

// squareGLTF returns a document that has the square as mesh 0, with some of its
// top-level properties replaced.
func squareGLTF(changes string) string {
	document := map[string]json.RawMessage{}
	for _, layer := range []string{`
		"asset": {"version": "2.0"},
		"scenes": [{"nodes": [0]}],
		"nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 99}, "indices": 1, "material": 7}]}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
			{"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
			{"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"},
			{"bufferView": 3, "componentType": 5125, "count": 6, "type": "SCALAR"},
			{"bufferView": 1, "byteOffset": 6, "componentType": 5121, "count": 4, "type": "SCALAR"},
			{"bufferView": 4, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"},
			{"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 3,
				"indices": {"bufferView": 1, "byteOffset": 3, "componentType": 5121}, "values": {"bufferView": 0}}},
			{"componentType": 5126, "count": 2e9, "type": "VEC3"}],
		"bufferViews": [
			{"buffer": 0, "byteLength": 48},
			{"buffer": 0, "byteOffset": 48, "byteLength": 12},
			{"buffer": 0, "byteOffset": 60.0, "byteLength": 12},
			{"buffer": 0, "byteOffset": 72, "byteLength": 24},
			{"buffer": 0, "byteOffset": 96, "byteLength": 30, "byteStride": 8}],
		"buffers": [{"uri": "data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString([]byte(squareBin())) + `"}]`,
		changes,
	} {
		if err := json.Unmarshal([]byte("{"+layer+"}"), &document); err != nil {
			panic(err)
		}
	}
	data, err := json.Marshal(document)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func squareGLB() string {
	document := squareGLTF(`"buffers": [{}]`) + "\x00"
	bin := squareBin()
	chunks := pack(uint32(len(document))) + "JSON" + document + pack(uint32(len(bin))) + "BIN\x00" + bin
	return gltf.Magic + pack(uint32(2), uint32(12+len(chunks))) + chunks
}

func primitiveOf(properties string) string {
	return `"meshes": [{"primitives": [{` + properties + `}]}]`
}

func TestGLTFSpellings(t *testing.T) {
	want := mustLoad(t, "a.obj", squareOBJ).Hash()
	for _, changes := range []string{
		``,
		primitiveOf(`"attributes": {"POSITION": 0}, "indices": 2`),
		primitiveOf(`"attributes": {"POSITION": 0}, "indices": 3, "mode": 4}, {"attributes": {"POSITION": 0}, "mode": 1`),
		primitiveOf(`"attributes": {"POSITION": 0}, "mode": 6`),
		primitiveOf(`"attributes": {"POSITION": 0}, "indices": 1, "extensions": {"KHR_draco_mesh_compression": {}}`),
		`"scenes": null`,
		`"scenes": [], "nodes": []`,
		`"scene": 1, "scenes": [{"nodes": [0, 1]}, {"nodes": [1]}], "nodes": [{"mesh": 0}, {"mesh": 0}]`,
		`"nodes": [{"mesh": 0, "skin": 0, "translation": [1, 2, 3]}]`,
		`"extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual", "KHR_mesh_quantization"]`,
		`"buffers": [{"uri": "the%20100%25.bin"}, {"uri": "animations.bin"}], "images": [{"uri": "gone.png"}]`,
		`"buffers": [{"uri": ".\\the 100%.bin"}]`,
	} {
		if l, err := loadFiles(t, "A.GLTF", "\uFEFF"+squareGLTF(changes), "the 100%.bin", squareBin()); err != nil || l.Hash() != want {
			t.Errorf("%s: another level, or %v", changes, err)
		}
	}
	if mustLoad(t, "misnamed.gltf", squareGLB()).Hash() != want {
		t.Error("GLB gives another level")
	}
}

func TestGLTFGeometry(t *testing.T) {
	for _, c := range []struct {
		name, changes string
		area          float64
		min, max      geom.Vec3
	}{
		{"strip", primitiveOf(`"attributes": {"POSITION": 0}, "indices": 4, "mode": 5`), 2, vec(-2, -1, 0), vec(0, 0, 0)},
		{"quantized", primitiveOf(`"attributes": {"POSITION": 5}, "indices": 1`), -1, vec(0, -1, 0), vec(1, 0, 0)},
		{"sparse", primitiveOf(`"attributes": {"POSITION": 6}, "indices": 1`), 1, vec(-2, -1, 0), vec(0, 0, 0)},
		{"mirrored", `"nodes": [{"mesh": 0, "scale": [-3, 1, 1]}]`, 6, vec(-2, 0, 0), vec(0, 3, 0)},
		{"mirrored twice", `"nodes": [{"scale": [1, 1, -1], "children": [1]}, {"mesh": 0, "scale": [-1, 1, 1]}]`, 2, vec(0, 0, 0), vec(2, 1, 0)},
		{
			"matrix over rotation", `"nodes": [{"matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,5,0,1], "children": [1]},
				{"mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0.707, 0, 0.707], "scale": [1, 1, 2]}]`,
			16, vec(0, -10, 5), vec(2, -2, 5),
		},
		{"shared mesh", `"nodes": [{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [0, 1, 0]}]`, 4, vec(-2, -1, 0), vec(0, 0, 1)},
		{
			"GPU instances", `"nodes": [{"mesh": 0, "scale": [2, 1, 1],
				"extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}]`,
			16, vec(-4, -4, 0), vec(0, 0, 0),
		},
	} {
		l := mustLoad(t, "a.gltf", squareGLTF(c.changes))
		area, _ := upwardArea(l)
		if b := l.Bounds(); math.Abs(area-c.area)+b.Min.Dist(c.min)+b.Max.Dist(c.max) > 1e-5 {
			t.Errorf("%s: area %v, bounds %v", c.name, area, b)
		}
	}
}

func TestGLTFSpawns(t *testing.T) {
	l := mustLoad(t, "a.gltf", squareGLTF(`"nodes": [
		{"mesh": 0, "name": "respawn room", "children": [1, 5]},
		{"name": "Spawns", "translation": [0, 1, 0], "children": [2, 3]},
		{"name": "Spawn.001", "mesh": 0, "translation": [3, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678]},
		{"name": "SPAWN_red", "children": [4]},
		{"mesh": 0},
		{"name": "spawn_applied", "mesh": 1}],
		"meshes": [
			{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
			{"primitives": [{"attributes": {"POSITION": 2}}]}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
			{"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
			{"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC3"}]`))
	spawns := l.Spawns()
	if l.Len() != 2 || len(spawns) != 3 {
		t.Fatalf("%d triangles, spawns %v", l.Len(), spawns)
	}
	for i, want := range []struct {
		pos geom.Vec3
		yaw float64
	}{{vec(0, -3, 1), 90}, {vec(0, 0, 1), 0}, {vec(-1.5, -0.5, 1), 0}} {
		if s := spawns[i]; s.Pos != want.pos || math.Abs(s.Yaw.Degrees()-want.yaw) > 1e-4 {
			t.Errorf("spawn %d is at %v facing %v°, want %v", i, s.Pos, s.Yaw.Degrees(), want)
		}
	}
}

func TestGLTFErrors(t *testing.T) {
	const view = `"bufferViews": [{"buffer": 0, "byteLength": 48, `
	for _, c := range [][2]string{
		{`"asset": {"version": "1.0"}, "nodes": {}`, "export as glTF 2.0"},
		{`"nodes": {}`, "unexpected object"},
		{`"scene": -1`, `"-1" is not an index`},
		{`"scene": 3`, "scene 3 does not exist"},
		{`"nodes": [{"children": [1]}, {"children": [0]}]`, "cycle"},
		{`"scenes": [], "nodes": [{"children": [0]}]`, "cycle"},
		{`"nodes": [{"name": "\u001b[2J\n", "scale": [1]}]`, `node "\x1b[2J\n"`},
		{`"extensionsRequired": ["ACME_voxels"]`, `"ACME_voxels"`},
		{primitiveOf(`"attributes": {"POSITION": 6}, "extensions": {"KHR_draco_mesh_compression": {}}`), "Draco data has no POSITION"},
		{view + `"buffer": 1, "extensions": {"EXT_meshopt_compression": {"mode": "ZIP"}}}]`, `unknown meshopt mode "ZIP"`},
		{primitiveOf(`"attributes": {"POSITION": 0}, "mode": 0`), "no triangles"},
		{primitiveOf(`"attributes": {"POSITION": 1}`), "where VEC3 is needed"},
		{primitiveOf(`"attributes": {"POSITION": 7}`), "limit of 5000000 triangles"},
		{`"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 7}}}}]`, "limit of 5000000"},
		{view + `"byteStride": 16}]`, "run past the end"},
		{view + `"byteStride": 4}]`, "stride of 4"},
		{view + `"byteOffset": 4000}]`, "buffer 0 is cut short"},
		{view + `"byteOffset": 0}, {"buffer": 0, "byteOffset": 20, "byteLength": 6}]`, "index 64 is out of range"},
		{`"buffers": [{"uri": "gone.bin"}]`, `buffer "gone.bin"`},
		{`"buffers": [{"uri": "."}]`, "folder"},
		{`"buffers": [{"uri": "https://example.invalid/a.bin"}]`, "never fetched"},
		{`"buffers": [{"uri": "data:;base64,!"}]`, "base64"},
	} {
		_, err := loadFiles(t, "a.gltf", squareGLTF(c[0]))
		wantError(t, err, c[1])
	}
}

func noFiles(string) ([]byte, error) { return nil, fs.ErrNotExist }

func TestTruncatedGLTF(t *testing.T) {
	for _, file := range []string{squareGLB(), squareGLTF("")} {
		for n := len(gltf.Magic); n < len(file); n++ {
			_, err := readGLTF([]byte(file[:n]), noFiles, Options{Scale: 1})
			wantError(t, err, "cut short")
		}
	}
}

func FuzzGLTF(f *testing.F) {
	f.Add([]byte(squareGLB()))
	f.Add([]byte(squareGLTF(primitiveOf(`"attributes": {"POSITION": 6}, "indices": 4, "mode": 5`))))
	f.Add([]byte(squareGLTF(`"nodes": [{"name": "spawn", "mesh": 0, "children": [1]}, {"scale": [1, 1, -1]}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := readGLTF(data, noFiles, Options{Scale: 1})
		if err == nil {
			_, err = s.level()
		}
		if err != nil {
			wantError(t, err, "")
		}
	})
}
