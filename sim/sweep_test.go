package sim

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func scatter(r *rand.Rand, size float64) geom.Vec3 {
	return v(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(size)
}

// someMove is level, upright or neither, and up to some metres long.
func someMove(r *rand.Rand, length float64) geom.Vec3 {
	move := scatter(r, 2*length*r.Float64())
	return [...]geom.Vec3{move, move.Flat(), {Z: move.Z}}[r.IntN(3)]
}

func TestNoContactComesBeforeTheEarliest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	contacts := 0
	ruledOut := 0
	for i := range 200_000 {
		feet := scatter(r, math.Pow(10, 5*r.Float64()))
		size := 20*math.Pow(r.Float64(), 4) + 0.01
		a := feet.Up(0.9).Add(scatter(r, 2.5))
		radius := 0.0
		triangle := geom.Triangle{A: a, B: a.Add(scatter(r, size)), C: a.Add(scatter(r, size))}
		switch i % 8 {
		case 0: // a sliver
			triangle.C = a.Lerp(triangle.B, 2*r.Float64()).Add(scatter(r, 1e-6))
		case 1: // a wall
			triangle.B = a.Up(size)
		case 2: // a body
			triangle.B = a.Up(size)
			triangle.C = a.Up(size)
			radius = 0.35
		case 3: // a round one
			triangle.B = a
			triangle.C = a
			radius = 0.35
		}
		move := someMove(r, 3)
		if i%3 == 0 { // it grazes the triangle halfway, which is where a sweep is least exact
			onT, onBody := triangle.Closest(geom.Upright(feet, 0.35, 1.8).Segment)
			away := onBody.Sub(onT).Unit()
			move = move.Cross(away)
			feet = feet.AddScaled(away, 0.35+radius-geom.Slop*(1.5*r.Float64()-0.2)-onT.Dist(onBody)).AddScaled(move, -0.5)
		}

		var s sweepBounds
		s.reset(feet, 0.35, 1.8, move)
		earliest := s.earliest(&triangle, radius)
		s.body.Radius += radius
		if contact, hit := s.body.Sweep(move, triangle); hit && !(earliest <= contact.Fraction) {
			t.Fatalf("%v moving by %v meets %v at %v, before %v", s.body, move, triangle, contact.Fraction, earliest)
		} else if hit {
			contacts++
		} else if earliest > 1 {
			ruledOut++
		}
	}
	if contacts < 20_000 || ruledOut < 50_000 {
		t.Errorf("there were only %d contacts, and %d triangles ruled out", contacts, ruledOut)
	}
}

// sweepAll is [collider.sweep] with no shortcut: it sweeps every triangle on the way, in order.
func sweepAll(c *collider, pos, move geom.Vec3) (first surfaceContact, hit bool) {
	var all []obstacle
	for _, t := range c.env.Level.Near(nil, geom.BoxAt(pos).Grow(4)) {
		all = append(all, obstacle{Triangle: t, bounds: t.Bounds()})
	}
	body := geom.Upright(pos, c.radius, c.height)
	path := geom.BoxAt(body.A).With(body.B).With(body.A.Add(move)).With(body.B.Add(move)).Grow(c.radius)
	if move.Z == 0 {
		path.Min.Z += geom.Slop
	}
	for _, o := range append(all, c.env.obstacles...) {
		body.Radius = c.radius + o.radius
		if contact, ok := body.Sweep(move, o.Triangle); ok && o.bounds.Overlaps(path) && (!hit || contact.Fraction < first.Fraction) {
			contact.Point = contact.Point.AddScaled(contact.Normal, o.radius)
			first = surfaceContact{contact, o.ride, o.radius > 0}
			hit = true
		}
	}
	return first, hit
}

func TestASweepFindsWhatTryingEveryTriangleDoes(t *testing.T) {
	t.Parallel()
	arena := level.Arena()
	for l, from := range map[*level.Level]geom.Vec3{rubble(t): {}, arena: arena.Spawns()[0].Pos} {
		r := start(l, 64, from)
		next := roam(2)
		rng := rand.New(rand.NewPCG(2, 2))
		hits := 0
		r.env.Covers = testCovers()
		r.env.Solids = []Solid{{ID: 1, Capsule: geom.Upright(from.Add(v(1, 1, 0)), 0.35, 1.8)}}
		for range 8000 {
			r.step(next())
			var c collider
			c.reset(&r.walker, &r.Body, 0.2, r.env)
			c.addProps(&r.Body, 0)
			c.addSolids()
			for _, move := range []geom.Vec3{{Z: -0.45}, r.Vel.Scale(r.env.Dt), someMove(rng, 1)} {
				got, hit := c.sweep(r.Pos, move)
				if want, wantHit := sweepAll(&c, r.Pos, move); got != want || hit != wantHit {
					t.Fatalf("from %v by %v: got %+v, want %+v", r.Pos, move, got, want)
				} else if hit {
					hits++
				}
			}
		}
		if hits < 4000 {
			t.Errorf("only %d sweeps met anything", hits)
		}
	}
}
