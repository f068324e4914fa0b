package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Healing is health that is about to be given.
type Healing struct {
	Healer, Target sim.BodyID
	Amount         int
	Weapon         string
}

// mend is the one path by which shots and blasts heal a living body. Like a push, that
// is always the server's to decide, whoever judges hits.
func (m *Match) mend(from source, h *hit) applied {
	before := m.World.Status(h.victim)
	most := m.kindOf(h.victim).Health
	if before.Health >= most {
		return applied{result: weapons.Spared}
	}
	amount := m.cfg.Rules.Heal(Healing{Healer: from.attacker, Target: h.victim, Amount: h.heal, Weapon: m.Game.WeaponName(from.weapon)})
	if amount <= 0 {
		return applied{result: weapons.Spared, adjusted: true}
	}
	m.addHealth(h.victim, amount, most)
	health := m.World.Status(h.victim).Health
	m.outbox.heal = message.Heal{
		Tick:   m.now,
		Healer: from.attacker,
		Target: h.victim,
		Life:   before.Life,
		Amount: health - before.Health,
		Health: health,
		Weapon: from.weapon,
	}
	m.notify(m.audienceOf(from.attacker, h.victim), &m.outbox.heal)
	return applied{result: weapons.Hit, healed: health - before.Health, adjusted: amount != h.heal}
}
