package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Lengths for a person, in metres.
const (
	limbSwing   = 0.2 // that a limb can go beyond the hitboxes before the next look
	weaponReach = 0.7 // from the eye to the tip of a weapon whose muzzle is no further out
)

// outline is the space that a body and its weapon can take up until a tick.
type outline struct {
	boundedHull
	head     geom.Vec3
	until    sim.Tick
	pressing bool // it allows for a press
	// It no longer holds if the feet get further than reach from where they were.
	feet  geom.Vec3
	reach float64
}

// placeOutline finds the outline of a body until a tick. Only its hitboxes can reach through a wall.
func (c *Culler) placeOutline(b *tracked, until sim.Tick) {
	kind := b.kind
	m := c.mobilityOf(b, until.Time(), c.step.Time())
	eye := kind.Shape.EyeOf(b.Body)
	c.work += poseWork
	c.hitboxes = kind.Shape.Place(c.hitboxes[:0], b.Pose())
	if len(c.hitboxes) == 0 {
		c.hitboxes = append(c.hitboxes, kind.Shape.Capsule(b.Pos, b.Lowered()))
	}
	swing := float64(limbSwing * kind.scale)
	tip := eye.AddScaled(b.Aim.Dir(), max(b.Muzzle.Len(), float64(weaponReach*kind.scale)))

	top, bottom := c.furthest(up)
	chest := b.Pos
	chest.Z = geom.Lerp(bottom.pos.Z-bottom.radius, top.pos.Z+top.radius, 0.65)

	// Each spoke starts in the hitbox that is furthest out that way.
	var starts [spokes]hitboxEnd
	var reaches [spokes]float64
	dirs := spokeDirections(heading(&b.Body))
	for i, dir := range dirs[:spokes/2] {
		starts[i], starts[i+spokes/2] = c.furthest(dir)
	}
	around := 0.0
	for i, dir := range dirs {
		starts[i].pos.Z = chest.Z
		reaches[i] = max(starts[i].radius+swing, tip.Sub(starts[i].pos).Dot(dir)) + m.along(dir)
		around = max(around, starts[i].pos.Dist(chest)+reaches[i])
	}
	o := &c.obstacles
	o.find(b, chest, around, level.Bodies, until)

	floor := b.Pos.Z
	lowest := max(bottom.pos.Z-bottom.radius, min(floor+o.gap, bottom.pos.Z))
	if !b.Grounded || m.carried.Z < 0 {
		floor = chest.Z - o.room(chest, down, chest.Z-b.Pos.Z+m.drop()) - o.gap
		lowest = min(lowest, floor+o.gap)
	}
	gettingUp := kind.highestEye(&b.Body, m.seconds) - kind.Shape.Eye.At(b.Lowered())
	highest := top.pos.Z + top.radius
	highest += o.room(top.pos.Up(top.radius), up, max(tip.Z-highest, 0)+m.rise(floor-b.Pos.Z)+gettingUp)

	for i, dir := range dirs {
		room, _ := o.levelRoom(starts[i].pos, dir, reaches[i])
		b.outline.hull[i] = columnAt(starts[i].pos.AddScaled(dir, max(room, starts[i].radius)), highest, lowest)
	}
	b.outline.hull[centre] = columnAt(chest, highest, lowest)
	b.outline.bound(top.pos)
	b.outline.head = top.pos
	b.outline.until = until
	b.outline.pressing = b.Pressing
	b.outline.feet = b.Pos
	b.outline.reach = max(m.farthest(), m.drop()) + kind.StepHeight
}

// hitboxEnd is an end of a hitbox's axis.
type hitboxEnd struct {
	pos    geom.Vec3
	radius float64
}

// furthest returns the ends of the hitboxes that reach furthest in a direction, and against it.
func (c *Culler) furthest(dir geom.Vec3) (with, against hitboxEnd) {
	most := math.Inf(-1)
	least := math.Inf(1)
	for i := range c.hitboxes {
		box := &c.hitboxes[i]
		near, far := &box.A, &box.B
		from, to := near.Dot(dir), far.Dot(dir)
		if from > to {
			near, far = far, near
			from, to = to, from
		}
		if to+box.Radius > most {
			most = to + box.Radius
			with = hitboxEnd{*far, box.Radius}
		}
		if from-box.Radius < least {
			least = from - box.Radius
			against = hitboxEnd{*near, box.Radius}
		}
	}
	return with, against
}
