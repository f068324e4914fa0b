package match

import (
	"cmp"
	"iter"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// This file finds what each body is in and touches, and acts on that: volumes, doors, pickups and the rules' callbacks.

// hurtPulses is in how many pulses a second a volume does its damage.
const hurtPulses = 4

// visit is a body's stay in one of the level's volumes.
type visit struct {
	volume  int
	entered sim.Tick
}

// contact is a body that touches an entity in this tick.
type contact struct {
	entity   sim.EntityID
	body     sim.BodyID
	distance float64
	began    bool
}

// nearestFirst orders the contacts of each entity so that no id has the advantage.
func nearestFirst(a, b contact) int {
	return cmp.Or(cmp.Compare(a.entity, b.entity), cmp.Compare(a.distance, b.distance), cmp.Compare(a.body, b.body))
}

// touch is a tick of the volumes and the entities.
func (m *Match) touch() {
	if m.cfg.Clients.Reported {
		return
	}
	if len(m.Level().Volumes()) > 0 {
		for id := range m.driven().All() {
			m.visitVolumes(m.units[id])
		}
	}
	if len(m.Game.Entities) == 0 {
		return
	}
	m.respawnEntities()
	m.scratch.contacts = m.scratch.contacts[:0]
	for id := range m.World.Alive().All() {
		m.findContacts(m.units[id])
	}
	slices.SortFunc(m.scratch.contacts, nearestFirst)
	for _, c := range m.scratch.contacts {
		if c.began && m.Touching(c.body, c.entity) {
			m.cfg.Rules.Touch(c.body, c.entity)
		}
		if m.Touching(c.body, c.entity) {
			m.offerPickup(c.body, c.entity)
		}
	}
}

// capsuleOf returns the upright capsule with which a body touches things.
func (m *Match) capsuleOf(id sim.BodyID, body *sim.Body) geom.Capsule {
	const leastRadius = 0.05 // metres, for a body that blocks nothing

	shape := m.Shape(id)
	radius := max(shape.Radius, leastRadius)
	return geom.Upright(body.Pos, radius, max(shape.Height.At(body.Crouch), 2*radius))
}

// sweep returns a body's capsule where it is, and then at enough places along this tick's
// step that it has passed through nothing between two of them. Most steps need only the first.
func (m *Match) sweep(u *Unit, body sim.Body) []geom.Capsule {
	const most = 32

	end := m.capsuleOf(u.Body, &body)
	m.scratch.capsules = append(m.scratch.capsules[:0], end)
	if length := u.moved.Len(); length > 2*end.Radius && !m.blinked(u, body.Vel) {
		count := min(int(length/(2*end.Radius))+1, most)
		for range count - 1 {
			body.Pos = body.Pos.AddScaled(u.moved, -1/float64(count))
			m.scratch.capsules = append(m.scratch.capsules, m.capsuleOf(u.Body, &body))
		}
	}
	return m.scratch.capsules
}

// blinked reports whether a body went much further in this tick than its velocity explains.
// A game's own mover has then put it there, and it has not been anywhere between.
func (m *Match) blinked(u *Unit, vel geom.Vec3) bool {
	speed := vel.Len()
	if before := u.Stances.Get(m.now - 1); before != nil {
		speed = max(speed, before.vel.Len())
	}
	return u.moved.Len() > 2*speed*m.env.Dt
}

func (m *Match) findContacts(u *Unit) {
	body := m.World.Body(u.Body)
	capsules := m.sweep(u, body)
	view := m.Entities.ViewAt(m.now.Time())
	touched := m.scratch.touched[:0]
	for _, capsule := range capsules {
		touched = view.AppendTouched(touched, capsule)
	}
	slices.Sort(touched)
	touched = slices.Compact(touched)
	for _, id := range touched {
		m.extra(id).touchedIn = m.now
		_, pos := view.At(id.Slot())
		began := !slices.Contains(u.touching, id)
		m.scratch.contacts = append(m.scratch.contacts, contact{entity: id, body: u.Body, distance: pos.Dist(body.Pos), began: began})
	}
	u.touching = append(u.touching[:0], touched...)
	m.scratch.touched = touched
	if m.entities.hasDoors {
		m.triggerDoors(u, &body, capsules[0])
	}
}

// endLostTouches ends the touches of an entity that a change has put out of a body's reach. So
// no body acts on it where it no longer is, and one that reaches it again begins a new touch.
func (m *Match) endLostTouches(was, e *sim.Entity) {
	at := m.changeTick().Time()
	if m.extra(e.ID).touchedIn < m.now-1 || e.Tangible() && e.Path.At(at) == was.Path.At(at) {
		return
	}
	for id := range m.World.Alive().All() {
		u := m.units[id]
		i := slices.Index(u.touching, e.ID)
		if i >= 0 && !m.Entities.Touches(m.capsuleOf(id, new(m.World.Body(id))), e, e.Path.At(at)) {
			u.touching = slices.Delete(u.touching, i, i+1)
		}
	}
}

// Touching reports whether a living body touched an entity in the last tick, and both are still there to touch.
func (m *Match) Touching(body sim.BodyID, id sim.EntityID) bool {
	e := m.Entity(id)
	return e != nil && e.Tangible() && m.World.Alive().Has(body) && slices.Contains(m.units[body].touching, id)
}

// visitVolumes tells the rules of the volumes that a body has left and entered, and lets those hurt it.
// The rules may remove the body at any call.
func (m *Match) visitVolumes(u *Unit) {
	inside := m.scratch.volumes[:0]
	if m.World.Alive().Has(u.Body) {
		for _, capsule := range m.sweep(u, m.World.Body(u.Body)) {
			inside = m.Level().AppendTouched(inside, capsule)
		}
	}
	slices.Sort(inside)
	inside = slices.Compact(inside)
	m.scratch.volumes = inside

	stint := m.World.Status(u.Body).Stint
	m.exitVolumes(u, inside)
	for _, index := range inside {
		if status := m.World.Status(u.Body); !status.Alive() || status.Stint != stint {
			return
		}
		i := slices.IndexFunc(u.volumes, func(v visit) bool { return v.volume == index })
		stay := visit{volume: index, entered: m.now}
		if i >= 0 {
			stay = u.volumes[i]
		} else {
			u.volumes = append(u.volumes, stay)
			m.cfg.Rules.Enter(u.Body, &m.Level().Volumes()[index])
		}
		if damage := m.volumeDamage(stay); damage > 0 && m.World.Status(u.Body).Stint == stint {
			m.Damage(sim.Nobody, u.Body, damage)
		}
	}
}

// exitVolumes ends a body's visits, except those to some volumes.
func (m *Match) exitVolumes(u *Unit, except []int) {
	for {
		i := slices.IndexFunc(u.volumes, func(v visit) bool { return !slices.Contains(except, v.volume) })
		if i < 0 {
			return
		}
		volume := &m.Level().Volumes()[u.volumes[i].volume]
		u.volumes = slices.Delete(u.volumes, i, i+1)
		m.cfg.Rules.Exit(u.Body, volume)
	}
}

// volumeDamage returns what a volume does to a visitor in this tick. The first pulse comes on entering.
func (m *Match) volumeDamage(stay visit) int {
	perSecond := int64(m.Level().Volumes()[stay.volume].Damage)
	if perSecond >= level.Fatal {
		return weapons.Fatal
	}
	doneBy := func(tick sim.Tick) int64 {
		if tick < stay.entered {
			return 0
		}
		pulses := int64(tick-stay.entered)*hurtPulses/int64(m.Rate()) + 1
		return (perSecond*pulses + hurtPulses - 1) / hurtPulses
	}
	return int(doneBy(m.now) - doneBy(m.now-1))
}

// Volumes yields the volumes that a body was in at the last tick.
func (m *Match) Volumes(body sim.BodyID) iter.Seq[*level.Volume] {
	return func(yield func(*level.Volume) bool) {
		for i := 0; m.World.Alive().Has(body) && i < len(m.units[body].volumes); i++ {
			if !yield(&m.Level().Volumes()[m.units[body].volumes[i].volume]) {
				return
			}
		}
	}
}
