package bot

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// Goal is a place that a bot has a reason to go to. It fights on the way.
type Goal struct {
	Pos geom.Vec3
	// Entity tells a goal that moves from the others. One with none is known by its Pos.
	Entity sim.EntityID
	// Worth is the most metres that a bot goes for it. It takes the goal whose worth most exceeds
	// its distance, and on the way there any other for which the detour is small.
	Worth float64
	// Stay keeps the bot there for as long as it is a goal. Otherwise it tries something else once it has been.
	Stay bool
}

// Objective is a Worth that puts a goal before any pickup, on any level.
const Objective = 10_000

// Goals appends to dst what a living bot could go for in a frame. A bot asks some times a
// second, and wanders and hunts while there is nothing.
type Goals func(dst []Goal, game *message.Game, f *core.Frame) []Goal

// DefaultGoals is [Flags] and [Pickups].
func DefaultGoals(dst []Goal, game *message.Game, f *core.Frame) []Goal {
	return Pickups(Flags(dst, game, f), game, f)
}

// isObjective allows for objectives that are ranked by being worth some metres less.
func (g *Goal) isObjective() bool { return g.Worth >= Objective/2 }

func (g *Goal) is(other *Goal) bool {
	return g.Entity == other.Entity && (g.Entity != sim.NoEntity || g.Pos == other.Pos)
}

// agenda chooses among a bot's goals, and remembers those that came to nothing.
type agenda struct {
	goals   Goals
	offered []Goal
	shunned []shunnedGoal
}

type shunnedGoal struct {
	Goal
	until time.Duration
}

func (a *agenda) shun(goal Goal, until time.Duration) {
	a.shunned = append(a.shunned, shunnedGoal{goal, until})
}

// choose returns the goal to go for now, or nil, and the longest way that it is worth. current may be nil.
func (a *agenda) choose(now time.Duration, game *message.Game, f *core.Frame, current *Goal) (goal *Goal, metres float64) {
	const (
		winding     = 1.5  // by how much a way may be longer than its goal is worth
		loyalty     = 8    // metres by which the current goal counts as nearer, so that a bot does not dither
		detourShare = 0.25 // of a goal's worth
		detourRange = 15   // metres
	)
	a.shunned = slices.DeleteFunc(a.shunned, func(s shunnedGoal) bool { return s.until <= now })
	a.offered = slices.DeleteFunc(a.goals(a.offered[:0], game, f), func(g Goal) bool {
		return slices.ContainsFunc(a.shunned, func(s shunnedGoal) bool { return s.is(&g) })
	})
	pos := f.Self.Pose.Pos
	distance := func(g *Goal) float64 {
		if current != nil && g.is(current) {
			return g.Pos.Dist(pos) - loyalty
		}
		return g.Pos.Dist(pos)
	}

	main := a.best(func(g *Goal) float64 { return g.Worth - distance(g) })
	if main == nil {
		return nil, 0
	}
	onTheWay := a.best(func(g *Goal) float64 {
		detour := g.Pos.Dist(pos) + g.Pos.Dist(main.Pos) - main.Pos.Dist(pos)
		if g == main || g.Stay || detour > detourShare*g.Worth {
			return 0
		}
		return detourRange - distance(g)
	})
	if onTheWay != nil {
		return onTheWay, onTheWay.Pos.Dist(pos) + detourShare*onTheWay.Worth
	}
	return main, winding * main.Worth
}

// best returns the offered goal with the highest score, if that is above 0.
func (a *agenda) best(score func(*Goal) float64) (best *Goal) {
	highest := 0.0
	for i := range a.offered {
		if s := score(&a.offered[i]); s > highest {
			best = &a.offered[i]
			highest = s
		}
	}
	return best
}
