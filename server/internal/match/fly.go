package match

import (
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// LaunchProjectiles starts each bullet of a shot on its flight. Until they catch up
// with the present, they meet the bodies of past.
func (m *Match) LaunchProjectiles(shot *Shot, past *SceneCache) {
	spec := &m.Game.Weapons[shot.Weapon].Projectile
	rec := shot.Record
	rec.Finder.Weapon = &m.Game.Weapons[shot.Weapon]
	rec.Launched = shot.Time
	rec.Flying = len(shot.Aims)
	fired := m.beginFired(shot)
	for i, aim := range shot.Aims {
		bullet := ballistics.Launch(spec, shot.Origin, ballistics.Velocity(spec, aim, shot.Carrier), shot.Time, m.Rate())
		fired.Bullets = append(fired.Bullets, bullet.Vel)
		rec.AddBullet(verdict.Bullet{Aim: aim, Velocity: bullet.Vel})
		m.projectiles.add(projectile{
			ShotRef:  shot.ShotRef,
			index:    uint8(i),
			weapon:   shot.Weapon,
			source:   m.sourceOf(shot),
			splash:   shot.Splash,
			round:    m.round,
			deferred: shot.Deferred,
			record:   rec,
			within:   rec.Finder.Within(),
			past:     past,
			screen:   shot.Screen,
			start:    bullet,
			now:      bullet,
		})
		if shot.Deferred != nil {
			shot.Deferred.NoteLaunch(bullet, &past.log)
		}
	}
	m.showLaunch(shot, fired)
}

// Fly brings every projectile up to this tick. A compensated one has some of the
// past to get through first, and each of its steps is tested at that step's time.
func (m *Match) Fly() {
	if len(m.projectiles.flying) == 0 {
		return
	}
	live := &m.scratch.live
	m.fillPresent(live)
	live.SetAt(m.props(), m.now.Time())
	m.tracer.Index(live)
	for _, p := range m.projectiles.flying {
		if p.round != m.round {
			m.cutShort(p)
		}
		p.waiting = p.waiting && m.claimMayCome(p)
		for !p.landed && !p.waiting && p.now.Time < m.now.Time() {
			scene := m.sceneOfNextStep(p)
			if scene == nil {
				break
			}
			m.step(p, scene)
		}
		m.correctCourse(p)
		m.revealProjectile(p)
	}
	m.projectiles.removeLanded()
	for id := range m.seated.All() {
		m.showMoreProjectiles(m.Player(id))
	}
}

// sceneOfNextStep returns nil if a projectile must wait. Reported poses come in jumps, and
// only history has them as clients draw them.
func (m *Match) sceneOfNextStep(p *projectile) *ballistics.Scene {
	switch at := p.now.NextTime(); {
	case p.past.has(at):
		return p.past.at(at)
	case m.cfg.Clients.Reported:
		return nil
	}
	return &m.scratch.live
}

// step resolves a projectile's next step in a scene.
func (m *Match) step(p *projectile, scene *ballistics.Scene) {
	spec := &m.Game.Weapons[p.weapon]
	next := ballistics.Step(&spec.Projectile, p.now, m.Rate())
	follow := false
	if p.deferred != nil {
		scene, follow = p.deferred.NoteStep(claims.Step{Bullet: p.index, From: &p.now, To: &next, Scene: scene, Live: scene == &m.scratch.live})
	}
	if p.ghost {
		p.now = next
		p.landed = !follow
		if p.landed {
			p.deferred.EndGhost()
		}
		return
	}

	p.source.unseen = m.withheldNow(p.source.attacker)
	if p.record != nil {
		p.record.Withhold(p.source.unseen)
	}
	scene = m.withFarBodies(p, &next, scene)
	shot := ballistics.Shot{Weapon: spec, Splash: &p.splash, Shooter: p.source.attacker, Team: p.source.team, From: &p.now, To: &next}
	outcome := m.tracer.Resolve(shot, scene)
	switch m.judgeContact(p, &next, &outcome, scene) {
	case contactWaits:
		p.waiting = true
		return
	case contactMisses:
		outcome, scene = m.resolvePast(shot, scene, outcome.Target)
	case contactHits:
	}
	if spec.Projectile.Bounces {
		m.watchCourse(p, &spec.Projectile)
		m.notePassedByBall(p, &outcome, scene)
	} else {
		m.notePassedBodies(p, &next, outcome.Impact, scene)
	}
	switch {
	case outcome.Ended:
		p.ghost = follow
		if p.ghost {
			p.deferred.StartGhost()
		}
		m.land(p, &outcome, scene, next.Time)
	case len(outcome.Segments) > 0:
		m.passOn(p, &outcome, scene)
	}
	p.now = outcome.Next
}

// passOn applies a step in which a projectile has gone through something or bounced, and after which it flies on.
func (m *Match) passOn(p *projectile, outcome *ballistics.Outcome, scene *ballistics.Scene) {
	m.collectHits(outcome, outcome.Next.Time)
	m.collectEntityHits(outcome)
	if p.record != nil {
		p.record.PassProjectile(int(p.index), outcome, scene)
	}
	if _, rulesRan := m.applyCollected(p, outcome.Impact); rulesRan {
		m.refreshLive()
	}
}

// applyCollected applies the hits that a projectile's step has left in m.scratch. The result is what became of the body that impact met.
func (m *Match) applyCollected(p *projectile, impact weapons.Impact) (result weapons.Result, rulesRan bool) {
	rulesRan = len(m.scratch.hits) > 0 && p.deferred == nil || len(m.scratch.entityHits) > 0
	result = impact.Result
	if p.deferred == nil {
		result = m.applyHits(p.source, impact, p.record).result
	} else {
		unclaimable, _ := m.withheldLately(p.source.attacker)
		rulesRan = m.deferHits(p.source, p.deferred, p.index, p.record, unclaimable) || rulesRan
		if result == weapons.Hit {
			result = weapons.Deferred
		}
	}
	m.applyEntityHits(p.source, p.record)
	return result, rulesRan
}

// cutShort ends a projectile whose round is over.
func (m *Match) cutShort(p *projectile) {
	if p.ghost {
		p.landed = true
		return
	}
	p.deferred = nil // it never finished, so it is no evidence
	m.land(p, new(p.inMidAir()), nil, p.now.Time)
}

// inMidAir returns the outcome of a projectile that ends where it is.
func (p *projectile) inMidAir() ballistics.Outcome {
	return ballistics.Outcome{Impact: weapons.Impact{Target: sim.Nobody}, Ray: geom.Ray{Origin: p.now.Pos}, Flown: p.now.Flown}
}

// land ends a projectile in the step up to a moment. scene is nil if its round is over.
func (m *Match) land(p *projectile, outcome *ballistics.Outcome, scene *ballistics.Scene, at sim.Time) {
	m.collectHits(outcome, at)
	m.collectEntityHits(outcome)
	m.applyPushes(p.source, &p.splash, outcome)
	m.noteEnd(p, outcome, scene, at)
	if p.deferred != nil {
		p.deferred.NoteEnd(outcome.End(), scene)
	}
	last := outcome.Last()
	result, rulesRan := m.applyCollected(p, last)
	if p.deferred != nil {
		p.deferred.NoteLanded()
	}
	if scene == nil && m.Game.Weapons[p.weapon].Projectile.GoesOff() { // a miss would say that its fuse had ended
		result = weapons.Launched
	}
	p.landed = !p.ghost

	m.outbox.landed = message.Landed{
		Tick:    m.now,
		ShotRef: p.ShotRef,
		Bullet:  p.index,
		Weapon:  p.weapon,
		Result:  result,
		Target:  last.Target,
		Entity:  last.Entity,
		Point:   outcome.End(),
	}
	m.showLanding(p, &m.outbox.landed, outcome)
	m.releaseRecord(p)
	if rulesRan {
		m.refreshLive()
	}
}

// refreshLive brings the live scene up to date after damage, in which the rules may have done anything.
// A body that a projectile has killed stops no other. No body moves within a stint between
// two ticks, so most often only looks have changed.
func (m *Match) refreshLive() {
	live := &m.scratch.live
	same := m.World.Alive().Len() == len(live.Bodies)
	for i := 0; same && i < len(live.Bodies); i++ {
		body := &live.Bodies[i]
		looks := m.looks(m.units[body.ID], body.Grounded)
		same = looks.Alive() && looks.Stint == body.Stint
		body.Looks = looks
	}
	if !same {
		m.fillPresent(live)
		m.tracer.Index(live)
	}
}
