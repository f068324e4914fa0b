package level

import (
	"encoding/binary"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

func encodeVersion1(triangles []geom.Triangle, spawns []Spawn) []byte {
	vertices, faces := indexTriangles(triangles)
	w := make(writer, 0, headerSize+len(vertices)+len(faces)+len(spawns)*spawnSize)
	w = append(w, magic...)
	w.counts(1, len(vertices)/vertexSize, len(triangles), len(spawns))
	w = append(append(w, vertices...), faces...)
	for _, s := range spawns {
		w.spawn(s)
	}
	return w
}

func encodeVersion2(c *Content) []byte {
	w := writer(magic)
	w.counts(2)
	lists := [][]geom.Triangle{c.Triangles}
	for _, g := range c.Groups {
		lists = append(lists, g.Triangles)
	}
	w.mesh(lists...)

	w.counts(len(c.Groups))
	for _, g := range c.Groups {
		w.surface(g.Surface)
		w.counts(len(g.Triangles))
	}
	w.counts(len(c.Spawns))
	for i, s := range c.Spawns {
		var team uint8
		if len(c.SpawnTeams) > 0 {
			team = c.SpawnTeams[i]
		}
		w.spawn(s)
		w.words(uint32(team))
	}
	w.counts(len(c.Markers))
	for _, m := range c.Markers {
		w.text(m.Name)
		w.properties(m.Properties)
		w.spawn(m.Spawn)
	}
	w.counts(len(c.Volumes))
	for i := range c.Volumes {
		w.volume(&c.Volumes[i])
	}
	w.counts(len(c.Parts))
	for _, p := range c.Parts {
		w.text(p.Name)
		w.properties(p.Properties)
		w.numbers(p.Origin.X, p.Origin.Y, p.Origin.Z)
		w.counts(len(p.Mesh.baked))
		w = append(w, p.Mesh.baked...)
	}
	return w
}

// indexTriangles returns the distinct corners of some triangles, and three vertex numbers for each triangle.
func indexTriangles(lists ...[]geom.Triangle) (vertices, faces writer) {
	count := 0
	for _, triangles := range lists {
		count += len(triangles)
	}
	faces = make(writer, 0, count*faceSize)
	numbers := make(map[[3]uint32]uint32, count/2)
	for _, triangles := range lists {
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
	}
	return vertices, faces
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

// counts writes one that does not fit as the largest word, which the reader refuses.
func (w *writer) counts(counts ...int) {
	for _, n := range counts {
		w.words(uint32(min(uint64(n), math.MaxUint32)))
	}
}

func (w *writer) numbers(numbers ...float64) {
	for _, x := range numbers {
		w.words(math.Float32bits(toFloat32(x)))
	}
}

func (w *writer) text(text string) {
	w.counts(len(text))
	*w = append(*w, text...)
}

func (w *writer) surface(s Surface) {
	w.text(s.Name)
	if s.Penetration == 0 {
		w.counts(int(s.Blocks))
		return
	}
	w.counts(int(s.Blocks | hasPenetration))
	w.numbers(s.Penetration)
}

func (w *writer) spawn(s Spawn) {
	w.numbers(s.Pos.X, s.Pos.Y, s.Pos.Z)
	w.words(uint32(s.Yaw))
}

func (w *writer) mesh(lists ...[]geom.Triangle) {
	vertices, faces := indexTriangles(lists...)
	w.counts(len(vertices) / vertexSize)
	*w = append(*w, vertices...)
	w.counts(len(faces) / faceSize)
	*w = append(*w, faces...)
}

func (w *writer) properties(properties Properties) {
	w.counts(len(properties))
	for _, p := range properties {
		w.text(p.Name)
		w.text(p.Value)
	}
}

func (w *writer) volume(v *Volume) {
	w.text(v.Name)
	w.properties(v.Properties)
	w.numbers(v.Launch.X, v.Launch.Y, v.Launch.Z, v.Climb, v.Swim)
	w.counts(v.Damage)
	w.mesh(v.Triangles())
}
