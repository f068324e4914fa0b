package room

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	// A shot says nothing of when it was fired, and a lost packet holds up those behind
	// it. So shots may arrive this much ahead of the rate of fire, and 1.5 round trips.
	bunching, maxBunching = 75 * time.Millisecond, 500 * time.Millisecond
	// carrierSlack is the share of its top speed by which a shot's word on its
	// carrier's velocity may differ from the last pose's.
	carrierSlack = 0.25
)

// legacyShot is a shot that has passed its checks, with the server's numbers.
type legacyShot struct {
	weapon  uint8
	spec    *weapons.Spec
	aim     geom.Aim
	carrier geom.Vec3
	splash  weapons.Splash
}

// legacyFire takes in a shot. Its judge is the room's when it arrives.
func (r *Room) legacyFire(p *player, m jsonwire.Fire) {
	if !r.spend(&p.conn.legacy.shots, 1, maxLegacyShots) {
		p.conn.refuse(OverLimit)
		return
	}
	judge := r.bench.judge
	origin := geom.Vec3(m.Origin)
	rec := r.begin(p.unit, m.ID, judge)
	due := r.dueArrival(p, origin)
	past, seen := r.legacyView(p, m.View, due, rec)
	s, refusal := r.legacyAdmit(p, &m, due, seen)
	refusal = excuseRefusal(&rec.Verdict, refusal)
	r.legacySighted(rec, p, &m, &s)
	rec.Fired = due
	rec.Refusal = refusal
	rec.Lenient = !r.strict()

	f := r.file(p, rec, r.longestFlight(p, s.spec))
	if !refusal.Refused() {
		f.accept(s.spec, origin, s.carrier.Len())
		f.splash = s.splash
		if judge == message.ServerJudge {
			s.aim = r.scatter(s.spec, weapons.Line{Aim: s.aim}, geom.Aim{}, nil, 0)
			m = r.authoritative(m, &s)
		}
	} else {
		f.refuse(refusal)
	}

	if judge != message.ClientJudge {
		ack := jsonwire.FireAck{Shot: m.ID, Origin: m.Origin, Dir: m.Dir, OK: !refusal.Refused()}
		if !ack.OK {
			ack.Reason = refusal.String()
		}
		p.conn.tell(ack)
	}
	if r.inRound(p) && (!refusal.Refused() || !f.strict) {
		m.From = p.playerID
		m.Tick = int64(r.now)
		m.View = nil
		r.tellAll(r.legacy.playing, m)
	}

	fired := message.Fired{Time: seen, ShotRef: message.ShotRef{Shooter: p.id, Shot: weapons.ShotID(m.ID)}, Weapon: s.weapon, Origin: origin, Bullets: r.bullets[:0]}
	switch {
	case judge == message.ClientJudge || refusal.Refused():
		r.emitVerdict(rec)
	case s.spec.Hitscan():
		r.scene.Bodies = r.drawn(r.scene.Bodies[:0], past, seen)
		r.scene.Moved = nil
		r.scene.Covers = nil
		rec.Blended = past.easer == nil
		r.traceHitscan(rec, &message.FireAck{}, &fired, append(r.aims[:0], s.aim), f)
		r.emitVerdict(rec)
	default:
		r.launch(rec, &fired, append(r.aims[:0], s.aim), s.carrier, past, f)
	}
}

// legacySighted finds a shot's aim, and notes it with the weapon. Its unit's aim is known only as the
// last pose had it, and a bomb is not aimed.
func (r *Room) legacySighted(rec *record, p *player, m *jsonwire.Fire, s *legacyShot) {
	aim := geom.AimAlong(geom.Vec3(m.Dir))
	posed := r.world.Body(p.id).Aim
	if m.Form == legacy.Bomb {
		aim = geom.Aim{Pitch: -geom.QuarterTurn}
		posed = aim
	}
	s.aim = aim
	rec.sighted(geom.Vec3(m.Origin), aim, posed, posed)
	rec.Origin = rec.Camera
	rec.Line = aim
	if s.spec != nil {
		rec.Weapon = s.weapon
	}
}

// legacyAdmit checks a shot, and spends a round on it.
func (r *Room) legacyAdmit(p *player, m *jsonwire.Fire, due, seen sim.Time) (s legacyShot, refusal weapons.Result) {
	slot, found := r.pickWeapon(p, m)
	if !found {
		return s, weapons.NoWeapon
	}
	gun := p.arms.Gun(slot)
	dir := geom.Vec3(m.Dir)
	s.weapon = p.arms.Weapon(slot)
	s.spec = gun.Spec
	switch traded := r.cfg.Trades && seen < p.died.Time(); {
	case !r.inRound(p):
		return s, weapons.Stale
	case !traded && !r.world.Alive().Has(p.id):
		return s, weapons.Dead
	case m.Form != legacy.Bomb && dir.Len() < 1e-6 || !r.firesFrom(p, geom.Vec3(m.Origin), s.spec):
		return s, weapons.BadOrigin
	case r.flights.crowded(p.id, s.spec):
		return s, weapons.Crowded
	}
	arrived := r.arrival(p.conn)
	earliest := max(due-r.Rate().Time(bunching+p.conn.rtt*3/2), arrived-r.Rate().Time(maxBunching))
	_, refusal = gun.FireWithin(earliest, arrived)
	if refusal.Refused() {
		return s, refusal
	}

	s.carrier = r.carrier(p, m, s.spec)
	s.splash = s.spec.Splash
	switch {
	case m.Form == legacy.Bullet && m.Splash != nil:
		s.splash.Radius = min(max(*m.Splash, 0), s.splash.Radius)
	case m.Form == legacy.Bullet && m.Weapon == "":
		s.splash.Radius = 0
	}
	s.splash.Lethal = min(s.splash.Lethal, s.splash.Radius)
	return s, weapons.Miss
}

