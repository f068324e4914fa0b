package inspector

import (
	"encoding/binary"
	"math"

	"github.com/hindsight/hindsight/sim/level"
)

// mesh is a run of the triangles that /api/level serves: those of the level, or of one of
// its parts, that block the same things.
type mesh struct {
	Part      int      `json:"part"` // its index plus one, or 0 for the level itself
	Blocks    blocks   `json:"blocks"`
	Surfaces  []string `json:"surfaces"` // the names of those that it has
	Triangles int      `json:"triangles"`
}

type blocks struct {
	Bodies bool `json:"bodies"`
	Shots  bool `json:"shots"`
	Sight  bool `json:"sight"`
}

func blocksOf(set level.Blocks) blocks {
	return blocks{Bodies: set&level.Bodies != 0, Shots: set&level.Shots != 0, Sight: set&level.Sight != 0}
}

// geometry is every triangle of a level and its parts, as nine little-endian float32 each.
type geometry struct {
	meshes  []mesh
	corners []byte
}

func geometryOf(l *level.Level) *geometry {
	g := &geometry{meshes: []mesh{}}
	g.add(0, l)
	for i, part := range l.Parts() {
		g.add(i+1, part.Mesh)
	}
	return g
}

func (g *geometry) add(part int, l *level.Level) {
	const triangleBytes = 9 * 4

	var corners [level.Everything + 1][]byte
	surfaces := l.Surfaces()
	used := make([]bool, len(surfaces))
	for t, surface := range l.AllTriangles() {
		used[surface] = true
		run := &corners[surfaces[surface].Blocks]
		for _, n := range [...]float64{t.A.X, t.A.Y, t.A.Z, t.B.X, t.B.Y, t.B.Z, t.C.X, t.C.Y, t.C.Z} {
			*run = binary.LittleEndian.AppendUint32(*run, math.Float32bits(float32(n)))
		}
	}
	for set, run := range corners {
		if len(run) == 0 {
			continue
		}
		m := mesh{Part: part, Blocks: blocksOf(level.Blocks(set)), Surfaces: []string{}, Triangles: len(run) / triangleBytes}
		for i, surface := range surfaces {
			if used[i] && surface.Blocks == level.Blocks(set) && surface.Name != "" {
				m.Surfaces = append(m.Surfaces, surface.Name)
			}
		}
		g.meshes = append(g.meshes, m)
		g.corners = append(g.corners, run...)
	}
}
