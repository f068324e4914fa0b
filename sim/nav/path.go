package nav

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Waypoint is a point of the floor to head straight for. Take it as reached
// from about half a metre away.
type Waypoint struct {
	Pos  geom.Vec3
	Jump bool // it takes a jump to get here from the one before

	kind linkKind
	by   *level.Volume // the pad or the ladder that leads here, or nil
	via  geom.Vec3     // a point of that to head for
}

// OnFoot reports whether a plain run leads here from the waypoint before.
func (w *Waypoint) OnFoot() bool { return w.kind == walk }

// waypoint returns a point of a route that comes after a position.
func (b *prober) waypoint(from geom.Vec3, to routePoint) Waypoint {
	w := Waypoint{Pos: to.pos, Jump: to.kind == jump || to.kind == riskyJump, kind: to.kind}
	if to.kind == launch {
		w.by = b.volumeNear(from, 0, isPad)
		w.via = middleOf(w.by.Bounds())
	}
	if to.kind == climb {
		w.by = b.volumeNear(from, ladderReach, isLadder)
		box := w.by.Bounds()
		inset := float64(min(box.Max.X-box.Min.X, box.Max.Y-box.Min.Y) / 2)
		w.via.X = min(max(from.X, box.Min.X+inset), box.Max.X-inset)
		w.via.Y = min(max(from.Y, box.Min.Y+inset), box.Max.Y-inset)
	}
	return w
}

// Path appends to dst a short way between two positions of the feet, which may
// be in the air. The way leaves out from, and ends beneath to or as near as the
// agent fits. If there is none it returns dst and false.
func (g *Graph) Path(dst []Waypoint, from, to geom.Vec3) ([]Waypoint, bool) {
	return g.pathRound(dst, from, to, nil)
}

func (g *Graph) pathRound(dst []Waypoint, from, to geom.Vec3, obstacles []Obstacle) ([]Waypoint, bool) {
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
	s.chargeFor(obstacles)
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
	return s.prober.straighten(dst, s.route, obstacles), true
}

// routePoint is a point of a route and how it is reached.
type routePoint struct {
	pos  geom.Vec3
	kind linkKind
}

// straighten appends the points after the first that cannot be cut past.
func (b *prober) straighten(dst []Waypoint, route []routePoint, obstacles []Obstacle) []Waypoint {
	const lookahead = 24 // points
	for len(route) > 1 {
		n := 1
		kind := route[1].kind
		for n < lookahead && n+1 < len(route) && (kind == walk || kind == swim) && route[n+1].kind == kind {
			n++
		}
		for n > 1 && !b.canCut(route[0].pos, route[n], obstacles) {
			n = n * 2 / 3
		}
		dst = append(dst, b.waypoint(route[0].pos, route[n]))
		route = route[n:]
	}
	return dst
}

// canCut reports whether the agent can go straight to a later point of its route.
func (b *prober) canCut(from geom.Vec3, to routePoint, obstacles []Obstacle) bool {
	const margin = 0.1 // metres, for a body that does not turn on the spot

	if b.meets(from, to.pos, obstacles) || b.passes(from, to.pos, hazardMargin, isHazard) {
		return false
	}
	if to.kind == swim {
		return b.canSwim(from, to.pos)
	}
	return b.canWalk(from, to.pos, margin)
}
