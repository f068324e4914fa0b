package nav

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// What a path avoids, as the metres of walking that it would rather do.
const (
	rimCost       = 1.0 // a place next to a wall or a ledge
	jumpCost      = 4.0
	riskyJumpCost = 40.0
	dropCost      = 2.0
	climbCost     = 4.0
	swimCost      = 0.5
)

// flightShare is what a metre of a pad's throw costs, since that is faster than a run.
const flightShare = 0.4

// heuristicWeight weighs the distance still to go. Above 1 it gives up the very shortest
// path, by at most that factor, and visits far fewer places.
const heuristicWeight = 1.25

// search is the memory of one A* search, kept for the next.
type search struct {
	graph      *Graph
	prober     prober // the graph's, with its own scratch
	nodes      []searchNode
	generation uint32
	queue      openSet
	route      []routePoint
	tolls      map[int32]float32 // of the places inside obstacles
	goal       geom.Vec3
	shortcuts  []shortcut // those of the graph's that lead toward the goal
}

// searchNode is the best way found to a place. It is stale unless its generation is the
// search's, which saves clearing the nodes.
type searchNode struct {
	generation uint32
	cost       float32
	from       int32
	kind       linkKind
	closed     bool
}

func newSearch(g *Graph) *search {
	return &search{graph: g, prober: g.prober, nodes: make([]searchNode, len(g.places)), tolls: map[int32]float32{}}
}

func (s *search) run(start, goal int32) bool {
	s.generation++
	if s.generation == 0 {
		clear(s.nodes)
		s.generation++
	}
	places := s.graph.places
	s.aimAt(places[goal].pos)
	s.nodes[start] = searchNode{generation: s.generation}
	s.queue = append(s.queue[:0], openEntry{place: start})
	for len(s.queue) > 0 {
		p := s.queue.pop()
		if p == goal {
			return true
		}
		if s.nodes[p].closed {
			continue
		}
		s.nodes[p].closed = true
		for _, l := range s.graph.linksOf(p) {
			next := &places[l.to]
			node := &s.nodes[l.to]
			if node.generation == s.generation && node.closed || next.region < places[goal].region {
				continue
			}
			cost := s.nodes[p].cost + float32(linkCost(l.kind, &places[p], next)) + next.toll + s.tolls[l.to]
			if node.generation != s.generation || cost < node.cost {
				*node = searchNode{generation: s.generation, cost: cost, from: p, kind: l.kind}
				remaining := float32(heuristicWeight * s.estimate(next.pos))
				s.queue.push(openEntry{cost + remaining, l.to})
			}
		}
	}
	return false
}

func (s *search) aimAt(goal geom.Vec3) {
	s.goal = goal
	s.shortcuts = s.shortcuts[:0]
	for _, cut := range s.graph.shortcuts {
		if cut.costTo(goal) < cut.from.Dist(goal) {
			s.shortcuts = append(s.shortcuts, cut)
		}
	}
}

// estimate returns the cost from a point to the goal if nothing is in the way.
func (s *search) estimate(from geom.Vec3) float64 {
	least := from.Dist(s.goal)
	for _, cut := range s.shortcuts {
		least = min(least, from.Dist(cut.from)+cut.costTo(s.goal))
	}
	return least
}

func (c shortcut) costTo(goal geom.Vec3) float64 {
	return float64(flightShare*c.from.Dist(c.to)) + c.to.Dist(goal)
}

func linkCost(kind linkKind, from, to *place) float64 {
	length := from.pos.Dist(to.pos)
	if kind == launch {
		return flightShare * length
	}
	cost := [...]float64{squeeze: rimCost, jump: jumpCost, riskyJump: riskyJumpCost, drop: dropCost, climb: climbCost, swim: swimCost}[kind]
	if !to.inner && !to.afloat {
		cost += rimCost
	}
	return length + cost
}

// retrace appends to the route the way that run found.
func (s *search) retrace(start, goal int32) {
	before := len(s.route)
	for p := goal; ; p = s.nodes[p].from {
		node := s.nodes[p]
		pos := s.graph.places[p].pos
		if node.kind == squeeze {
			n := len(s.route)
			s.route, _ = s.prober.bend(s.route, s.graph.places[node.from].pos, pos, maxBends)
			slices.Reverse(s.route[n:])
		} else {
			s.route = append(s.route, routePoint{pos, node.kind})
		}
		if p == start {
			break
		}
	}
	slices.Reverse(s.route[before:])
}

// openSet is a binary heap with the least estimate first. container/heap would
// allocate for every entry.
type openSet []openEntry

type openEntry struct {
	estimate float32
	place    int32
}

func (q *openSet) push(e openEntry) {
	h := append(*q, e)
	i := len(h) - 1
	for ; i > 0 && e.estimate < h[(i-1)/2].estimate; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = e
	*q = h
}

func (q *openSet) pop() int32 {
	h := *q
	last := len(*q) - 1
	first := h[0].place
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && h[child+1].estimate < h[child].estimate {
			child++
		}
		if h[last].estimate <= h[child].estimate {
			break
		}
		h[i] = h[child]
		i = child
	}
	h[i] = h[last]
	*q = h[:last]
	return first
}
