package level_test

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/nav"
)

const samples = 1 << 14 // too many for a branch predictor to learn

// eachLevel runs bench with places where players stand.
func eachLevel(b *testing.B, bench func(b *testing.B, l *level.Level, feet []geom.Vec3)) {
	run := func(b *testing.B, l *level.Level) {
		graph := nav.Build(l, nav.Agent{})
		r := rand.New(rand.NewPCG(1, 1))
		feet := make([]geom.Vec3, samples)
		for i := range feet {
			feet[i] = graph.Place(r.Uint64())
		}
		b.ReportAllocs()
		bench(b, l, feet)
	}
	b.Run("arena", func(b *testing.B) { run(b, level.Arena()) })
	b.Run("zdm2", func(b *testing.B) {
		const path = "../../../shared/levels/zdm2.glb"
		if _, err := os.Stat(path); err != nil {
			b.Skip("the reference levels are absent")
		}
		l, err := importer.Load(path, 1)
		if err != nil {
			b.Fatal(err)
		}
		run(b, l)
	})
}

func BenchmarkCast(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level, feet []geom.Vec3) {
		rays := make([]geom.Ray, samples)
		r := rand.New(rand.NewPCG(2, 2))
		for i := range rays {
			dir := geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
			rays[i] = geom.Ray{Origin: feet[i].Up(1.6), Dir: dir.Unit()}
		}
		for i := 0; b.Loop(); i++ {
			l.Cast(rays[i%samples], math.Inf(1))
		}
	})
}

func BenchmarkNear(b *testing.B) {
	eachLevel(b, func(b *testing.B, l *level.Level, feet []geom.Vec3) {
		var near []geom.Triangle
		for i := 0; b.Loop(); i++ {
			near = l.Near(near[:0], geom.Upright(feet[i%samples], 0.35, 1.8).Bounds().Grow(0.3))
		}
	})
}

func BenchmarkNewMillion(b *testing.B) {
	corner := func(x, y int) geom.Vec3 { return geom.Vec3{X: float64(x), Y: float64(y), Z: float64(x*y%7) / 4} }
	var hills []geom.Triangle
	for x := range 1000 {
		for y := range 500 {
			hills = append(hills,
				geom.Triangle{A: corner(x, y), B: corner(x+1, y), C: corner(x+1, y+1)},
				geom.Triangle{A: corner(x, y), B: corner(x+1, y+1), C: corner(x, y+1)})
		}
	}
	for b.Loop() {
		if _, err := level.New(hills, nil); err != nil {
			b.Fatal(err)
		}
	}
}
