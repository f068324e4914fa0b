package level

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// The baked form is little-endian 32-bit words, and text. docs/levels.md describes it. It leaves
// the index out, so that a better index changes no level's hash. A level without markup is
// written as version 1, so it keeps the hash that it has always had.
const (
	magic   = "HSLV"
	version = 2

	headerSize = 20 // of version 1: magic, version, and the counts of vertices, triangles and spawns
	vertexSize = 12 // x, y, z
	faceSize   = 12 // three vertex numbers
	spawnSize  = 16 // x, y, z, yaw

	maxMarkupSize = 64 << 20
)

// MaxBakedSize is the most bytes that a baked level can have.
const MaxBakedSize = headerSize + MaxTriangles*(3*vertexSize+faceSize) + MaxSpawns*spawnSize + maxMarkupSize

// Bake returns the level in the form that [Parse] reads. The caller owns the
// bytes.
func (l *Level) Bake() []byte { return slices.Clone(l.baked) }

// Parse reads a baked level, which need not be trusted. It keeps no reference
// to baked.
func Parse(baked []byte) (*Level, error) { return decode(slices.Clone(baked)) }

// decode takes ownership of baked. A level keeps the bytes that it was made from, whatever their
// version, so its hash never changes.
func decode(baked []byte) (*Level, error) {
	s, err := decodeStored(baked, false)
	if err != nil {
		return nil, err
	}
	return s.level(), nil
}

// stored is what a baked level of any version holds. It has been checked, and has no index yet.
type stored struct {
	baked []byte
	indexedMesh
	spawns []Spawn
	markup
	surfaceSizes []int     // how many of the triangles, in order, each surface has; nil if all are plain
	partMeshes   []*stored // of each of parts
}

func decodeStored(baked []byte, isPart bool) (*stored, error) {
	if len(baked) < headerSize || !bytes.HasPrefix(baked, []byte(magic)) {
		return nil, errors.New("not a baked level")
	}
	if len(baked) > MaxBakedSize {
		return nil, fmt.Errorf("the baked level has %d bytes; the limit is %d", len(baked), MaxBakedSize)
	}
	switch v := binary.LittleEndian.Uint32(baked[len(magic):]); v {
	case 1:
		old, err := decodeVersion1(baked)
		if err != nil {
			return nil, err
		}
		s := &stored{baked: baked, indexedMesh: indexedMesh{old.vertices, old.triangles}}
		s.surfaces = []Surface{{Blocks: Everything}}
		for _, spawn := range old.spawns {
			s.spawns = append(s.spawns, Spawn{Pos: spawn.pos.vec(), Yaw: geom.Angle(spawn.yaw)})
		}
		return s, nil
	case 2:
		return decodeVersion2(baked, isPart)
	default:
		return nil, fmt.Errorf("the baked level has version %d, and this build reads up to version %d: upgrade Hindsight", v, version)
	}
}

// level builds the indexes.
func (s *stored) level() *Level {
	l := &Level{baked: s.baked, hash: sha256.Sum256(s.baked), bounds: s.bounds(), spawns: s.spawns, markup: s.markup}
	l.derived = new(derived)
	for i, mesh := range s.partMeshes {
		l.parts[i].Mesh = mesh.level()
	}
	l.addFaces(s.faces(), s.surfaceSizes)
	l.findShells()
	l.makeLayers()
	return l
}

// indexedMesh is triangles that share their vertices. It has at least one.
type indexedMesh struct {
	vertices  []point
	triangles [][3]uint32 // indexes into vertices
}

func (m *indexedMesh) faces() []face {
	faces := make([]face, len(m.triangles))
	for i, corners := range m.triangles {
		faces[i] = face{m.vertices[corners[0]], m.vertices[corners[1]], m.vertices[corners[2]]}
	}
	return faces
}

func (m *indexedMesh) bounds() geom.Box {
	bounds := geom.BoxAt(m.vertices[0].vec())
	for _, v := range m.vertices {
		bounds = bounds.With(v.vec())
	}
	return bounds
}
