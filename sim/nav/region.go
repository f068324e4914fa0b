package nav

// findRegions groups the explored places into those that can reach each other, the
// strongly connected components, and returns the places of each. Regions are
// numbered from 1, and no link leads to a region with a higher number.
func (g *Graph) findRegions() [][]int32 {
	s := regionSearch{Graph: g, order: make([]int32, len(g.places))}
	for p := range g.places {
		g.places[p].region = 0
	}
	for p := range g.places {
		if g.places[p].done && s.order[p] == 0 {
			s.from(int32(p))
		}
	}
	g.regions = s.found
	return s.found
}

// regionSearch is Tarjan's algorithm, with its own stack since a floor is far
// deeper than a call stack should be.
type regionSearch struct {
	*Graph
	order   []int32 // when each place was entered, from 1
	entered int32
	open    []int32 // entered, and in no region yet
	stack   []visit
	found   [][]int32
}

type visit struct {
	place    int32
	next     int32 // the link to follow next
	earliest int32 // the first-entered open place that is known to be reachable
	base     int32 // the length of open before it
}

func (s *regionSearch) from(root int32) {
	s.enter(root)
	for len(s.stack) > 0 {
		v := &s.stack[len(s.stack)-1]
		if v.next == s.places[v.place].links.end {
			s.leave()
			continue
		}
		q := s.links[v.next].to
		v.next++
		switch {
		case !s.places[q].done:
		case s.order[q] == 0:
			s.enter(q)
		case s.places[q].region == 0:
			v.earliest = min(v.earliest, s.order[q])
		}
	}
}

func (s *regionSearch) enter(p int32) {
	s.entered++
	s.order[p] = s.entered
	s.stack = append(s.stack, visit{p, s.places[p].links.start, s.entered, int32(len(s.open))})
	s.open = append(s.open, p)
}

func (s *regionSearch) leave() {
	v := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	if v.earliest < s.order[v.place] {
		parent := &s.stack[len(s.stack)-1]
		parent.earliest = min(parent.earliest, v.earliest)
		return
	}
	s.found = append(s.found, append([]int32(nil), s.open[v.base:]...))
	for _, p := range s.open[v.base:] {
		s.places[p].region = int32(len(s.found))
	}
	s.open = s.open[:v.base]
}
