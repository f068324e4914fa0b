package match

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// This file finds the entities that each body touches, and passes those on to doors, pickups and the rules.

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
	if !m.Entities.Touchable() && !m.entities.hasDoors {
		return
	}
	m.scratch.contacts = m.scratch.contacts[:0]
	for id := range m.World.Alive().All() {
		m.findContacts(m.units[id])
	}
	slices.SortFunc(m.scratch.contacts, nearestFirst)
	for _, c := range m.scratch.contacts {
		if c.began && m.Touching(c.body, c.entity) {
			m.tellTouch(c.body, c.entity)
		}
		if m.Touching(c.body, c.entity) {
			m.offerPickup(c.body, c.entity)
		}
	}
}

// tellTouch calls the rules. If they remove the entity or turn it off, the body has taken it, as it would a pickup.
func (m *Match) tellTouch(body sim.BodyID, id sim.EntityID) {
	before := *m.Entity(id)
	m.cfg.Rules.Touch(body, id)
	if after := m.Entities.Latest(id.Slot()); after.ID == id && (after.Removed || after.Inactive) {
		m.blame(sim.SetOf(body), &before)
	}
}

// capsuleOf returns the upright capsule with which a body touches things.
func (m *Match) capsuleOf(id sim.BodyID, body *sim.Body) geom.Capsule {
	const leastRadius = 0.05 // metres, for a body that blocks nothing

	shape := m.Shape(id)
	radius := max(shape.Radius, leastRadius)
	return geom.Upright(body.Pos, radius, max(shape.Height.At(body.Lowered()), 2*radius))
}

// sweep returns a body's capsule where it is, and then at enough places along this tick's
// step that it has passed through nothing between two of them. Most steps need only the first.
func (m *Match) sweep(u *Unit, body sim.Body) []geom.Capsule {
	const most = 32

	end := m.capsuleOf(u.Body, &body)
	m.scratch.capsules = append(m.scratch.capsules[:0], end)
	if length := u.moved.Len(); length > 2*end.Radius && !m.teleportedByMover(u, body.Vel) {
		count := min(int(length/(2*end.Radius))+1, most)
		for range count - 1 {
			body.Pos = body.Pos.AddScaled(u.moved, -1/float64(count))
			m.scratch.capsules = append(m.scratch.capsules, m.capsuleOf(u.Body, &body))
		}
	}
	return m.scratch.capsules
}

// teleportedByMover reports whether a body went much further in this tick than its velocity explains.
// A game's own mover has then put it there, and it has not been anywhere between.
func (m *Match) teleportedByMover(u *Unit, vel geom.Vec3) bool {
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
		earlier := len(touched)
		touched = view.AppendTouched(touched, capsule)
		reached := slices.DeleteFunc(touched[earlier:], func(id sim.EntityID) bool {
			return !slices.Contains(u.touching, id) && m.walledOff(capsule, id, &view)
		})
		touched = touched[:earlier+len(reached)]
	}
	slices.Sort(touched)
	touched = slices.Compact(touched)
	for _, id := range touched {
		m.extra(id).touchedIn = m.now
		e, pos := view.At(id.Slot())
		began := !slices.Contains(u.touching, id)
		if began || m.entities.behaviours[e.Kind].Gives != nil {
			m.scratch.contacts = append(m.scratch.contacts, contact{entity: id, body: u.Body, distance: pos.Dist(body.Pos), began: began})
		}
	}
	u.touching = append(u.touching[:0], touched...)
	m.scratch.touched = touched
	if m.entities.hasDoors {
		m.triggerDoors(u, &body, capsules[0])
	}
}

// walledOff reports whether something that blocks bodies is between an entity and both ends of a body's axis.
func (m *Match) walledOff(body geom.Capsule, id sim.EntityID, view *sim.EntityView) bool {
	const sunk = 0.1 // metres by which an entity may be inside what it rests on or hangs from

	shape := m.Entities.Shape(view.At(id.Slot()))
	for _, from := range [...]geom.Vec3{body.A, body.B} {
		to := shape.Nearest(from).Up(sunk)
		to.Z = max(to.Z, body.A.Z) // so that the floor is never in the way
		gap := from.Dist(to) - sunk
		if gap <= body.Radius {
			return false
		}
		_, _, blocked := m.castAsBody(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, gap, id)
		if !blocked {
			return false
		}
	}
	return true
}

// castAsBody returns the distance to the first thing within reach of a ray that blocks bodies, and which entity that is, if
// any. It looks at the level, and at every entity but one.
func (m *Match) castAsBody(ray geom.Ray, reach float64, except sim.EntityID) (distance float64, entity sim.EntityID, met bool) {
	distance = reach
	if hit, found := m.Level().Cast(ray, reach); found {
		distance = hit.Distance
		met = true
	}
	view := m.Entities.ViewAt(m.now.Time())
	m.scratch.props = view.AppendAlong(m.scratch.props[:0], ray, distance, level.Bodies)
	for i := range m.scratch.props {
		p := &m.scratch.props[i]
		if nearer, found := p.Cast(ray, distance); found && p.Entity != except {
			distance = nearer
			entity = p.Entity
			met = true
		}
	}
	return distance, entity, met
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
