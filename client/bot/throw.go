package bot

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// A bot finds the pitch of a throw by trial: it flies the projectile through the level, as the server will.

const (
	throwOdds     = 8 // one decision in so many draws a grenade that suits
	betweenThrows = 4 * time.Second
	longestTrial  = 5 * time.Second
	replanThrow   = 2 * decideEvery
)

// thrower is the state of a bot's throws.
type thrower struct {
	tracer *ballistics.Tracer // made for the first
	scene  ballistics.Scene   // with no bodies

	target    sim.BodyID
	aim       geom.Aim
	planned   trial // the throw at that aim
	found     bool  // aim gets it there
	plannedAt time.Duration
	nextAt    time.Duration // before which it keeps to its gun

	blasts []comingBlast
}

// comingBlast is where a grenade that the bot has thrown will go off.
type comingBlast struct {
	centre geom.Vec3
	radius float64
	at     time.Duration
}

// isThrown reports whether a weapon's projectile bounces, or is so slow that it falls within a level's width.
func isThrown(spec *weapons.Spec) bool {
	const longestThrow = 120 // metres

	p := &spec.Projectile
	return p.Gravity > 0 && (p.Bounces || p.Straight == 0 && p.Speed*p.Speed < longestThrow*p.Gravity)
}

// throwRange returns about how far a projectile gets over level ground.
func throwRange(p *weapons.Projectile) float64 {
	return min(p.Speed*p.Speed/p.Gravity, p.Speed*p.Lifetime.Seconds())
}

// wantsToThrow reports whether to draw a grenade, or keep it in hand, for an enemy at a distance.
func (b *Brain) wantsToThrow(now time.Duration, spec *weapons.Spec, distance float64, held, hasGun bool) bool {
	if distance <= spec.Splash.Radius || distance > reachOf(spec) {
		return false
	}
	return !hasGun || now >= b.thrower.nextAt && (held || b.rand.IntN(throwOdds) == 0)
}

// noticeThrow has a bot that has just thrown go back to its gun, and remember where the blast will be.
func (b *Brain) noticeThrow(now time.Duration, f *core.Frame) {
	t := &b.thrower
	t.blasts = slices.DeleteFunc(t.blasts, func(blast comingBlast) bool { return blast.at < now })
	spec := &b.game.Weapons[f.Self.Weapon]
	if len(f.Fired) == 0 || !isThrown(spec) {
		return
	}
	t.found = false
	t.nextAt = now + betweenThrows
	flight := spec.Projectile.Lifetime
	if endsOnBodies(spec) {
		flight = b.game.TickRate.Duration(t.planned.time)
	}
	if spec.Splash.Damage > 0 {
		t.blasts = append(t.blasts, comingBlast{centre: t.planned.end, radius: spec.Splash.Radius, at: now + flight})
	}
}

// entersBlast reports whether going one way from a place leads into the blast of one of the bot's own grenades.
func (t *thrower) entersBlast(pos, dir geom.Vec3) bool {
	const margin = 1.5 // metres, for its hitboxes and its stopping

	return slices.ContainsFunc(t.blasts, func(blast comingBlast) bool {
		way := blast.centre.Sub(pos)
		return way.Len() < blast.radius+margin && way.Dot(dir) > 0
	})
}

// release returns the aim of the throw at a target, and whether an aim is near enough to that. With no throw, it returns another.
func (t *thrower) release(target sim.BodyID, aim, otherwise geom.Aim) (want geom.Aim, trigger bool) {
	if !t.found || t.target != target {
		return otherwise, false
	}
	return t.aim, aim.Apart(t.aim) < geom.Degrees(1)
}

