package importer

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// builder writes a glTF document without scenes, so every node is read.
type builder struct {
	bin                      string
	accessors, views, meshes []string
}

// accessor adds values of one of the types float32, uint16 and uint8. Integers
// are normalized if asked.
func (b *builder) accessor(kind string, values any, normalized bool) int {
	component := map[string]int{"[]float32": 5126, "[]uint16": 5123, "[]uint8": 5121}[fmt.Sprintf("%T", values)]
	count := reflect.ValueOf(values).Len() / map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	data := pack(values)
	b.accessors = append(b.accessors, fmt.Sprintf(`{"bufferView": %d, "componentType": %d, "type": %q, "count": %d, "normalized": %v}`,
		len(b.views), component, kind, count, normalized))
	b.views = append(b.views, fmt.Sprintf(`{"buffer": 0, "byteOffset": %d, "byteLength": %d}`, len(b.bin), len(data)))
	b.bin += data
	return len(b.accessors) - 1
}

// positions adds the 36 corners of each box.
func (b *builder) positions(boxes ...geom.Box) int {
	var values []float32
	for _, p := range cornersOf(boxes) {
		values = append(values, float32(p.X), float32(p.Y), float32(p.Z))
	}
	return b.accessor("VEC3", values, false)
}

func (b *builder) mesh(boxes ...geom.Box) int {
	b.meshes = append(b.meshes, fmt.Sprintf(`{"primitives": [{"attributes": {"POSITION": %d}}]}`, b.positions(boxes...)))
	return len(b.meshes) - 1
}

// document takes the other top-level properties, as a format for fmt.
func (b *builder) document(properties string, args ...any) string {
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "accessors": [%s], "bufferViews": [%s], "meshes": [%s],
		"buffers": [{"uri": "data:;base64,%s"}], %s}`,
		strings.Join(b.accessors, ","), strings.Join(b.views, ","), strings.Join(b.meshes, ","),
		base64.StdEncoding.EncodeToString([]byte(b.bin)), fmt.Sprintf(properties, args...))
}

// standing returns a Y-up box whose underside is centred on the origin.
func standing(width, height, depth float64) geom.Box {
	return geom.Box{Min: vec(-width/2, 0, -depth/2), Max: vec(width/2, height, depth/2)}
}

func ground() geom.Box { return standing(60, 1, 60).Shift(vec(0, -1, 0)) }
func figure() geom.Box { return standing(0.5, 1.8, 0.5) }

func cornersOf(boxes []geom.Box) (corners []geom.Vec3) {
	for _, box := range boxes {
		for _, t := range box.Triangles() {
			corners = append(corners, t.A, t.B, t.C)
		}
	}
	return corners
}

// boxesOBJ returns a statement such as "o Crate", and then the faces of boxes.
func boxesOBJ(statement string, boxes ...geom.Box) string {
	var obj strings.Builder
	fmt.Fprintln(&obj, statement)
	for i, p := range cornersOf(boxes) {
		fmt.Fprintln(&obj, "v", p.X, p.Y, p.Z)
		if i%3 == 2 {
			fmt.Fprintln(&obj, "f -3 -2 -1")
		}
	}
	return obj.String()
}

// spawnAt takes world coordinates and degrees.
func spawnAt(x, y, z, yaw float64) level.Spawn {
	sin, cos := math.Sincos(yaw * math.Pi / 180)
	return level.Spawn{Pos: vec(x, y, z), Yaw: geom.AimAlong(vec(cos, sin, 0)).Yaw}
}

func wantSpawns(t *testing.T, l *level.Level, want ...level.Spawn) {
	t.Helper()
	got := l.Spawns()
	if len(got) != len(want) {
		t.Errorf("the spawns are %v, want %v", got, want)
		return
	}
	for i := range got {
		if got[i].Pos.Dist(want[i].Pos) > 0.002 || math.Abs((got[i].Yaw-want[i].Yaw).Degrees()) > 0.01 {
			t.Errorf("spawn %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func wantBoxes(t *testing.T, l *level.Level, boxes int) {
	t.Helper()
	if l.Len() != 12*boxes {
		t.Errorf("%d triangles are solid, want %d", l.Len(), 12*boxes)
	}
}
