package match

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// fallGravity is how fast a dropped entity falls, in m/s².
const fallGravity = 20

var errDoor = errors.New("it is a door, which moves only by opening and closing")

// Place puts an entity at a position at once.
func (m *Match) Place(id sim.EntityID, pos geom.Vec3) error { return m.MoveTo(id, pos, 0) }

// MoveTo moves an entity from where it is to a position, in a straight line that takes some time.
func (m *Match) MoveTo(id sim.EntityID, pos geom.Vec3, takes time.Duration) error {
	return m.edit("cannot move an entity", id, func(e *sim.Entity) error {
		if err := m.checkMove(id, pos, takes); err != nil {
			return err
		}
		m.loosen(e)
		m.sendTo(e, pos, m.Rate().Ticks(takes))
		if e.Path.Ticks == 0 { // so nothing says where a body has left it
			m.extra(id).cause.bodies = sim.BodySet{}
		}
		return nil
	})
}

func (m *Match) checkMove(id sim.EntityID, pos geom.Vec3, takes time.Duration) error {
	if takes < 0 || takes > time.Hour {
		return fmt.Errorf("a move takes from 0s to 1h, and not %v", takes)
	}
	return cmp.Or(sim.Body{Pos: pos}.Check(), m.checkNoDoor(id))
}

// sendTo starts an entity that rests on its way to a position.
func (m *Match) sendTo(e *sim.Entity, pos geom.Vec3, ticks sim.Tick) {
	if to := sim.RoundPosition(pos); ticks > 0 && to != e.Path.From {
		e.Path = sim.Path{From: e.Path.From, To: to, Start: m.changeTick(), Ticks: ticks}
	} else {
		e.Path = sim.RestingAt(pos)
	}
}

// Turn sets which way an entity faces.
func (m *Match) Turn(id sim.EntityID, yaw geom.Angle) error {
	return m.edit("cannot turn an entity", id, func(e *sim.Entity) error {
		e.Yaw = yaw.Round(sim.EntityYawBits)
		return nil
	})
}

// Attach has a living body carry an entity, at an offset from its feet.
func (m *Match) Attach(id sim.EntityID, carrier sim.BodyID, offset geom.Vec3) error {
	return m.edit("cannot attach an entity", id, func(e *sim.Entity) error {
		if err := m.checkCarry(id, carrier, offset); err != nil {
			return err
		}
		m.loosen(e)
		e.Carrier = carrier
		e.Path = sim.RestingAt(offset)
		e.Yaw = 0
		m.entities.attached = append(m.entities.attached, id)
		return nil
	})
}

func (m *Match) checkCarry(id sim.EntityID, carrier sim.BodyID, offset geom.Vec3) error {
	if m.extra(id).children > 0 {
		return errors.New("other entities ride on it, and a body carries only single ones")
	}
	return cmp.Or(m.checkAlive(carrier), sim.Body{Pos: offset}.Check(), m.checkNoDoor(id))
}

// AttachToEntity has an entity ride on another, as far from it as it is now.
func (m *Match) AttachToEntity(id, parentID sim.EntityID) error {
	return m.edit("cannot attach an entity", id, func(e *sim.Entity) error {
		parent := m.Entity(parentID)
		switch {
		case parent == nil:
			return noEntity(parentID)
		case parent.Carrier != sim.Nobody:
			return fmt.Errorf("a body carries entity %d, so nothing can ride on that", parentID)
		}
		for above := parentID; above != sim.NoEntity; above = m.extra(above).parent {
			if above == id {
				return errors.New("it would ride on itself")
			}
		}
		if err := m.checkNoDoor(id); err != nil {
			return err
		}
		m.loosen(e)
		m.ride(e, parent, e.Path.From.Sub(parent.Path.At(m.changeTick().Time())))
		return nil
	})
}

// ride has an entity that is attached to nothing follow another, at an offset from it.
func (m *Match) ride(e, parent *sim.Entity, offset geom.Vec3) {
	extra := m.extra(e.ID)
	extra.parent = parent.ID
	extra.offset = offset
	e.Path = parent.Path.Shifted(offset)
	m.extra(parent.ID).children++
	m.entities.attached = append(m.entities.attached, e.ID)
}

// Detach lets go of an entity. One that a body carried falls to the ground below.
func (m *Match) Detach(id sim.EntityID) error {
	return m.edit("cannot detach an entity", id, func(e *sim.Entity) error {
		if e.Carrier != sim.Nobody {
			m.drop(e)
		} else if m.extra(id).parent != sim.NoEntity {
			m.loosen(e)
		}
		return nil
	})
}

