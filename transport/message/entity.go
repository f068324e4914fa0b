package message

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// EntityHit is damage to an entity. With no health left it is broken, and is then removed
// unless the rules say otherwise.
type EntityHit struct {
	Tick     sim.Tick
	Attacker sim.BodyID // or Nobody
	Entity   sim.EntityID
	Kind     uint8 // of the entity
	Damage   int
	Health   int // left afterwards
	Weapon   WeaponIndex
	Point    geom.Vec3 // the entity's position
}

// Pickup says that a body has taken what an entity gives.
type Pickup struct {
	Tick   sim.Tick
	Body   sim.BodyID
	Entity sim.EntityID
	Kind   uint8 // of the entity
}

func (*EntityHit) event() {}
func (*Pickup) event()    {}
