package main

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

// Every mesh is one of two shapes of unit size, which its node scales.
const (
	cube = iota
	wedge
)

type mesh struct {
	shape    int
	material material
}

type material struct {
	name   string
	colour [4]float64
}

var (
	ground    = material{"Ground", [4]float64{0.3, 0.32, 0.28, 1}}
	concrete  = material{"Concrete", [4]float64{0.55, 0.55, 0.52, 1}}
	red       = material{"Paint_Red", [4]float64{0.6, 0.15, 0.12, 1}}
	blue      = material{"Paint_Blue", [4]float64{0.12, 0.25, 0.6, 1}}
	steel     = material{"Steel", [4]float64{0.25, 0.27, 0.3, 1}}
	wood      = material{"Wood", [4]float64{0.45, 0.3, 0.15, 1}}
	plywood   = material{"Wood_Pale", [4]float64{0.72, 0.56, 0.33, 1}}
	glass     = material{"Glass", [4]float64{0.6, 0.8, 0.9, 0.3}}
	invisible = material{"Invisible", [4]float64{1, 0.8, 0, 0.1}}
)

// corners are those of the cube, on the file's axes: Y is up, and -Z is the world's +X.
var corners = [8][3]float32{
	{-0.5, 0, -0.5}, {0.5, 0, -0.5}, {0.5, 0, 0.5}, {-0.5, 0, 0.5},
	{-0.5, 1, -0.5}, {0.5, 1, -0.5}, {0.5, 1, 0.5}, {-0.5, 1, 0.5},
}

// triangles has the corners of each shape's triangles, counter-clockwise from outside.
var triangles = [...][]byte{
	cube:  {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 5, 0, 5, 1, 1, 5, 6, 1, 6, 2, 2, 6, 7, 2, 7, 3, 3, 7, 4, 3, 4, 0},
	wedge: {0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1, 4, 3, 2, 4, 2, 5, 1, 5, 2, 0, 3, 4},
}

type table = map[string]any

// encode returns a glTF file that has a line for each object.
func encode(objects []object) ([]byte, error) {
	var used []mesh
	var nodes, meshes, materials []any
	var roots []int
	copies := map[string]int{}
	for i, o := range objects {
		node := nodeOf(o, copies[o.name])
		copies[o.name]++
		if o.mesh != (mesh{}) {
			if !slices.Contains(used, o.mesh) {
				used = append(used, o.mesh)
			}
			node["mesh"] = slices.Index(used, o.mesh)
		}
		nodes = append(nodes, node)
		roots = append(roots, i)
	}
	for i, m := range used {
		primitive := table{"attributes": table{"POSITION": 0}, "indices": 1 + m.shape, "material": i}
		meshes = append(meshes, table{"primitives": []any{primitive}})
		materials = append(materials, materialOf(m.material))
	}
	sections := append([]section{
		{"scenes", []any{table{"name": "Forts", "nodes": roots}}},
		{"nodes", nodes},
		{"meshes", meshes},
		{"materials", materials},
	}, geometry()...)

	var text bytes.Buffer
	text.WriteString(`{"asset":{"version":"2.0","generator":"server/game/internal/forts"},"scene":0`)
	for _, s := range sections {
		if err := s.write(&text); err != nil {
			return nil, err
		}
	}
	text.WriteString("}\n")
	return text.Bytes(), nil
}

// nodeOf returns an object's node, but for its mesh. Copies are numbered as in Blender.
func nodeOf(o object, earlierCopies int) table {
	node := table{"name": o.name, "translation": rounded(-o.pos.Y, o.pos.Z, -o.pos.X)}
	if earlierCopies > 0 {
		node["name"] = fmt.Sprintf("%s.%03d", o.name, earlierCopies)
	}
	if o.mesh != (mesh{}) {
		node["scale"] = rounded(o.size.Y, o.size.Z, o.size.X)
	}
	if yaw := math.Mod(o.yaw, 360); yaw != 0 {
		sin, cos := math.Sincos(yaw * math.Pi / 360)
		node["rotation"] = rounded(0, sin, 0, cos)
	}
	if o.properties != nil {
		node["extras"] = o.properties
	}
	return node
}

func materialOf(m material) table {
	out := table{"name": m.name, "pbrMetallicRoughness": table{"baseColorFactor": m.colour, "metallicFactor": 0}}
	if m.colour[3] < 1 {
		out["alphaMode"] = "BLEND"
	}
	return out
}

// geometry returns the sections that hold the corners, and then each shape's triangles.
func geometry() []section {
	const unsignedByte, float = 5121, 5126 // glTF's component types

	var data []byte
	for _, corner := range corners {
		for _, coordinate := range corner {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(coordinate))
		}
	}
	views := []any{table{"buffer": 0, "byteLength": len(data)}}
	positions := table{"bufferView": 0, "componentType": float, "type": "VEC3", "count": len(corners), "min": corners[0], "max": corners[6]}
	accessors := []any{positions}
	for _, indexes := range triangles {
		accessors = append(accessors, table{"bufferView": len(views), "componentType": unsignedByte, "type": "SCALAR", "count": len(indexes)})
		views = append(views, table{"buffer": 0, "byteOffset": len(data), "byteLength": len(indexes)})
		data = append(data, indexes...)
	}
	buffer := table{"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)}
	return []section{{"accessors", accessors}, {"bufferViews", views}, {"buffers", []any{buffer}}}
}

// section is one of a glTF file's lists.
type section struct {
	name  string
	items []any
}

func (s section) write(text *bytes.Buffer) error {
	lines := make([][]byte, len(s.items))
	for i, item := range s.items {
		line, err := json.Marshal(item)
		if err != nil {
			return err
		}
		lines[i] = line
	}
	fmt.Fprintf(text, ",\n%q:[\n%s\n]", s.name, bytes.Join(lines, []byte(",\n")))
	return nil
}

// rounded returns numbers to six places and without a negative zero, so that every machine writes the same file.
func rounded(numbers ...float64) []float64 {
	for i, n := range numbers {
		numbers[i] = float64(int64(math.Round(n*1e6))) / 1e6
	}
	return numbers
}
