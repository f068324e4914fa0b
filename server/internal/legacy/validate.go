package legacy

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// A shot says nothing of when it was fired, and a lost packet holds up those behind it. So shots
	// may arrive bunching ahead of the rate of fire, and 1.5 round trips, up to maxBunching.
	bunching    = 75 * time.Millisecond
	maxBunching = 500 * time.Millisecond
	// carrierSlack is the share of its top speed by which a shot's word on its
	// carrier's velocity may differ from the last pose's.
	carrierSlack = 0.25
)

// validate checks a fire message. If it passes, a round is spent on it, and shot gets the
// server's own numbers. spec is nil if the message fits none of the player's weapons.
func (c *client) validate(m *jsonwire.Fire, shot *match.Shot) (spec *weapons.Spec, result weapons.Result) {
	slot, found := c.pickWeapon(m)
	if !found {
		return nil, weapons.NoWeapon
	}
	gun := c.seat.Arms.Gun(slot)
	spec = gun.Spec
	shot.Weapon = c.seat.Arms.Weapon(slot)
	shot.Record.Weapon = shot.Weapon
	aimless := m.Form != legacy.Bomb && geom.Vec3(m.Dir).Len() < 1e-6
	switch {
	case !c.inRound():
		return spec, weapons.Stale
	case !c.match.MayFire(c.seat.Unit, shot.Time):
		return spec, weapons.Dead
	case aimless || !c.canFireFrom(shot.Origin, spec):
		return spec, weapons.BadOrigin
	case c.match.Crowded(c.seat.Body, spec):
		return spec, weapons.Crowded
	}

	rate := c.match.Rate()
	arrived := c.arrival()
	due := min(shot.Record.Fired, arrived-c.stalledFor())
	earliest := max(due-rate.Time(bunching+c.conn.Link().RTT*3/2), arrived-rate.Time(maxBunching))
	if _, result := gun.FireWithin(earliest, arrived); result.Refused() {
		return spec, result
	}
	shot.Carrier = c.carrier(m, spec)
	shot.Splash = splashOf(m, spec)
	return spec, weapons.Accepted
}

// splashOf returns the blast of a shot, which a bullet may make smaller than its weapon's.
func splashOf(m *jsonwire.Fire, spec *weapons.Spec) weapons.Splash {
	splash := spec.Splash
	switch {
	case m.Form == legacy.Bullet && m.Splash != nil:
		splash.Radius = min(max(*m.Splash, 0), splash.Radius)
	case m.Form == legacy.Bullet && m.Weapon == "":
		splash.Radius = 0
	}
	splash.Lethal = min(splash.Lethal, splash.Radius)
	return splash
}

// pickWeapon returns the slot of the weapon that a shot names, or else of the one
// that its form, damage and splash fit best.
func (c *client) pickWeapon(m *jsonwire.Fire) (slot uint8, found bool) {
	arms := &c.seat.Arms
	best := -1
	for i := uint8(0); arms.Gun(i) != nil; i++ {
		spec := arms.Gun(i).Spec
		if c.game.Weapons[arms.Weapon(i)].Form != m.Form || m.Weapon != "" && m.Weapon != spec.Name {
			continue
		}
		fit := 0
		if m.Damage != nil && *m.Damage == float64(spec.Damage) {
			fit += 2
		}
		if (m.Splash != nil && *m.Splash > 0) == (spec.Splash.Radius > 0) {
			fit++
		}
		if fit > best {
			slot = i
			best = fit
		}
	}
	return slot, best >= 0
}

// canFireFrom reports whether an origin is within reach and sight of the body's eye, at
// a pose that it has lately reported. It may have moved on since.
func (c *client) canFireFrom(origin geom.Vec3, spec *weapons.Spec) bool {
	m := c.match
	status := c.status()
	unreported := poseGap.Seconds()
	if !c.placed() {
		unreported += c.seconds(m.Now() - c.seat.Born)
	} else if !status.Alive() {
		unreported += c.seconds(m.Now() - c.track.at)
	}
	unreported = min(unreported, m.Game.MaxRewind.Seconds()+poseGap.Seconds())
	reach := c.reach() + spec.Muzzle.Len() + float64(c.unit().TopSpeed*unreported)

	near := func(eye geom.Vec3) bool { return eye.Dist(origin) <= reach && m.InSight(eye, origin) }
	if near(m.Shape(c.seat.Body).EyeOf(c.body())) {
		return true
	}
	for age := range m.ShootingSpan() {
		if at := c.seat.Stances.Get(m.Now() - age); at != nil && at.Stint == status.Stint && near(at.Eye) {
			return true
		}
	}
	return false
}

// carrier returns the velocity that a shot can inherit: a bullet's along its own
// line, and any other's along the body's nose. The shot's own word is newer than the
// last pose, so it is taken where the two roughly agree.
func (c *client) carrier(m *jsonwire.Fire, spec *weapons.Spec) geom.Vec3 {
	way := geom.Vec3(m.Dir).Unit()
	if m.Form == legacy.Bomb {
		way = c.body().Facing.Quat().Rotate(geom.Vec3{X: 1})
	}
	reported := way.Scale(c.track.speed)
	said := reported
	switch flight := &spec.Projectile; {
	case flight.Inherit == 0:
	case m.Speed != nil:
		said = way.Scale(max(*m.Speed-flight.Speed, 0) / flight.Inherit)
	case m.Velocity != nil:
		said = geom.Vec3(*m.Velocity).Up(flight.Speed).Scale(1 / flight.Inherit)
	}
	top := c.unit().TopSpeed
	if said.Dist(reported) <= carrierSlack*top && said.Len() <= top+claims.Rounding {
		return said
	}
	return reported
}
