package match

import (
	"slices"
	"time"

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
	// entityPass is the least time in which a seat looks for each of its withheld entities once. Its eyes are found about as often.
	entityPass = 90 * time.Millisecond
	// removalNews is for how long after an entity's removal a client may not have got that.
	removalNews = time.Second
)

// entityViews is which seats have been left with an earlier state of which entities.
type entityViews struct {
	withheld []withheldEntity
	released []ReleasedEntity // in the last frame
	nextSeat int

	// Every slot below searched was in use, or not yet reusable, in the tick searchedIn.
	searched   int
	searchedIn sim.Tick
}

// withheldEntity is an entity whose latest state some seats do not have.
type withheldEntity struct {
	state   sim.Entity // the latest, or else the last before its removal
	shape   geom.Box   // its bounds, from its position
	dropper sim.BodyID // on which those seats still draw it, or Nobody
	placed  bool       // it is where a body has dropped it, or was given it
}

// bounds returns where its path starts, which is where a door or a lift rests, and where it is at a tick.
func (w *withheldEntity) bounds(now sim.Tick) (start, current geom.Box) {
	at := func(pos geom.Vec3) geom.Box { return geom.Box{Min: w.shape.Min.Add(pos), Max: w.shape.Max.Add(pos)} }
	return at(w.state.Path.From), at(w.state.Path.At(now.Time()))
}

// ReleasedEntity is an entity whose latest state a seat may now have.
type ReleasedEntity struct {
	Slot int
	To   sim.BodyID
}

// changeCause is why an entity has changed since the last frame. The zero value is the rules' doing.
type changeCause struct {
	bodies  sim.BodySet // that have changed it by being there
	before  sim.Entity  // as the last of them found it
	created bool        // in a slot in which it can be withheld
	respawn bool
}

// blame notes that some bodies, by being there, have an entity change from a state.
func (m *Match) blame(bodies sim.BodySet, before *sim.Entity) {
	cause := &m.extra(before.ID).cause
	cause.bodies = cause.bodies.Or(bodies)
	cause.before = *before
}

// reusableSlot returns the lowest slot from a free one on in which no client can still have an entity.
// A client from which a new entity is withheld would keep that earlier one. ok is false if there is no such slot.
func (m *Match) reusableSlot(free int) (slot int, ok bool) {
	views := &m.entities.views
	if views.searchedIn != m.now {
		views.searchedIn = m.now
		views.searched = 0
	}
	toldBy := m.now - m.Rate().Ticks(removalNews)
	for views.searched = max(views.searched, free); views.searched < sim.EntitySlots; views.searched++ {
		e := m.Entities.Latest(views.searched)
		if e == nil || e.Removed && e.Since <= toldBy && m.EntityWithheld(views.searched).And(m.seated).Empty() {
			return views.searched, true
		}
	}
	return free, false
}

// EntityWithheld returns the seats that may not have the latest state of the entity in a slot.
func (m *Match) EntityWithheld(slot int) sim.BodySet {
	if slot >= len(m.entities.extras) {
		return sim.BodySet{}
	}
	return m.entities.extras[slot].withheld
}

