package sight

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func randomPoint(r *rand.Rand, spread float64) geom.Vec3 {
	return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}.Scale(2 * spread)
}

// randomBlocker is a triangle or a parallelogram about the origin.
func randomBlocker(r *rand.Rand) blocker {
	first, second := randomPoint(r, 12), randomPoint(r, 12)
	b := parallelogram(first.Add(second).Scale(-0.4), first, second)
	b.cut = float64(r.IntN(2))
	return b
}

func isBetween(b *blocker, from, to geom.Vec3) bool {
	var first, second slopes
	b.project(&first, &from)
	b.project(&second, &to)
	return first.blocks(&second)
}

func TestABlockerThatHidesTwoBoxesHidesEveryLineBetweenThem(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	hidden := 0
	for range 20_000 {
		b := randomBlocker(r)
		one := centredBox{centre: randomPoint(r, 6), half: geom.Vec3{X: 1, Y: 0.5, Z: 0.8}}
		other := centredBox{centre: randomPoint(r, 6), half: geom.Vec3{X: 0.3, Y: 0.6, Z: 1}}
		var first, second slopes
		b.projectBox(&first, &one)
		b.projectBox(&second, &other)
		if !first.blocks(&second) {
			continue
		}
		hidden++
		corner := func(box centredBox, i int) geom.Vec3 {
			sign := func(bit int) float64 { return float64(i>>bit&1*2 - 1) }
			return box.centre.Add(geom.Vec3{X: box.half.X * sign(0), Y: box.half.Y * sign(1), Z: box.half.Z * sign(2)})
		}
		for i := range 64 {
			if !isBetween(&b, corner(one, i), corner(other, i/8)) {
				t.Fatalf("%+v does not hide every corner of %+v from %+v", b, one, other)
			}
		}
	}
	if hidden < 200 {
		t.Errorf("only %d pairs were hidden", hidden)
	}
}

func TestAShadeIsWhatItsBlockerHides(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	hidden := 0
	for range 5000 {
		b := randomBlocker(r)
		apex := randomPoint(r, 6)
		on := pane{corner: randomPoint(r, 6), along: randomPoint(r, 1).Flat().Unit(), width: 3, height: 2}
		at := panePoint{r.Float64() * on.width, r.Float64() * on.height}
		var s shade
		shaded := b.shadeOn(&s, &apex, &on)
		for i := range s {
			shaded = shaded && s[i].at(at) > 0
		}
		if shaded != isBetween(&b, apex, on.corner.AddScaled(on.along, at.x).Up(at.y)) {
			t.Fatalf("%+v of %+v is shaded from %v by %+v: %v", at, on, apex, b, shaded)
		}
		if shaded {
			hidden++
		}
	}
	if hidden < 200 {
		t.Errorf("only %d points were hidden", hidden)
	}
}
