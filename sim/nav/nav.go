// Package nav finds where a body can stand in a level and how it gets from one
// such place to another: by walking, jumping up and dropping down, and by pads,
// ladders and water.
//
// The same level and agent give the same graph, spawns and paths on every
// platform.
package nav

import (
	"slices"
	"sync"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Graph is the walkable part of a level. It is safe for concurrent use.
type Graph struct {
	prober
	cell      float64 // metres between columns
	columns   map[cell]span
	places    []place
	links     []link
	regions   [][]int32 // the places of each, from region 1 on
	shortcuts []shortcut

	floor    []int32 // the places where the game is played
	spawns   []level.Spawn
	searches sync.Pool

	mu     sync.Mutex
	others map[Agent]*Graph // of the same level

	otherLevels otherGraphs
}

// For returns the graph of the same level for an agent: g, or one that is built
// at the first call and kept.
func (g *Graph) For(agent Agent) *Graph {
	agent = agent.in(g.level)
	if agent == g.Agent {
		return g
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.others == nil {
		g.others = map[Agent]*Graph{}
	}
	if g.others[agent] == nil {
		g.others[agent] = Build(g.level, agent)
	}
	return g.others[agent]
}

// Spawns returns the level's own spawns if it has any, as [Settle] moves them.
// Otherwise it returns up to 64 that are spread over the playable floor, stand free
// and face open space, or none if there is no floor.
func (g *Graph) Spawns() []level.Spawn { return slices.Clone(g.spawns) }

// Place returns the n-th standing place of the playable floor, with n wrapping
// around. Every such place can be reached from every other. Without a floor
// it returns a spawn, and without that the origin.
func (g *Graph) Place(n uint64) geom.Vec3 {
	switch {
	case len(g.floor) > 0:
		return g.places[g.floor[n%uint64(len(g.floor))]].pos
	case len(g.spawns) > 0:
		return g.spawns[n%uint64(len(g.spawns))].Pos
	}
	return geom.Vec3{}
}

// PlaceNear is [Graph.Place] for a body that cannot get to the playable floor. It
// returns the n-th place of those that can be reached from feet and lead back there.
func (g *Graph) PlaceNear(feet geom.Vec3, n uint64) geom.Vec3 {
	p, ok := g.locate(feet)
	if !ok {
		return feet
	}
	region := g.regions[g.places[p].region-1]
	return g.places[region[n%uint64(len(region))]].pos
}

// place is a point of a floor, or of the surface of water, with room for the agent.
type place struct {
	pos    geom.Vec3
	cell   cell
	links  span
	region int32 // shared by places that can reach each other; 0 if never explored
	seen   bool  // queued for exploring
	done   bool  // its links are known
	inner  bool  // the agent can walk on in every direction
	onPad  bool  // so that it cannot walk on at all
	afloat bool
	toll   float32 // the metres that a path would rather walk than come here, for a hazard
}

// link is a way from one place to another.
type link struct {
	to   int32
	kind linkKind
}

type linkKind uint8

const (
	walk    linkKind = iota
	squeeze          // a walk that bends round a corner
	jump
	riskyJump // a jump that ends in a fall if it goes too far
	drop
	launch // from a pad
	climb  // up or down a ladder
	swim   // into, through or out of water
)

// span is a range of places or links.
type span struct{ start, end int32 }

func (g *Graph) linksOf(p int32) []link {
	s := g.places[p].links
	return g.links[s.start:s.end]
}
