package sim

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// crushDepth is how far a prop may get into a body, which happens when it pins
// the body against something else. After that it passes through: a body is never
// forced into a wall, and never trapped.
const crushDepth = 0.05

// carry moves a body with the prop that it stands on, and out of the way of props
// that run into it. Other bodies do not hold it back: they separate afterwards.
func (w *Walker) carry(b *Body, env *Env) {
	before := (env.Tick - 1).Time()
	for i := range env.Covers {
		if travel := env.Covers[i].movedIn(env.Rate, env.Tick); travel != (geom.Vec3{}) {
			cover := CoverProp(i, env.Covers[i].At(env.Rate, before))
			w.carryBy(b, &cover, travel, env)
		}
	}
	if env.Entities == nil {
		return
	}

	// An entity's bounds in the table cover its whole path.
	bounds := geom.Upright(b.Pos, w.Radius, w.height(b.Crouch)).Bounds().Grow(crushDepth)
	env.movingSlots = append(env.movingSlots[:0], env.Entities.near(&bounds, roles(level.Bodies))...)
	view := env.Entities.ViewAt(before)
	for _, slot := range env.movingSlots {
		travel := env.propTravel(entityProp(slot))
		if travel == (geom.Vec3{}) {
			continue
		}
		if entity, solid := view.prop(slot, level.Bodies); solid {
			w.carryBy(b, &entity, travel, env)
		}
	}
}

// carryBy is carry for one prop, which is where it was before it travelled in this tick.
func (w *Walker) carryBy(b *Body, p *Prop, travel geom.Vec3, env *Env) {
	move := travel
	if !b.Grounded || b.Riding != p.ID {
		move = env.pushByProp(geom.Upright(b.Pos, w.Radius, w.height(b.Crouch)), p, travel)
	}
	outruns := !b.Grounded && b.Vel.Scale(env.Dt).Sub(travel).Dot(move) > 0
	if move == (geom.Vec3{}) || outruns {
		return
	}
	var c collider
	c.reset(w, b, move.Len(), env)
	c.addProps(b, p.ID)
	b.Pos = c.shift(b, move)

	// A lift that catches up with a rising body ends its jump, so that it can land.
	fromBelow := move.Unit().Z >= c.slopeCos
	if fromBelow && b.Vel.Z > 0 {
		b.Vel.Z = 0
	}
}

// propTravel returns how far a prop moves in this tick, or zero for none.
func (e *Env) propTravel(id PropID) geom.Vec3 {
	if cover, ok := id.Cover(); ok && cover < len(e.Covers) {
		return e.Covers[cover].movedIn(e.Rate, e.Tick)
	}
	if id < FirstEntitySlot || e.Entities == nil {
		return geom.Vec3{}
	}
	entity := e.Entities.At(int(id), e.Tick-1)
	if entity == nil || entity.Path.Ticks == 0 {
		return geom.Vec3{}
	}
	return entity.Path.atTick(e.Tick).Sub(entity.Path.atTick(e.Tick - 1))
}

// propVelocity returns the velocity of a prop in this tick, or zero for none.
func (e *Env) propVelocity(id PropID) geom.Vec3 {
	if id == 0 {
		return geom.Vec3{}
	}
	return e.propTravel(id).Scale(float64(e.Rate))
}

// pushByProp returns how far a prop pushes a body by moving.
func (e *Env) pushByProp(body geom.Capsule, p *Prop, move geom.Vec3) (push geom.Vec3) {
	reach := body.Bounds().Grow(move.Len())
	if !reach.Overlaps(p.Bounds) || penetrates(p, body) {
		return push
	}
	first := 1.0
	e.faces = p.AppendTriangles(e.faces[:0], reach)
	for _, face := range e.faces {
		if contact, hit := body.Sweep(move.Scale(-1), face); hit && contact.Fraction < first {
			first = contact.Fraction
			push = contact.Normal.Scale(float64(contact.Normal.Dot(move) * (1 - first)))
		}
	}
	return push
}

// penetrates reports whether a prop is well inside an upright body.
func penetrates(p *Prop, body geom.Capsule) bool {
	return p.gapTo(body, body.Radius) < body.Radius-min(crushDepth, body.Radius/2)
}
