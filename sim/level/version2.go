package level

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim/geom"
)

// decodeVersion2 must be given at least the magic and the version.
func decodeVersion2(baked []byte, isPart bool) (*stored, error) {
	r := reader{rest: baked[8:]}
	s := &stored{baked: baked, indexedMesh: r.mesh(MaxTriangles)}
	r.surfaces(s)
	for range r.count("spawns", MaxSpawns, spawnSize) {
		s.spawns = append(s.spawns, r.spawn("spawn"))
		s.spawnTeams = append(s.spawnTeams, uint8(r.upTo("as a spawn's team", math.MaxUint8)))
	}
	s.markers = make([]Marker, r.count("markers", MaxMarkers, spawnSize))
	for i := range s.markers {
		s.markers[i] = Marker{Name: r.name(), Properties: r.properties(), Spawn: r.spawn("marker")}
	}
	s.volumes = make([]Volume, r.count("volumes", MaxVolumes, faceSize))
	for i := range s.volumes {
		r.volume(&s.volumes[i])
	}
	s.parts = make([]Part, r.count("parts", MaxParts, headerSize))
	if isPart && len(s.parts) > 0 {
		return nil, errors.New("a part's mesh has parts of its own")
	}
	r.parts(s)
	if len(r.rest) > 0 {
		r.fail(fmt.Errorf("the baked level has %d bytes after its end", len(r.rest)))
	}
	return s, r.err
}

// reader takes values from bytes that need not be trusted. After the first error, all that it reads is zero.
type reader struct {
	rest []byte
	err  error
}

var errCutShort = errors.New("the baked level is cut short")

// fail does nothing if err is nil.
func (r *reader) fail(err error) {
	if err != nil && r.err == nil {
		r.err = err
		r.rest = nil
	}
}

func (r *reader) word() uint32 {
	if len(r.rest) < 4 {
		r.fail(errCutShort)
		return 0
	}
	word := binary.LittleEndian.Uint32(r.rest)
	r.rest = r.rest[4:]
	return word
}

func (r *reader) upTo(what string, limit int) int {
	n := r.word()
	if uint64(n) > uint64(limit) {
		r.fail(fmt.Errorf("the level has %d %s; the limit is %d", n, what, limit))
		return 0
	}
	return int(n)
}

// count reads the length of a list, each item of which takes at least some bytes. So no
// more is allocated than the input warrants.
func (r *reader) count(what string, limit, itemSize int) int {
	n := r.upTo(what, limit)
	if n*itemSize > len(r.rest) {
		r.fail(errCutShort)
		return 0
	}
	return n
}

func (r *reader) bytes(what string, limit int) []byte {
	n := r.count(what, limit, 1)
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) text(what string, limit int) string {
	text := string(r.bytes(what, limit))
	if !utf8.ValidString(text) {
		r.fail(errors.New("the level has text that is not UTF-8"))
	}
	return text
}

func (r *reader) name() string { return r.text("bytes in a name", MaxNameBytes) }

func (r *reader) number() float32 { return math.Float32frombits(r.word()) }

func (r *reader) point(what string) point {
	p := point{r.number(), r.number(), r.number()}
	r.fail(p.check(what))
	return p
}

func (r *reader) spawn(what string) Spawn {
	return Spawn{Pos: r.point(what).vec(), Yaw: geom.Angle(r.word())}
}

func (r *reader) mesh(maxTriangles int) (m indexedMesh) {
	m.vertices = make([]point, r.count("vertices in a mesh", 3*maxTriangles, vertexSize))
	for i := range m.vertices {
		m.vertices[i] = r.point("vertex")
	}
	m.triangles = make([][3]uint32, r.count("triangles in a mesh", maxTriangles, faceSize))
	if len(m.triangles) == 0 {
		r.fail(errors.New("the level has a mesh with no triangles"))
	}
	for i := range m.triangles {
		for corner := range m.triangles[i] {
			index := r.word()
			if uint64(index) >= uint64(len(m.vertices)) {
				r.fail(fmt.Errorf("triangle %d of the baked level names vertex %d of %d", i, index, len(m.vertices)))
				return m
			}
			m.triangles[i][corner] = index
		}
	}
	return m
}

// surfaces gives the plain surface those triangles that the others leave.
func (r *reader) surfaces(s *stored) {
	s.surfaces = []Surface{{Blocks: Everything}}
	s.surfaceSizes = []int{len(s.triangles)}
	for range r.count("surfaces", MaxSurfaces, 12) {
		s.surfaces = append(s.surfaces, r.surface())
		size := r.upTo("triangles in a surface", s.surfaceSizes[0])
		s.surfaceSizes = append(s.surfaceSizes, size)
		s.surfaceSizes[0] -= size
	}
}

func (r *reader) surface() Surface {
	s := Surface{Name: r.name(), Blocks: Blocks(r.upTo("as what a surface blocks", int(Everything|hasPenetration)))}
	if s.Blocks&hasPenetration == 0 {
		return s
	}
	s.Blocks &^= hasPenetration
	s.Penetration = float64(r.number())
	if !(s.Penetration > 0 && s.Penetration <= MaxPenetration) {
		r.fail(fmt.Errorf("the surface %.80q has a penetration of %v m; it must be above 0, and at most %d",
			s.Name, s.Penetration, MaxPenetration))
	}
	return s
}

func (r *reader) properties() (properties Properties) {
	for range r.count("properties on one object", MaxProperties, 8) {
		properties = append(properties, Property{Name: r.name(), Value: r.text("bytes in a property", MaxValueBytes)})
	}
	return properties
}

func (r *reader) volume(v *Volume) {
	v.Name = r.name()
	v.Properties = r.properties()
	v.Launch = point{r.number(), r.number(), r.number()}.vec()
	v.Climb = float64(r.number())
	v.Swim = float64(r.number())
	v.Damage = r.upTo("as a volume's damage", Fatal)
	r.fail(v.checkSpeeds())
	if mesh := r.mesh(maxHullFaces); r.err == nil {
		v.Hull = hullOf(&mesh)
	}
}

func (r *reader) parts(s *stored) {
	triangles := len(s.triangles)
	for i := range s.parts {
		s.parts[i] = Part{Name: r.name(), Properties: r.properties(), Origin: r.point("part").vec()}
		mesh, err := decodeStored(r.bytes("bytes in a part", MaxBakedSize), true)
		if err == nil && len(mesh.spawns)+len(mesh.markers)+len(mesh.volumes) > 0 {
			err = errors.New("a part's mesh has spawns, markers or volumes")
		}
		if err != nil {
			r.fail(fmt.Errorf("the part %.80q: %w", s.parts[i].Name, err))
			return
		}
		triangles += len(mesh.triangles)
		r.fail(checkCounts(uint64(triangles), 0))
		s.partMeshes = append(s.partMeshes, mesh)
	}
}
