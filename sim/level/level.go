// Package level is the collision world: triangles that are solid from both
// sides, an index over them, the places where players start, the markup (surfaces,
// markers, volumes and parts), and the baked form in which all of that travels to clients.
//
// Every query gives the same bits on every platform, as those of [geom] do.
package level

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// The limits of a level.
const (
	MaxTriangles  = 5_000_000 // with those of its parts
	MaxSpawns     = 4096
	MaxCoordinate = 100_000 // metres from the origin, along each axis
	MaxSurfaces   = 1024    // besides the plain one
	MaxMarkers    = 16384
	MaxVolumes    = 1024
	MaxParts      = 4096
	MaxNameBytes  = 256 // of a surface, marker, volume, part or property
)

// killDepth is how many metres the kill plane lies below the lowest vertex.
const killDepth = 10

// Level is an immutable world, safe for concurrent use. Its Cast, Near, Triangles and Len
// are about the triangles that block bodies; [Level.For] gives those for shots and sight.
type Level struct {
	tree
	count  int       // of the faces in its layer
	layers [3]*Level // for bodies, shots and sight
	bounds geom.Box
	spawns []Spawn
	markup
	baked []byte
	hash  Hash

	derived *derived
}

// Spawn is a place where a body starts a life.
type Spawn struct {
	Pos geom.Vec3 // of the feet
	Yaw geom.Angle
}

// Hash names a level: it is the SHA-256 of the baked form.
type Hash [sha256.Size]byte

// String returns h in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// New returns the level of the given triangles and spawns. Coordinates are
// rounded to float32, so the result is the very world that [Parse] makes of its
// baked form.
func New(triangles []geom.Triangle, spawns []Spawn) (*Level, error) {
	return NewWith(Content{Triangles: triangles, Spawns: spawns})
}

// Len returns the number of triangles.
func (l *Level) Len() int { return l.count }

// Triangles yields every triangle, in an order that depends only on the level.
func (l *Level) Triangles() iter.Seq[geom.Triangle] {
	return func(yield func(geom.Triangle) bool) {
		for i := range l.faces {
			if !l.skips(uint32(i)) && !yield(l.faces[i].triangle()) {
				return
			}
		}
	}
}

// Bounds returns the smallest box around the triangles that block anything. It is the same
// in every layer. If none does, it is around the decoration.
func (l *Level) Bounds() geom.Box { return l.bounds }

// KillZ returns the height below which a body has fallen out of the world.
func (l *Level) KillZ() float64 { return l.bounds.Min.Z - killDepth }

// Spawns returns the spawns that the level's author placed, if any.
func (l *Level) Spawns() []Spawn { return slices.Clone(l.spawns) }

// SpawnTeam returns the team that spawn i is for, or 0 if it is for any.
func (l *Level) SpawnTeam(i int) uint8 {
	if i >= len(l.spawnTeams) {
		return 0
	}
	return l.spawnTeams[i]
}

// Hash returns the level's hash.
func (l *Level) Hash() Hash { return l.hash }

func checkCounts(triangles, spawns uint64) error {
	switch {
	case triangles == 0:
		return errors.New("the level has no triangles")
	case triangles > MaxTriangles:
		return fmt.Errorf("the level has %d triangles; the limit is %d", triangles, MaxTriangles)
	case spawns > MaxSpawns:
		return fmt.Errorf("the level has %d spawns; the limit is %d", spawns, MaxSpawns)
	}
	return nil
}

// point is a position at the baked precision.
type point struct{ x, y, z float32 }

func pointAt(v geom.Vec3) point { return point{toFloat32(v.X), toFloat32(v.Y), toFloat32(v.Z)} }

// toFloat32 drops the sign of zero, so that equal worlds have equal hashes.
func toFloat32(x float64) float32 {
	if f := float32(x); f != 0 {
		return f
	}
	return 0
}

func (p point) vec() geom.Vec3 { return geom.Vec3{X: float64(p.x), Y: float64(p.y), Z: float64(p.z)} }

// check returns an error if p, which is called what, is out of range.
func (p point) check(what string) error {
	v := p.vec()
	switch far := max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)); {
	case math.IsNaN(far):
		return fmt.Errorf("a %s has a coordinate that is not a number", what)
	case far > MaxCoordinate:
		return fmt.Errorf("a %s lies %.6g km from the origin and the limit is %d km: is the scale right?",
			what, far/1000, MaxCoordinate/1000)
	}
	return nil
}

// face is a triangle at the baked precision.
type face [3]point

func (f *face) triangle() geom.Triangle {
	return geom.Triangle{A: f[0].vec(), B: f[1].vec(), C: f[2].vec()}
}
