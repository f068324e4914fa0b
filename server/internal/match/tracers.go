package match

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file shows hitscan shots to clients. A tracer must give away neither a withheld shooter by its
// start, nor a withheld victim by its end.

const (
	// roomLookRate is how many times a second a room tests whether a withheld shooter's bullet is in a seat's
	// sight. The seats share those alike, and each has at least leastLookRate.
	roomLookRate  = 4096
	leastLookRate = 32
	// closeCall is within how many metres of a seat a bullet is tested although the seat has had its share.
	closeCall = 4
	// maxClearance is the most that [Match.clearance] returns.
	maxClearance = 8
	// unseenBeamInterval is how often a withheld shooter's beam is shown and heard.
	unseenBeamInterval = 100 * time.Millisecond
)

// tracer is one bullet of the hitscan shot in hand.
type tracer struct {
	way geom.Vec3   // from the origin to where it ended
	met sim.BodySet // the bodies that it met
	// clear and clearEnd are its way and its end with no body in it. They are known if hasClear.
	clear    geom.Vec3
	clearEnd weapons.Impact
	hasClear bool
}

func tracerOf(outcome *ballistics.Outcome) tracer {
	t := tracer{way: outcome.Ray.Dir.Scale(outcome.Length)}
	for i := range outcome.Segments {
		t.met.Put(outcome.Segments[i].Target, true)
	}
	if t.met.Empty() {
		t.clear = t.way
		t.clearEnd = outcome.Impact
		t.hasClear = true
	}
	return t
}

// clearTracer returns a bullet of the shot in hand, after finding how it would have ended with no body in its scene.
func (m *Match) clearTracer(shot *Shot, bullet int, scene *ballistics.Scene) *tracer {
	t := &m.scratch.tracers[bullet]
	if t.hasClear {
		return t
	}
	empty := &m.scratch.empty
	empty.Props = scene.Props
	ray := geom.Ray{Origin: shot.Origin, Dir: shot.Aims[bullet].Dir()}
	outcome := m.tracer.Resolve(ballistics.Shot{Weapon: &m.Game.Weapons[shot.Weapon], Shooter: shot.Shooter, Ray: ray}, empty)
	t.clear = outcome.Ray.Dir.Scale(outcome.Length)
	t.clearEnd = outcome.Impact
	t.hasClear = true
	return t
}

// showHitscan tells clients of a hitscan shot that has been traced in a scene.
func (m *Match) showHitscan(shot *Shot, fired *message.Fired, scene *ballistics.Scene) {
	spec := &m.Game.Weapons[shot.Weapon]
	witnesses := m.Witnesses(shot.Shooter)
	others := m.seated.Without(witnesses)
	if spec.Beam {
		m.holdBeam(shot)
		b := &m.beams.all[shot.Shooter]
		if m.now < b.nextUnseen {
			return
		}
		b.nextUnseen = m.now + m.Rate().Ticks(unseenBeamInterval)
	} else {
		m.showToWitnesses(shot, fired, scene, witnesses)
	}
	m.soundShot(shot, others)
	if !spec.IsMelee() && m.Culls() {
		for id := range others.And(m.notHiddenFrom(shot.Shooter)).All() {
			m.showUnseenTracers(shot, scene, id)
		}
	}
}

// showToWitnesses sends a whole shot. To those from whom a body that it met is withheld, it has met none.
func (m *Match) showToWitnesses(shot *Shot, fired *message.Fired, scene *ballistics.Scene, witnesses sim.BodySet) {
	if len(shot.Aims) == 1 { // which its ack describes
		witnesses.Put(shot.Shooter, false)
	}
	var met sim.BodySet
	for i := range shot.Aims {
		met = met.Or(m.scratch.tracers[i].met)
		fired.Bullets = append(fired.Bullets, m.scratch.tracers[i].way)
	}
	informed := witnesses
	for id := range met.All() {
		informed = informed.And(m.Witnesses(id))
	}
	m.outbox.notice = Notice{Audience: informed, Message: fired, Met: met}
	m.emit(&m.outbox.notice)
	if informed == witnesses {
		return
	}
	for i := range shot.Aims {
		fired.Bullets[i] = m.clearTracer(shot, i, scene).clear
	}
	m.repeat(witnesses.Without(informed), fired)
}

// showUnseenTracers shows a seat each bullet of a withheld shooter from where it comes into sight.
func (m *Match) showUnseenTracers(shot *Shot, scene *ballistics.Scene, viewer sim.BodyID) {
	withheld := m.Player(viewer).Relevance.Withheld()
	for i := range shot.Aims {
		t := &m.scratch.tracers[i]
		way := t.way
		if !t.met.And(withheld).Empty() {
			way = m.clearTracer(shot, i, scene).clear
		}
		whole := geom.Segment{A: shot.Origin, B: shot.Origin.Add(way)}
		if !m.mayLook(viewer, whole) {
			continue
		}
		share, seen := m.seatFirstSees(viewer, whole)
		if !seen {
			continue
		}
		start := whole.A.Lerp(whole.B, max(share, min(m.clearance(shot.Shooter, viewer)/way.Len(), 1)))
		m.outbox.unseenFired = message.Fired{
			Time:    shot.Time,
			ShotRef: shot.ShotRef,
			Weapon:  shot.Weapon,
			Origin:  start,
			First:   uint8(i),
			Bullets: append(m.scratch.unseenBullet[:0], whole.B.Sub(start)),
			Unseen:  true,
		}
		m.repeat(sim.SetOf(viewer), &m.outbox.unseenFired)
	}
}

// clearance returns how many metres from its muzzle a withheld shooter's bullet is shown to a seat at the least.
// That is secret, or else the muzzle would be a known way back.
func (m *Match) clearance(shooter, viewer sim.BodyID) float64 {
	least := 0.5
	if m.Player(viewer).Relevance.Hidden.Has(shooter) { // which may stand in plain sight
		least = 2
	}
	return float64(least * (1 + float64(3*m.soundCellOf(shooter).secret)))
}

// refillLooks gives each seat its share of the tests for one published tick. It can save up half a second's.
func (m *Match) refillLooks() {
	rate := float64(max(roomLookRate/max(m.seated.Len(), 1), leastLookRate))
	for id := range m.seated.All() {
		p := m.Player(id)
		p.looks = min(p.looks+float64(rate*float64(m.Game.PublishEvery))/float64(m.Rate()), rate/2)
	}
}

// mayLook spends one of a seat's tests on a bullet's way. A bullet that is not tested is not shown.
func (m *Match) mayLook(viewer sim.BodyID, way geom.Segment) bool {
	p := m.Player(viewer)
	if m.Culls() && p.looks < 1 {
		pos, placed := m.eyeOf(viewer)
		if !placed || p.looks <= -leastLookRate || way.Nearest(pos).Dist(pos) > closeCall {
			return false
		}
	}
	p.looks = max(p.looks-1, -leastLookRate)
	return true
}

// concealTarget takes the place of a body that its shooter was not sent out of a hitscan shot's ack.
func (m *Match) concealTarget(shot *Shot, scene *ballistics.Scene, ack *message.FireAck) {
	if ack.Target == sim.Nobody || !m.withheldAt(shot.Shooter, shot.Record.Used).Has(ack.Target) {
		return
	}
	ack.Unseen = true
	ack.Aim = shot.Aims[0]
	ack.Distance = m.clearTracer(shot, 0, scene).clearEnd.Distance
}
