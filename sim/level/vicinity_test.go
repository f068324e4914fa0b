package level

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func TestAVicinityAnswersAsItsLevelDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var v Vicinity
	var found, crowded, kept int
	for _, centre := range []geom.Vec3{{}, at(99_900, -99_900, 99_900)} {
		levels := []*Level{mustNew(t, soup(r, 4000, centre)), mustNew(t, soup(r, 300, centre))}
		var pos, way geom.Vec3
		var size float64
		for i := range 10_000 {
			if i%40 == 0 {
				pos = centre.Add(scatter(r, 40))
				way = scatter(r, 0.3)
				size = 12 * math.Pow(r.Float64(), 4)
			}
			pos = pos.Add(way)
			// A box may be inside out along an axis: a triangle must then span its gap.
			l := levels[i/70%2]
			box := geom.BoxAt(pos).Grow(size)
			box.Max = box.Max.Add(scatter(r, 0.3))
			ahead := [...]geom.Vec3{way.Scale(12), {}, way.Scale(-1e12), {X: math.NaN()}}[r.IntN(4)&r.IntN(4)]
			before := v.frame
			want := l.Near(nil, box)
			if got := v.Near(l, nil, box, ahead); !slices.Equal(got, want) {
				t.Fatalf("in %v: got %d triangles %v, want %d", box, len(got), got, len(want))
			}
			found += len(want)
			if v.count > maxKept {
				crowded++
			} else if v.frame == before {
				kept++
			}
		}
	}
	if found == 0 || crowded < 100 || kept < 5000 {
		t.Errorf("%d triangles were found, %d answers were too crowded to keep, and %d came from what was kept", found, crowded, kept)
	}
}
