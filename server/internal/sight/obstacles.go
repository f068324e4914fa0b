package sight

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// obstacles are what stops a point that moves out from a body: the level, and the props that stand still.
type obstacles struct {
	*scenery
	layer   *level.Level
	props   []sim.Prop
	gap     float64 // metres that the point keeps from them
	metProp bool

	// section is where the level cuts one level plane near the body. One search of the level finds it for all spokes.
	section   []geom.Segment
	triangles []geom.Triangle // scratch space
}

// find takes in what blocks one thing until a tick, within a distance of a point in a body. The section is at that point's height.
func (o *obstacles) find(b *tracked, point geom.Vec3, distance float64, what level.Blocks, until sim.Tick) {
	const gap = 0.05 // metres, for a person

	o.layer = o.level.For(what)
	o.gap = float64(gap * b.kind.scale)
	o.metProp = false
	box := geom.BoxAt(point).Grow(distance + o.gap)
	o.props = o.appendStill(o.props[:0], box, what, until)
	for i := len(o.props) - 1; i >= 0; i-- {
		if b.inside(&o.props[i]) {
			o.props = slices.Delete(o.props, i, i+1)
		}
	}

	box.Min.Z = point.Z
	box.Max.Z = point.Z
	o.triangles = o.layer.Near(o.triangles[:0], box)
	o.work += sectionWork + int64(len(o.triangles)/2)
	o.section = o.section[:0]
	for i := range o.triangles {
		if cut, crosses := cutAt(&o.triangles[i], point.Z); crosses {
			o.section = append(o.section, cut)
		}
	}
}

// cutAt returns where a triangle crosses a height.
func cutAt(t *geom.Triangle, z float64) (cut geom.Segment, crosses bool) {
	alone := &t.A // the only corner on its side
	first, second := &t.B, &t.C
	a := t.A.Z > z
	b := t.B.Z > z
	c := t.C.Z > z
	switch {
	case a == b && b == c:
		return cut, false
	case a == b:
		alone, second = second, alone
	case a == c:
		alone, first = first, alone
	}
	cut.A = alone.Lerp(*first, (z-alone.Z)/(first.Z-alone.Z))
	cut.B = alone.Lerp(*second, (z-alone.Z)/(second.Z-alone.Z))
	return cut, true
}

// room returns how far a point gets in any direction, up to a length.
func (o *obstacles) room(from, dir geom.Vec3, length float64) float64 {
	if length <= o.gap {
		return max(length, 0)
	}
	o.work += stepWork
	ray := geom.Ray{Origin: from, Dir: dir}
	reach := length + o.gap
	if hit, met := o.layer.Cast(ray, reach); met {
		reach = hit.Distance
	}
	return max(o.clipToProps(ray, reach)-o.gap, 0)
}

// levelRoom is room for a level move in the plane of the section. It also returns the direction of the wall that stops it, if any.
func (o *obstacles) levelRoom(from, dir geom.Vec3, length float64) (room float64, wall geom.Vec3) {
	reach := length + o.gap
	aside := func(p *geom.Vec3) float64 { return float64((p.Y-from.Y)*dir.X) - float64((p.X-from.X)*dir.Y) }
	for i := range o.section {
		cut := &o.section[i]
		a := aside(&cut.A)
		b := aside(&cut.B)
		if a > seam && b > seam || a < -seam && b < -seam || a == b {
			continue
		}
		if ahead := cut.A.Lerp(cut.B, min(max(a/(a-b), 0), 1)).Sub(from).Dot(dir); ahead >= 0 && ahead < reach {
			reach = ahead
			wall = cut.B.Sub(cut.A)
		}
	}
	if nearer := o.clipToProps(geom.Ray{Origin: from, Dir: dir}, reach); nearer < reach {
		return max(nearer-o.gap, 0), geom.Vec3{}
	}
	return max(reach-o.gap, 0), wall.Flat().Unit()
}

func (o *obstacles) clipToProps(ray geom.Ray, reach float64) float64 {
	for i := range o.props {
		o.work += propWork
		if distance, met := o.props[i].Cast(ray, reach); met {
			reach = distance
			o.metProp = true
		}
	}
	return reach
}

// move returns where a point gets to in a straight line.
func (o *obstacles) move(from, dir geom.Vec3, length float64) geom.Vec3 {
	return from.AddScaled(dir, o.room(from, dir, length))
}

// slide returns where a level move gets to, going on along the first wall as a body does.
func (o *obstacles) slide(from, dir geom.Vec3, length float64) geom.Vec3 {
	const square = 0.2 // the sine of the angle from a wall's normal within which nothing slides

	room, wall := o.levelRoom(from, dir, length)
	stop := from.AddScaled(dir, room)
	along := wall.Dot(dir)
	if math.Abs(along) < square {
		return stop
	}
	wall = wall.Scale(math.Copysign(1, along))
	room, _ = o.levelRoom(stop, wall, length-room)
	return stop.AddScaled(wall, room)
}
