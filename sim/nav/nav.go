// Package nav finds where a body can stand in a level and how it gets from one
// such place to another: by walking, by jumping up and by dropping down.
//
// The same level and agent give the same graph, spawns and paths on every
// platform.
package nav

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Agent is the upright capsule that a graph is built for. A field that is zero
// takes its default.
type Agent struct {
	Radius   float64    // 0.35 m
	Height   float64    // 1.8 m
	Step     float64    // the highest ledge that it walks up: 0.45 m
	Jump     float64    // how high it jumps, negative for not at all: 1.1 m
	MaxSlope geom.Angle // 46°
}

// Graph is the walkable part of a level. It is immutable and safe for
// concurrent use.
type Graph struct {
	body
	cell    float64 // metres between columns
	columns map[cell]span
	places  []place
	links   []link

	floor    []int32 // the places where the game is played
	spawns   []level.Spawn
	searches sync.Pool
}

// Build explores l outward from its spawns. If it has none, the game is played
// on its largest enclosed floor, or on the largest of all in an open level.
//
// Work and memory are bounded: the graph covers about 65,000 m² of a larger
// floor, or more at a coarser grain if it takes that to join the spawns.
func Build(l *level.Level, agent Agent) *Graph {
	b := newBody(l, Agent{
		Radius:   cmp.Or(agent.Radius, 0.35),
		Height:   cmp.Or(agent.Height, 1.8),
		Step:     cmp.Or(agent.Step, 0.45),
		Jump:     cmp.Or(agent.Jump, 1.1),
		MaxSlope: cmp.Or(agent.MaxSlope, geom.Degrees(46)),
	})
	if spawns := l.Spawns(); len(spawns) > 0 {
		return aroundSpawns(b, spawns, maxFlood)
	}
	return onBestFloor(b)
}

// Spawns returns the level's own spawns if it has any. Otherwise it returns up
// to 64 that are spread over the playable floor, stand free, face open space
// and can all reach each other, or none if there is no floor.
func (g *Graph) Spawns() []level.Spawn { return slices.Clone(g.spawns) }

// Place returns the n-th standing place of the playable floor, counting round
// and round. Every such place can be reached from every other. Without a floor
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

// place is a point of a floor with room for the agent.
type place struct {
	pos    geom.Vec3
	cell   cell
	links  span
	region int32 // shared by places that can reach each other; 0 if never explored
	seen   bool  // queued for exploring
	done   bool  // its links are known
	inner  bool  // the agent can walk on in every direction
}

// link is a way from one place to another.
type link struct {
	to   int32
	gait gait
}

type gait uint8

const (
	walk    gait = iota
	squeeze      // a walk that bends round a corner
	jump
	stunt // a jump that ends in a fall if it goes too far
	drop
)

// span is a range of places or links.
type span struct{ start, end int32 }

func (g *Graph) linksOf(p int32) []link {
	s := g.places[p].links
	return g.links[s.start:s.end]
}
