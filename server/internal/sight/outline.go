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

	top, topRadius := c.furthest(up)
	bottom, bottomRadius := c.furthest(down)
	chest := b.Pos
	chest.Z = geom.Lerp(bottom.Z-bottomRadius, top.Z+topRadius, 0.65)

	// Each spoke starts in the hitbox that is furthest out that way.
	var starts [spokes]geom.Vec3
	var radii, reaches [spokes]float64
	dirs := spokeDirections(heading(&b.Body))
	around := 0.0
	for i, dir := range dirs {
		starts[i], radii[i] = c.furthest(dir)
		starts[i].Z = chest.Z
		reaches[i] = max(radii[i]+swing, tip.Sub(starts[i]).Dot(dir)) + m.along(dir)
		around = max(around, starts[i].Dist(chest)+reaches[i])
	}
	o := &c.obstacles
	o.find(b, chest, around, level.Bodies, until)

	floor := b.Pos.Z
	lowest := max(bottom.Z-bottomRadius, min(floor+o.gap, bottom.Z))
	if !b.Grounded || m.carried.Z < 0 {
		floor = chest.Z - o.room(chest, down, chest.Z-b.Pos.Z+m.drop()) - o.gap
		lowest = min(lowest, floor+o.gap)
	}
	gettingUp := kind.highestEye(&b.Body, m.seconds) - kind.Shape.Eye.At(b.Lowered())
	highest := top.Z + topRadius
	highest += o.room(top.Up(topRadius), up, max(tip.Z-highest, 0)+m.rise(floor-b.Pos.Z)+gettingUp)

	for i, dir := range dirs {
		room, _ := o.levelRoom(starts[i], dir, reaches[i])
		b.outline.hull[i] = columnAt(starts[i].AddScaled(dir, max(room, radii[i])), highest, lowest)
	}
	b.outline.hull[centre] = columnAt(chest, highest, lowest)
	b.outline.bound(top)
	b.outline.head = top
	b.outline.until = until
	b.outline.pressing = b.Pressing
	b.outline.feet = b.Pos
	b.outline.reach = max(m.farthest(), m.drop()) + kind.StepHeight
}

// furthest returns the end of the axis, and the radius, of the hitbox that reaches furthest in a direction.
func (c *Culler) furthest(dir geom.Vec3) (end geom.Vec3, radius float64) {
	most := math.Inf(-1)
	for i := range c.hitboxes {
		box := &c.hitboxes[i]
		for _, p := range [...]*geom.Vec3{&box.A, &box.B} {
			if reach := p.Dot(dir) + box.Radius; reach > most {
				most = reach
				end = *p
				radius = box.Radius
			}
		}
	}
	return end, radius
}
