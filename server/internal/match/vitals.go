package match

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/sim"
)

// Heal gives a living body health, up to that of its kind.
func (m *Match) Heal(id sim.BodyID, amount int) {
	if m.World.Alive().Has(id) {
		m.addHealth(id, amount, m.kindOf(id).Health)
	}
}

// Overheal gives a living body health, up to the most that its kind can have.
func (m *Match) Overheal(id sim.BodyID, amount int) error {
	if err := cmp.Or(m.checkAlive(id), checkNotNegative(amount)); err != nil {
		return m.fail("cannot overheal", err)
	}
	m.addHealth(id, amount, m.kindOf(id).MaxOverheal())
	return nil
}

func (m *Match) addHealth(id sim.BodyID, amount, most int) {
	if health := m.World.Status(id).Health; amount > 0 && health < most {
		m.World.SetHealth(id, health+min(amount, most-health))
	}
}

// SetArmour sets a living body's armour.
func (m *Match) SetArmour(id sim.BodyID, armour int) error {
	err := m.checkAlive(id)
	if err == nil && (armour < 0 || armour > m.kindOf(id).MaxArmour()) {
		err = fmt.Errorf("body %d can have 0 to %d, and not %d", id, m.kindOf(id).MaxArmour(), armour)
	}
	if err != nil {
		return m.fail("cannot set armour", err)
	}
	m.units[id].Armour = armour
	return nil
}

// Armour returns a living body's armour, or else 0.
func (m *Match) Armour(id sim.BodyID) int {
	if !m.World.Alive().Has(id) {
		return 0
	}
	return m.units[id].Armour
}

// decayOverheal takes a tick's share of health from those who have more than their kind.
func (m *Match) decayOverheal() {
	if !m.overhealDecays {
		return
	}
	rate := int(m.Rate())
	tick := int(m.now % sim.Tick(rate))
	for id := range m.World.Alive().All() {
		kind := m.kindOf(id)
		if health := m.World.Status(id).Health; health > kind.Health {
			perSecond := kind.Vitals.OverhealDecay
			loss := perSecond*(tick+1)/rate - perSecond*tick/rate
			m.World.SetHealth(id, max(health-loss, kind.Health))
		}
	}
}
