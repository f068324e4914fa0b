package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// receiveFire judges a shot as it arrives. Its judge is the room's at that moment.
func (c *client) receiveFire(m jsonwire.Fire) {
	if !c.seat.AllowShot() {
		return
	}
	judge := c.match.Judge.Current()
	strict := c.match.Judge.Strict()
	rec := c.match.BeginVerdict(c.seat.Unit, m.ID, judge)
	rec.Fired = c.dueArrival(geom.Vec3(m.Origin))
	rec.Lenient = !strict
	past, seen := c.boundView(m.View, rec)
	c.noteShot(m.ID)

	shot := match.Shot{
		ShotRef: message.ShotRef{Shooter: c.seat.Body, Shot: weapons.ShotID(m.ID)},
		Time:    seen,
		Origin:  geom.Vec3(m.Origin),
		Aims:    []geom.Aim{c.noteAim(&m, rec)},
		Record:  rec,
	}
	spec, result := c.validate(&m, &shot)
	rec.SetRefusal(result)
	fired := !rec.Refusal.Refused()

	logged := c.match.Judge.AddShot(&c.seat.Claims, rec, c.longestFlight(spec))
	shot.Screen = match.Screen{Shot: logged, Frame: frameOf(&m), Claims: c.claimsInTime()}
	shot.Screen.Unsure = rec.Clamp != history.Unclamped || rec.Allowance.Granted() || c.stalledFor() > 0
	if fired {
		logged.Accept(spec, shot.Splash, shot.Origin, shot.Carrier.Len())
	} else {
		logged.Refuse(rec.Refusal)
	}
	if judge != message.ServerJudge {
		shot.Deferred = logged
	} else if fired {
		shot.Aims[0] = c.match.SecretAim(spec.Spread, weapons.Line{Aim: shot.Aims[0]}, geom.Aim{})
		m = authoritative(m, &shot, spec)
	}

	if judge != message.ClientJudge {
		c.acknowledge(&m, rec.Refusal)
	}
	if c.inRound() && (fired || !strict) {
		c.relayFire(m)
	}

	switch {
	case judge == message.ClientJudge || !fired:
		c.match.EmitVerdict(rec)
	case spec.Hitscan():
		rec.Blended = past == c.match.Interpolated()
		c.match.TraceHitscan(&shot, past.HitscanScene(seen), &message.FireAck{})
		c.match.EmitVerdict(rec)
	default:
		c.match.LaunchProjectiles(&shot, past)
	}
}

// frameOf returns the time between a shooter's frames, or 0 if a shot does not say where they fall.
func frameOf(m *jsonwire.Fire) time.Duration {
	const shortest, longest = 1, 100 // ms

	if len(m.View) == 0 || m.Frame < shortest || m.Frame > longest {
		return 0
	}
	return time.Duration(m.Frame * float64(time.Millisecond))
}

// noteAim finds a shot's aim, and notes it. The body's own aim is known only as the
// last pose had it, and a bomb is not aimed.
func (c *client) noteAim(m *jsonwire.Fire, rec *verdict.Record) geom.Aim {
	aim := geom.AimAlong(geom.Vec3(m.Dir))
	posed := c.body().Aim
	if m.Form == legacy.Bomb {
		aim = geom.Aim{Pitch: -geom.QuarterTurn}
		posed = aim
	}
	rec.SetAim(geom.Vec3(m.Origin), aim, posed, posed)
	rec.Origin = rec.Camera
	rec.Line = aim
	return aim
}

func (c *client) acknowledge(m *jsonwire.Fire, result weapons.Result) {
	ack := jsonwire.FireAck{Shot: m.ID, Origin: m.Origin, Dir: m.Dir, OK: !result.Refused()}
	if !ack.OK {
		ack.Reason = result.String()
	}
	c.tell(ack)
}

// relayFire shows a shot to everyone who is playing.
func (c *client) relayFire(m jsonwire.Fire) {
	m.From = c.seat.ID
	m.Tick = int64(c.match.Now())
	m.View = nil
	m.Frame = 0
	c.tellAll(c.flow.playing, m)
}

// authoritative returns a fire message with the server's numbers in place of the client's.
func authoritative(m jsonwire.Fire, shot *match.Shot, spec *weapons.Spec) jsonwire.Fire {
	flight := &spec.Projectile
	aim := shot.Aims[0]
	velocity := ballistics.Velocity(flight, aim, shot.Carrier)
	fire := jsonwire.Fire{Form: m.Form, ID: m.ID, Origin: m.Origin, Dir: jsonwire.Vec(aim.Dir()), Weapon: m.Weapon}
	switch m.Form {
	case legacy.Bullet:
		fire.Speed = m.Speed // which for a hitscan weapon is only a tracer's
		if !spec.Hitscan() {
			fire.Speed = new(math.Round(velocity.Len()*1000) / 1000)
		}
		fire.Damage = new(float64(spec.Damage))
		fire.Splash = new(shot.Splash.Radius)
	case legacy.Bomb:
		fire.Dir = jsonwire.Vec(velocity.Unit())
		fire.Bomb = 1
		fire.Velocity = new(jsonwire.Vec(velocity))
		fire.Gravity = new(flight.Gravity)
		fire.Blast = new(shot.Splash.Radius)
		fire.Lethal = new(shot.Splash.Lethal)
		fire.Lifetime = new(flight.Lifetime.Seconds())
	case legacy.Rocket:
	}
	return fire
}

// longestFlight returns how long a weapon's bullets fly, or with nil, those of any that the player carries.
func (c *client) longestFlight(spec *weapons.Spec) (ticks sim.Tick) {
	arms := &c.seat.Arms
	for i := uint8(0); arms.Gun(i) != nil; i++ {
		if carried := arms.Gun(i).Spec; spec == nil || carried == spec {
			ticks = max(ticks, c.match.Rate().Ticks(carried.Projectile.Lifetime))
		}
	}
	return ticks
}
