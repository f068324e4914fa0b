package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file is what changes for a shooter who draws its far bodies further in the past than the rest.

// farMargin is the metres beyond a step's own reach within which a far body is placed as it was drawn.
const farMargin = 2

// withFarBodies returns the scene of a projectile's step, with the far bodies where its shooter draws them if it is compensated.
// Most steps are near no such body, and keep the scene that all projectiles share.
func (m *Match) withFarBodies(p *projectile, next *ballistics.Bullet, scene *ballistics.Scene) *ballistics.Scene {
	spec := &m.Game.Weapons[p.weapon]
	if !spec.Projectile.Compensated || !m.seated.Has(p.source.attacker) {
		return scene
	}
	bounds := m.Player(p.source.attacker).Inputs.Bounds
	now := m.farAt(bounds, next.Time)
	if now.from == nil {
		return scene
	}
	mixed := now.Bodies()
	path := geom.Segment{A: p.now.Pos, B: next.Pos}
	within := reachOfStep(spec, &p.splash, path)

	var concerned sim.BodySet
	near := scene.Near(path, within)
	for i := range near.All {
		concerned.Put(scene.Bodies[i].ID, true)
	}
	concerned = concerned.And(mixed)
	for id := range mixed.Without(concerned).All() {
		concerned.Put(id, m.passesFar(&now, id, path, within))
	}
	if concerned == (sim.BodySet{}) {
		return scene
	}

	own := &m.scratch.far
	own.Copy(&ballistics.Scene{Props: scene.Props})
	for i := range near.All {
		moved, sweptBy := scene.Motion(i)
		own.Put(scene.Bodies[i], moved, sweptBy)
	}
	before := m.farAt(bounds, next.Time-sim.OneTick)
	for id := range concerned.All() {
		m.placeFar(own, scene, id, &now, &before)
	}
	if p.record != nil {
		p.record.Displaced = p.record.Displaced.Or(concerned)
	}
	return own
}

// reachOfStep returns how far from its path a step can touch a hitbox.
func reachOfStep(spec *weapons.Spec, splash *weapons.Splash, path geom.Segment) float64 {
	within := spec.Projectile.Radius + spec.Projectile.Fuse + splash.Radius + farMargin
	if spec.Projectile.Bounces {
		within += path.A.Dist(path.B)
	}
	return within
}

// farMoment is a client's mix at one moment, with the frames of its full snapshots. They are nil if nothing is far.
type farMoment struct {
	history.Mix
	from, to *history.Frame
}

func (m *Match) farAt(bounds *history.ViewBounds, t sim.Time) farMoment {
	mix := bounds.MixAt(t)
	if mix.Empty() {
		return farMoment{}
	}
	return farMoment{mix, m.History.Frame(mix.View.From), m.History.Frame(mix.View.To)}
}

// passesFar reports whether a path comes within a distance of a body on its way from the earlier full snapshot.
func (m *Match) passesFar(far *farMoment, id sim.BodyID, path geom.Segment, within float64) bool {
	precision := m.Game.Precision
	from := precision.UnpackPos(&far.from.Samples[id].Pose)
	within += m.tracer.ReachOfKind(far.from.Samples[id].Kind)
	if far.to.Present.Has(id) && far.to.Samples[id].Stint == far.from.Samples[id].Stint {
		// While it changes its rate it is drawn up to two periods on.
		within += float64(2 * precision.UnpackPos(&far.to.Samples[id].Pose).Dist(from))
	}
	return path.Nearest(from).Dist(from) <= within
}

// placeFar puts a body of a mix into own, as it is drawn then. shared has it where a client would draw it if it were near.
func (m *Match) placeFar(own, shared *ballistics.Scene, id sim.BodyID, now, before *farMoment) {
	body := history.Body{ID: id}
	var moved geom.Vec3
	if i := shared.Find(id); i >= 0 {
		body = shared.Bodies[i]
		moved, _ = shared.Motion(i)
	} else if !now.Far.Has(id) {
		return
	}
	earlier := body
	earlier.Pose.Pos = body.Pose.Pos.Sub(moved)
	now.Place(&body, m.Game.Precision, now.from, now.to)
	if before.from != nil && before.Bodies().Has(id) {
		before.Place(&earlier, m.Game.Precision, before.from, before.to)
	}
	moved = geom.Vec3{}
	if earlier.Stint == body.Stint && earlier.Alive() {
		moved = body.Pose.Pos.Sub(earlier.Pose.Pos)
	}
	own.Put(body, moved, geom.Vec3{})
}

// noteFarTarget makes a verdict's rewind include how much further back its shooter drew its present target.
func (m *Match) noteFarTarget(v *verdict.Verdict) {
	v.Rewind -= v.FarRewind
	v.FarRewind = 0
	target := v.Target.Body
	switch {
	case v.Target.Relation == verdict.NoTarget:
	case v.Displaced.Has(target) && m.seated.Has(v.Shooter.Body):
		at := v.Target.Time
		mix := m.Player(v.Shooter.Body).Inputs.Bounds.MixAt(at)
		v.FarRewind = mix.Delay(target, history.View{From: at.Tick(), To: at.Tick() + 1, Fraction: sim.Fraction(at)})
	case v.Blended || v.Claim != nil:
		v.FarRewind = v.Mix.Delay(target, v.Used)
	}
	v.Rewind += v.FarRewind
}
