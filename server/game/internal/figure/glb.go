package main

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

type table = map[string]any

// glTF's component types, and the targets of its buffer views.
const (
	unsignedByte  = 5121
	signedShort   = 5122
	unsignedShort = 5123
	float         = 5126

	noTarget     = 0
	vertexTarget = 34962
	indexTarget  = 34963
)

// file collects a GLB's binary chunk, and the lists that describe it.
type file struct {
	data             []byte
	views, accessors []any
	keys             map[string]int // the accessors of animations, by their type and bytes
}

// encode returns the GLB. Its first nodes are the joints, in their order.
func encode(m *model, clips []clip) ([]byte, error) {
	const meshNode, gripNode = jointCount, jointCount + 1

	f := &file{keys: map[string]int{}}
	nodes, skin := f.skeleton()
	nodes = append(nodes,
		table{"name": "Soldier", "mesh": 0, "skin": 0},
		table{"name": "Grip", "translation": vector(palm), "rotation": quaternion(gripInHand)})
	nodes[right.of(hand)]["children"] = []int{gripNode}

	var primitives, looks, animations []any
	for i, look := range materials {
		primitives = append(primitives, f.primitive(&m[i], i))
		surface := table{"baseColorFactor": append(look.colour[:], 1), "metallicFactor": 0, "roughnessFactor": look.roughness}
		looks = append(looks, table{"name": look.name, "pbrMetallicRoughness": surface, "emissiveFactor": look.glow})
	}
	for _, c := range clips {
		animations = append(animations, f.animation(c))
	}
	text, err := json.Marshal(table{
		"asset":       table{"version": "2.0", "generator": "server/game/internal/figure"},
		"scene":       0,
		"scenes":      []any{table{"name": "Figure", "nodes": []int{hips, meshNode}}},
		"nodes":       nodes,
		"skins":       []any{skin},
		"meshes":      []any{table{"name": "Soldier", "primitives": primitives}},
		"materials":   looks,
		"animations":  animations,
		"accessors":   f.accessors,
		"bufferViews": f.views,
		"buffers":     []any{table{"byteLength": len(f.data)}},
	})
	if err != nil {
		return nil, err
	}
	const version, headerSize = 2, 12
	chunks := slices.Concat(chunk("JSON", padded(text, ' ')), chunk("BIN\x00", f.data))
	header := binary.LittleEndian.AppendUint32([]byte("glTF"), version)
	return append(binary.LittleEndian.AppendUint32(header, uint32(headerSize+len(chunks))), chunks...), nil
}

func chunk(kind string, content []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(content))), []byte(kind), content)
}

func padded(data []byte, with byte) []byte {
	for len(data)%4 != 0 {
		data = append(data, with)
	}
	return data
}

func (f *file) skeleton() (nodes []table, skin table) {
	bind := bindPose()
	var joints []int
	var matrices []byte
	for i, b := range bones {
		nodes = append(nodes, table{"name": b.name, "translation": vector(b.offset), "rotation": quaternion(bind.local(i))})
		if b.parent >= 0 {
			children, _ := nodes[b.parent]["children"].([]int)
			nodes[b.parent]["children"] = append(children, i)
		}
		joints = append(joints, i)

		inverse := bind[i].Rotation.Inverse()
		for _, axis := range []geom.Vec3{{Y: 1}, {Z: 1}, {X: 1}} {
			matrices = appendFloats(matrices, append(vector(inverse.Rotate(axis)), 0)...)
		}
		matrices = appendFloats(matrices, append(vector(inverse.Rotate(bind[i].Pos.Scale(-1))), 1)...)
	}
	inverses := f.add(table{"type": "MAT4", "componentType": float, "count": len(bones)}, noTarget, matrices)
	return nodes, table{"name": "Figure", "joints": joints, "skeleton": hips, "inverseBindMatrices": inverses}
}

