package nav

import (
	"slices"
	"sync"

	"github.com/hindsight/hindsight/sim/level"
)

// maxOtherGraphs is how many graphs of other levels one keeps.
const maxOtherGraphs = 4

// otherGraphs are those that [Graph.ForLevel] has built, the one last asked for at the end.
type otherGraphs struct {
	mu     sync.Mutex
	graphs []*Graph
}

// ForLevel returns the graph of a level for the same agent as g, which is g itself for its own level. The latest
// few are kept, so that those who share g share them too when their room changes level. Any goroutine may call it.
func (g *Graph) ForLevel(l *level.Level) *Graph {
	isWanted := func(other *Graph) bool { return other.level == l || other.level.Hash() == l.Hash() }
	if isWanted(g) {
		return g
	}
	others := &g.otherLevels
	others.mu.Lock()
	defer others.mu.Unlock()
	var wanted *Graph
	if i := slices.IndexFunc(others.graphs, isWanted); i >= 0 {
		wanted = others.graphs[i]
		others.graphs = slices.Delete(others.graphs, i, i+1)
	} else {
		wanted = Build(l, g.Agent)
	}
	others.graphs = slices.Delete(others.graphs, 0, max(len(others.graphs)+1-maxOtherGraphs, 0))
	others.graphs = append(others.graphs, wanted)
	return wanted
}
