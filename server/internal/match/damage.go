package match

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// source is where damage comes from.
type source struct {
	attacker sim.BodyID
	team     sim.Team // as it was when it fired
	weapon   message.WeaponIndex
	shot     int64       // as its client numbered it
	unseen   sim.BodySet // withheld from the attacker: in a hitscan shot's view, or at a projectile's step
}

// hit is all that one shot, one landing or one claim does to one body.
type hit struct {
	victim   sim.BodyID
	stint    sim.Stint // of the body that was met, which may be in the past
	at       sim.Time  // of that body
	kind     uint8
	hitbox   uint8 // that took the most
	biggest  int   // of the bullets' damages
	amount   int
	absorbed int // of that, by armour
	heal     int // in place of an amount

	record *verdict.Record // of the shot or the claim, or nil
	tested *history.Body   // in the scene that it was found in, or nil

	// These only describe it, in a Damaged event.
	blast bool
	point geom.Vec3
	from  geom.Vec3 // the direction that it came from
	part  string
}

// applied is what came of some hits.
type applied struct {
	result   weapons.Result
	damage   int
	absorbed int // of that, by armour
	healed   int
	fatal    bool
	adjusted bool // the rules changed the damage
}

// collectHits adds the hits of a bullet, in the scene of a moment, to m.scratch.hits. Those on one body add up.
func (m *Match) collectHits(outcome *ballistics.Outcome, at sim.Time) {
	for i := range outcome.Hits {
		found := &outcome.Hits[i]
		if !found.Hurts() && found.Heal == 0 {
			continue
		}
		body := found.Body
		amount := found.Damage()
		alike := func(h hit) bool { return h.victim == body.ID && (h.heal > 0) == (found.Heal > 0) }
		if same := slices.IndexFunc(m.scratch.hits, alike); same >= 0 {
			m.scratch.hits[same].add(amount, found.Hitbox)
			m.scratch.hits[same].heal += found.Heal
			continue
		}
		h := hit{victim: body.ID, stint: body.Stint, at: at, kind: body.Kind, hitbox: found.Hitbox, biggest: amount, amount: amount}
		h.heal = found.Heal
		h.tested = body
		h.point = body.Pose.Pos
		h.from = outcome.Ray.Dir.Scale(-1)
		if found.Hitbox == weapons.NoHitbox {
			h.blast = true
			h.point = outcome.BlastCentre()
			h.from = h.point.Sub(body.Pose.Pos)
		}
		m.scratch.hits = append(m.scratch.hits, h)
	}
}

func (h *hit) add(amount int, hitbox uint8) {
	h.amount = min(h.amount, weapons.Fatal-amount) + amount
	if amount > h.biggest {
		h.hitbox = hitbox
		h.biggest = amount
	}
}

// applyHits applies and clears m.scratch.hits. The result is what became of the body that impact met.
func (m *Match) applyHits(from source, impact weapons.Impact, rec *verdict.Record) applied {
	all := applied{result: impact.Result}
	for _, h := range m.scratch.hits {
		one := m.applyHit(from, h, rec)
		all.damage += one.damage
		all.fatal = all.fatal || one.fatal
		if h.victim == impact.Target {
			all.result = one.result
		}
	}
	m.scratch.hits = m.scratch.hits[:0]
	return all
}

// applyHit applies one hit of a shot or a claim, if its victim is still in the same stint.
func (m *Match) applyHit(from source, h hit, rec *verdict.Record) applied {
	done := applied{result: weapons.Gone}
	switch {
	case !m.stillThere(&h):
	case h.heal > 0:
		done = m.mend(from, &h)
	default:
		h.record = rec
		done = m.hurt(from, h)
	}
	m.noteWound(rec, from, &h, done)
	return done
}

func (m *Match) stillThere(h *hit) bool {
	status := m.World.Status(h.victim)
	return status.Alive() && status.Stint == h.stint
}

// Damage hurts a living body as a whole, if the rules allow it.
func (m *Match) Damage(attacker, victim sim.BodyID, amount int) {
	if m.World.Alive().Has(victim) {
		m.hurt(source{attacker: attacker, team: m.Team(attacker), weapon: message.NoWeapon}, m.wholeBodyHit(victim, amount))
	}
}

