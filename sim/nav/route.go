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
// that makes no progress jumps once and gives up.
func (r *Route) Steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	const (
		reached     = 0.35 // metres from a waypoint
		minProgress = 0.5  // metres between two checks
		checkEvery  = time.Second
	)
	for !r.Done() && r.path[r.next].Pos.Sub(pos).Flat().Len() < reached && r.path[r.next].Pos.Z < pos.Z+reached {
		r.next++
	}
	if r.Done() {
		return geom.Vec3{}, false
	}
	goal := r.path[r.next]
	toGoal := goal.Pos.Sub(pos).Flat()
	if now-r.checked >= checkEvery {
		if pos.Sub(r.checkedAt).Flat().Len() < minProgress {
			r.next = len(r.path)
			return toGoal.Unit(), true
		}
		r.checked = now
		r.checkedAt = pos
	}
	return toGoal.Unit(), goal.Jump && goal.Pos.Z > pos.Z+reached
}

// lowest returns the least of a height and those of the waypoints that the body is between.
func (r *Route) lowest(z float64) float64 {
	from := max(min(r.next, len(r.path))-1, 0)
	to := min(r.next+1, len(r.path))
	for _, w := range r.path[from:to] {
		z = min(z, w.Pos.Z)
	}
	return z
}
