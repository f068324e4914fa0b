package nav

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// arrival is within how many metres a body has reached a waypoint.
const arrival = 0.35

// Route steers a body over the walkable graph. The zero value has arrived.
type Route struct {
	// Obstacles are what the next plans go round.
	Obstacles []Obstacle

	graph *Graph
	path  []Waypoint
	next  int
	stuck bool

	checked   time.Duration // when progress was last measured
	checkedAt geom.Vec3

	steered  time.Duration // when it was last steered,
	last     geom.Vec3     // where it was then,
	velocity geom.Vec3     // and how it had moved
}

// Plan sets out for a place, if there is a way to it. A body that a pad has thrown,
// or that is on a ladder, first goes on to where that leads.
func (r *Route) Plan(now time.Duration, graph *Graph, from, to geom.Vec3) {
	const teleport = 5 // metres

	if r.OffFloor() && graph == r.graph && from.Dist(r.last) < teleport {
		leg := r.path[r.next]
		r.path, _ = graph.pathRound(append(r.path[:0], leg), leg.Pos, to, r.Obstacles)
		r.next = 0
		return
	}
	r.graph = graph
	r.path, _ = graph.pathRound(r.path[:0], from, to, r.Obstacles)
	r.next = 0
	r.stuck = false
	r.checked = now
	r.checkedAt = from
}

// OffFloor reports whether the body has left the floor by a pad or a ladder.
func (r *Route) OffFloor() bool {
	return !r.Done() && r.path[r.next].by != nil && !r.graph.onFloor(r.last)
}

// Done reports whether the body has arrived or given up.
func (r *Route) Done() bool { return r.next >= len(r.path) }

// Stuck reports whether the body has given up.
func (r *Route) Stuck() bool { return r.stuck }

// Ahead returns the waypoints that are left, which the caller must not change.
func (r *Route) Ahead() []Waypoint { return r.path[min(r.next, len(r.path)):] }

// Steer returns the direction to move in from pos, and whether to jump. The direction's Z is
// for ladders and water: [Move.Input] makes an input of it. A body that makes no progress
// jumps once and gives up. Call it for every input, since it measures the body's velocity.
func (r *Route) Steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	if now > r.steered {
		r.velocity = pos.Sub(r.last).Scale(1 / (now - r.steered).Seconds())
		r.steered = now
		r.last = pos
	}
	for !r.Done() && r.reached(pos) {
		r.next++
	}
	if r.Done() {
		return geom.Vec3{}, false
	}
	goal := &r.path[r.next]
	if goal.kind == launch {
		return r.fly(now, pos, goal), false
	}
	dir = goal.Pos.Sub(pos).Flat().Unit()
	if !r.progresses(now, pos) {
		r.giveUp()
		return dir, true
	}
	if len(r.graph.level.Volumes()) > 0 {
		if through, jumps, ok := r.steerInVolumes(pos, goal); ok {
			return through, jumps
		}
	}
	return dir, goal.Jump && goal.Pos.Z > pos.Z+arrival
}

func (r *Route) reached(pos geom.Vec3) bool {
	goal := &r.path[r.next]
	left := goal.Pos.Sub(pos)
	switch pad := r.padAhead(); {
	case goal.kind == launch: // which becomes a walk on landing
		return false
	case pad != nil && pad.Touches(r.graph.grown(pos, padMargin/3)):
		return true
	case goal.kind == climb || goal.kind == swim:
		return left.Len() < arrival
	}
	return left.Flat().Len() < arrival && goal.Pos.Z < pos.Z+arrival
}

// padAhead returns the pad that the body is about to step on, or nil.
func (r *Route) padAhead() *level.Volume {
	if ahead := r.Ahead(); len(ahead) > 1 && ahead[1].kind == launch {
		return ahead[1].by
	}
	return nil
}

// progresses reports false if the body has hardly moved since the last check.
func (r *Route) progresses(now time.Duration, pos geom.Vec3) bool {
	const (
		minProgress = 0.5 // metres between two checks
		checkEvery  = time.Second
	)
	if now-r.checked < checkEvery {
		return true
	}
	moved := pos.Sub(r.checkedAt)
	if !r.graph.floats(pos) && !r.graph.floats(r.checkedAt) {
		moved = moved.Flat()
	}
	r.checked = now
	r.checkedAt = pos
	return moved.Len() >= minProgress
}

func (r *Route) giveUp() {
	r.next = len(r.path)
	r.stuck = true
}

// around returns the waypoints that the body is between.
func (r *Route) around() []Waypoint {
	return r.path[max(min(r.next, len(r.path))-1, 0):min(r.next+1, len(r.path))]
}

// lowest returns the least of a height and those of the waypoints that the body is between.
func (r *Route) lowest(z float64) float64 {
	for _, w := range r.around() {
		z = min(z, w.Pos.Z)
	}
	return z
}

// leadsInto reports whether the route means to enter a pad or a hurting volume in its next few waypoints.
func (r *Route) leadsInto(v *level.Volume) bool {
	const lookahead = 6

	ahead := r.Ahead()
	return slices.ContainsFunc(ahead[:min(len(ahead), lookahead)], func(w Waypoint) bool {
		return w.by == v || !isPad(v) && v.Touches(r.graph.grown(w.Pos, hurtMargin))
	})
}
