package nav

import "slices"

// What a path avoids, as the metres of walking that it would rather do.
const (
	rimCost   = 1.0 // a place next to a wall or a ledge
	jumpCost  = 4.0
	stuntCost = 40.0
	dropCost  = 2.0
)

// haste weighs the distance still to go. Above 1 it gives up the very shortest
// path, by at most that factor, and visits far fewer places.
const haste = 1.25

// search is the memory of one A* search, kept for the next.
type search struct {
	graph *Graph
	body  body // the graph's, with its own scratch
	marks []mark
	round uint32
	queue queue
	route []stop
}

// mark is the best way found to a place. It is stale unless its round is the
// search's, which saves clearing the marks.
type mark struct {
	round  uint32
	cost   float32
	from   int32
	gait   gait
	closed bool
}

func newSearch(g *Graph) *search {
	return &search{graph: g, body: g.body, marks: make([]mark, len(g.places))}
}

func (s *search) run(start, goal int32) bool {
	s.round++
	if s.round == 0 {
		clear(s.marks)
		s.round++
	}
	places := s.graph.places
	s.marks[start] = mark{round: s.round}
	s.queue = append(s.queue[:0], entry{place: start})
	for len(s.queue) > 0 {
		p := s.queue.pop()
		if p == goal {
			return true
		}
		if s.marks[p].closed {
			continue
		}
		s.marks[p].closed = true
		for _, l := range s.graph.linksOf(p) {
			next := &places[l.to]
			m := &s.marks[l.to]
			if m.round == s.round && m.closed || next.region < places[goal].region {
				continue
			}
			cost := s.marks[p].cost + float32(places[p].pos.Dist(next.pos)+toll(l.gait, next))
			if m.round != s.round || cost < m.cost {
				*m = mark{round: s.round, cost: cost, from: p, gait: l.gait}
				s.queue.push(entry{cost + float32(haste*next.pos.Dist(places[goal].pos)), l.to})
			}
		}
	}
	return false
}

func toll(g gait, to *place) float64 {
	cost := [...]float64{squeeze: rimCost, jump: jumpCost, stunt: stuntCost, drop: dropCost}[g]
	if !to.inner {
		cost += rimCost
	}
	return cost
}

// retrace appends to the route the way that run found.
func (s *search) retrace(start, goal int32) {
	before := len(s.route)
	for p := goal; ; p = s.marks[p].from {
		m := s.marks[p]
		pos := s.graph.places[p].pos
		if n := len(s.route); m.gait == squeeze {
			s.route, _ = s.body.bend(s.route, s.graph.places[m.from].pos, pos, maxBends)
			slices.Reverse(s.route[n:])
		} else {
			s.route = append(s.route, stop{pos, m.gait})
		}
		if p == start {
			break
		}
	}
	slices.Reverse(s.route[before:])
}

// queue is a binary heap with the least estimate first. container/heap would
// allocate for every entry.
type queue []entry

type entry struct {
	estimate float32
	place    int32
}

func (q *queue) push(e entry) {
	h := append(*q, e)
	i := len(h) - 1
	for ; i > 0 && e.estimate < h[(i-1)/2].estimate; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = e, h
}

func (q *queue) pop() int32 {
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
	h[i], *q = h[last], h[:last]
	return first
}