// drop takes an entity from its carrier, and lets it fall from the carrier's feet. It stays there if nothing is below.
// On a lift or anything else that is moving, it lands at once and rides along.
func (m *Match) drop(e *sim.Entity) {
	const clearance = 0.1 // metres above the feet, so that the ground that they stand on is found

	feet := m.World.Body(e.Carrier).Pos
	m.loosen(e)
	e.Path = sim.RestingAt(feet)
	down := geom.Ray{Origin: feet.Up(clearance), Dir: geom.Vec3{Z: -1}}
	depth, ground, found := m.castAsBody(down, math.Inf(1), sim.NoEntity)
	below := m.Entity(ground)
	if below != nil && below.Tangible() && below.ID != e.ID && (m.doorOf(below.ID) != nil || m.EntityMoving(below)) {
		m.ride(e, below, down.At(depth).Sub(below.Path.At(m.now.Time())))
		return
	}
	if fall := depth - clearance; found && fall > clearance {
		seconds := math.Sqrt(2 * fall / fallGravity)
		m.sendTo(e, down.At(depth), sim.Tick(seconds*float64(m.Rate()))+1)
	}
}

// loosen makes an entity rest where it is, attached to nothing.
func (m *Match) loosen(e *sim.Entity) {
	pos := e.Path.At(m.changeTick().Time())
	if e.Carrier != sim.Nobody {
		m.blame(sim.SetOf(e.Carrier), e)
		pos, e.Yaw = m.EntityPlace(e)
		e.Yaw = e.Yaw.Round(sim.EntityYawBits)
		e.Carrier = sim.Nobody
	}
	e.Path = sim.RestingAt(pos)
	m.unlink(e.ID)
}

// unlink forgets what an entity is attached to.
func (m *Match) unlink(id sim.EntityID) {
	if i := slices.Index(m.entities.attached, id); i >= 0 {
		m.entities.attached = slices.Delete(m.entities.attached, i, i+1)
	}
	if parent := m.extra(id).parent; parent != sim.NoEntity {
		m.extra(parent).children--
		m.extra(id).parent = sim.NoEntity
	}
}

// moveChildren gives the entities that ride on one its path, so that clients need not know that they do.
func (m *Match) moveChildren(parent *sim.Entity) {
	for _, id := range m.entities.attached {
		if extra := m.extra(id); extra.parent == parent.ID {
			child := *m.Entities.Get(id)
			child.Path = parent.Path.Shifted(extra.offset)
			if bodies := m.extra(parent.ID).cause.bodies; !bodies.Empty() && child.Path != m.Entities.Get(id).Path {
				m.blame(bodies, m.Entities.Get(id))
			}
			m.change(&child)
		}
	}
}

func (m *Match) releaseChildren(parent sim.EntityID) {
	for m.extra(parent).children > 0 {
		i := slices.IndexFunc(m.entities.attached, func(id sim.EntityID) bool { return m.extra(id).parent == parent })
		child := *m.Entities.Get(m.entities.attached[i])
		m.loosen(&child)
		m.change(&child)
	}
}

// Carried returns the first entity that a body carries, or NoEntity.
func (m *Match) Carried(carrier sim.BodyID) sim.EntityID {
	for _, id := range m.entities.attached {
		if carrier != sim.Nobody && m.Entities.Get(id).Carrier == carrier {
			return id
		}
	}
	return sim.NoEntity
}

// dropCarried drops all that a body carries, as its life ends. The rules hear of that from tellDrops.
func (m *Match) dropCarried(carrier sim.BodyID) {
	for id := m.Carried(carrier); id != sim.NoEntity; id = m.Carried(carrier) {
		e := *m.Entities.Get(id)
		m.drop(&e)
		m.change(&e)
		m.drops = append(m.drops, dropped{entity: id, carrier: carrier})
	}
}

// dropped is a drop that the rules have yet to hear of.
type dropped struct {
	entity  sim.EntityID
	carrier sim.BodyID
}

// tellDrops calls the rules, once the match is in a state in which they may do anything.
func (m *Match) tellDrops() {
	for len(m.drops) > 0 {
		d := m.drops[0]
		m.drops = slices.Delete(m.drops, 0, 1)
		if e := m.Entity(d.entity); e != nil && e.Carrier == sim.Nobody {
			m.cfg.Rules.Drop(d.entity, d.carrier)
		}
	}
}