func (m *Match) wholeBodyHit(victim sim.BodyID, amount int) hit {
	return hit{victim: victim, kind: m.World.Status(victim).Kind, hitbox: weapons.NoHitbox, amount: amount, point: m.World.Body(victim).Pos}
}

// hurt is the one path by which shots, claims, blasts and rules hurt a living body.
func (m *Match) hurt(from source, h hit) applied {
	friendly := from.attacker != h.victim && from.team.Allied(m.Team(h.victim))
	if !friendly || m.cfg.FriendlyFire {
		worth := h.amount
		var fatal bool
		h.amount, fatal = m.filterDamage(from, &h)
		if h.amount > 0 {
			if !fatal {
				h.absorbed = m.kindOf(h.victim).Absorbed(h.amount, m.units[h.victim].Armour)
			}
			done := applied{result: weapons.Hit, damage: h.amount, absorbed: h.absorbed}
			done.adjusted = h.amount != worth && worth < weapons.Fatal
			done.fatal = m.takeHealth(from, &h, friendly)
			return done
		}
	}
	return applied{result: weapons.Spared}
}

// filterDamage returns how much of a hit the rules let through. weapons.Fatal stands for all
// the victim's health, and no armour stops that.
func (m *Match) filterDamage(from source, h *hit) (amount int, fatal bool) {
	if h.amount <= 0 {
		return 0, false
	}
	status := m.World.Status(h.victim)
	damage := Damage{
		Attacker: from.attacker,
		Victim:   h.victim,
		Amount:   h.amount,
		Weapon:   m.Game.WeaponName(from.weapon),
		Part:     ballistics.Part(m.Game.Kinds, status.Kind, h.hitbox),
	}
	if h.amount >= weapons.Fatal {
		damage.Amount = status.Health
	}
	amount = m.cfg.Rules.Damage(damage)
	if amount >= weapons.Fatal {
		return status.Health, true
	}
	return amount, h.amount >= weapons.Fatal
}

// takeHealth takes health from a living body, and reports whether it died.
func (m *Match) takeHealth(from source, h *hit, friendly bool) (fatal bool) {
	status := m.World.Status(h.victim)
	loss := h.amount - h.absorbed
	if loss >= status.Health {
		m.announceFatal(from, h)
		m.endStint(h.victim, verdict.Died)
	}
	m.units[h.victim].Armour -= h.absorbed
	health := m.World.Hurt(h.victim, loss)
	m.outbox.damaged = Damaged{
		Hit: message.Hit{
			Tick:     m.now,
			Attacker: from.attacker,
			Victim:   h.victim,
			Life:     status.Life,
			Hitbox:   h.hitbox,
			Damage:   h.amount,
			Absorbed: h.absorbed,
			Health:   health,
			Weapon:   from.weapon,
		},
		Audience: m.audienceOf(from.attacker, h.victim),
		Side:     message.SideOf(h.from),
		Friendly: friendly,
		Shot:     from.shot,
		Blast:    h.blast,
		Point:    h.point,
		Part:     h.part,
	}
	m.emit(&m.outbox.damaged)
	if health > 0 {
		return false
	}
	m.kill(from, h.victim, friendly)
	return true
}

func (m *Match) kill(from source, victim sim.BodyID, friendly bool) {
	u := m.units[victim]
	u.Died = m.now
	u.predicted = m.World.Body(victim)
	kill := message.Kill{
		Tick:     m.now,
		Killer:   from.attacker,
		Victim:   victim,
		Weapon:   from.weapon,
		Scored:   from.attacker != sim.Nobody && from.attacker != victim && !friendly,
		Friendly: friendly,
	}
	u.Armour = 0
	m.dropCarried(victim)
	m.score(kill)
	m.outbox.kill = kill
	m.notify(m.seated, &m.outbox.kill)
	m.tellDrops()
	m.cfg.Rules.Kill(kill)
}

// killFallen kills what is below the kill plane, whatever the rules say of damage.
func (m *Match) killFallen() {
	for id := range m.World.Alive().All() {
		if status := m.World.Status(id); status.Alive() && m.World.Body(id).Pos.Z < m.Level().KillZ() {
			m.takeHealth(source{attacker: sim.Nobody, weapon: message.NoWeapon}, new(m.wholeBodyHit(id, status.Health)), false)
		}
	}
}
