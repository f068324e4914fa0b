package nav

import "github.com/hindsight/hindsight/sim/geom"

// Waypoint is a point of the floor to head straight for. Take it as reached
// from about half a metre away.
type Waypoint struct {
	Pos  geom.Vec3
	Jump bool // it takes a jump to get here from the one before
}

// Path appends to dst a short way between two positions of the feet, which may
// be in the air. The way leaves out from, and ends beneath to or as near as the
// agent fits. If there is none it returns dst and false.
func (g *Graph) Path(dst []Waypoint, from, to geom.Vec3) ([]Waypoint, bool) {
	start, ok := g.locate(from)
	if !ok {
		return dst, false
	}
	goal, ok := g.locate(to)
	if !ok || g.places[goal].region > g.places[start].region {
		return dst, false
	}
	s, ok := g.searches.Get().(*search)
	if !ok {
		s = newSearch(g)
	}
	defer g.searches.Put(s)
	found := s.run(start, goal)
	if !found {
		return dst, false
	}

	s.route = append(s.route[:0], routePoint{g.groundBelow(from), walk})
	s.retrace(start, goal)
	end := g.groundBelow(to)
	if s.prober.canWalk(g.places[goal].pos, end, 0) {
		s.route = append(s.route, routePoint{end, walk})
	}
	return s.prober.straighten(dst, s.route), true
}

// routePoint is a point of a route and how it is reached.
type routePoint struct {
	pos  geom.Vec3
	kind linkKind
}

// straighten appends the points after the first that cannot be cut past.
func (b *prober) straighten(dst []Waypoint, route []routePoint) []Waypoint {
	const (
		lookahead = 24  // points
		margin    = 0.1 // metres, for a body that does not turn on the spot
	)
	for len(route) > 1 {
		n := 1
		for n < lookahead && n+1 < len(route) && route[n].kind == walk && route[n+1].kind == walk {
			n++
		}
		for n > 1 && !b.canWalk(route[0].pos, route[n].pos, margin) {
			n = n * 2 / 3
		}
		route = route[n:]
		dst = append(dst, Waypoint{route[0].pos, route[0].kind == jump || route[0].kind == riskyJump})
	}
	return dst
}
