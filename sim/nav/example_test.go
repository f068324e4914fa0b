package nav_test

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

func ExampleBuild() {
	graph := nav.Build(level.Arena(), nav.Agent{})
	from := graph.Spawns()[0].Pos
	to := graph.Spawns()[1].Pos
	way, ok := graph.Path(nil, from, to)
	fmt.Println(ok, way[len(way)-1].Pos.Dist(to) < 0.5)
	// Output: true true
}
