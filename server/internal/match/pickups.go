package match

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// offerPickup lets a body take an entity that it touches, if that is a pickup which it has a use for.
func (m *Match) offerPickup(body sim.BodyID, id sim.EntityID) {
	e := m.Entities.Get(id)
	kind := e.Kind
	gift := m.entities.behaviours[kind].Gives
	u := m.units[body]
	if gift == nil || e.Team != sim.NoTeam && e.Team != u.Team || !m.wants(u, gift) {
		return
	}
	if !m.cfg.Rules.Pickup(body, id) || !m.Touching(body, id) {
		return
	}
	m.grant(u, gift)
	m.blame(sim.SetOf(body), m.Entities.Get(id))
	m.retire(id)
	m.outbox.pickup = message.Pickup{Tick: m.now, Body: body, Entity: id, Kind: kind}
	m.notify(m.Witnesses(body), &m.outbox.pickup)
}

// retire takes an entity that was taken or broken out of play: until it respawns, or for good.
func (m *Match) retire(id sim.EntityID) {
	e := *m.Entities.Get(id)
	wait := m.entities.behaviours[e.Kind].Respawn
	if wait == 0 {
		m.removeEntity(id)
		return
	}
	e.Inactive = true
	m.change(&e)
	m.extra(id).respawnAt = m.now + m.Rate().Ticks(wait)
	if !slices.Contains(m.entities.waiting, id) {
		m.entities.waiting = append(m.entities.waiting, id)
	}
}

// respawnEntities brings back those that have waited for long enough.
func (m *Match) respawnEntities() {
	m.entities.waiting = slices.DeleteFunc(m.entities.waiting, func(id sim.EntityID) bool {
		due := m.extra(id).respawnAt
		if m.now < due {
			return false
		}
		if latest := m.Entities.Get(id); latest != nil && due != 0 { // or else the rules have taken over
			if m.wouldEnclose(latest) {
				return false
			}
			e := *latest
			e.Inactive = false
			e.Health = m.Game.Entities[e.Kind].Health
			m.change(&e)
			m.extra(id).cause.respawn = true
			m.extra(id).respawnAt = 0
		}
		return true
	})
}

// wouldEnclose reports whether an entity that is off would be solid around a living body, and so throw or trap it.
func (m *Match) wouldEnclose(e *sim.Entity) bool {
	if m.Game.Entities[e.Kind].Blocks&level.Bodies == 0 || e.Carrier != sim.Nobody {
		return false
	}
	shape := m.Entities.Shape(e, e.Path.At(m.now.Time()))
	for id := range m.World.Alive().All() {
		body := m.World.Body(id)
		if shape.Overlaps(m.capsuleOf(id, &body)) {
			return true
		}
	}
	return false
}

// Grant changes a living body as a pickup would. It reports whether that changed anything.
func (m *Match) Grant(id sim.BodyID, gift *entity.Gift) (changed bool, err error) {
	if err := cmp.Or(m.checkSimulated(id), gift.Check(m.Game)); err != nil {
		return false, m.fail("cannot give a gift", err)
	}
	changed = m.wants(m.units[id], gift)
	m.grant(m.units[id], gift)
	return changed, nil
}

// wants reports whether a gift would change a living body.
func (m *Match) wants(u *Unit, gift *entity.Gift) bool {
	status := m.World.Status(u.Body)
	kind := &m.Game.Kinds[status.Kind]
	hasRoom := func(gun *weapons.Gun) bool { return gun != nil && new(*gun).AddAmmo(1) > 0 }
	for _, name := range gift.Weapons {
		_, slotFree := u.Arms.SlotOf(weapons.EmptySlot)
		if gun := m.gunNamed(u, name); gun == nil && slotFree || hasRoom(gun) {
			return true
		}
	}
	for _, ammo := range gift.Ammo {
		if ammo.Rounds > 0 && hasRoom(m.gunNamed(u, ammo.Weapon)) {
			return true
		}
	}
	return gift.Health > 0 && status.Health < kind.Health ||
		gift.Overheal > 0 && status.Health < kind.MaxOverheal() ||
		gift.Armour > 0 && u.Armour < kind.MaxArmour() ||
		kind.StateIndex(gift.State) >= 0 ||
		gift.SpeedFor > 0 || gift.Stun > 0 || gift.Push != (geom.Vec3{})
}

// grant gives a living body a gift that has been checked.
func (m *Match) grant(u *Unit, gift *entity.Gift) {
	kind := m.kindOf(u.Body)
	for _, name := range gift.Weapons {
		weapon, _ := entity.WeaponNamed(m.Game, name)
		m.giveWeapon(u, weapon)
	}
	for _, ammo := range gift.Ammo {
		if gun := m.gunNamed(u, ammo.Weapon); gun != nil {
			gun.AddAmmo(ammo.Rounds)
		}
	}
	m.addHealth(u.Body, gift.Health, kind.Health)
	m.addHealth(u.Body, gift.Overheal, kind.MaxOverheal())
	u.Armour = min(u.Armour+gift.Armour, kind.MaxArmour())
	if state := kind.StateIndex(gift.State); state >= 0 {
		m.startState(u, state, gift.StateFor)
	}
	if gift.SpeedFor > 0 {
		m.slow(u, gift.Speed, gift.SpeedFor)
	}
	if gift.Stun > 0 {
		m.stun(u, gift.Stun)
	}
	if gift.Push != (geom.Vec3{}) {
		m.push(u, gift.Push)
	}
}