func (f *file) primitive(m *mesh, material int) table {
	var positions, normals, joints, weights, indexes []byte
	bounds := geom.BoxAt(m.vertices[0].pos)
	for _, v := range m.vertices {
		bounds = bounds.With(v.pos)
		positions = appendFloats(positions, vector(v.pos)...)
		normals = appendFloats(normals, vector(v.normal.Unit())...)
		second := byte(math.Round(v.second * math.MaxUint8))
		switch second {
		case 0, math.MaxUint8: // glTF wants no joint named without a weight
			joints = append(joints, byte(v.joints[second/math.MaxUint8]), 0, 0, 0)
			weights = append(weights, math.MaxUint8, 0, 0, 0)
		default:
			joints = append(joints, byte(v.joints[0]), byte(v.joints[1]), 0, 0)
			weights = append(weights, math.MaxUint8-second, second, 0, 0)
		}
	}
	for _, triangle := range m.triangles {
		for _, corner := range triangle {
			indexes = binary.LittleEndian.AppendUint16(indexes, uint16(corner))
		}
	}
	count := len(m.vertices)
	position := table{"type": "VEC3", "componentType": float, "count": count, "min": vector(bounds.Min), "max": vector(bounds.Max)}
	return table{
		"material": material,
		"indices":  f.add(table{"type": "SCALAR", "componentType": unsignedShort, "count": 3 * len(m.triangles)}, indexTarget, indexes),
		"attributes": table{
			"POSITION":  f.add(position, vertexTarget, positions),
			"NORMAL":    f.add(table{"type": "VEC3", "componentType": float, "count": count}, vertexTarget, normals),
			"JOINTS_0":  f.add(table{"type": "VEC4", "componentType": unsignedByte, "count": count}, vertexTarget, joints),
			"WEIGHTS_0": f.add(table{"type": "VEC4", "componentType": unsignedByte, "normalized": true, "count": count}, vertexTarget, weights),
		},
	}
}

func (f *file) animation(c clip) table {
	var times, places []byte
	var rotations [jointCount][]byte
	var previous [jointCount]geom.Quat
	count := c.frames + 1
	for frame := range count {
		phase := float64(frame) / float64(c.frames)
		p := c.pose(phase)
		times = appendFloats(times, float32(c.duration*phase))
		places = appendFloats(places, vector(p[hips].Pos)...)
		for joint := range p {
			previous[joint] = onSideOf(previous[joint], p.local(joint))
			for _, n := range quaternion(previous[joint]) {
				steps := int16(math.Round(float64(n) * math.MaxInt16))
				rotations[joint] = binary.LittleEndian.AppendUint16(rotations[joint], uint16(steps))
			}
		}
	}
	end := []float32{float32(c.duration)}
	input := f.addKeys(table{"type": "SCALAR", "componentType": float, "count": count, "min": []int{0}, "max": end}, times)
	var samplers, channels []any
	animate := func(joint int, property string, output int) {
		channels = append(channels, table{"sampler": len(samplers), "target": table{"node": joint, "path": property}})
		samplers = append(samplers, table{"input": input, "output": output})
	}
	animate(hips, "translation", f.addKeys(table{"type": "VEC3", "componentType": float, "count": count}, places))
	for joint, keys := range rotations {
		animate(joint, "rotation", f.addKeys(table{"type": "VEC4", "componentType": signedShort, "normalized": true, "count": count}, keys))
	}
	return table{"name": c.name, "samplers": samplers, "channels": channels}
}

// onSideOf returns whichever of q and its negative, which are the same rotation, is nearer to a neighbour.
func onSideOf(neighbour, q geom.Quat) geom.Quat {
	if neighbour.Inverse().Mul(q).W < 0 {
		return geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
	}
	return q
}

// addKeys is add for the keys of an animation. Equal lists are stored once.
func (f *file) addKeys(accessor table, data []byte) int {
	key := accessor["type"].(string) + string(data)
	if _, stored := f.keys[key]; !stored {
		f.keys[key] = f.add(accessor, noTarget, data)
	}
	return f.keys[key]
}

// add stores an accessor with its data, and returns its index.
func (f *file) add(accessor table, target int, data []byte) int {
	view := table{"buffer": 0, "byteOffset": len(f.data), "byteLength": len(data)}
	if target != noTarget {
		view["target"] = target
	}
	accessor["bufferView"] = len(f.views)
	f.views = append(f.views, view)
	f.accessors = append(f.accessors, accessor)
	f.data = padded(append(f.data, data...), 0)
	return len(f.accessors) - 1
}

func appendFloats(data []byte, numbers ...float32) []byte {
	for _, n := range numbers {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(n))
	}
	return data
}

// vector returns a vector on glTF's axes, where a model faces +Z and Y is up.
func vector(v geom.Vec3) []float32 { return []float32{rounded(v.Y), rounded(v.Z), rounded(v.X)} }

func quaternion(q geom.Quat) []float32 { return append(vector(at(q.X, q.Y, q.Z)), rounded(q.W)) }

// rounded returns a number to six places, and without a negative zero.
func rounded(n float64) float32 { return float32(float64(int64(math.Round(n*1e6))) / 1e6) }
