package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file applies what a bullet does besides hurting bodies: it pushes them, and it damages entities.
// Both are always the server's to decide, whoever judges hits.

// applyPushes pushes the bodies that a bullet's blast has reached.
//
// Its own shooter is pushed as it stands now, even if the bullet flew in the past. Its client
// knows that pose and no other, and so predicts a rocket jump exactly.
func (m *Match) applyPushes(from source, splash *weapons.Splash, outcome *ballistics.Outcome) {
	if splash.Push == 0 || !outcome.WentOff {
		return
	}
	for i := range outcome.Hits {
		hit := &outcome.Hits[i]
		id := hit.Body.ID
		status := m.World.Status(id)
		spared := from.team.Allied(m.Team(id)) && !m.cfg.FriendlyFire
		if hit.Push != (geom.Vec3{}) && id != from.attacker && !spared && status.Alive() && status.Stint == hit.Body.Stint {
			m.push(m.units[id], hit.Push)
		}
	}
	if !m.World.Alive().Has(from.attacker) {
		return
	}
	u := m.units[from.attacker]
	scene := &m.scratch.sight
	scene.SetAt(m.props(), m.now.Time())
	switch _, change := m.tracer.Blast(splash, outcome.BlastCentre(), new(m.presentBody(u)), scene); {
	case change == (geom.Vec3{}):
	case m.shooterPredicts(from, outcome):
		m.pushAsPredicted(u, change)
	default:
		m.push(u, change)
	}
}

// collectEntityHits adds a bullet's damage to entities to m.scratch.entityHits. That to one entity adds up.
func (m *Match) collectEntityHits(outcome *ballistics.Outcome) {
	for _, hit := range outcome.EntityHits {
		hits := m.scratch.entityHits
		if i := slices.IndexFunc(hits, func(h ballistics.EntityHit) bool { return h.Entity == hit.Entity }); i >= 0 {
			hits[i].Damage = min(hits[i].Damage, weapons.Fatal-hit.Damage) + hit.Damage
		} else {
			m.scratch.entityHits = append(m.scratch.entityHits, hit)
		}
	}
}

// applyEntityHits applies and clears m.scratch.entityHits. rec may be nil.
func (m *Match) applyEntityHits(from source, rec *verdict.Record) {
	for _, hit := range m.scratch.entityHits {
		if wound := m.hurtEntity(from, hit.Entity, hit.Damage); wound.Damage > 0 && rec != nil {
			rec.AddEntityWound(wound)
		}
	}
	m.scratch.entityHits = m.scratch.entityHits[:0]
}

// DamageEntity hurts an entity that has health, if the rules allow it.
func (m *Match) DamageEntity(attacker sim.BodyID, id sim.EntityID, amount int) error {
	if err := cmp.Or(m.checkBreakable(id), checkNotNegative(amount)); err != nil {
		return m.fail("cannot damage an entity", err)
	}
	if attacker != sim.Nobody && !m.driven().Has(attacker) {
		return m.fail("cannot damage an entity", fmt.Errorf("there is no player or NPC %d", attacker))
	}
	m.hurtEntity(source{attacker: attacker, team: m.Team(attacker), weapon: message.NoWeapon}, id, amount)
	return nil
}

// SetEntityHealth repairs or weakens an entity without breaking it.
func (m *Match) SetEntityHealth(id sim.EntityID, health int) error {
	return m.edit("cannot set an entity's health", id, func(e *sim.Entity) error {
		if most := m.Game.Entities[e.Kind].Health; health < 1 || health > most {
			return cmp.Or(m.checkBreakable(id), fmt.Errorf("it can have 1 to %d, and not %d", most, health))
		}
		e.Health = health
		return nil
	})
}

func (m *Match) checkBreakable(id sim.EntityID) error {
	e := m.Entity(id)
	if e == nil {
		return noEntity(id)
	}
	if kind := &m.Game.Entities[e.Kind]; kind.Health == 0 {
		return fmt.Errorf("the kind %q has no health", kind.Name)
	}
	return nil
}

// hurtEntity is the one path by which an entity loses health. One on a team is spared as a body on that team would be.
func (m *Match) hurtEntity(from source, id sim.EntityID, amount int) verdict.EntityWound {
	latest := m.Entity(id)
	if latest == nil || latest.Inactive || latest.Health == 0 || amount == 0 || from.team.Allied(latest.Team) && !m.cfg.FriendlyFire {
		return verdict.EntityWound{}
	}
	e := *latest
	worth := amount
	unadjusted := min(worth, e.Health)
	amount = min(m.cfg.Rules.EntityDamage(from.attacker, id, unadjusted), e.Health)
	if amount <= 0 || m.Entity(id) == nil {
		return verdict.EntityWound{}
	}
	e.Health -= amount
	m.change(&e)
	pos, _ := m.EntityPlace(&e)
	m.outbox.entityHit = message.EntityHit{
		Tick:     m.now,
		Attacker: from.attacker,
		Entity:   id,
		Kind:     e.Kind,
		Damage:   amount,
		Health:   e.Health,
		Weapon:   from.weapon,
		Point:    pos,
	}
	m.notify(m.entityWitnesses(&e), &m.outbox.entityHit)
	if e.Health == 0 {
		m.cfg.Rules.Break(id, from.attacker)
		if after := m.Entity(id); after != nil && after.Health == 0 && !after.Inactive {
			m.retire(id)
		}
	}
	return verdict.EntityWound{Entity: id, Kind: e.Kind, Damage: amount, Broken: e.Health == 0, Worth: worth, Adjusted: amount != unadjusted}
}
