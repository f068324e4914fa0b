package match

import (
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// BeginVerdict starts the record of one of a unit's shots, or of a claim for it.
func (m *Match) BeginVerdict(u *Unit, shot int64, judge message.Judge) *verdict.Record {
	rec := m.records.Begin(m.who(u.Body, m.now.Time()), m.tracer, m.driven().Len())
	rec.Tick = m.now
	rec.Shot = shot
	rec.Judge = judge
	if p := u.player; p != nil {
		rec.RTT = p.Link.RTT.Round(100 * time.Microsecond)
		rec.Stalled = m.Recovering(p)
		if p.Evidence {
			rec.ExplainTo = p.serial
		}
	}
	return rec
}

// EmitVerdict finishes a record, which must not be used again.
func (m *Match) EmitVerdict(rec *verdict.Record) {
	if found := &rec.Finder; found.Target.Relation != verdict.NoTarget {
		rec.Target = m.namedTarget(found)
		rec.KeepPose(&found.Body)
	}
	m.noteFarTarget(&rec.Verdict)
	m.records.Finish(rec)
	m.emit(Judged{&rec.Verdict})
	m.explain(rec)
	m.records.Release(rec)
}

// namedTarget returns what a finder has found, with its player's id and name.
func (m *Match) namedTarget(found *verdict.TargetFinder) verdict.Target {
	target := found.Target
	if target.Relation != verdict.NoTarget && target.Relation != verdict.Unreached { // which is named as it was then
		who := m.who(target.Body, target.Time)
		target.ID = who.ID
		target.Name = who.Name
	}
	return target
}

// wanted reports whether anyone will read a record, so that its target is worth finding.
func (m *Match) wanted(rec *verdict.Record) bool { return m.WantVerdicts || rec.ExplainTo != 0 }

// who names the owner of a body at a moment. Its id may have passed to another since.
func (m *Match) who(id sim.BodyID, at sim.Time) verdict.Player {
	u := m.units[id]
	switch {
	case u.player == nil:
		return verdict.Player{Body: id, Name: m.Game.Kinds[m.World.Status(id).Kind].Name, Team: u.Team}
	case at < u.player.joined.Time():
		return verdict.Player{Body: id, Name: "former player"}
	}
	return verdict.Player{Body: id, ID: u.player.ID, Name: u.player.Name, Team: u.Team}
}

// noteWound notes what came of a hit. rec may be nil.
func (m *Match) noteWound(rec *verdict.Record, from source, h *hit, done applied) {
	if rec == nil {
		return
	}
	rec.AddWound(verdict.Wound{
		Victim:   m.who(h.victim, h.at),
		Kind:     h.kind,
		Hitbox:   h.hitbox,
		Result:   done.result,
		Damage:   done.damage,
		Absorbed: done.absorbed,
		Healed:   done.healed,
		Fatal:    done.fatal,
		Mending:  h.heal > 0,
		Unseen:   from.unseen.Has(h.victim),
		Worth:    h.amount + h.heal,
		Adjusted: done.adjusted,
	})
}

// notePassedBodies shows a step of a projectile, up to an impact, to its target finder.
func (m *Match) notePassedBodies(p *projectile, to *ballistics.Bullet, impact weapons.Impact, scene *ballistics.Scene) {
	bodies := scene.Approached(geom.Segment{A: p.now.Pos, B: to.Pos}, p.within)
	if bodies == (ballistics.Candidates{}) && impact.Result != weapons.Hit {
		return
	}
	p.within = 0
	if p.record != nil && m.wanted(p.record) {
		for finder := range p.record.Finders {
			finder.PassStep(int(p.index), &p.now, to, impact, scene, bodies)
			p.within = max(p.within, finder.Within())
		}
	}
}

// notePassedByBall is notePassedBodies for a projectile that bounces, whose step counts as straight.
func (m *Match) notePassedByBall(p *projectile, outcome *ballistics.Outcome, scene *ballistics.Scene) {
	impact := outcome.Impact
	impact.Distance = p.now.Pos.Dist(outcome.Next.Pos)
	if impact.Distance > 0 || impact.Result == weapons.Hit {
		m.notePassedBodies(p, &outcome.Next, impact, scene)
	}
}

// noteEnd notes a projectile's last step, which ends at a moment. scene is nil if its flight was cut short.
func (m *Match) noteEnd(p *projectile, outcome *ballistics.Outcome, scene *ballistics.Scene, at sim.Time) {
	if p.record != nil {
		p.record.EndProjectile(int(p.index), outcome, scene, at)
	}
}

// releaseRecord parts a projectile that has ended from its record. After a shot's last bullet, the verdict is emitted.
func (m *Match) releaseRecord(p *projectile) {
	rec := p.record
	if rec == nil {
		return
	}
	p.record = nil
	if rec.Flying > 0 {
		return
	}
	for finder := range rec.Finders {
		m.finishSearch(p, rec, finder)
	}
	m.EmitVerdict(rec)
}

// finishSearch has a finder take in the bodies that were gone before a shot's last projectile could arrive.
func (m *Match) finishSearch(p *projectile, rec *verdict.Record, finder *verdict.TargetFinder) {
	if p.deferred != nil {
		p.deferred.MarkExtrapolated(&finder.Target, finder.Body.Stint)
	}
	// One that bounces is headed nowhere in particular.
	if flight := &m.Game.Weapons[p.weapon].Projectile; m.wanted(rec) && !flight.Bounces {
		m.scratch.path = finder.Unreached(&rec.Verdict, m.stints.Ended(), flight, m.Rate(), m.scratch.path)
	}
	if p.deferred != nil {
		p.deferred.MarkKilledByClaim(&finder.Target, finder.Body.Stint)
	}
}

// flushVerdicts emits the verdicts that are still open: those of earlier rounds, or all.
func (m *Match) flushVerdicts(all bool) {
	if all {
		m.endRoundForProjectiles()
	}
	for _, p := range m.projectiles.flying {
		if all || p.round != m.round {
			m.noteEnd(p, new(p.inMidAir()), nil, p.now.Time)
			m.releaseRecord(p)
		}
	}
	m.Judge.EmitAnswered(true)
}
