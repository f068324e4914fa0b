package bot

import (
	"cmp"
	"math"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file gets a bot to its goal.

const (
	replanEvery = 600 * time.Millisecond // at the most, for one goal
	goalDrift   = 2                      // metres that a goal moves before that is needed
	atGoal      = 1.5                    // metres over the ground, within which a bot goes straight at it

	shunVisited     = 6 * time.Second // a goal that is still there after the bot has been
	shunUnreachable = 3 * time.Second
)

// pursuit is a bot's way to a goal.
type pursuit struct {
	Goal
	plannedAt  time.Duration
	plannedFor geom.Vec3
	roundabout bool          // the route leads to a place on the way
	arrivedAt  time.Duration // 0 until it has
}

// pursue chooses a goal and keeps the route on it. It reports false if there is none.
func (b *Brain) pursue(now time.Duration, f *core.Frame) bool {
	var current *Goal
	if b.pursuit != nil {
		current = &b.pursuit.Goal
	}
	goal, longest := b.agenda.choose(now, b.game, f, current)
	switch {
	case goal == nil:
		b.pursuit = nil
	case current != nil && goal.is(current):
		b.pursuit.Goal = *goal
		b.keepOn(now, f.Self.Pose.Pos)
	default:
		b.setOut(now, f.Self.Pose.Pos, *goal, longest)
	}
	return b.pursuit != nil
}

// onObjective reports whether the bot is on its way to a goal that is one.
func (b *Brain) onObjective() bool {
	return b.pursuit != nil && b.pursuit.isObjective() && !b.route.Done()
}

// setOut takes up a new goal, unless the way to it is too long. It then goes on with what it was doing.
func (b *Brain) setOut(now time.Duration, pos geom.Vec3, goal Goal, longest float64) {
	length := b.wayLength(pos, goal.Pos)
	if length > longest {
		b.agenda.shun(goal, now+shunUnreachable)
		return
	}
	b.pursuit = &pursuit{Goal: goal, plannedAt: now, plannedFor: goal.Pos}
	via, roundabout := b.wayRound(pos, goal, length)
	b.pursuit.roundabout = roundabout
	b.route.Plan(now, b.graph, pos, via)
}

// wayRound often returns a place to pass on the way to a far objective, so that a team
// spreads over the level. Otherwise it returns the goal's.
func (b *Brain) wayRound(pos geom.Vec3, goal Goal, shortest float64) (via geom.Vec3, roundabout bool) {
	const (
		far      = 35 // metres
		tries    = 6
		longest  = 1.3 // times the direct way
		leastLeg = 0.3 // of the straight distance
	)
	direct := goal.Pos.Dist(pos)
	if direct < far || !goal.isObjective() {
		return goal.Pos, false
	}
	for range tries {
		via = b.graph.Place(b.rand.Uint64())
		first, second := via.Dist(pos), via.Dist(goal.Pos)
		if min(first, second) < leastLeg*direct || first+second > longest*direct {
			continue
		}
		if b.wayLength(pos, via)+b.wayLength(via, goal.Pos) < longest*shortest {
			return via, true
		}
		break // since a search costs much
	}
	return goal.Pos, false
}

// keepOn plans again if the route has ended or the goal has moved, and drops a goal that has come to nothing.
func (b *Brain) keepOn(now time.Duration, pos geom.Vec3) {
	const lingers = 600 * time.Millisecond // for the server to say that it has taken a pickup

	p := b.pursuit
	moved := p.Pos.Dist(p.plannedFor) > goalDrift
	switch {
	case b.isAtGoal(pos):
		p.arrivedAt = cmp.Or(p.arrivedAt, now)
		if !p.Stay && now-p.arrivedAt > lingers {
			b.dropGoal(now + shunVisited)
		}
	case p.roundabout && b.route.Done(), (moved || b.route.Done()) && now-p.plannedAt >= replanEvery:
		if !p.Stay && b.route.Done() { // it is stuck, or has got as near as it can
			b.dropGoal(now + shunVisited)
			return
		}
		b.planToGoal(now, pos)
	}
}

func (b *Brain) planToGoal(now time.Duration, pos geom.Vec3) {
	p := b.pursuit
	p.plannedAt = now
	p.plannedFor = p.Pos
	p.roundabout = false
	b.route.Plan(now, b.graph, pos, p.Pos)
	if b.route.Done() {
		b.dropGoal(now + shunUnreachable)
	}
}

func (b *Brain) dropGoal(shunUntil time.Duration) {
	b.agenda.shun(b.pursuit.Goal, shunUntil)
	b.pursuit = nil
}

// isAtGoal reports whether the route has ended at the goal, or beneath it within a jump.
func (b *Brain) isAtGoal(pos geom.Vec3) bool {
	left := b.pursuit.Pos.Sub(pos)
	return b.route.Done() && left.Flat().Len() < atGoal && left.Z > -b.graph.Height && left.Z < b.graph.Height+b.graph.Jump
}

// steer returns the way to move: along the route, and after that straight at the goal.
func (b *Brain) steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	const closeEnough = 0.25 // metres

	wasUnderWay := !b.route.Done()
	dir, jump = b.route.Steer(now, pos)
	if wasUnderWay && b.route.Stuck() {
		b.props.blame(now, pos, dir)
	}
	if b.pursuit == nil || !b.isAtGoal(pos) {
		return dir, jump
	}
	left := b.pursuit.Pos.Sub(pos)
	jump = left.Z > b.graph.Height
	if left.Flat().Len() < closeEnough {
		return geom.Vec3{}, jump
	}
	return left.Flat().Scale(1 / atGoal), jump
}

// wayLength is infinite if there is no way.
func (b *Brain) wayLength(from, to geom.Vec3) (metres float64) {
	path, found := b.graph.Path(nil, from, to)
	if !found {
		return math.Inf(1)
	}
	for _, w := range path {
		metres += w.Pos.Dist(from)
		from = w.Pos
	}
	return metres
}
