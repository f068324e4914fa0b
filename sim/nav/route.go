package nav

import (
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// Route steers a body over the walkable graph. The zero value has arrived.
type Route struct {
	path []Waypoint
	next int

	checked   time.Duration // when progress was last measured
	checkedAt geom.Vec3
}

// Plan sets out for a place, if there is a way to it.
func (r *Route) Plan(now time.Duration, graph *Graph, from, to geom.Vec3) {
	r.path, _ = graph.Path(r.path[:0], from, to)
	r.next = 0
	r.checked = now
	r.checkedAt = from
}

// Done reports whether the body has arrived or given up.
func (r *Route) Done() bool { return r.next >= len(r.path) }

// Steer returns the direction to run in from pos, and whether to jump. A body
// that makes no headway jumps once and gives up.
func (r *Route) Steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	const (
		reached  = 0.35 // metres from a waypoint
		headway  = 0.5  // metres
		patience = time.Second
	)
	for !r.Done() && r.path[r.next].Pos.Sub(pos).Flat().Len() < reached && r.path[r.next].Pos.Z < pos.Z+reached {
		r.next++
	}
	if r.Done() {
		return geom.Vec3{}, false
	}
	goal := r.path[r.next]
	way := goal.Pos.Sub(pos).Flat()
	if now-r.checked >= patience {
		if pos.Sub(r.checkedAt).Flat().Len() < headway {
			r.next = len(r.path)
			return way.Unit(), true
		}
		r.checked = now
		r.checkedAt = pos
	}
	return way.Unit(), goal.Jump && goal.Pos.Z > pos.Z+reached
}

// lowest returns the least of a height and those of the waypoints that the body is between.
func (r *Route) lowest(z float64) float64 {
	for _, w := range r.path[max(min(r.next, len(r.path))-1, 0):min(r.next+1, len(r.path))] {
		z = min(z, w.Pos.Z)
	}
	return z
}
