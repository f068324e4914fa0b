package bot

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// This file has how a bot moves in a fight.

// halt is a stance in which a bot keeps still for a while: a lean, or prone.
type halt struct {
	buttons sim.Buttons // 0 for none
	until   time.Duration
}

// move returns the way to go: along the route, unless the bot has halted, waits for its grenade, or lunges at its target, which may be nil.
func (b *Brain) move(now time.Duration, f *core.Frame, target *history.Body) (dir geom.Vec3, jump bool) {
	const lungeWithin, step = 6, 0.6 // metres

	pos := f.Self.Pose.Pos
	if b.halt.buttons != 0 {
		return geom.Vec3{}, false
	}
	dir, jump = b.steer(now, pos)
	if b.thrower.entersBlast(pos, dir) && !b.route.OffFloor() {
		return geom.Vec3{}, false
	}
	spec := b.weaponIn(f, b.slot)
	if target == nil || !spec.IsMelee() || isCarrying(f) || b.route.OffFloor() {
		return dir, jump
	}
	way := target.Pose.Pos.Sub(pos)
	switch {
	case way.Len() > lungeWithin || math.Abs(way.Z) > step || !b.isClear(pos.Up(step), target.Pose.Pos.Up(step), level.Bodies):
		return dir, jump
	case way.Len() < spec.Range/2:
		return geom.Vec3{}, false
	}
	return way.Flat().Unit(), false
}

// isOutOfReach reports whether the target is too far for the chosen weapon, or nearly.
func (b *Brain) isOutOfReach(f *core.Frame) bool {
	spec := b.weaponIn(f, b.slot)
	noThrow := isThrown(spec) && !b.thrower.found && b.target.distance > 2*spec.Splash.Radius
	return noThrow || b.target.distance > 0.7*reachOf(spec)
}

// chase keeps the route on the target, and ends it beside a teammate.
func (b *Brain) chase(now time.Duration, f *core.Frame) {
	const beside = 4 // metres

	switch {
	case b.target.distance < beside && !b.isOutOfReach(f):
		b.dropRoute()
	case now-b.chasedAt >= replanEvery:
		b.chasedAt = now
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.target.pos)
	}
}

func (b *Brain) dropRoute() { b.route = nav.Route{Obstacles: b.route.Obstacles} }

// considerHalting ends a halt that has served, and now and then begins one: prone for a far enemy, or a lean
// for one that has just gone behind a corner. last is the target before this decision, or nil.
func (b *Brain) considerHalting(now time.Duration, f *core.Frame, last *history.Body) {
	const (
		proneOdds, proneBeyond, proneFor = 25, 15, 3 * time.Second // one decision in so many; metres
		leanOdds, leanFor                = 2, 1200 * time.Millisecond
	)
	if b.halt.buttons != 0 {
		lostTarget := b.target.id == sim.Nobody && f.Body.Prone > 0
		if now >= b.halt.until || lostTarget || b.target.id != sim.Nobody && b.isOutOfReach(f) {
			b.endHalt(now, f)
		}
		return
	}
	if last == nil || b.target.ally || !f.Body.Grounded || isCarrying(f) || roleOf(b.weaponIn(f, b.slot)) != gun {
		return
	}
	kind := &b.game.Kinds[f.Self.Kind]
	seenFrom := func(pose sim.Pose) bool { return b.look(f, kind.Shape.EyeIn(&pose), last).body != nil }
	pose := f.Self.Pose
	switch {
	case b.target.id == sim.Nobody && kind.Shape.LeanReach > 0:
		for i, button := range []sim.Buttons{sim.LeanLeft, sim.LeanRight} {
			pose.Lean = float64(2*i - 1)
			if seenFrom(pose) && b.rand.IntN(leanOdds) == 0 {
				b.halt = halt{button, now + leanFor}
			}
		}
	case b.target.id == last.ID && kind.GoesProne() && b.target.distance > proneBeyond && b.rand.IntN(proneOdds) == 0:
		pose.Crouch = 1
		pose.Prone = 1
		if seenFrom(pose) {
			b.halt = halt{sim.Prone, now + proneFor}
		}
	}
}

// endHalt plans afresh, since a route would take the wait for being stuck.
func (b *Brain) endHalt(now time.Duration, f *core.Frame) {
	b.halt = halt{}
	b.dropRoute()
	if b.pursuit != nil {
		b.planToGoal(now, f.Self.Pose.Pos)
	}
}

// isCarrying reports whether the bot has something such as a flag, and so should keep running.
func isCarrying(f *core.Frame) bool {
	return slices.ContainsFunc(f.Entities, func(e core.Entity) bool { return e.Carrier == f.Self.ID })
}
