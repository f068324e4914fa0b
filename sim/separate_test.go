package sim

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// group is solid bodies that see each other as a room's do: rounded, and as last published.
type group struct {
	env          *Env
	walker       Walker
	ids          []BodyID
	bodies       []Body
	inputs       []Input
	publishEvery Tick
}

func newGroup(t *testing.T, c course, rate Rate, publishEvery Tick, places ...geom.Vec3) *group {
	g := &group{env: NewEnv(c.build(t), rate), walker: DefaultWalker(), publishEvery: publishEvery}
	for i, pos := range places {
		g.ids = append(g.ids, BodyID(i))
		g.bodies = append(g.bodies, Body{Pos: pos})
		g.inputs = append(g.inputs, Input{})
	}
	return g
}

func (g *group) run(seconds float64) {
	precision := Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}
	for range int(seconds * float64(g.env.Rate)) {
		if g.env.Tick%g.publishEvery == 0 {
			g.env.Solids = nil
			for i, b := range g.bodies {
				published := precision.Unpack(precision.Pack(b)).Pos
				g.env.Solids = append(g.env.Solids, Solid{g.ids[i], geom.Upright(published, g.walker.Radius, g.walker.Height)})
			}
		}
		g.env.Tick++
		for i := range g.bodies {
			g.env.Self = g.ids[i]
			g.bodies[i] = g.env.Step(&g.walker, g.bodies[i], g.inputs[i])
		}
	}
}

func (g *group) closest() float64 {
	closest := math.Inf(1)
	for i, a := range g.bodies {
		for _, b := range g.bodies[:i] {
			closest = min(closest, a.Pos.Dist(b.Pos))
		}
	}
	return closest
}

func atEveryPublishRate(t *testing.T, test func(*testing.T, Rate, Tick)) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, every := range []Tick{1, max(Tick(rate)/16, 2)} {
			t.Run(fmt.Sprint("every", every), func(t *testing.T) { test(t, rate, every) })
		}
	})
}

func TestSolidBodiesOnOneSpotPart(t *testing.T) {
	spot := v(0.0013, -0.0011, 0) // it is published a little off
	places := map[string]course{
		"open ground": floor(),
		"a corner":    floor().wall(v(0.36, -9, 0), v(0.36, 9, 0), 3).wall(v(-9, 0.36, 0), v(9, 0.36, 0), 3),
		"a corridor":  floor().wall(v(0.4, -9, 0), v(0.4, 9, 0), 3).wall(v(-0.4, -9, 0), v(-0.4, 9, 0), 3),
	}
	atEveryPublishRate(t, func(t *testing.T, rate Rate, every Tick) {
		for name, c := range places {
			for _, ids := range [][]BodyID{{0, 1}, {3, 14}, {7, 64}, {0, 1, 2}, {0, 1, 2, 3, 4, 5}} {
				g := newGroup(t, c, rate, every)
				for _, id := range ids {
					g.ids = append(g.ids, id)
					g.bodies = append(g.bodies, Body{Pos: spot})
					g.inputs = append(g.inputs, Input{})
				}
				g.run(1.5 * float64(len(ids)-1))
				if g.closest() < 0.65 {
					t.Errorf("%s: two of %v are still %.2f m apart", name, ids, g.closest())
				}
				g.run(1)
				rest := g.bodies[0]
				g.run(1)
				if g.bodies[0] != rest || rest.Pos.Z != 0 || rest.Pos.Len() > float64(len(ids)) {
					t.Errorf("%s: the first of %v went from %v to %v", name, ids, rest.Pos, g.bodies[0].Pos)
				}
			}
		}
	})
}

func TestLeaningOnABodyDoesNotPushIt(t *testing.T) {
	atEveryPublishRate(t, func(t *testing.T, rate Rate, every Tick) {
		g := newGroup(t, floor(), rate, every, v(0, 0, 0), v(2, 0, 0))
		g.inputs[0] = toward(0)
		g.run(5)
		near(t, "how far it was pushed", g.bodies[1].Pos.Dist(v(2, 0, 0)), 0, 0)
		near(t, "distance", g.closest(), 0.7, 0.005)
	})
}

func TestBodiesThatRunIntoEachOtherStandStill(t *testing.T) {
	atEveryPublishRate(t, func(t *testing.T, rate Rate, every Tick) {
		g := newGroup(t, floor(), rate, every, v(0, 0, 0), v(5, 0, 0))
		g.inputs = []Input{toward(0), toward(180)}
		g.run(3)
		rest := g.bodies[0].Pos
		for range 8 {
			g.run(0.0625)
			near(t, "shake", g.bodies[0].Pos.Dist(rest), 0, 0.001)
		}
		near(t, "distance", g.bodies[1].Pos.X-rest.X, 0.68, 0.025)
	})
}

func TestALiftCarriesAStackOfBodies(t *testing.T) {
	atEveryPublishRate(t, func(t *testing.T, rate Rate, every Tick) {
		for _, move := range []time.Duration{4 * time.Second, 1500 * time.Millisecond} {
			g := newGroup(t, floor(), rate, every, v(0, 0, 0.2), v(0.05, 0, 2.5), v(0, 0.1, 4.5))
			g.env.Covers = []Cover{{Box: geom.Box{Min: v(-2, -2, 0), Max: v(2, 2, 0.2)}, Travel: v(0, 0, 6), Move: move, Wait: 2 * time.Second}}
			g.run(1)
			for _, floor := range []float64{6.2, 0.2} {
				g.run(2 + move.Seconds())
				for i, b := range g.bodies {
					near(t, fmt.Sprint("on a lift that takes ", move, ", the height of body ", i), b.Pos.Z, floor+1.8*float64(i), 0.03)
				}
			}
		}
	})
}

func TestCoverPushesARowOfBodies(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		g := newGroup(t, floor(), rate, 1, v(1, 0, 0), v(2, 0, 0))
		g.env.Covers = []Cover{{Box: geom.Box{Min: v(-1, -5, 0), Max: v(0, 5, 3)}, Travel: v(6, 0, 0), Move: 3 * time.Second, Wait: time.Second}}
		g.run(4.9)
		for _, b := range g.bodies {
			if b.Pos.X < 6.345 {
				t.Errorf("a body was left at %v", b.Pos)
			}
		}
		near(t, "distance", g.closest(), 0.75, 0.1)
	})
}
