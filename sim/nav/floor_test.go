package nav

import (
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func TestAVastFloorIsCoarsenedToJoinItsSpawns(t *testing.T) {
	const far, budget = 90_000, 4000
	plain := geom.Triangle{A: geom.Vec3{X: -far, Y: -far}, B: geom.Vec3{X: far, Y: -far}, C: geom.Vec3{Y: far}}
	a := geom.Vec3{X: -30}
	b := geom.Vec3{X: 30}
	l, err := level.New([]geom.Triangle{plain}, []level.Spawn{{Pos: a}, {Pos: b}})
	if err != nil {
		t.Fatal(err)
	}
	g := aroundSpawns(newProber(l, Agent{}), l.Spawns(), budget)
	if path, ok := g.Path(nil, a, b); !ok || path[len(path)-1].Pos.Dist(b) > 0.01 {
		t.Errorf("got %v, %t", path, ok)
	}
	if len(g.places) > 2*budget {
		t.Errorf("%d places for a budget of %d", len(g.places), budget)
	}
}
