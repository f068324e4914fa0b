package level

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// The baked form is a header and three arrays, all of little-endian 32-bit
// words. docs/levels.md describes it. It leaves the index out, so that a better
// index changes no level's hash.
const (
	magic   = "HSLV"
	version = 1

	headerSize = 20 // magic, version, and the counts of vertices, triangles and spawns
	vertexSize = 12 // x, y, z
	faceSize   = 12 // three vertex numbers
	spawnSize  = 16 // x, y, z, yaw
)

// MaxBakedSize is the most bytes that a baked level can have.
const MaxBakedSize = headerSize + MaxTriangles*(3*vertexSize+faceSize) + MaxSpawns*spawnSize

// Bake returns the level in the form that [Parse] reads. The caller owns the
// bytes.
func (l *Level) Bake() []byte { return slices.Clone(l.baked) }

// Parse reads a baked level, which need not be trusted. It keeps no reference
// to baked.
func Parse(baked []byte) (*Level, error) { return decode(slices.Clone(baked)) }

func encode(triangles []geom.Triangle, spawns []Spawn) []byte {
	var vertices, faces writer
	faces = make(writer, 0, len(triangles)*faceSize)
	numbers := make(map[[3]uint32]uint32, len(triangles)/2)
	for _, t := range triangles {
		for _, corner := range [...]geom.Vec3{t.A, t.B, t.C} {
			bits := pointAt(corner).bits()
			number, seen := numbers[bits]
			if !seen {
				number = uint32(len(numbers))
				numbers[bits] = number
				vertices.words(bits[:]...)
			}
			faces.words(number)
		}
	}

	w := make(writer, 0, headerSize+len(vertices)+len(faces)+len(spawns)*spawnSize)
	w = append(w, magic...)
	w.words(version, uint32(len(numbers)), uint32(len(triangles)), uint32(len(spawns)))
	w = append(append(w, vertices...), faces...)
	for _, s := range spawns {
		bits := pointAt(s.Pos).bits()
		w.words(bits[0], bits[1], bits[2], uint32(s.Yaw))
	}
	return w
}

// decode takes ownership of baked. A level keeps the bytes that it was made from, whatever their
// version, so its hash never changes.
func decode(baked []byte) (*Level, error) {
	if len(baked) < headerSize || !bytes.HasPrefix(baked, []byte(magic)) {
		return nil, errors.New("not a baked level")
	}
	if v := binary.LittleEndian.Uint32(baked[len(magic):]); v != 1 {
		return nil, fmt.Errorf("the baked level has version %d, and this build reads version %d", v, version)
	}
	stored, err := decodeVersion1(baked)
	if err != nil {
		return nil, err
	}
	l := &Level{baked: baked, hash: sha256.Sum256(baked), bounds: geom.BoxAt(stored.vertices[0].vec())}
	for _, v := range stored.vertices {
		l.bounds = l.bounds.With(v.vec())
	}
	for _, s := range stored.spawns {
		l.spawns = append(l.spawns, Spawn{Pos: s.pos.vec(), Yaw: geom.Angle(s.yaw)})
	}
	faces := make([]face, len(stored.triangles))
	for i, corners := range stored.triangles {
		faces[i] = face{stored.vertices[corners[0]], stored.vertices[corners[1]], stored.vertices[corners[2]]}
	}
	l.tree = buildTree(faces)
	return l, nil
}

func (p point) bits() [3]uint32 {
	return [3]uint32{math.Float32bits(p.x), math.Float32bits(p.y), math.Float32bits(p.z)}
}

type writer []byte

func (w *writer) words(words ...uint32) {
	for _, word := range words {
		*w = binary.LittleEndian.AppendUint32(*w, word)
	}
}
