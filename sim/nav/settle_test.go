package nav_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

func TestSettleMovesOnlyTheSpawnsThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	solids := slices.Concat(block(at(-9, -9, -4), at(9, 9, 0)), block(at(0, 0, 0), at(5, 5, 5)), crate(-6, -6, 0))
	for _, sky := range [][]geom.Triangle{nil, room(at(-99, -99, -50), at(99, 99, 99)), block(at(-99, -99, -50), at(99, 99, 99))} {
		for _, c := range []struct {
			pos       geom.Vec3
			fault     error
			z, within float64 // the height that it ends at, and the most that it moves
		}{
			{at(-3, 0, 0), nil, 0, 0},
			{at(-3, 0, 2), nil, 2, 0},
			{at(-3, 0, -0.02), nil, 0, 0.021},
			{at(-3, 0, -0.5), nav.ErrSunk, 0, 0.501},
			{at(-3, 0, -1), nav.ErrSunk, 0, 1.001},
			{at(-3, 0, -2), nav.ErrInside, 0, 2.1},
			{at(-0.1, 2, 0), nav.ErrInside, 0, 0.3},
			{at(0.1, 2, 0), nav.ErrInside, 0, 1.7},
			{at(2.5, 2.5, 0), nav.ErrInside, 0, 4},
			{at(-5, -5, 0), nav.ErrInside, 0, 2.6},
			{at(-40, 0, 0), nav.ErrOverNothing, 0, 33},
			{at(-3, 0, -9), nav.ErrOverNothing, 0, 9.1},
		} {
			spawn := level.Spawn{Pos: c.pos, Yaw: geom.QuarterTurn}
			l, graph := build(t, []level.Spawn{spawn}, solids, sky)
			got := nav.Settle(l, nav.Agent{}, l.Spawns())[0]
			if !errors.Is(got.Fault, c.fault) || math.Abs(got.Pos.Z-c.z) > 0.01 || got.Pos.Dist(c.pos) > c.within || got.Yaw != spawn.Yaw {
				t.Errorf("%v: got %.2f, %v", c.pos, got.Pos, got.Fault)
			}
			if err := fault(l, got.Spawn); err != nil || graph.Spawns()[0] != got.Spawn {
				t.Errorf("%v: at %.2f it is %v, and the graph has %.2f", c.pos, got.Pos, err, graph.Spawns()[0].Pos)
			}
		}
	}
}

func TestMovedSpawnsKeepApart(t *testing.T) {
	l, _ := build(t, nil, ground(6))
	spawns := nav.Spawns(nav.Settle(l, nav.Agent{}, []level.Spawn{{Pos: at(4.5, 0, 0)}, {Pos: at(50, 0, 0)}, {Pos: at(60, 0, 0)}}))
	for i, s := range spawns {
		if other := spawns[(i+1)%len(spawns)]; s.Pos.Dist(other.Pos) < 1.5 {
			t.Errorf("%.2f is by %.2f", s.Pos, other.Pos)
		}
	}
}

func TestSpawnsInRoomsThatFaceOutwardAreSound(t *testing.T) {
	l, _ := build(t, nil, block(at(0, 0, 0), at(12, 12, 4)), block(at(20, 0, 0), at(32, 12, 4)))
	for _, s := range nav.Settle(l, nav.Agent{}, []level.Spawn{{Pos: at(3, 3, 0)}, {Pos: at(25, 5, 0)}}) {
		if s.Fault != nil {
			t.Errorf("%.2f is %v", s.Pos, s.Fault)
		}
	}
}
