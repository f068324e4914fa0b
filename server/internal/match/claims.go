package match

import (
	"math"

	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file joins package claims to the match, which does the damage and writes the verdicts.

// SetJudge changes who decides hits, and tells everyone. A switch to the shadow judge starts a new report.
func (m *Match) SetJudge(judge message.Judge) {
	if judge == m.Judge.Current() {
		return
	}
	m.Judge.Switch(judge)
	if judge == message.ShadowJudge {
		m.Judge.ClearDeparted()
		for id := range m.seated.All() {
			m.Player(id).Claims.Tally = claims.Tally{}
		}
	}
	m.notify(m.seated, m.Judging())
}

// Judging returns the message that names the judge.
func (m *Match) Judging() *message.Judging {
	if m.Judge.Current() == message.ServerJudge {
		return &message.Judging{}
	}
	return &message.Judging{Judge: m.Judge.Current(), Seed: m.seed}
}

// Report returns how the claims have fared.
func (m *Match) Report() claims.Report {
	var rows []claims.PlayerReport
	for id := range m.players.Or(m.loading).All() {
		if p := m.Player(id); !p.Spectator {
			rows = append(rows, p.Claims.Row(p.ID, p.Name))
		}
	}
	return m.Judge.Report(rows)
}

// DecideClaims decides the waiting claims whose shots have been judged.
func (m *Match) DecideClaims() {
	for id := range m.seated.All() {
		p := m.Player(id)
		m.Judge.TakeReady(&p.Claims, p.Inputs.Judged, func(c claims.Claim) {
			if outcome := m.DecideClaim(p, &c); outcome.Rejected() {
				m.reply(p, &message.Rejected{Shot: weapons.ShotID(c.Number), Bullet: c.Bullet, Target: c.Named, Outcome: outcome})
			}
		})
		m.Judge.Expire(&p.Claims)
	}
	m.Judge.EmitAnswered(false)
}

// DecideClaim checks a player's claim, and does its damage if it passes.
func (m *Match) DecideClaim(p *Player, c *claims.Claim) message.Outcome {
	if m.unsentTarget(p, c) { // for which any other answer would say how near its guess was
		c.Target = sim.Nobody
	}
	outcome := m.Judge.Check(&p.Claims, p.Body, c)
	if outcome != message.Settled {
		m.DismissClaim(p, c, outcome)
		return outcome
	}
	rec := m.beginClaim(p, c, outcome)
	from := source{attacker: p.Body, team: p.Team, weapon: message.UnknownWeapon, shot: c.Number}
	if rec.Weapon != verdict.UnknownWeapon {
		from.weapon = message.WeaponIndex(rec.Weapon)
	}
	victim := m.World.Status(c.Target)
	claimed := hit{
		victim: c.Target,
		stint:  victim.Stint,
		at:     m.now.Time(),
		kind:   victim.Kind,
		hitbox: c.Hitbox,
		amount: max(c.Direct, c.Splash),
		blast:  c.Direct == 0,
		point:  c.Pos,
		part:   c.Part,
	}
	if c.Shot.Weapon() != nil {
		claimed.from = rec.Origin.Sub(m.World.Body(c.Target).Pos)
	}
	done := m.applyHit(from, claimed, rec)
	m.Judge.Settle(&p.Claims, c, done.fatal)
	m.Judge.Count(&p.Claims, c, rec)
	return outcome
}

// unsentTarget reports whether a claim names a body that its client cannot have drawn, at its shot or lately.
func (m *Match) unsentTarget(p *Player, c *claims.Claim) bool {
	_, withheld := m.withheldLately(p.Body)
	if !withheld.Has(c.Target) {
		return false
	}
	shot := c.Shot.Verdict()
	if shot == nil {
		return true
	}
	then := p.withheld.Get(shot.Used.From)
	return then == nil || then.Has(c.Target)
}

// DismissClaim ends a claim that does no damage.
func (m *Match) DismissClaim(p *Player, c *claims.Claim, outcome message.Outcome) {
	m.Judge.Count(&p.Claims, c, m.beginClaim(p, c, outcome))
}

// beginClaim starts the record of a claim, before it does any damage.
func (m *Match) beginClaim(p *Player, c *claims.Claim, outcome message.Outcome) *verdict.Record {
	rec := m.BeginVerdict(p.Unit, c.Number, m.Judge.Current())
	rec.SetClaim(c.Shot.Verdict(), outcome)
	hasPos := c.HasPos && c.Pos.Float32().Finite()
	if hasPos {
		rec.Claim.Pos = c.Pos
	}
	rec.Target.Bullet = c.Bullet
	if c.Named >= sim.MaxBodies || m.units[c.Named] == nil {
		return rec
	}

	named := m.presentBody(m.units[c.Named])
	namedAt := m.now.Time()
	if outcome == message.TargetDead && c.Shot != nil { // and its id may have been taken since
		namedAt = rec.Used.Time()
	}
	rec.Target = verdict.Target{
		Relation: verdict.Named,
		Player:   m.who(c.Named, namedAt),
		Kind:     named.Kind,
		Hitbox:   c.Hitbox,
		Bullet:   c.Bullet,
		Time:     m.now.Time(),
	}
	if outcome == message.TooFar && c.Shot != nil && hasPos {
		rec.Target.Ended = m.Judge.EndNear(c, rec.Used.From.Time())
	}
	if m.World.Present().Has(c.Target) {
		rec.KeepPose(&named)
		if hasPos {
			rec.Target.Gap = verdict.RoundLength(min(c.Pos.Dist(m.World.Body(c.Named).Pos), math.MaxFloat32))
		}
	}
	return rec
}

// deferHits takes m.scratch.hits, which one bullet of a shot that is left to claims would have
// done, as evidence in place of applying them. It applies those that heal, and those on bodies that the
// client may not have been sent and so cannot claim. It reports whether it has applied any. rec may be nil.
func (m *Match) deferHits(from source, shot *claims.Shot, bullet uint8, rec *verdict.Record, unclaimable sim.BodySet) (rulesRan bool) {
	for i := range m.scratch.hits {
		h := &m.scratch.hits[i]
		if h.heal > 0 {
			m.applyHit(from, *h, rec)
			rulesRan = true
			continue
		}
		if unclaimable.Has(h.victim) && shot.TakeOver(bullet, h.victim, h.stint) {
			m.applyHit(from, *h, rec)
			rulesRan = true
			continue
		}
		m.noteWound(rec, from, h, m.wouldApply(shot, h))
		shot.NoteHit(bullet, h.victim, h.stint, h.amount)
	}
	m.scratch.hits = m.scratch.hits[:0]
	return rulesRan
}

// wouldApply returns what the server would have made of a hit, as far as it can tell without
// asking the rules. A body that the shot's claim has hurt is taken to be there still.
func (m *Match) wouldApply(shot *claims.Shot, h *hit) applied {
	shooter := &shot.Verdict().Shooter
	settled, _ := shot.SettledOn(h.victim, h.stint)
	switch {
	case !settled && !m.stillThere(h):
		return applied{result: weapons.Gone}
	case h.victim != shooter.Body && shooter.Team.Allied(m.Team(h.victim)) && !m.cfg.FriendlyFire:
		return applied{result: weapons.Spared}
	}
	return applied{result: weapons.Deferred, damage: h.amount}
}
