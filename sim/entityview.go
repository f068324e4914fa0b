package sim

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// EntityView is the entities as they stand at one moment. The zero value has none.
type EntityView struct {
	Table *Entities
	Tick  Tick // of the snapshot whose states they have
	Time  Time // at which they are on their paths

	// The one that the viewer rides is under its feet: at RiddenAt, its camera's time.
	Riding   PropID
	RiddenAt Time
}

// ViewAt returns the entities of a moment, for one who rides none. t may be nil.
func (t *Entities) ViewAt(at Time) EntityView { return EntityView{Table: t, Tick: at.Tick(), Time: at} }

// At returns the entity in a slot and its position, which for a carried one is its offset. It returns nil for none.
func (v *EntityView) At(slot int) (e *Entity, pos geom.Vec3) {
	tick, at := v.Tick, v.Time
	if entityProp(slot) == v.Riding {
		tick = v.RiddenAt.Tick()
		at = v.RiddenAt
	}
	e = v.Table.At(slot, tick)
	if e == nil {
		return nil, pos
	}
	return e, e.Path.At(at)
}

// AppendNear appends the entities that block one thing, and whose bounds overlap a box.
func (v *EntityView) AppendNear(dst []Prop, box geom.Box, what level.Blocks) []Prop {
	if v.Table == nil {
		return dst
	}
	for _, slot := range v.Table.near(&box, roles(what)) {
		if p, ok := v.prop(slot, what); ok && p.Bounds.Overlaps(box) {
			dst = append(dst, p)
		}
	}
	return dst
}

// AppendAlong appends at least the entities that block one thing, and that a ray meets within reach.
func (v *EntityView) AppendAlong(dst []Prop, ray geom.Ray, reach float64, what level.Blocks) []Prop {
	if v.Table == nil {
		return dst
	}
	for _, slot := range v.Table.along(&ray, reach, roles(what)) {
		if p, ok := v.prop(slot, what); ok {
			dst = append(dst, p)
		}
	}
	return dst
}

// AppendTouched appends the entities that an upright body is within the reach of, by rising slot.
func (v *EntityView) AppendTouched(dst []EntityID, body geom.Capsule) []EntityID {
	if v.Table == nil {
		return dst
	}
	bounds := body.Bounds()
	for _, slot := range v.Table.near(&bounds, touchable) {
		if e, pos := v.At(slot); e != nil && v.Table.Touches(body, e, pos) {
			dst = append(dst, e.ID)
		}
	}
	return dst
}

// AppendApproached is AppendTouched at a tick, and also counts the place where each entity's path starts.
func (t *Entities) AppendApproached(dst []EntityID, body geom.Capsule, tick Tick) []EntityID {
	bounds := body.Bounds()
	for _, slot := range t.near(&bounds, touchable) {
		e := t.At(slot, tick)
		if e != nil && (t.Touches(body, e, e.Path.From) || t.Touches(body, e, e.Path.At(tick.Time()))) {
			dst = append(dst, e.ID)
		}
	}
	return dst
}

// Touches reports whether an upright body is within the reach of an entity at a position.
func (t *Entities) Touches(body geom.Capsule, e *Entity, pos geom.Vec3) bool {
	if t.rolesOf(e)&touchable == 0 {
		return false
	}
	kind := &t.kinds[e.Kind]
	reach := body.Radius + kind.Reach
	if e.Part == 0 && e.Yaw == 0 { // as most are
		return gapToBox(body.Segment, kind.Box.Shift(pos)) < reach
	}
	shape := t.Shape(e, pos)
	return shape.gapTo(body, reach) < reach
}

func (v *EntityView) prop(slot int, what level.Blocks) (p Prop, ok bool) {
	e, pos := v.At(slot)
	if e == nil || v.Table.rolesOf(e)&roles(what) == 0 {
		return p, false
	}
	return v.Table.prop(e, pos, what), true
}
