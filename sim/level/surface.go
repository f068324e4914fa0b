package level

import (
	"iter"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
)

// Blocks is a set of the things that a triangle stops. One that stops none is decoration.
type Blocks uint8

// The things that a triangle can stop.
const (
	Bodies Blocks = 1 << iota
	Shots
	Sight

	Everything = Bodies | Shots | Sight
)

// Names returns those of "bodies", "shots" and "sight" that b has. It is never nil.
func (b Blocks) Names() []string {
	names := []string{}
	for i, name := range [...]string{"bodies", "shots", "sight"} {
		if b&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String returns a list such as "bodies, shots", or "nothing".
func (b Blocks) String() string {
	if b == 0 {
		return "nothing"
	}
	return strings.Join(b.Names(), ", ")
}

// BlocksNamed returns the set that a word stands for, in any letter case: bodies, shots or
// sight, their singulars, everything or all, nothing or none.
func BlocksNamed(word string) (Blocks, bool) {
	switch strings.ToLower(word) {
	case "bodies", "body":
		return Bodies, true
	case "shots", "shot":
		return Shots, true
	case "sight":
		return Sight, true
	case "everything", "all":
		return Everything, true
	case "nothing", "none":
		return 0, true
	}
	return 0, false
}

// Surface is what a triangle is made of.
type Surface struct {
	Name   string
	Blocks Blocks
	// Penetration is how many metres of it take all of a bullet's damage. With 0 it stops every bullet.
	Penetration float64
}

// MaxPenetration is the most that a surface's Penetration can be.
const MaxPenetration = 1000

// hasPenetration is set in the baked form of a surface's Blocks if its Penetration follows.
const hasPenetration = 8

// Surfaces returns the level's surfaces, which the caller must not change. The first is the
// plain one, which has no name and blocks everything.
func (l *Level) Surfaces() []Surface { return l.surfaces }

// For returns the layer of the level that blocks one of [Bodies], [Shots] and [Sight]: the
// same level, but for the triangles that Cast, Near, Triangles and Len are about. A layer may be
// empty. It is l itself where the triangles are the same, and costs nothing to ask for.
func (l *Level) For(one Blocks) *Level {
	switch one {
	case Shots:
		return l.layers[1]
	case Sight:
		return l.layers[2]
	default:
		return l.layers[0]
	}
}

// AllTriangles yields every triangle whatever it blocks, decoration too, with its surface as an
// index into [Level.Surfaces]. It is for drawing a level. Those of parts are in their own meshes.
func (l *Level) AllTriangles() iter.Seq2[geom.Triangle, int] {
	return func(yield func(geom.Triangle, int) bool) {
		for i := range l.faces {
			if !yield(l.faces[i].triangle(), l.surfaceOf(uint32(i))) {
				return
			}
		}
		for i := range l.decoration {
			if d := &l.decoration[i]; !yield(d.face.triangle(), int(d.surface)) {
				return
			}
		}
	}
}

// decorationFace is a triangle that blocks nothing, and so is not in the index.
type decorationFace struct {
	face    face
	surface uint16
}

// addFaces indexes faces, which it overwrites. sizes says how many in a row each surface has.
func (l *Level) addFaces(faces []face, sizes []int) {
	if len(sizes) < 2 {
		l.tree = buildTree(faces, nil)
		return
	}
	blocking := faces[:0]
	surfaces := make([]uint16, 0, len(faces))
	for surface, size := range sizes {
		for _, f := range faces[:size] {
			if l.surfaces[surface].Blocks == 0 {
				l.decoration = append(l.decoration, decorationFace{f, uint16(surface)})
				continue
			}
			if len(blocking) == 0 {
				l.bounds = geom.BoxAt(f[0].vec())
			}
			l.bounds = l.bounds.With(f[0].vec()).With(f[1].vec()).With(f[2].vec())
			blocking = append(blocking, f)
			surfaces = append(surfaces, uint16(surface))
		}
		faces = faces[size:]
	}
	l.tree = buildTree(blocking, surfaces)
}

// makeLayers makes l the layer for bodies, and gives it the other two.
func (l *Level) makeLayers() {
	blocks := make([]Blocks, len(l.faceSurfaces))
	for i, surface := range l.faceSurfaces {
		blocks[i] = l.surfaces[surface].Blocks
	}
	same := func(a, b Blocks) bool {
		return !slices.ContainsFunc(blocks, func(set Blocks) bool { return (set&a == 0) != (set&b == 0) })
	}
	layerFor := func(one Blocks) *Level {
		layer := *l
		layer.selectLayer(one, blocks)
		return &layer
	}

	l.selectLayer(Bodies, blocks)
	shots := l
	if !same(Shots, Bodies) {
		shots = layerFor(Shots)
	}
	var sight *Level
	switch {
	case same(Sight, Bodies):
		sight = l
	case same(Sight, Shots):
		sight = shots
	default:
		sight = layerFor(Sight)
	}
	layers := [...]*Level{l, shots, sight}
	for _, layer := range layers {
		layer.layers = layers
	}
}

// selectLayer makes l pass over the faces that do not block one thing. blocks is by face.
func (l *Level) selectLayer(one Blocks, blocks []Blocks) {
	l.layer = one
	l.count = len(l.faces)
	l.faceBlocks = nil
	for _, set := range blocks {
		if set&one == 0 {
			l.count--
			l.faceBlocks = blocks
		}
	}
}
