package core

import (
	"slices"
	"sort"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// entityList keeps the frame's list of entities up to date. It looks only at those that may
// differ from the last frame, so one at rest costs a frame nothing.
type entityList struct {
	unsettled []int                     // slots, each once
	settlesAt [sim.EntitySlots]sim.Tick // after which an unsettled slot no longer changes; 0 for a settled one

	added []Entity // scratch space
}

// unsettle notes a new state of an entity.
func (l *entityList) unsettle(e *sim.Entity) {
	slot := e.ID.Slot()
	if l.settlesAt[slot] == 0 {
		l.unsettled = append(l.unsettled, slot)
	}
	l.settlesAt[slot] = max(l.settlesAt[slot], e.Since, max(e.Path.Start, e.Path.Return)+e.Path.Ticks, 1)
}

// unsettleAll has every slot that has had a state looked at until the view is past a tick.
func (l *entityList) unsettleAll(slots [][]receivedState, until sim.Tick) {
	for slot := sim.FirstEntitySlot; slot < len(slots); slot++ {
		if len(slots[slot]) > 0 {
			l.unsettled = append(l.unsettled, slot)
			l.settlesAt[slot] = until
		}
	}
}

// drawEntities lists the entities as they were at the view, like the other bodies.
func (c *Client) drawEntities() {
	f := &c.frame
	l := c.entities.list
	if l == nil {
		return
	}
	f.ChangedPlayerFields = c.entities.changedPlayers
	c.entities.changedPlayers = sim.BodySet{}
	f.ChangedEntities = f.ChangedEntities[:0]
	f.RemovedEntities = f.RemovedEntities[:0]
	l.added = l.added[:0]

	slices.Sort(l.unsettled)
	kept := l.unsettled[:0]
	for _, slot := range l.unsettled {
		carried := c.drawSlot(slot)
		if carried || f.View.From <= l.settlesAt[slot] {
			kept = append(kept, slot)
		} else {
			l.settlesAt[slot] = 0
		}
	}
	l.unsettled = kept

	if len(f.RemovedEntities) > 0 {
		f.Entities = slices.DeleteFunc(f.Entities, func(e Entity) bool { return e.Removed })
	}
	f.Entities = mergeBySlot(f.Entities, l.added)
	f.EntitiesChanged = len(f.ChangedEntities)+len(f.RemovedEntities) > 0
}

// drawSlot updates the slot's entity in the frame, marks it as removed, or notes it as added. It reports whether it is carried.
func (c *Client) drawSlot(slot int) (carried bool) {
	f := &c.frame
	before := f.entityIn(slot)
	state, pos := c.scene.Entities.At(slot)
	if before != nil && (state == nil || state.ID != before.ID) {
		f.RemovedEntities = append(f.RemovedEntities, before.ID)
		before.Removed = true
		before = nil
	}
	if state == nil {
		return false
	}

	e := c.entityOf(state)
	e.Pos = pos
	e.Heading = state.Yaw
	carried = state.Carrier != sim.Nobody
	if carried {
		c.placeOnCarrier(&e)
	}
	switch {
	case before == nil:
		c.entities.list.added = append(c.entities.list.added, e)
	case before.looksLike(&e):
		return carried
	default:
		*before = e
	}
	f.ChangedEntities = append(f.ChangedEntities, e.ID)
	return carried
}

func (e *Entity) looksLike(other *Entity) bool {
	samePlace := e.Pos == other.Pos && e.Heading == other.Heading && e.Hidden == other.Hidden
	return samePlace && e.access == other.access && e.Entity == other.Entity
}

// mergeBySlot adds entities to a list, in place. Both are in the order of their slots.
func mergeBySlot(list, added []Entity) []Entity {
	old := len(list)
	list = append(list, added...)
	for to := len(list) - 1; len(added) > 0; to-- {
		last := &added[len(added)-1]
		if old > 0 && list[old-1].ID.Slot() > last.ID.Slot() {
			old--
			list[to] = list[old]
		} else {
			list[to] = *last
			added = added[:len(added)-1]
		}
	}
	return list
}

func (c *Client) placeOnCarrier(e *Entity) {
	f := &c.frame
	carrier := &f.Self
	if e.Carrier != f.Self.ID {
		i := slices.IndexFunc(f.Others, func(b history.Body) bool { return b.ID == e.Carrier })
		if i < 0 {
			e.Pos = geom.Vec3{}
			e.Hidden = true
			return
		}
		carrier = &f.Others[i]
	}
	e.Pos, e.Heading = e.CarriedAt(&carrier.Pose)
}

// Entity returns the frame's entity with an id, or nil.
func (f *Frame) Entity(id sim.EntityID) *Entity {
	if e := f.entityIn(id.Slot()); e != nil && e.ID == id {
		return e
	}
	return nil
}

func (f *Frame) entityIn(slot int) *Entity {
	i := sort.Search(len(f.Entities), func(i int) bool { return f.Entities[i].ID.Slot() >= slot })
	if i == len(f.Entities) || f.Entities[i].ID.Slot() != slot {
		return nil
	}
	return &f.Entities[i]
}
