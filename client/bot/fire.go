package bot

import (
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// engage returns where to aim the weapon in hand for the target, and whether to fire it.
func (b *Brain) engage(now time.Duration, f *core.Frame, target *history.Body, spec *weapons.Spec) (want geom.Aim, trigger bool) {
	point := b.pointOn(target, b.target.head)
	want = b.aimAt(f, point, spec)
	chosen := b.weaponIn(f, b.slot) // which the trigger would fire, if it takes no time to draw
	if roleOf(chosen) != roleOf(spec) || !b.isForTarget(spec) || !b.isForTarget(chosen) || now-b.target.since < reactionTime {
		return want, false
	}
	if isThrown(spec) {
		return b.thrower.release(b.target.id, b.aim, want)
	}
	distance := point.Dist(f.Eye)
	tolerance := geom.Degrees(max(fireWithin, spec.Melee.Arc/2))
	clearOfBlast := b.target.ally || target.Pose.Pos.Dist(f.Eye) > spec.Splash.Radius
	inBurst := b.burst.goesOn(now, &f.Cone, distance)
	return want, b.aim.Apart(want) < tolerance && clearOfBlast && distance <= reachOf(spec) && inBurst
}

// isForTarget reports whether a weapon does to the target what the bot wants done.
func (b *Brain) isForTarget(spec *weapons.Spec) bool {
	if b.target.ally {
		return spec.Heals()
	}
	return harms(spec)
}

// aimAt returns the aim that puts the crosshair where a bullet would meet a point on the target.
func (b *Brain) aimAt(f *core.Frame, point geom.Vec3, spec *weapons.Spec) geom.Aim {
	if p := &spec.Projectile; !spec.Hitscan() {
		distance := point.Dist(f.Eye)
		falling := max(distance-p.Straight, 0) / p.Speed
		point = point.AddScaled(b.target.velocity, distance/p.Speed).Up(p.Gravity * falling * falling / 2)
	}
	aim := geom.AimAlong(point.Sub(f.Camera)).Plus(b.aimError)
	if b.game.Physics.Perspective == sim.TopDown {
		aim.Pitch = 0
	}
	return aim
}

// fightingButtons returns the buttons of a bot that has a target, and a weapon in hand.
func (b *Brain) fightingButtons(f *core.Frame, spec *weapons.Spec) sim.Buttons {
	buttons := b.sightsButton(f, spec)
	switch {
	case b.halt.buttons != 0:
	case b.pursuit == nil && roleOf(spec) == gun:
		buttons |= b.stance
	case buttons == 0:
		buttons = sim.Sprint
	}
	return buttons
}

// sightsButton returns the button of the sights if they are worth the speed that they cost, or else 0.
func (b *Brain) sightsButton(f *core.Frame, spec *weapons.Spec) sim.Buttons {
	const raiseBeyond, lowerWithin = 12, 9 // metres

	kind := &b.game.Kinds[f.Self.Kind]
	i := kind.SightsIndex()
	if i < 0 || roleOf(spec) != gun || spec.Sights.None || kind.States[i].Sights == sim.SightedWeapons && !spec.Sights.Own {
		return 0
	}
	far := b.target.distance > raiseBeyond || f.Sights > 0 && b.target.distance > lowerWithin
	if !far || isCarrying(f) {
		return 0
	}
	return kind.States[i].Button
}

// burst holds a bot's fire while its own shots have made the spread too wide.
type burst struct {
	pausedUntil time.Duration // at the latest
}

// goesOn reports whether to fire with a cone at a target some metres away.
func (b *burst) goesOn(now time.Duration, cone *weapons.Cone, distance float64) bool {
	const (
		tooWide, narrow = 0.3, 0.05 // metres that the bloom adds to the radius at the target
		longestPause    = 600 * time.Millisecond
		shortestBurst   = 300 * time.Millisecond // for a weapon that recovers slowly, or never
	)
	added := cone.Firing.Radians() * cone.Scale * distance
	switch {
	case added <= narrow:
		b.pausedUntil = min(b.pausedUntil, now)
	case added > tooWide && now >= b.pausedUntil+shortestBurst:
		b.pausedUntil = now + longestPause
	}
	return now >= b.pausedUntil
}
