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
	roles roles // of all the kinds, so that a search for any other costs nothing

	slots  []entitySlot
	grid   entityGrid
	tidied int   // the slot that Tidy last looked at
	found  []int // scratch space
}

type entitySlot struct {
	states []Entity // by rising Since
	extent          // of them all
}

// extent is what some states of an entity do, and where on their paths. It is zero for those that do nothing.
type extent struct {
	bounds geom.Box
	roles  roles
}

func (x extent) with(other extent) extent {
	switch {
	case x.roles == 0:
		return other
	case other.roles == 0:
		return x
	}
	return extent{bounds: x.bounds.With(other.bounds.Min).With(other.bounds.Max), roles: x.roles | other.roles}
}

// roles is what an entity does: level.Blocks, and touchable.
type roles uint8

const touchable roles = 1 << 7

// touchedStates is for how many states an entity that can be touched has room from the start, since it will be taken or used.
const touchedStates = 4

// NewEntities returns an empty table, which keeps each state for at least some ticks after the next begins.
func NewEntities(kinds []EntityKind, l *level.Level, keep Tick) *Entities {
	t := &Entities{kinds: kinds, parts: l.Parts(), keep: keep}
	for i := range kinds {
		t.roles |= kinds[i].roles()
	}
	return t
}

// Kinds returns the kinds of entity. The caller must not change them.
func (t *Entities) Kinds() []EntityKind { return t.kinds }

// Touchable reports whether any kind of entity has a reach.
func (t *Entities) Touchable() bool { return t.roles&touchable != 0 }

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
		before := t.extentOf(&s.states[i])
		s.states[i] = *e
		if t.extentOf(e) != before {
			t.reindex(slot)
		}
		return
	}
	if s.states == nil && t.rolesOf(e)&touchable != 0 {
		s.states = make([]Entity, 0, touchedStates)
	}
	s.states = slices.Insert(s.states, i, *e)

	// Forgetting looks at every state, so an entity that changes in every tick forgets many at a time.
	if outdated := t.outdated(s, s.states[len(s.states)-1].Since); outdated > len(s.states)/4 {
		t.forget(slot, outdated)
	} else {
		t.setExtent(slot, s.with(t.extentOf(e)))
	}
}

// Tidy forgets the states that are outdated at a tick, in the next few slots. Put does that only as an
// entity changes, so one that has come to rest would be searched for wherever it last came from.
func (t *Entities) Tidy(now Tick) {
	const slotsPerCall = 16

	for range min(slotsPerCall, len(t.slots)) {
		t.tidied = (t.tidied + 1) % len(t.slots)
		if outdated := t.outdated(&t.slots[t.tidied], now); outdated > 0 {
			t.forget(t.tidied, outdated)
		}
	}
}

// outdated returns how many of a slot's oldest states need no longer be kept at a tick.
func (t *Entities) outdated(s *entitySlot, now Tick) (count int) {
	for count+1 < len(s.states) && s.states[count+1].Since <= now-t.keep {
		count++
	}
	return count
}

func (t *Entities) forget(slot, oldest int) {
	s := &t.slots[slot]
	s.states = slices.Delete(s.states, 0, oldest)
	t.reindex(slot)
}

func (t *Entities) reindex(slot int) {
	var all extent
	for i := range t.slots[slot].states {
		all = all.with(t.extentOf(&t.slots[slot].states[i]))
	}
	t.setExtent(slot, all)
}

func (t *Entities) setExtent(slot int, to extent) {
	s := &t.slots[slot]
	if to == s.extent {
		return
	}
	if s.roles != 0 {
		t.grid.remove(slot, &s.bounds)
	}
	if to.roles != 0 {
		t.grid.add(slot, &to.bounds)
	}
	s.extent = to
}

func (t *Entities) extentOf(e *Entity) extent {
	own := t.rolesOf(e)
	if own == 0 {
		return extent{}
	}
	start := t.prop(e, e.Path.From, level.Bodies).Bounds.Grow(t.kinds[e.Kind].Reach)
	end := start.Shift(e.Path.To.Sub(e.Path.From))
	return extent{bounds: start.With(end.Min).With(end.Max), roles: own}
}

func (t *Entities) rolesOf(e *Entity) roles {
	if !e.Tangible() {
		return 0
	}
	return t.kinds[e.Kind].roles()
}

func (k *EntityKind) roles() roles {
	if k.Reach > 0 {
		return roles(k.Blocks) | touchable
	}
	return roles(k.Blocks)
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

// ChangedNear reports whether an entity that blocks one thing, and that is or lately was in a box, has changed since a tick.
func (t *Entities) ChangedNear(box geom.Box, what level.Blocks, since Tick) bool {
	for _, slot := range t.near(&box, roles(what)) {
		if t.Latest(slot).Since >= since {
			return true
		}
	}
	return false
}

// near returns, in rising order, the slots with a role that may be in a box. They are valid until the next search.
func (t *Entities) near(box *geom.Box, role roles) []int {
	if t.roles&role == 0 {
		return nil
	}
	t.found = t.found[:0]
	t.findNear(t.grid.large, box, role)
	for cell := range t.grid.cellsOf(box) {
		t.findNear(*cell, box, role)
	}
	return t.sortFound()
}

func (t *Entities) findNear(list listing, box *geom.Box, role roles) {
	for slot := range t.grid.slotsIn(list) {
		if s := &t.slots[slot]; s.roles&role != 0 && overlap(&s.bounds, box) {
			t.found = append(t.found, int(slot))
		}
	}
}

// overlap is [geom.Box.Overlaps] with no copies, and with the height first, which the grid has not looked at.
func overlap(a, b *geom.Box) bool {
	return a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// along is near for a stretch of a ray.
func (t *Entities) along(ray *geom.Ray, reach float64, role roles) []int {
	if t.roles&role == 0 {
		return nil
	}
	t.found = t.found[:0]
	t.findAlong(t.grid.large, ray, reach, role)
	for cell := range t.grid.cellsAlong(ray.Origin, ray.At(min(reach, 4*maxPos))) {
		t.findAlong(*cell, ray, reach, role)
	}
	return t.sortFound()
}

func (t *Entities) findAlong(list listing, ray *geom.Ray, reach float64, role roles) {
	for slot := range t.grid.slotsIn(list) {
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
