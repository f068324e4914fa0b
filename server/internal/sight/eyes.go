package sight

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var (
	up   = geom.Vec3{Z: 1}
	down = geom.Vec3{Z: -1}
)

// viewpoints are where a viewer can look from until its next look.
type viewpoints struct {
	boundedHull
	// Where it will be as it draws the first and the last snapshot of that time, if it goes on as it does.
	likelyFirst, likelyLast geom.Vec3
}

// placeEyes finds where a viewer can look from, while its client draws the snapshots up to its next look.
func (c *Culler) placeEyes(b *tracked) {
	kind := b.kind
	lag := min(b.Lag, c.maxLag)
	b.lag = lag
	until := b.due + lag.Tick() + 1
	m := c.mobilityOf(b, b.due.Time()+lag, max(lag+c.step.Time()-b.Known.Time(), 0))
	b.eyesPressing = b.Pressing
	m.push = b.Push
	axis := kind.Shape.AxisEyeOf(b.Body)
	dirs := spokeDirections(heading(&b.Body))
	var reaches [spokes]float64
	leaning := m // which it cannot while it sprints, and has little time for in a dash
	leaning.speed = float64(m.speed * kind.Speed / max(kind.Speed, kind.SprintSpeed, 1))
	leaning.impulse = 0
	for i, dir := range dirs {
		reaches[i] = m.along(dir)
		if kind.Shape.LeanReach > 0 {
			reaches[i] = max(reaches[i], leaning.along(dir)+kind.Shape.LeanReach)
		}
	}
	o := &c.obstacles
	o.find(b, axis, slices.Max(reaches[:]), level.Bodies, until)

	// The floor and the ceiling are sought only where the body is, and where it is heading.
	here := c.eyeColumn(b, &m, kind.Shape.EyeOf(b.Body), b.Grounded && m.carried.Z >= 0)
	b.eyes.hull[centre] = here
	for i, dir := range dirs {
		eye := o.slide(axis, dir, reaches[i])
		b.eyes.hull[i] = columnAt(eye, here[high].Z, here[low].Z)
	}
	if b.Vel != (geom.Vec3{}) {
		b.eyes.hull[0] = c.eyeColumn(b, &m, b.eyes.hull[0][middle], false)
	}
	b.eyes.bound(here[middle])
	b.eyes.likelyFirst = c.likelyEye(b, &m, min(c.rate.Duration(lag).Seconds(), m.seconds), reaches[0])
	b.eyes.likelyLast = c.likelyEye(b, &m, m.seconds, reaches[0])
	b.eyesMetProp = o.metProp
	if c.thirdPerson {
		c.placeCameras(b, &m, until)
	}
}

// likelyEye returns where a viewer's eye is after some time, if it keeps its level velocity for up to a distance.
func (c *Culler) likelyEye(b *tracked, m *mobility, seconds, reach float64) geom.Vec3 {
	eye := b.eyes.hull[centre][middle]
	if flat := b.Vel.Flat(); flat != (geom.Vec3{}) {
		eye = c.obstacles.slide(eye, flat.Unit(), min(float64(flat.Len()*seconds), reach))
	}
	if !b.Grounded {
		ahead := &b.eyes.hull[0]
		landed := ahead[low].Z - b.kind.lowestEye + b.kind.Shape.Eye.At(b.Lowered())
		flown := eye.Z + float64(seconds*(b.Vel.Z-float64(m.gravity*seconds/2)))
		eye.Z = min(max(flown, landed), ahead[high].Z)
	}
	return eye
}

// eyeColumn returns how high and how low an eye can be at a place. onFloor says that the body's feet cannot sink there.
func (c *Culler) eyeColumn(b *tracked, m *mobility, eye geom.Vec3, onFloor bool) [heights]geom.Vec3 {
	kind := b.kind
	o := &c.obstacles
	floor := b.Pos.Z
	if !onFloor {
		floor = eye.Z - o.room(eye, down, eye.Z-b.Pos.Z+m.drop()) - o.gap
	}
	rise := m.rise(floor - b.Pos.Z)
	if b.Grounded { // it can jump before it gets to lower ground
		rise = max(rise, m.rise(0))
	}
	top := eye.Z + o.room(eye, up, b.Pos.Z+rise+kind.highestEye(&b.Body, m.seconds)-eye.Z)
	return columnAt(eye, top, min(floor+kind.lowestEye, eye.Z))
}

// placeCameras finds where a third-person camera can be. The aim can turn at once, so it can be on any side of each eye.
func (c *Culler) placeCameras(b *tracked, m *mobility, until sim.Tick) {
	radius := geom.Vec3{X: c.camera.MaxBack, Y: c.camera.MaxSide}.Len()
	eye := b.eyes.hull[centre][middle]
	kind := b.kind
	o := &c.obstacles
	o.find(b, eye, m.farthest()+kind.Shape.LeanReach+radius, level.Shots, until)

	// The tops and the bottoms of the spokes are those of a cylinder that is about as large as the sphere.
	height := float64(radius * math.Sqrt2 / 2)
	column := func(camera geom.Vec3, above, below float64) [heights]geom.Vec3 {
		return [heights]geom.Vec3{middle: camera, high: o.move(camera, up, above), low: o.move(camera, down, below)}
	}
	rise := b.eyes.hull[centre][high].Z - eye.Z
	for i, dir := range spokeDirections(heading(&b.Body)) {
		camera := o.slide(b.eyes.hull[i][middle], dir, radius)
		b.cameras.hull[i] = column(camera, rise+height, height)
	}
	b.cameras.hull[centre] = column(eye, rise+radius, radius)
	boom := b.Aim.Rotate(c.camera.Boom)
	b.cameras.hull[centre][middle] = o.move(eye, boom.Unit(), min(boom.Len(), radius))
	b.cameras.bound(b.cameras.hull[centre][middle])
	b.cameras.likelyFirst = b.cameras.hull[centre][middle]
	b.cameras.likelyLast = b.cameras.hull[0][middle]
	b.eyesMetProp = b.eyesMetProp || o.metProp
}
