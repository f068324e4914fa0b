package nav

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// This file steers a body that a pad throws, that climbs or that swims.

const (
	// padMargin is the metres from a pad beyond which a body on the floor has landed.
	padMargin     = 0.6
	longestFlight = 10 * time.Second
)

// onFloor reports whether there is level beneath the feet.
func (b *prober) onFloor(feet geom.Vec3) bool {
	const gap = 0.2 // metres, by which a slope holds a round foot up
	_, ok := b.ground(feet, gap, gap)
	return ok
}

// floats reports whether the agent is on a ladder or in water.
func (b *prober) floats(feet geom.Vec3) bool {
	return b.volumeNear(feet, 0, isLadder) != nil || findWater(b.level, feet, b.Height) != nil
}

// fly steers onto a pad and through the air. Once the body is down, the rest of the way to the goal is a walk.
func (r *Route) fly(now time.Duration, pos geom.Vec3, goal *Waypoint) geom.Vec3 {
	g := r.graph
	down := g.onFloor(pos) && r.velocity.Z < 1 || g.floats(pos)
	switch {
	case now-r.checked > longestFlight:
		r.giveUp()
		return geom.Vec3{}
	case !down:
		return g.steerInAir(goal.Pos.Sub(pos), r.velocity)
	case g.volumeNear(pos, padMargin, isPad) != nil:
		return goal.via.Sub(pos).Flat().Unit().Scale(0.5)
	}
	*goal = Waypoint{Pos: goal.Pos}
	r.checked = now
	r.checkedAt = pos
	if goal.Pos.Z-pos.Z > g.Height {
		r.giveUp()
	}
	return goal.Pos.Sub(pos).Flat().Unit()
}

// steerInAir returns the direction that brings a falling body down at an offset from where it is.
func (b *prober) steerInAir(offset, velocity geom.Vec3) geom.Vec3 {
	const (
		goodEnough = 0.4 // m/s
		leastTime  = 0.1 // seconds
	)
	squared := float64(velocity.Z*velocity.Z) - float64(2*b.Gravity*offset.Z)
	if squared < 0 { // it will not get that high, unless the pad has more to give
		return offset.Flat().Unit().Scale(0.25)
	}
	left := max((velocity.Z+math.Sqrt(squared))/b.Gravity, leastTime)
	change := offset.Scale(1 / left).Sub(velocity).Flat()
	if change.Len() < goodEnough {
		return geom.Vec3{}
	}
	return change.Unit()
}

// steerInVolumes steers where a ladder, water or a pad makes that more than a run toward the goal.
func (r *Route) steerInVolumes(pos geom.Vec3, goal *Waypoint) (dir geom.Vec3, jump, ok bool) {
	const (
		slowWithin = 1.5 // metres of a pad, since one that throws straight up leaves a body its run
		leapWithin = 2   // metres of a bank
	)
	g := r.graph
	left := goal.Pos.Sub(pos)
	toward := left.Flat().Unit()
	inWater := findWater(g.level, pos, g.Height) != nil
	switch {
	case goal.kind == climb || g.volumeNear(pos, 0, isLadder) != nil:
		return g.steerOnLadder(pos, goal), false, true
	case inWater:
		leaves := findWater(g.level, goal.Pos, g.Height) == nil
		dir = left.Flat().Scale(1 / max(left.Flat().Len(), 0.5)).Up(min(max(2*left.Z, -1), 1))
		return dir, leaves && left.Z > g.Step && left.Flat().Len() < leapWithin, true
	case r.padAhead() != nil && left.Len() < slowWithin:
		return toward.Scale(0.5), false, true
	case g.volumeNear(pos, ladderReach, isLadder) != nil && !goal.Jump:
		return toward.Up(-1), false, true // so that it does not take hold in passing
	}
	return dir, false, false
}

// steerOnLadder climbs with the upward axis, and so works wherever the body aims.
// It leans gently, since leaning forward or back also climbs.
func (b *prober) steerOnLadder(pos geom.Vec3, goal *Waypoint) geom.Vec3 {
	const (
		lean       = 0.4
		stepOffAt  = 0.8 // metres below the goal
		overshoots = 0.3 // metres above it
	)
	left := goal.Pos.Sub(pos)
	toward := left.Flat().Unit()
	stands := b.onFloor(pos)
	switch {
	case goal.kind == climb && left.Z > stepOffAt:
		return goal.via.Sub(pos).Flat().Unit().Scale(lean).Up(1)
	case left.Z > b.Step || !stands && left.Z > -overshoots:
		return toward.Scale(lean).Up(1)
	case stands && goal.kind != climb:
		return toward.Up(-1)
	}
	return toward.Scale(lean).Up(-1)
}
