package core

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// maxOwnBlasts is how many of the client's bullets in the air may push its predicted body.
// The push of one more comes with a snapshot.
const maxOwnBlasts = 64

// ownBlasts predicts how the blasts of the client's own shots push its body, as in a rocket jump.
// It flies each bullet as the server will, against the level and the props. Where another body is
// in the way the server's blast comes sooner, and that is a correction.
type ownBlasts struct {
	tracer  *ballistics.Tracer
	props   ballistics.PropSource
	scene   ballistics.Scene // has no bodies
	bullets []ownBullet      // in the order of their firing
}

type ownBullet struct {
	shot    weapons.ShotID
	index   uint8
	spec    *weapons.Spec
	firedIn sim.Tick

	start, now ballistics.Bullet // of a projectile
	endedIn    sim.Tick          // 0 while it flies
	blasts     bool              // it went off, at centre
	centre     geom.Vec3
}

// addProjectiles follows the bullets of a shot that is fired in a tick, if their blasts push.
func (o *ownBlasts) addProjectiles(spec *weapons.Spec, fired *message.Fired, tick sim.Tick) {
	for i, velocity := range fired.Bullets {
		start := ballistics.Launch(&spec.Projectile, fired.Origin, velocity, fired.Time, o.props.Rate)
		o.add(ownBullet{shot: fired.Shot, index: uint8(i), spec: spec, firedIn: tick, start: start, now: start})
	}
}

// addHitscan is addProjectiles for one bullet that has been resolved.
func (o *ownBlasts) addHitscan(spec *weapons.Spec, shot weapons.ShotID, outcome *ballistics.Outcome, tick sim.Tick) {
	if outcome.WentOff {
		o.add(ownBullet{shot: shot, spec: spec, firedIn: tick, endedIn: tick, blasts: true, centre: outcome.BlastCentre()})
	}
}

func (o *ownBlasts) add(b ownBullet) {
	if b.spec.Splash.Push != 0 && len(o.bullets) < maxOwnBlasts {
		o.bullets = append(o.bullets, b)
	}
}

// relaunch takes the server's word on where a shot's bullets start, which with spread
// the client could not know. It reports whether that changed any.
func (o *ownBlasts) relaunch(fired *message.Fired) (changed bool) {
	for i := range o.bullets {
		b := &o.bullets[i]
		at := int(b.index) - int(fired.First)
		if b.shot != fired.Shot || b.spec.Hitscan() || at < 0 || at >= len(fired.Bullets) {
			continue
		}
		if start := ballistics.Launch(&b.spec.Projectile, fired.Origin, fired.Bullets[at], fired.Time, o.props.Rate); start != b.start {
			*b = ownBullet{shot: b.shot, index: b.index, spec: b.spec, firedIn: b.firedIn, start: start, now: start}
			changed = true
		}
	}
	return changed
}

// correct takes the server's word on where a bullet that bounces is. It reports whether it follows that bullet.
func (o *ownBlasts) correct(e *message.Course) (followed bool) {
	for i := range o.bullets {
		if b := &o.bullets[i]; b.shot == e.Shot && b.index == e.Bullet {
			b.now = onCourse(b.start, e)
			b.endedIn = 0
			followed = true
		}
	}
	return followed
}

// forget drops some bullets, and reports whether there was any.
func (o *ownBlasts) forget(which func(ownBullet) bool) bool {
	before := len(o.bullets)
	o.bullets = slices.DeleteFunc(o.bullets, which)
	return len(o.bullets) < before
}

// push returns a body after the blasts of a tick, which come after its step.
func (o *ownBlasts) push(body sim.Body, tick sim.Tick, looks history.Looks, env *sim.Env) sim.Body {
	for i := range o.bullets {
		b := &o.bullets[i]
		if b.firedIn <= tick && b.endedIn == 0 {
			o.fly(b, tick)
		}
		if b.endedIn != tick || !b.blasts {
			continue
		}
		o.scene.SetAt(o.props, tick.Time())
		own := history.Body{ID: env.Self, Looks: looks, Pose: body.Pose()}
		if _, change := o.tracer.Blast(&b.spec.Splash, b.centre, &own, &o.scene); change != (geom.Vec3{}) {
			body = env.Push(body, change)
		}
	}
	return body
}

// fly brings a projectile up to a tick. A replay finds it there already.
func (o *ownBlasts) fly(b *ownBullet, tick sim.Tick) {
	for b.endedIn == 0 && b.now.Time < tick.Time() {
		next := ballistics.Step(&b.spec.Projectile, b.now, o.props.Rate)
		o.scene.SetAt(o.props, next.Time)
		outcome := o.tracer.Resolve(ballistics.Shot{Weapon: b.spec, Shooter: sim.Nobody, From: &b.now, To: &next}, &o.scene)
		b.now = outcome.Next
		if outcome.Ended {
			// That is before this tick if a relaunch has it fly again through ticks that are confirmed.
			b.endedIn = max(b.firedIn, (next.Time + sim.OneTick - 1).Tick())
			b.blasts = outcome.WentOff
			b.centre = outcome.BlastCentre()
		}
	}
}

// forgetBlasts drops bullets that the server has refused, or has ended otherwise than predicted.
func (c *Client) forgetBlasts(which func(ownBullet) bool) {
	if c.self.blasts.forget(which) {
		c.self.outdated = true
	}
}