// pickWeapon returns the slot of the weapon that a shot names, or else of the one
// that its form, damage and splash fit best.
func (r *Room) pickWeapon(p *player, m *jsonwire.Fire) (slot uint8, found bool) {
	best := -1
	for i := uint8(0); p.arms.Gun(i) != nil; i++ {
		spec := p.arms.Gun(i).Spec
		fit := 0
		if m.Damage != nil && *m.Damage == float64(spec.Damage) {
			fit += 2
		}
		if (m.Splash != nil && *m.Splash > 0) == (spec.Splash.Radius > 0) {
			fit++
		}
		if r.legacy.Weapons[p.arms.Weapon(i)].Form == m.Form && (m.Weapon == "" || m.Weapon == spec.Name) && fit > best {
			slot = i
			best = fit
		}
	}
	return slot, best >= 0
}

// firesFrom reports whether an origin is within reach and sight of a unit's eye, at
// a pose that it has lately reported. It may have moved on since.
func (r *Room) firesFrom(p *player, origin geom.Vec3, spec *weapons.Spec) bool {
	status := r.world.Status(p.id)
	since := poseGap.Seconds()
	if !r.placed(p) {
		since += r.seconds(r.now - p.born)
	} else if !status.Alive() {
		since += r.seconds(r.now - p.conn.legacy.track.at)
	}
	reach := r.reach[status.Kind] + spec.Muzzle.Len() + float64(r.unitOf(p.id).TopSpeed*min(since, r.cfg.Game.MaxRewind.Seconds()+poseGap.Seconds()))
	near := func(eye geom.Vec3) bool { return eye.Dist(origin) <= reach && r.InSight(eye, origin) }
	if near(r.cfg.Game.Kinds[status.Kind].Shape.EyeOf(r.world.Body(p.id))) {
		return true
	}
	for age := range r.shootingSpan() {
		if at := p.stances.Get(r.now - age); at != nil && at.stint == status.Stint && near(at.eye) {
			return true
		}
	}
	return false
}

// carrier returns the velocity that a shot can inherit: a bullet's along its own
// line, and any other's along the unit's nose. The shot's own word is newer than the
// last pose, so it is taken where the two roughly agree.
func (r *Room) carrier(p *player, m *jsonwire.Fire, spec *weapons.Spec) geom.Vec3 {
	way := geom.Vec3(m.Dir).Unit()
	top := r.unitOf(p.id).TopSpeed
	flight := &spec.Projectile
	if m.Form == legacy.Bomb {
		way = r.world.Body(p.id).Facing.Quat().Rotate(geom.Vec3{X: 1})
	}
	reported := way.Scale(p.conn.legacy.track.speed)
	said := reported
	switch {
	case flight.Inherit == 0:
	case m.Speed != nil:
		said = way.Scale(max(*m.Speed-flight.Speed, 0) / flight.Inherit)
	case m.Velocity != nil:
		said = geom.Vec3(*m.Velocity).Up(flight.Speed).Scale(1 / flight.Inherit)
	}
	if said.Dist(reported) <= carrierSlack*top && said.Len() <= top+rounding {
		return said
	}
	return reported
}

// authoritative returns a shot with the server's numbers in place of the client's.
func (r *Room) authoritative(m jsonwire.Fire, s *legacyShot) jsonwire.Fire {
	flight := &s.spec.Projectile
	velocity := ballistics.Velocity(flight, s.aim, s.carrier)
	fire := jsonwire.Fire{Form: m.Form, ID: m.ID, Origin: m.Origin, Dir: jsonwire.Vec(s.aim.Dir()), Weapon: m.Weapon}
	switch m.Form {
	case legacy.Bullet:
		speed := m.Speed // which for a hitscan weapon is only a tracer's
		if !s.spec.Hitscan() {
			speed = new(math.Round(velocity.Len()*1000) / 1000)
		}
		fire.Speed = speed
		fire.Damage = new(float64(s.spec.Damage))
		fire.Splash = new(s.splash.Radius)
	case legacy.Bomb:
		fire.Dir = jsonwire.Vec(velocity.Unit())
		fire.Bomb = 1
		fire.Velocity = new(jsonwire.Vec(velocity))
		fire.Gravity = &flight.Gravity
		fire.Blast = &s.splash.Radius
		fire.Lethal = &s.splash.Lethal
		fire.Lifetime = new(flight.Lifetime.Seconds())
	case legacy.Rocket:
	}
	return fire
}

// longestFlight returns how long a weapon's bullets fly, or with none, any that a player carries.
func (r *Room) longestFlight(p *player, spec *weapons.Spec) (ticks sim.Tick) {
	for i := uint8(0); p.arms.Gun(i) != nil; i++ {
		if carried := p.arms.Gun(i).Spec; spec == nil || carried == spec {
			ticks = max(ticks, r.Rate().Ticks(carried.Projectile.Lifetime))
		}
	}
	return ticks
}
