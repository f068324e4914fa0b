package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// spokes is in how many level directions a hull reaches out.
const spokes = 8

// The heights of a column.
const (
	middle = iota
	high
	low
	heights
)

// centre is the column of a hull that is where the body is now.
const centre = spokes

// hull is a region: a column of three points at the end of each spoke, anticlockwise, and one at the centre.
// No wall is between those and the body.
type hull [spokes + 1][heights]geom.Vec3

// extremes returns the spokes of a hull that end furthest along a level direction and against it.
func (h *hull) extremes(dir geom.Vec3) (most, least int) {
	highest := math.Inf(-1)
	lowest := math.Inf(1)
	for i := range spokes {
		along := float64(h[i][middle].X*dir.X) + float64(h[i][middle].Y*dir.Y)
		if along > highest {
			highest = along
			most = i
		}
		if along < lowest {
			lowest = along
			least = i
		}
	}
	return most, least
}

// spokeDirections returns the directions of a hull's spokes. The first is given.
func spokeDirections(first geom.Vec3) (dirs [spokes]geom.Vec3) {
	dirs[0] = first
	for i := 1; i < spokes; i++ {
		last := dirs[i-1]
		dirs[i] = geom.Vec3{X: last.X - last.Y, Y: last.X + last.Y}.Scale(math.Sqrt2 / 2)
	}
	return dirs
}

// heading returns the level direction in which a body moves, or else that in which it aims.
func heading(b *sim.Body) geom.Vec3 {
	if flat := b.Vel.Flat(); flat.Len() > 1 {
		return flat.Unit()
	}
	return geom.Aim{Yaw: b.Aim.Yaw}.Dir()
}

// obstacles are what stops a point that moves out from a body.
type obstacles struct {
	scenery *scenery
	level   *level.Level
	props   []sim.Prop
	gap     float64 // metres that the point keeps from them
	metProp bool
}

// obstaclesAround returns the level and the props within a distance of a point that block one thing until a tick.
func (c *Culler) obstaclesAround(point geom.Vec3, distance float64, what level.Blocks, until sim.Tick, kind *build) obstacles {
	const gap = 0.05 // metres, for a person

	c.still = c.appendStill(c.still[:0], geom.BoxAt(point).Grow(distance), what, until)
	props := c.still[:0]
	for i := range c.still {
		if !c.still[i].Contains(point) { // one that has shut on a body is not there for it
			props = append(props, c.still[i])
		}
	}
	return obstacles{scenery: &c.scenery, level: c.level.For(what), props: props, gap: float64(gap * kind.scale)}
}

// room returns how far a point gets along a direction, up to a length, and the normal of the level where that stops it.
func (o *obstacles) room(from, dir geom.Vec3, length float64) (room float64, normal geom.Vec3) {
	if length <= 0 {
		return 0, normal
	}
	o.scenery.work += stepWork
	ray := geom.Ray{Origin: from, Dir: dir}
	reach := length + o.gap
	if hit, met := o.level.Cast(ray, reach); met {
		reach = hit.Distance
		normal = hit.Normal
	}
	for i := range o.props {
		o.scenery.work += propWork
		if distance, met := o.props[i].Cast(ray, reach); met {
			reach = distance
			normal = geom.Vec3{}
			o.metProp = true
		}
	}
	return max(reach-o.gap, 0), normal
}

// move returns where a point gets to in a straight line.
func (o *obstacles) move(from, dir geom.Vec3, length float64) geom.Vec3 {
	room, _ := o.room(from, dir, length)
	return from.AddScaled(dir, room)
}

// slide is move, and goes on along the first wall, as a body does.
func (o *obstacles) slide(from, dir geom.Vec3, length float64) geom.Vec3 {
	const square = 0.2 // the sine of the angle from a wall's normal within which nothing slides

	room, normal := o.room(from, dir, length)
	stop := from.AddScaled(dir, room)
	along := dir.AddScaled(normal, -dir.Dot(normal))
	if normal == (geom.Vec3{}) || along.Len() < square {
		return stop
	}
	return o.move(stop, along.Unit(), length-room)
}
