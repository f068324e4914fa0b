package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var (
	up   = geom.Vec3{Z: 1}
	down = geom.Vec3{Z: -1}
)

// placeEyes finds where a viewer can look from, while its client draws the snapshots up to its next look.
func (c *Culler) placeEyes(b *tracked) {
	kind := &c.builds[b.Status.Kind]
	until := b.due + (min(b.Lag, c.maxLag) + sim.OneTick - 1).Tick()
	m := c.mobilityOf(b, until)
	m.push = b.Push
	axis := kind.Shape.AxisEyeOf(b.Body)
	o := c.obstaclesAround(axis, m.farthest()+kind.Height+kind.Shape.LeanReach, level.Bodies, until, kind)

	standing := b.Pos.Z + kind.Shape.Eye.Standing
	rise := m.rise()
	bottom := b.Pos.Z - m.drop()
	column := func(eye geom.Vec3) [heights]geom.Vec3 {
		toFloor, _ := o.room(eye, down, eye.Z-bottom)
		floor := eye.Z - toFloor - o.gap
		top := max(standing, floor+kind.Shape.Eye.Standing) + rise
		if !b.Grounded || floor > b.Pos.Z+eye.Dist(axis) { // it jumps from no ground that is higher than a slope leads to
			top = max(standing+rise, min(top, floor+kind.Shape.Eye.Standing))
		}
		return [heights]geom.Vec3{middle: eye, high: o.move(eye, up, top-eye.Z), low: eye.Up(min(floor+kind.lowestEye-eye.Z, 0))}
	}
	for i, dir := range spokeDirections(heading(&b.Body)) {
		b.eyes[i] = column(o.slide(axis, dir, m.along(dir)+kind.Shape.LeanReach))
	}
	b.eyes[centre] = column(kind.Shape.EyeOf(b.Body))
	b.eyesMetProp = o.metProp
	if c.thirdPerson {
		c.placeCameras(b, &m, until)
	}
}

// placeCameras finds where a third-person camera can be. The aim can turn at once, so it can be on any side of each eye.
func (c *Culler) placeCameras(b *tracked, m *mobility, until sim.Tick) {
	radius := geom.Vec3{X: c.camera.MaxBack, Y: c.camera.MaxSide}.Len()
	eye := b.eyes[centre][middle]
	kind := &c.builds[b.Status.Kind]
	o := c.obstaclesAround(eye, m.farthest()+kind.Height+radius, level.Shots, until, kind)

	// The tops and the bottoms of the spokes are those of a cylinder that is about as large as the sphere.
	height := float64(radius * math.Sqrt2 / 2)
	column := func(camera geom.Vec3, above, below float64) [heights]geom.Vec3 {
		return [heights]geom.Vec3{middle: camera, high: o.move(camera, up, above), low: o.move(camera, down, below)}
	}
	rise := b.eyes[centre][high].Z - eye.Z
	for i, dir := range spokeDirections(heading(&b.Body)) {
		camera := o.slide(b.eyes[i][middle], dir, radius)
		b.cameras[i] = column(camera, rise+height, height)
	}
	b.cameras[centre] = column(eye, rise+radius, radius)
	boom := b.Aim.Rotate(c.camera.Boom)
	b.cameras[centre][middle] = o.move(eye, boom.Unit(), min(boom.Len(), radius))
	b.eyesMetProp = b.eyesMetProp || o.metProp
}
