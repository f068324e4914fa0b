package match

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// entities is what the match keeps of its entities besides their states, which are in Match.Entities.
type entities struct {
	extras     []entityExtra      // by slot
	behaviours []entity.Behaviour // by kind
	placed     []sim.EntityID     // of each of the Config's placements; NoEntity for one that was removed
	count      int
	firstFree  int // no slot below it is

	changed  []int            // the slots that have changed since the last frame
	replaced []history.Change // states that began and ended since then
	attached []sim.EntityID   // to a body or to another entity
	waiting  []sim.EntityID   // to respawn

	views entityViews

	hasDoors      bool
	doorsOfVolume [][]int // the placements that each of the level's volumes opens
}

type entityExtra struct {
	placement *entity.Placement // nil for one that the rules made
	parent    sim.EntityID
	offset    geom.Vec3 // from that
	children  int
	respawnAt sim.Tick
	touchedIn sim.Tick // the last in which a body touched it
	locked    bool

	changed  bool
	seenBy   sim.Audience // of that change
	cause    changeCause
	withheld sim.BodySet // the seats that may not have its latest state
}

// openEntities makes the table of a game that has any use for one, and fills it.
func (m *Match) openEntities() {
	if !m.Game.HasEntities() {
		return
	}
	setup := &m.cfg.Entities
	m.Entities = sim.NewEntities(m.Game.Entities, m.Level(), m.History.Span()+1)
	m.env.Entities = m.Entities
	m.entities = entities{
		behaviours:    make([]entity.Behaviour, len(m.Game.Entities)),
		placed:        make([]sim.EntityID, len(setup.Placed)),
		firstFree:     sim.FirstEntitySlot,
		doorsOfVolume: make([][]int, len(m.Level().Volumes())),
	}
	for _, behaviour := range setup.Behaviours {
		m.entities.behaviours[m.Game.EntityKind(behaviour.Kind)] = behaviour
	}
	for i, placement := range setup.Placed {
		if placement.Door != nil {
			m.entities.hasDoors = true
			for _, volume := range placement.Door.Volumes {
				m.entities.doorsOfVolume[volume] = append(m.entities.doorsOfVolume[volume], i)
			}
		}
		m.restore(i)
	}
}

// RestoreEntities puts the level's own entities back as they were when the room opened.
func (m *Match) RestoreEntities() error {
	missing := 0
	for _, id := range m.entities.placed {
		if m.Entities.Get(id) == nil {
			missing++
		}
	}
	if m.entities.count+missing > sim.MaxEntities {
		return m.fail("cannot restore the level's entities", errFull)
	}
	for i := range m.entities.placed {
		m.restore(i)
	}
	return nil
}

// restore gives a placement its first state. The entity keeps its id if it still exists.
func (m *Match) restore(index int) {
	placement := &m.cfg.Entities.Placed[index]
	e := m.freshEntity(uint8(m.Game.EntityKind(placement.Kind)), placement.Pos)
	e.Yaw = placement.Yaw.Round(sim.EntityYawBits)
	e.Team = placement.Team
	e.Part = uint16(placement.Part)
	e.Fields, _ = placement.Values(m.Game.FieldsOf(e.Kind)) // the Config has been checked

	e.ID = m.entities.placed[index]
	if m.Entities.Get(e.ID) == nil {
		e.ID, _ = m.newEntityID()
		m.entities.placed[index] = e.ID
	}
	m.unlink(e.ID)
	extra := m.extra(e.ID)
	extra.placement = placement
	extra.respawnAt = 0
	extra.locked = false
	extra.cause = changeCause{}
	m.change(&e)
}

func (m *Match) freshEntity(kind uint8, pos geom.Vec3) sim.Entity {
	return sim.Entity{
		Kind:    kind,
		Owner:   sim.Nobody,
		Carrier: sim.Nobody,
		Path:    sim.RestingAt(pos),
		Health:  m.Game.Entities[kind].Health,
		Fields:  sim.InitialValues(m.Game.FieldsOf(kind)),
	}
}

var errFull = fmt.Errorf("the room already has %d entities", sim.MaxEntities)

