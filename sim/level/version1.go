package level

import (
	"encoding/binary"
	"fmt"
	"math"
)

// This file reads version 1 of the baked form, which users have stored and every recording of
// release 1 holds. It shares no size or layout with the writer, and must not change: a new
// version gets a reader of its own.

// A level's limits may grow, but they must admit every level of version 1.
const (
	_ uint = MaxTriangles - 5_000_000
	_ uint = MaxSpawns - 4096
	_ uint = MaxCoordinate - 100_000
)

// version1 is what a baked level of that version holds. It has at least one triangle.
type version1 struct {
	vertices  []point
	triangles [][3]uint32 // indexes into vertices
	spawns    []version1Spawn
}

type version1Spawn struct {
	pos point
	yaw int32 // 2³² to the turn
}

// decodeVersion1 must be given at least the 20 bytes of a header.
func decodeVersion1(baked []byte) (*version1, error) {
	r := version1Reader(baked[8:]) // after the magic and the version
	vertexCount := uint64(r.word())
	triangleCount := uint64(r.word())
	spawnCount := uint64(r.word())
	if err := checkCounts(triangleCount, spawnCount); err != nil {
		return nil, err
	}
	if vertexCount > 3*triangleCount {
		return nil, fmt.Errorf("the baked level has %d vertices for only %d triangles", vertexCount, triangleCount)
	}
	if want := 20 + 12*vertexCount + 12*triangleCount + 16*spawnCount; uint64(len(baked)) != want {
		return nil, fmt.Errorf("the baked level has %d bytes, and its header calls for %d", len(baked), want)
	}

	v := &version1{
		vertices:  make([]point, vertexCount),
		triangles: make([][3]uint32, triangleCount),
		spawns:    make([]version1Spawn, spawnCount),
	}
	for i := range v.vertices {
		v.vertices[i] = r.point()
		if err := v.vertices[i].check("vertex"); err != nil {
			return nil, err
		}
	}
	for i := range v.triangles {
		for corner := range v.triangles[i] {
			index := r.word()
			if uint64(index) >= vertexCount {
				return nil, fmt.Errorf("triangle %d of the baked level names vertex %d of %d", i, index, vertexCount)
			}
			v.triangles[i][corner] = index
		}
	}
	for i := range v.spawns {
		v.spawns[i] = version1Spawn{pos: r.point(), yaw: int32(r.word())}
		if err := v.spawns[i].pos.check("spawn"); err != nil {
			return nil, err
		}
	}
	return v, nil
}

// version1Reader takes little-endian words from bytes whose length has been checked.
type version1Reader []byte

func (r *version1Reader) word() uint32 {
	word := binary.LittleEndian.Uint32(*r)
	*r = (*r)[4:]
	return word
}

func (r *version1Reader) point() point {
	return point{x: math.Float32frombits(r.word()), y: math.Float32frombits(r.word()), z: math.Float32frombits(r.word())}
}
