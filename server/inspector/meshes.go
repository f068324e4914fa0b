package inspector

import (
	"encoding/binary"
	"math"

	"github.com/hindsight/hindsight/sim/level"
)

// mesh is a run of the triangles that /api/level serves: those of the level, or of one of
// its parts, that have one surface. All that block everything count as the plain one.
type mesh struct {
	Part      int    `json:"part"` // its index plus one, or 0 for the level itself
	Blocks    blocks `json:"blocks"`
	Surface   string `json:"surface"`
	Triangles int    `json:"triangles"`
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

	surfaces := l.Surfaces()
	corners := make([][]byte, len(surfaces))
	for t, surface := range l.AllTriangles() {
		if surfaces[surface].Blocks == level.Everything {
			surface = 0
		}
		for _, n := range [...]float64{t.A.X, t.A.Y, t.A.Z, t.B.X, t.B.Y, t.B.Z, t.C.X, t.C.Y, t.C.Z} {
			corners[surface] = binary.LittleEndian.AppendUint32(corners[surface], math.Float32bits(float32(n)))
		}
	}
	for i, run := range corners {
		if len(run) > 0 {
			g.meshes = append(g.meshes, mesh{
				Part: part, Surface: surfaces[i].Name, Blocks: blocksOf(surfaces[i].Blocks), Triangles: len(run) / triangleBytes,
			})
			g.corners = append(g.corners, run...)
		}
	}
}
