package match

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// An entity's changes are public, but for those that a body makes by being there: it takes a pickup, opens a
// door, drops what it carries, or is given a new entity. A seat from which that body is withheld keeps the
// entity's earlier state until it could see the entity, or is near it.

const (
	// entityNear is within how many metres a seat has an entity's latest state, so that it predicts its own steps.
	entityNear = 10
	// entitySeats is for how many seats in one published tick the withheld entities are looked at.
	entitySeats = 16
)

// entityViews is which seats have been left with an earlier state of which entities.
type entityViews struct {
	withheld []withheldEntity
	released []ReleasedEntity // in the last frame
	nextSeat int
}

type withheldEntity struct {
	slot   int
	bounds geom.Box // of where it is, or was before its removal
}

// ReleasedEntity is an entity whose latest state a seat may now have.
type ReleasedEntity struct {
	Slot int
	To   sim.BodyID
}

// changeCause is why an entity has changed since the last frame. The zero value is the rules' doing.
type changeCause struct {
	bodies  sim.BodySet // that have changed it by being there
	bounds  geom.Box    // of the entity then
	created bool
	respawn bool
}

// blame notes that a body, by being there, is about to give an entity a state.
func (m *Match) blame(body sim.BodyID, e *sim.Entity) {
	cause := &m.extra(e.ID).cause
	cause.bodies.Put(body, true)
	cause.bounds = m.boundsOf(e)
}

func (m *Match) boundsOf(e *sim.Entity) geom.Box {
	from := m.Entities.Shape(e, e.Path.From).Bounds
	if m.doorOf(e.ID) != nil { // whose other end is in a wall
		return from
	}
	return from.With(e.Path.To)
}

// EntityWithheld returns the seats that may not have the latest state of the entity in a slot.
func (m *Match) EntityWithheld(slot int) sim.BodySet {
	if slot >= len(m.entities.extras) {
		return sim.BodySet{}
	}
	return m.entities.extras[slot].withheld
}

// ShowEntities lets a client that has just connected have every entity as it is, since it has no earlier state to keep.
func (m *Match) ShowEntities(to *Player) {
	for _, w := range m.entities.views.withheld {
		m.entities.extras[w.slot].withheld.Put(to.Body, false)
	}
}

// ReleasedEntities returns those that the last frame has stopped withholding from a seat.
func (m *Match) ReleasedEntities() []ReleasedEntity { return m.entities.views.released }

// updateEntityViews decides who may have the changes of the next frame, and who the ones that were withheld before.
func (m *Match) updateEntityViews() {
	views := &m.entities.views
	views.released = views.released[:0]
	for _, slot := range m.entities.changed {
		m.withholdChange(slot)
	}
	if len(views.withheld) == 0 {
		return
	}
	turns := 0
	for range m.Seats() {
		views.nextSeat = (views.nextSeat + 1) % m.Seats()
		if seat := sim.BodyID(views.nextSeat); m.seated.Has(seat) {
			m.releaseEntities(seat)
			turns++
		}
		if turns == entitySeats {
			break
		}
	}
	views.withheld = slices.DeleteFunc(views.withheld, func(w withheldEntity) bool { return m.EntityWithheld(w.slot) == sim.BodySet{} })
}

// withholdChange decides from which seats a slot's latest change is withheld.
func (m *Match) withholdChange(slot int) {
	extra := &m.entities.extras[slot]
	cause := extra.cause
	extra.cause = changeCause{}
	e := m.Entities.Latest(slot)
	if cause.created && !e.Removed && e.Owner != sim.Nobody && e.Carrier == sim.Nobody {
		cause.bodies.Put(e.Owner, true)
		cause.bounds = m.boundsOf(e)
	}
	if cause.bodies == (sim.BodySet{}) {
		// A respawn would say when it was taken, and a private field is no news to the others.
		if !cause.respawn && extra.seenBy == sim.SeenByEveryone {
			extra.withheld = sim.BodySet{}
		}
		return
	}

	extra.withheld = m.seated
	for body := range cause.bodies.All() {
		extra.withheld = extra.withheld.Without(m.Witnesses(body))
	}
	for id := range extra.withheld.All() {
		its := !e.Removed && e.AccessOf(id, m.Team(id)) > sim.SeenByEveryone
		extra.withheld.Put(id, !its && !m.nearEntity(id, cause.bounds) && !m.seesEntity(id, cause.bounds))
	}
	views := &m.entities.views
	views.withheld = slices.DeleteFunc(views.withheld, func(w withheldEntity) bool { return w.slot == slot })
	views.withheld = append(views.withheld, withheldEntity{slot: slot, bounds: cause.bounds})
}

// releaseEntities gives a seat the withheld entities that it is near. Of the others it looks for one, in turn.
func (m *Match) releaseEntities(seat sim.BodyID) {
	views := &m.entities.views
	p := m.Player(seat)
	turn := p.entityTurn
	waiting := 0
	for i := range views.withheld {
		w := &views.withheld[i]
		withheld := &m.entities.extras[w.slot].withheld
		if !withheld.Has(seat) {
			continue
		}
		if m.nearEntity(seat, w.bounds) || waiting == turn && m.seesEntity(seat, w.bounds) {
			withheld.Put(seat, false)
			views.released = append(views.released, ReleasedEntity{Slot: w.slot, To: seat})
		}
		waiting++
	}
	p.entityTurn = (turn + 1) % max(waiting, 1)
}

func (m *Match) nearEntity(viewer sim.BodyID, bounds geom.Box) bool {
	pos, placed := m.viewpoint(viewer)
	return placed && nearestIn(bounds, pos).Dist(pos) <= entityNear
}

// seesEntity tests points just outside some bounds, on the viewer's side, since the entity itself may block sight.
func (m *Match) seesEntity(viewer sim.BodyID, bounds geom.Box) bool {
	const outside, small = 0.25, 2 // metres

	pos, _ := m.viewpoint(viewer)
	centre := bounds.Min.Lerp(bounds.Max, 0.5)
	grown := bounds.Grow(outside)
	if bounds.Min.Dist(bounds.Max) < small {
		return m.seatSees(viewer, geom.Vec3{X: centre.X, Y: centre.Y, Z: grown.Max.Z})
	}
	// Along its longer side, from end to end.
	var face geom.Segment
	near := nearestIn(grown, pos)
	if size := bounds.Max.Sub(bounds.Min); size.X > size.Y {
		face.A = geom.Vec3{X: bounds.Min.X + outside, Y: near.Y, Z: centre.Z}
		face.B = geom.Vec3{X: bounds.Max.X - outside, Y: near.Y, Z: centre.Z}
	} else {
		face.A = geom.Vec3{X: near.X, Y: bounds.Min.Y + outside, Z: centre.Z}
		face.B = geom.Vec3{X: near.X, Y: bounds.Max.Y - outside, Z: centre.Z}
	}
	return m.seatSees(viewer, near) || m.seesWay(viewer, face)
}

// nearestIn returns the point of a box that is nearest to p.
func nearestIn(box geom.Box, p geom.Vec3) geom.Vec3 {
	return geom.Vec3{
		X: min(max(p.X, box.Min.X), box.Max.X),
		Y: min(max(p.Y, box.Min.Y), box.Max.Y),
		Z: min(max(p.Z, box.Min.Z), box.Max.Z),
	}
}

// entityWitnesses returns the seats that may know where an entity is.
func (m *Match) entityWitnesses(e *sim.Entity) sim.BodySet {
	if e.Carrier != sim.Nobody {
		return m.Witnesses(e.Carrier)
	}
	return m.seated.Without(m.EntityWithheld(e.ID.Slot()))
}