// newEntityID takes a free slot, in a room that is not full. mayWithhold says that no client has an earlier entity in it.
func (m *Match) newEntityID() (id sim.EntityID, mayWithhold bool) {
	es := &m.entities
	for latest := m.Entities.Latest(es.firstFree); latest != nil && !latest.Removed; latest = m.Entities.Latest(es.firstFree) {
		es.firstFree++
	}
	es.count++
	slot := es.firstFree
	if m.Culls() {
		slot, mayWithhold = m.reusableSlot(slot)
	}
	return m.nextIDIn(slot), mayWithhold
}

func (m *Match) nextIDIn(slot int) sim.EntityID {
	if last := m.Entities.Latest(slot); last != nil {
		return sim.NextEntityID(slot, last.ID)
	}
	return sim.NextEntityID(slot, sim.NoEntity)
}

// extra returns what is kept beside an entity. It is valid until another entity is made.
func (m *Match) extra(id sim.EntityID) *entityExtra {
	es := &m.entities
	if missing := id.Slot() + 1 - len(es.extras); missing > 0 {
		es.extras = append(es.extras, make([]entityExtra, missing)...)
	}
	return &es.extras[id.Slot()]
}

// changeTick returns the first tick whose snapshot can show a change that is made now.
func (m *Match) changeTick() sim.Tick {
	if m.ticking {
		return m.now
	}
	return m.now + 1
}

// change stores a state that everyone may see, unless the entity already has it.
func (m *Match) change(e *sim.Entity) {
	if was := m.Entities.Get(e.ID); was != nil {
		e.Since = was.Since
		if *e == *was {
			return
		}
		m.endLostTouches(was, e)
	}
	e.Since = m.changeTick()
	m.store(e, sim.SeenByEveryone)
	if m.extra(e.ID).children > 0 {
		m.moveChildren(e)
	}
}

func (m *Match) store(e *sim.Entity, seenBy sim.Audience) {
	extra := m.extra(e.ID)
	if was := m.Entities.Latest(e.ID.Slot()); extra.changed && extra.seenBy == sim.SeenByEveryone && was.Since < e.Since {
		m.entities.replaced = append(m.entities.replaced, history.Change{Entity: *was})
	}
	m.Entities.Put(e)
	if !extra.changed {
		extra.changed = true
		extra.seenBy = seenBy
		m.entities.changed = append(m.entities.changed, e.ID.Slot())
	}
	extra.seenBy = min(extra.seenBy, seenBy)
}

// appendChanges appends the states that entities have taken since it was last called.
func (m *Match) appendChanges(dst []history.Change) []history.Change {
	const usual = 4 // changes in a tick, so that history's frames seldom grow twice

	if m.Entities != nil {
		dst = slices.Grow(dst, max(len(m.entities.replaced)+len(m.entities.changed), usual))
	}
	dst = append(dst, m.entities.replaced...)
	m.entities.replaced = m.entities.replaced[:0]
	for _, slot := range m.entities.changed {
		extra := &m.entities.extras[slot]
		dst = append(dst, history.Change{Entity: *m.Entities.Latest(slot), SeenBy: extra.seenBy})
		extra.changed = false
	}
	m.entities.changed = m.entities.changed[:0]
	return dst
}

// Entity returns the latest state of an entity, or nil. The caller must not change it.
func (m *Match) Entity(id sim.EntityID) *sim.Entity {
	if id.Slot() < sim.FirstEntitySlot {
		return nil
	}
	return m.Entities.Get(id)
}

// EntityName returns the name of the marker or object that an entity of the level's comes from.
func (m *Match) EntityName(id sim.EntityID) string {
	if placement := m.extra(id).placement; placement != nil {
		return placement.Name
	}
	return ""
}

// EntityPlace returns where an entity is now, and which way it faces.
func (m *Match) EntityPlace(e *sim.Entity) (geom.Vec3, geom.Angle) {
	if e.Carrier != sim.Nobody {
		return e.CarriedAt(new(m.World.Body(e.Carrier).Pose()))
	}
	return e.Path.At(m.now.Time()), e.Yaw
}

// EntityMoving reports whether an entity is on its way, or has just been sent on it.
func (m *Match) EntityMoving(e *sim.Entity) bool { return e.Path.Moving(m.changeTick()) }

