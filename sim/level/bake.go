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

// decode takes ownership of baked.
func decode(baked []byte) (*Level, error) {
	if len(baked) < headerSize || !bytes.HasPrefix(baked, []byte(magic)) {
		return nil, errors.New("not a baked level")
	}
	r := reader(baked[len(magic):])
	if v := r.word(); v != version {
		return nil, fmt.Errorf("the baked level has version %d, and this build reads version %d", v, version)
	}
	vertexCount := uint64(r.word())
	faceCount := uint64(r.word())
	spawnCount := uint64(r.word())
	if err := checkCounts(faceCount, spawnCount); err != nil {
		return nil, err
	}
	if vertexCount > 3*faceCount {
		return nil, fmt.Errorf("the baked level has %d vertices for only %d triangles", vertexCount, faceCount)
	}
	if want := headerSize + vertexCount*vertexSize + faceCount*faceSize + spawnCount*spawnSize; uint64(len(baked)) != want {
		return nil, fmt.Errorf("the baked level has %d bytes, and its header calls for %d", len(baked), want)
	}

	vertices := make([]point, vertexCount)
	for i := range vertices {
		vertices[i] = r.point()
		if err := vertices[i].check("vertex"); err != nil {
			return nil, err
		}
	}
	faces := make([]face, faceCount)
	for i := range faces {
		for corner := range faces[i] {
			number := uint64(r.word())
			if number >= vertexCount {
				return nil, fmt.Errorf("triangle %d of the baked level names vertex %d of %d", i, number, vertexCount)
			}
			faces[i][corner] = vertices[number]
		}
	}
	l := &Level{baked: baked, hash: sha256.Sum256(baked), bounds: geom.BoxAt(vertices[0].vec())}
	for range spawnCount {
		pos := r.point()
		if err := pos.check("spawn"); err != nil {
			return nil, err
		}
		l.spawns = append(l.spawns, Spawn{pos.vec(), geom.Angle(r.word())})
	}
	for _, v := range vertices {
		l.bounds = l.bounds.With(v.vec())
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

// reader takes words from bytes whose length has been checked.
type reader []byte

func (r *reader) word() uint32 {
	word := binary.LittleEndian.Uint32(*r)
	*r = (*r)[4:]
	return word
}

func (r *reader) point() point {
	return point{math.Float32frombits(r.word()), math.Float32frombits(r.word()), math.Float32frombits(r.word())}
}
