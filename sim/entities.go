package sim

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Entities is the states that a room's entities have and have lately had. The server and each
// client keep one, and find in it what a step or a shot meets. It belongs to one goroutine.
type Entities struct {
	kinds []EntityKind
	parts []level.Part
	keep  Tick

	slots []entitySlot
	grid  entityGrid
	found []int // scratch space
}

type entitySlot struct {
	states []Entity // by rising Since
	// These are of all the states that are tangible, wherever on their paths.
	bounds geom.Box
	roles  roles
}

// roles is what an entity does: level.Blocks, and touchable.
type roles uint8

const touchable roles = 1 << 7

// NewEntities returns an empty table, which keeps each state for some ticks after the next begins.
func NewEntities(kinds []EntityKind, l *level.Level, keep Tick) *Entities {
	return &Entities{kinds: kinds, parts: l.Parts(), keep: keep}
}

// Kinds returns the kinds of entity. The caller must not change them.
func (t *Entities) Kinds() []EntityKind { return t.kinds }

// Slots returns one more than the highest slot that has been used.
func (t *Entities) Slots() int { return len(t.slots) }

// Put adds a state, in place of any of its slot that begins at the same tick. States may come in any order.
func (t *Entities) Put(e *Entity) {
	slot := e.ID.Slot()
	if slot >= len(t.slots) {
		t.slots = append(t.slots, make([]entitySlot, slot+1-len(t.slots))...)
	}
	s := &t.slots[slot]
	i, same := slices.BinarySearchFunc(s.states, e.Since, func(state Entity, since Tick) int { return cmp.Compare(state.Since, since) })
	if same {
		s.states[i] = *e
	} else {
		s.states = slices.Insert(s.states, i, *e)
	}

	forgetBefore := s.states[len(s.states)-1].Since - t.keep
	outdated := 0
	for outdated+1 < len(s.states) && s.states[outdated+1].Since <= forgetBefore {
		outdated++
	}
	s.states = slices.Delete(s.states, 0, outdated)
	t.reindex(slot)
}

func (t *Entities) reindex(slot int) {
	s := &t.slots[slot]
	var bounds geom.Box
	var all roles
	for i := range s.states {
		e := &s.states[i]
		own := t.rolesOf(e)
		if own == 0 {
			continue
		}
		shape := t.prop(e, e.Path.From, level.Bodies)
		start := shape.Bounds.Grow(t.kinds[e.Kind].Reach)
		end := start.Shift(e.Path.To.Sub(e.Path.From))
		if all == 0 {
			bounds = start
		}
		bounds = bounds.With(start.Min).With(start.Max).With(end.Min).With(end.Max)
		all |= own
	}
	if all == s.roles && bounds == s.bounds {
		return
	}
	if s.roles != 0 {
		t.grid.remove(slot, s.bounds)
	}
	if all != 0 {
		t.grid.add(slot, bounds)
	}
	s.bounds = bounds
	s.roles = all
}

func (t *Entities) rolesOf(e *Entity) roles {
	if !e.Tangible() {
		return 0
	}
	kind := &t.kinds[e.Kind]
	if kind.Reach > 0 {
		return roles(kind.Blocks) | touchable
	}
	return roles(kind.Blocks)
}

// Latest returns the newest state of a slot, which may be its removal, or nil. The caller must not change it.
func (t *Entities) Latest(slot int) *Entity {
	if slot >= len(t.slots) || len(t.slots[slot].states) == 0 {
		return nil
	}
	states := t.slots[slot].states
	return &states[len(states)-1]
}

// Get returns the newest state of an entity, or nil if it does not exist. t may be nil.
// The state is valid until the next Put, and the caller must not change it.
func (t *Entities) Get(id EntityID) *Entity {
	if t == nil {
		return nil
	}
	if e := t.Latest(id.Slot()); e != nil && e.ID == id && !e.Removed {
		return e
	}
	return nil
}

// At returns the entity that a slot has in the snapshot of a tick, or nil.
func (t *Entities) At(slot int, tick Tick) *Entity {
	if slot >= len(t.slots) {
		return nil
	}
	states := t.slots[slot].states
	for i := len(states) - 1; i >= 0; i-- {
		if e := &states[i]; e.Since <= tick {
			if e.Removed {
				return nil
			}
			return e
		}
	}
	return nil
}

// Blocks reports whether an entity, in some state that is kept, blocks any of some things.
func (t *Entities) Blocks(slot int, what level.Blocks) bool {
	return slot < len(t.slots) && t.slots[slot].roles&roles(what) != 0
}

// near returns, in rising order, the slots with a role that may be in a box. They are valid until the next search.
func (t *Entities) near(box *geom.Box, role roles) []int {
	t.found = t.found[:0]
	t.findNear(t.grid.large, box, role)
	for cell := range t.grid.cellsOf(box) {
		t.findNear(*cell, box, role)
	}
	return t.sortFound()
}

func (t *Entities) findNear(slots []uint16, box *geom.Box, role roles) {
	for _, slot := range slots {
		if s := &t.slots[slot]; s.roles&role != 0 && s.bounds.Overlaps(*box) {
			t.found = append(t.found, int(slot))
		}
	}
}

// along is near for a stretch of a ray.
func (t *Entities) along(ray *geom.Ray, reach float64, role roles) []int {
	t.found = t.found[:0]
	t.findAlong(t.grid.large, ray, reach, role)
	for cell := range t.grid.cellsAlong(ray.Origin, ray.At(min(reach, 4*maxPos))) {
		t.findAlong(*cell, ray, reach, role)
	}
	return t.sortFound()
}

func (t *Entities) findAlong(slots []uint16, ray *geom.Ray, reach float64, role roles) {
	for _, slot := range slots {
		s := &t.slots[slot]
		if s.roles&role == 0 {
			continue
		}
		if distance, ok := ray.Box(s.bounds); ok && distance <= reach {
			t.found = append(t.found, int(slot))
		}
	}
}

// sortFound makes a result the same on every machine, whatever order the entities were learnt of in.
func (t *Entities) sortFound() []int {
	if len(t.found) > 1 {
		slices.Sort(t.found)
		t.found = slices.Compact(t.found)
	}
	return t.found
}

// prop returns an entity's shape at a position, as far as that blocks one thing.
func (t *Entities) prop(e *Entity, pos geom.Vec3, what level.Blocks) Prop {
	p := Prop{ID: e.ID.Prop(), Entity: e.ID, box: t.kinds[e.Kind].Box}
	if e.Part != 0 {
		mesh := t.parts[e.Part-1].Mesh
		p.box = mesh.Bounds()
		p.mesh = mesh.For(what)
	}
	p.place(pos, e.Yaw)
	return p
}

// Shape returns an entity's shape at a position.
func (t *Entities) Shape(e *Entity, pos geom.Vec3) Prop { return t.prop(e, pos, level.Bodies) }