// Create makes an entity of a kind.
func (m *Match) Create(kindName string, pos geom.Vec3) (sim.EntityID, error) {
	kind, err := entity.KindNamed(m.Game, kindName)
	err = cmp.Or(err, sim.Body{Pos: pos}.Check())
	if err == nil && m.entities.count == sim.MaxEntities {
		err = errFull
	}
	if err != nil {
		return sim.NoEntity, m.fail("cannot create an entity", err)
	}
	e := m.freshEntity(kind, pos)
	id, mayWithhold := m.newEntityID()
	e.ID = id
	m.extra(id).cause = changeCause{created: mayWithhold}
	m.change(&e)
	return e.ID, nil
}

// RemoveEntity takes an entity out of the match. What is attached to it stays where it is.
func (m *Match) RemoveEntity(id sim.EntityID) error {
	if m.Entity(id) == nil {
		return m.fail("cannot remove an entity", noEntity(id))
	}
	m.removeEntity(id)
	return nil
}

func (m *Match) removeEntity(id sim.EntityID) {
	m.unlink(id)
	m.releaseChildren(id)
	extra := m.extra(id)
	if extra.placement != nil { // whose id a later entity in the slot will get in the end
		m.entities.placed[slices.Index(m.entities.placed, id)] = sim.NoEntity
	}
	*extra = entityExtra{changed: extra.changed, seenBy: extra.seenBy, cause: extra.cause, withheld: extra.withheld}
	m.store(&sim.Entity{ID: id, Since: m.changeTick(), Removed: true}, sim.SeenByEveryone)
	if id.Slot() >= sim.FirstEntitySlot {
		m.entities.count--
		m.entities.firstFree = min(m.entities.firstFree, id.Slot())
	}
}

func noEntity(id sim.EntityID) error {
	return fmt.Errorf("there is no entity %d: it was removed, or never made", id)
}

// edit changes an entity, unless there is none or apply refuses. doing starts the error.
func (m *Match) edit(doing string, id sim.EntityID, apply func(e *sim.Entity) error) error {
	latest := m.Entity(id)
	if latest == nil {
		return m.fail(doing, noEntity(id))
	}
	e := &m.scratch.entity
	*e = *latest
	if err := apply(e); err != nil {
		return m.fail(doing, fmt.Errorf("%s %d: %w", m.Game.Entities[e.Kind].Name, id, err))
	}
	m.change(e)
	return nil
}

// SetEntityTeam puts an entity on a team.
func (m *Match) SetEntityTeam(id sim.EntityID, team sim.Team) error {
	return m.edit("cannot set an entity's team", id, func(e *sim.Entity) error {
		e.Team = team
		fields := m.Game.FieldsOf(e.Kind)
		var err error
		if i := teamField(fields); i >= 0 {
			e.Fields[i], err = fields[i].Store(team)
		}
		return err
	})
}

// SetOwner gives an entity to a player or an NPC, or to Nobody.
func (m *Match) SetOwner(id sim.EntityID, owner sim.BodyID) error {
	return m.edit("cannot set an entity's owner", id, func(e *sim.Entity) error {
		if owner != sim.Nobody && !m.driven().Has(owner) {
			return fmt.Errorf("there is no player or NPC %d", owner)
		}
		e.Owner = owner
		return nil
	})
}

// SetActive turns an entity on or off, and ends its wait to respawn.
func (m *Match) SetActive(id sim.EntityID, active bool) error {
	return m.edit("cannot turn an entity on or off", id, func(e *sim.Entity) error {
		e.Inactive = !active
		if active && e.Health == 0 {
			e.Health = m.Game.Entities[e.Kind].Health
		}
		m.extra(id).respawnAt = 0
		return nil
	})
}

// SlotsOfKind yields the slots of the entities of a kind, or with "" of all.
func (m *Match) SlotsOfKind(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var kind uint8
		var err error
		if name != "" {
			kind, err = entity.KindNamed(m.Game, name)
		}
		if m.fail("cannot list entities", err) != nil || m.Entities == nil {
			return
		}
		for slot, end := sim.FirstEntitySlot, m.Entities.Slots(); slot < end; slot++ {
			e := m.Entities.Latest(slot)
			if e != nil && !e.Removed && (name == "" || e.Kind == kind) && !yield(slot) {
				return
			}
		}
	}
}