// ShowEntities decides which of the withheld entities a client that has just connected gets. It has no earlier
// state to keep, so it gets doors and pickups as they are. It does without those that are where a body has put them.
func (m *Match) ShowEntities(to *Player, resumed bool) {
	for i := range m.entities.views.withheld {
		w := &m.entities.views.withheld[i]
		seats := &m.extra(w.state.ID).withheld
		seats.Put(to.Body, w.placed && (!resumed || seats.Has(to.Body)))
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
	views.withheld = slices.DeleteFunc(views.withheld, func(w withheldEntity) bool { return m.extra(w.state.ID).withheld.Empty() })
}

// withholdChange decides from which seats a slot's latest change is withheld.
func (m *Match) withholdChange(slot int) {
	extra := &m.entities.extras[slot]
	cause := extra.cause
	extra.cause = changeCause{}
	e := m.Entities.Latest(slot)
	given := cause.created && !e.Removed && e.Owner != sim.Nobody
	if given {
		cause.bodies.Put(e.Owner, true)
	}
	carried := !e.Removed && e.Carrier != sim.Nobody // so its state has no place
	if cause.bodies.Empty() || carried {
		// A respawn would say when it was taken, and a private field is no news to the others.
		if !cause.respawn && extra.seenBy == sim.SeenByEveryone {
			extra.withheld = sim.BodySet{}
		}
		return
	}

	w := m.noteWithheld(e.ID)
	w.state = *e
	if e.Removed {
		w.state = cause.before
	}
	if w.state.Carrier != sim.Nobody { // it was dropped and removed, and its path is an offset
		w.state.Path = sim.RestingAt(m.World.Body(w.state.Carrier).Pos)
	}
	if !given && cause.before.Carrier != sim.Nobody {
		w.dropper = cause.before.Carrier
	}
	w.placed = !e.Removed && (w.placed || given || w.dropper != sim.Nobody)
	w.shape = m.Entities.Shape(&w.state, geom.Vec3{}).Bounds

	extra.withheld = m.seated
	for body := range cause.bodies.All() {
		extra.withheld = extra.withheld.Without(m.Witnesses(body))
	}
	for seat := range extra.withheld.All() {
		extra.withheld.Put(seat, !m.needsEntity(seat, w) && !m.seesEntity(seat, w))
	}
}

// noteWithheld returns an entity's entry among the withheld ones, which it adds if there is none.
func (m *Match) noteWithheld(id sim.EntityID) *withheldEntity {
	views := &m.entities.views
	i := slices.IndexFunc(views.withheld, func(w withheldEntity) bool { return w.state.ID.Slot() == id.Slot() })
	if i < 0 {
		i = len(views.withheld)
		views.withheld = append(views.withheld, withheldEntity{})
	}
	w := &views.withheld[i]
	if w.state.ID != id {
		*w = withheldEntity{dropper: sim.Nobody}
	}
	return w
}

// releaseEntities gives a seat the withheld entities that it needs. Of the others it looks for one, in turn.
func (m *Match) releaseEntities(seat sim.BodyID) {
	views := &m.entities.views
	p := m.Player(seat)
	turn := p.entityTurn
	looks := turn > 0 || m.now >= p.entityPassDue
	if looks && turn == 0 {
		p.entityPassDue = m.now + m.Rate().Ticks(entityPass)
	}
	waiting := 0
	for i := range views.withheld {
		w := &views.withheld[i]
		seats := &m.extra(w.state.ID).withheld
		if !seats.Has(seat) {
			continue
		}
		if m.needsEntity(seat, w) || looks && waiting == turn && m.seesEntity(seat, w) {
			seats.Put(seat, false)
			views.released = append(views.released, ReleasedEntity{Slot: w.state.ID.Slot(), To: seat})
		}
		waiting++
	}
	if looks {
		p.entityTurn = (turn + 1) % max(waiting, 1)
	}
}

// needsEntity reports whether a seat gets an entity's latest state whether or not that is in sight.
func (m *Match) needsEntity(seat sim.BodyID, w *withheldEntity) bool {
	its := w.state.AccessOf(seat, m.Team(seat)) > sim.SeenByEveryone
	drawnOnDropper := w.dropper != sim.Nobody && !m.Player(seat).Relevance.Withheld().Has(w.dropper)
	start, current := w.bounds(m.now)
	return its || drawnOnDropper || m.SeesAll(seat) || m.nearBox(seat, start) || m.nearBox(seat, current)
}

func (m *Match) seesEntity(seat sim.BodyID, w *withheldEntity) bool {
	start, current := w.bounds(m.now)
	return m.seesBox(seat, start) || current != start && m.seesBox(seat, current)
}

func (m *Match) nearBox(viewer sim.BodyID, bounds geom.Box) bool {
	pos, placed := m.eyeOf(viewer)
	return placed && nearestIn(bounds, pos).Dist(pos) <= entityNear
}

// seesBox tests points just outside an entity's bounds, on the viewer's side, since the entity itself may block sight.
func (m *Match) seesBox(viewer sim.BodyID, bounds geom.Box) bool {
	const outside, small = 0.25, 2 // metres

	pos, _ := m.eyeOf(viewer)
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
