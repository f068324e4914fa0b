package level

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func square(t testing.TB) *Level {
	var m mesh
	m.polygon(at(0, 0, 0), at(1, 0, 0), at(1, 1, 0), at(math.Copysign(0, -1), 1, 0))
	return mustNew(t, m, Spawn{at(0.5, 0.5, 0), geom.QuarterTurn})
}

// These are the bytes of the example in docs/levels.md.
func TestBakedBytes(t *testing.T) {
	const want = `
		48534c56 01000000 04000000 02000000 01000000
		00000000 00000000 00000000  0000803f 00000000 00000000
		0000803f 0000803f 00000000  00000000 0000803f 00000000
		00000000 01000000 02000000  00000000 02000000 03000000
		0000003f 0000003f 00000000 00000040`
	if got := hex.EncodeToString(square(t).Bake()); got != strings.Join(strings.Fields(want), "") {
		t.Errorf("got %s", got)
	}
}

func TestParseGivesTheSameWorld(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	triangles := make([]geom.Triangle, 300)
	for i := range triangles {
		triangles[i] = geom.Triangle{A: scatter(r, 50), B: scatter(r, 50), C: scatter(r, 50)}
	}
	built := mustNew(t, triangles, Spawn{scatter(r, 9), -5})
	baked := built.Bake()
	parsed, err := Parse(baked)
	if err != nil {
		t.Fatal(err)
	}
	clear(baked)
	box := geom.Box{}.Grow(9)
	if parsed.Hash() != built.Hash() || parsed.Bounds() != built.Bounds() || !bytes.Equal(parsed.Bake(), built.Bake()) ||
		!slices.Equal(parsed.Spawns(), built.Spawns()) || !slices.Equal(parsed.Near(nil, box), built.Near(nil, box)) {
		t.Error("the worlds differ")
	}
}

func TestParseRefusesDamage(t *testing.T) {
	baked := square(t).Bake()
	for n := range baked {
		if _, err := Parse(baked[:n]); err == nil {
			t.Errorf("accepted the first %d bytes", n)
		}
	}
	for _, c := range []struct {
		offset int
		word   uint32
		want   string
	}{
		{0, 0, "not a baked level"},
		{4, 3, "version 3"},
		{8, math.MaxUint32, "vertices for only"},
		{12, 0, "no triangles"},
		{12, MaxTriangles + 1, "the limit is 5000000"},
		{16, MaxSpawns + 1, "the limit is 4096"},
		{20, math.Float32bits(float32(math.NaN())), "not a number"},
		{20, math.Float32bits(-250_000), "vertex lies 250 km"},
		{68, 4, "names vertex 4 of 4"},
		{92, math.Float32bits(1e6), "spawn lies 1000 km"},
	} {
		damaged := slices.Clone(baked)
		binary.LittleEndian.PutUint32(damaged[c.offset:], c.word)
		if _, err := Parse(damaged); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(square(f).Bake())
	f.Add(mustNewWith(f, markedUp(f)).Bake())
	f.Add(mustNewWith(f, Content{Groups: []Group{pane("vines", 0, 1)}}).Bake())
	f.Fuzz(func(t *testing.T, baked []byte) {
		l, err := Parse(baked)
		if err != nil {
			return
		}
		for _, one := range []Blocks{Bodies, Shots, Sight} {
			if layer := l.For(one); len(layer.Near(nil, l.Bounds())) != layer.Len() {
				t.Errorf("the index lost a triangle that blocks %v", one)
			}
		}
		l.AppendTouched(nil, geom.Upright(geom.Vec3{}, 0.35, 1.8))
	})
}
