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
	hull
	head  geom.Vec3
	until sim.Tick
	// It no longer holds if the feet get further than reach from where they were.
	feet  geom.Vec3
	reach float64
}

// placeOutline finds the outline of a body until a tick. Only its hitboxes can reach through a wall.
func (c *Culler) placeOutline(b *tracked, until sim.Tick) {
	kind := &c.builds[b.Status.Kind]
	m := c.mobilityOf(b, until)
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
	o := c.obstaclesAround(chest, m.farthest()+2*kind.Height, level.Bodies, until, kind)

	// It rises by standing up as well as by jumping.
	straighten := kind.Shape.Eye.Standing - kind.Shape.Eye.At(b.Lowered())
	if m.seconds < kind.CrouchTime {
		straighten = float64(straighten * m.seconds / kind.CrouchTime)
	}
	above, _ := o.room(top, up, max(topRadius, tip.Z-top.Z)+m.rise()+straighten)
	below, _ := o.room(chest, down, chest.Z-bottom.Z+bottomRadius+m.drop())
	highest := top.Z + max(above, topRadius)
	lowest := min(chest.Z-below, bottom.Z)
	column := func(p geom.Vec3) [heights]geom.Vec3 {
		return [heights]geom.Vec3{middle: p, high: p.Up(highest - p.Z), low: p.Up(lowest - p.Z)}
	}

	for i, dir := range spokeDirections(heading(&b.Body)) {
		end, radius := c.furthest(dir)
		end.Z = chest.Z
		room, _ := o.room(end, dir, max(radius+swing, tip.Sub(end).Dot(dir))+m.along(dir))
		b.outline.hull[i] = column(end.AddScaled(dir, max(room, radius)))
	}
	b.outline.hull[centre] = column(chest)
	b.outline.head = top
	b.outline.until = until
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