// planThrow finds the throw at the target, if the bot has chosen a weapon that is thrown.
func (b *Brain) planThrow(now time.Duration, f *core.Frame, target *history.Body) {
	const lead = 0.6 // of the way that the target would go in the flight; few run straight for so long

	t := &b.thrower
	spec := b.weaponIn(f, b.slot)
	if !isThrown(spec) || b.target.distance > reachOf(spec) {
		t.found = false
		return
	}
	if now-t.plannedAt < replanThrow || f.Arms.Ammo[b.slot].Rounds == 0 {
		return
	}
	if t.tracer == nil {
		t.tracer = ballistics.NewTracer(b.level, b.game.Kinds)
	}
	t.scene.Props = ballistics.Props{Covers: f.Covers, Entities: b.props.table.ViewAt(0)}
	p := &spec.Projectile
	seconds := b.target.distance / p.Speed
	if !endsOnBodies(spec) {
		seconds = p.Lifetime.Seconds()
	}
	goal := b.pointOn(target, false).AddScaled(b.target.velocity, lead*seconds)
	carried := f.Body.Vel.Scale(p.Inherit * goal.Dist(f.Eye) / p.Speed)
	yaw := geom.AimAlong(goal.Sub(f.Eye).Sub(carried)).Yaw

	best := bestPitch(geom.AimAlong(goal.Sub(f.Eye)).Pitch.Degrees(), func(pitch float64) trial {
		aim := geom.Aim{Yaw: yaw, Pitch: geom.Degrees(pitch)}
		return t.try(spec, ballistics.Launch(p, f.Eye, ballistics.Velocity(p, aim, f.Body.Vel), 0, b.game.TickRate), b.game.TickRate, goal)
	})
	safe := b.target.ally || best.end.Dist(f.Eye) > spec.Splash.Radius
	t.target = target.ID
	t.aim = geom.Aim{Yaw: yaw, Pitch: geom.Degrees(best.pitch)}.Plus(b.aimError)
	t.planned = best
	t.found = safe && best.miss < max(spec.Splash.Radius*2/3, 1)
	t.plannedAt = now
	if !t.found {
		t.nextAt = now + betweenThrows/2
	}
}

// endsOnBodies reports whether a weapon's projectile ends on a body that it meets, and does not wait for its fuse.
func endsOnBodies(spec *weapons.Spec) bool {
	return !spec.Projectile.Bounces || spec.Damage > 0 || spec.Heal > 0 || spec.Projectile.Fuse > 0
}

// trial is how one throw would end.
type trial struct {
	pitch float64 // degrees
	end   geom.Vec3
	time  sim.Time // of flight, to there
	miss  float64  // metres from there to the goal
}

// bestPitch tries pitches a step apart, from below that of the straight line up to a high lob, and then closes in on the best.
func bestPitch(straight float64, try func(pitch float64) trial) trial {
	const below, highest, step, finest = 24, 72, 6.0, 0.7 // degrees

	best := trial{miss: math.Inf(1)}
	consider := func(pitch float64) {
		if t := try(pitch); t.miss < best.miss {
			best = t
			best.pitch = pitch
		}
	}
	for pitch := max(straight-below, -highest); pitch <= highest; pitch += step {
		consider(pitch)
	}
	for apart := step / 2; apart > finest; apart /= 2 {
		middle := best.pitch
		consider(middle - apart)
		consider(middle + apart)
	}
	return best
}

// try flies a projectile to its end, or if a body would end it, to where it is nearest to the goal.
func (t *thrower) try(spec *weapons.Spec, bullet ballistics.Bullet, rate sim.Rate, goal geom.Vec3) trial {
	result := trial{miss: math.Inf(1)}
	for ended := false; !ended; {
		next := ballistics.Step(&spec.Projectile, bullet, rate)
		outcome := t.tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: sim.Nobody, From: &bullet, To: &next}, &t.scene)
		point := outcome.End()
		if endsOnBodies(spec) {
			point = geom.Segment{A: bullet.Pos, B: point}.Nearest(goal)
		}
		if miss := point.Dist(goal); miss < result.miss || !endsOnBodies(spec) {
			result = trial{end: point, time: next.Time, miss: miss}
		}
		bullet = outcome.Next
		ended = outcome.Ended || bullet.Resting || bullet.Time > rate.Time(longestTrial)
	}
	return result
}
