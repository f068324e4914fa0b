package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file shows projectiles to clients. A shooter's witnesses get its projectiles at their launch.
// Any other seat gets one when it comes into sight, in its state at that moment.

const (
	// crowd is the number of seats above which a projectile is looked for only in every crowdedLookEvery-th tick.
	crowd            = 16
	crowdedLookEvery = 4
	// approachTime is how many seconds ahead a projectile counts as passing close to a seat.
	approachTime = 0.5
)

// showLaunch tells clients of the projectiles that a shot has just launched, which are the last in the air.
func (m *Match) showLaunch(shot *Shot, fired *message.Fired) {
	witnesses := m.Witnesses(shot.Shooter)
	flying := m.projectiles.flying
	for _, p := range flying[len(flying)-len(shot.Aims):] {
		p.sawLaunch = witnesses
		p.shown = witnesses
		p.lookedAt = p.start.Pos
	}
	m.notify(witnesses, fired)
	m.soundShot(shot, m.seated.Without(witnesses))
}

// revealProjectile shows a projectile to each seat into whose sight it has come.
func (m *Match) revealProjectile(p *projectile) {
	unshown := m.seated.Without(p.shown)
	due := m.seated.Len() <= crowd || (int64(m.now)+p.serial)%crowdedLookEvery == 0
	if unshown.Empty() || p.landed || p.ghost || !due {
		return
	}
	flown := geom.Segment{A: p.lookedAt, B: p.now.Pos}
	ahead := geom.Segment{A: p.lookedAt, B: p.now.Pos.AddScaled(p.now.Vel, approachTime)}
	p.lookedAt = p.now.Pos
	for id := range unshown.All() {
		if p.serial >= m.projectiles.unshown[id] && m.clearOfMuzzle(p, id) && m.mayLook(id, ahead) && m.seesWay(id, flown) {
			m.showInFlight(p, id)
		}
	}
}

func (m *Match) clearOfMuzzle(p *projectile, viewer sim.BodyID) bool {
	distance := p.now.Pos.Dist(p.start.Pos)
	return distance >= maxClearance || p.source.attacker == sim.Nobody || distance >= m.clearance(p.Shooter, viewer)
}

// seesWay reports whether a seat sees any of a way.
func (m *Match) seesWay(viewer sim.BodyID, way geom.Segment) bool {
	const short = 1 // metres

	if way.A.Dist(way.B) < short {
		return m.seatSees(viewer, way.B)
	}
	_, seen := m.seatFirstSees(viewer, way)
	return seen
}

// showInFlight shows a seat a projectile as it is now, with nothing of its launch.
func (m *Match) showInFlight(p *projectile, viewer sim.BodyID) {
	p.shown.Put(viewer, true)
	m.outbox.unseenFired = message.Fired{
		Time:    p.now.Time,
		ShotRef: p.ShotRef,
		Weapon:  p.weapon,
		Origin:  p.now.Pos,
		First:   p.index,
		Bullets: append(m.scratch.unseenBullet[:0], p.now.Vel),
		Unseen:  true,
	}
	m.repeat(sim.SetOf(viewer), &m.outbox.unseenFired)
	m.repeat(sim.SetOf(viewer), m.courseWithoutLaunch(p))
}

// courseWithoutLaunch returns a projectile's course with only as much of how far it has flown as its path depends on.
func (m *Match) courseWithoutLaunch(p *projectile) *message.Course {
	course := m.courseOf(p)
	course.Flown = min(course.Flown, m.Game.Weapons[p.weapon].Projectile.Straight)
	return course
}

// showLanding tells of a projectile's end: to those who fly it, and to those who see the point. Others may hear its blast.
func (m *Match) showLanding(p *projectile, landed *message.Landed, outcome *ballistics.Outcome) {
	informed := p.shown // of them, those who may know of the body that it ended on
	if landed.Target != sim.Nobody {
		informed = informed.And(m.Witnesses(landed.Target))
	}
	var seeing sim.BodySet
	at := geom.Segment{A: landed.Point, B: landed.Point}
	for id := range m.seated.Without(informed).All() {
		// A blast's centre is set back from the wall that the point is on.
		seeing.Put(id, (p.shown.Has(id) || p.splash.Radius > 0 || m.mayLook(id, at)) && m.seatSees(id, outcome.BlastCentre()))
	}
	m.notify(informed.Or(seeing), landed)

	if outcome.WentOff && p.splash.Radius > 0 {
		m.soundBlast(p.weapon, landed.Point, m.seated.Without(informed).Without(seeing))
	}
	uninformed := p.shown.Without(informed).Without(seeing)
	landed.Unseen = true
	landed.Point = geom.Vec3{}
	if uninformed.Has(p.source.attacker) { // which the hit has told already
		m.repeat(sim.SetOf(p.source.attacker), landed)
		uninformed.Put(p.source.attacker, false)
	}
	landed.Target = sim.Nobody
	m.blurTime(blurredEvent{audience: uninformed, landed: *landed})
}

// forgetShown has a seat know of no projectile.
func (ps *projectiles) forgetShown(seat sim.BodyID) {
	for _, p := range ps.flying {
		p.shown.Put(seat, false)
	}
}
