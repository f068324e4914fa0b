package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// numDirections is the number of directions in which the agent looks around.
const numDirections = 16

func direction(i int) geom.Angle { return geom.Angle(i) * (geom.QuarterTurn / (numDirections / 4)) }

// surface is the side of a triangle that a ray ends on.
type surface uint8

const (
	noSurface surface = iota // it escapes, or ends on the sky
	front
	back
)

// surroundings is what rays from the agent's head end on.
type surroundings struct {
	fronts, backs int     // of the level rays
	distance      float64 // their mean length, with 0 for each that escapes
	overhead      surface
}

func (o surroundings) inSolid() bool { return o.backs == numDirections && o.overhead == back }

func (b *prober) surroundings(feet geom.Vec3) (view surroundings) {
	head := feet.Up(b.Height - b.Radius)
	for i := range numDirections {
		// Off the axes, so that no ray runs along a wall or a seam.
		side, distance := b.look(geom.Ray{Origin: head, Dir: geom.Aim{Yaw: direction(i) + direction(1)/3}.Dir()})
		view.distance += float64(distance / numDirections)
		switch side {
		case front:
			view.fronts++
		case back:
			view.backs++
		case noSurface:
		}
	}
	view.overhead, _ = b.look(geom.Ray{Origin: head, Dir: geom.Vec3{Z: 1}})
	return view
}

func (b *prober) look(ray geom.Ray) (surface, float64) {
	hit, ok := b.level.Cast(ray, math.Inf(1))
	switch {
	case !ok || b.sky.IsHit(ray, hit):
		return noSurface, 0
	case hit.Normal.Dot(ray.Dir) < 0:
		return front, hit.Distance
	}
	return back, hit.Distance
}
