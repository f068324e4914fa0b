package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// standable reports whether a contact bears weight: ground that is not too steep,
// or a ledge whose top is no higher than highest. The round foot meets a ledge,
// such as the nose of a stair, at a slant.
func (c *collider) standable(contact surfaceContact, highest float64) bool {
	const upright = 0.005 // a normal's Z

	if contact.Normal.Z >= c.slopeCos {
		return true
	}
	if contact.Normal.Z < upright {
		return false
	}
	_, found := c.ledgeTop(contact, highest)
	return found
}

// stepRise returns how far the top of a step is above the feet of a grounded body
// that has run into it, or 0 if the contact is with a wall.
func (c *collider) stepRise(feet geom.Vec3, contact surfaceContact) float64 {
	top, found := c.ledgeTop(contact, feet.Z+c.radius+c.stepHeight)
	if !found {
		return 0
	}
	limit := c.stepHeight + geom.Slop
	if top-feet.Z > limit && top-c.floorHeight(feet) > limit {
		return 0
	}
	return max(top-feet.Z, 0)
}

// floorHeight returns the height of what a body stands on. On the nose of a stair
// that is above its feet.
func (c *collider) floorHeight(feet geom.Vec3) float64 {
	centre := feet.Up(c.radius)
	foot := geom.Capsule{Segment: geom.Segment{A: centre, B: centre}, Radius: c.radius + 2*geom.Slop}
	bounds := foot.Bounds()
	lowest := math.Inf(1)
	for _, t := range c.near(&bounds).triangles {
		point, _ := t.Closest(foot.Segment)
		if point.Dist(centre) <= foot.Radius && point.Z < centre.Z-geom.Slop {
			lowest = min(lowest, point.Z)
		}
	}
	if math.IsInf(lowest, 1) {
		return feet.Z
	}
	return lowest
}

// ledgeTop follows a steep surface up from a contact, and returns the height at which
// it ends in a ledge. It finds none above highest.
//
// A ledge is a point with a clear column over it, a quarter of the body's radius
// wide on every side. So a kerb is one, bevelled or not, and a seam in a wall is not.
// The column's round end just clears the steepest walkable ground through the point.
func (c *collider) ledgeTop(contact surfaceContact, highest float64) (top float64, found bool) {
	const maxProbes = 16

	if contact.body {
		return 0, false
	}
	radius := float64(c.radius / 4)
	lowerEnd := radius / c.slopeCos // of the column's axis, above the point
	upperEnd := max(c.height-c.radius-radius, lowerEnd)
	point := contact.Point
	for range maxProbes {
		if point.Z > highest+geom.Slop {
			break
		}
		column := geom.Capsule{Segment: geom.Segment{A: point.Up(lowerEnd), B: point.Up(upperEnd)}, Radius: radius}
		nearest := c.nearest(column, point)
		onward := nearest.Sub(point)
		if float64(onward.Z*c.slopeCos) <= float64(onward.Flat().Len()*c.slopeSin)+1e-6 {
			return point.Z, true
		}
		point = nearest
	}
	return 0, false
}

// nearest returns the point of the level or of cover that is nearest to the axis of a
// column over a base.
func (c *collider) nearest(column geom.Capsule, base geom.Vec3) geom.Vec3 {
	point := base
	distance := column.A.Dist(base)
	bounds := column.Bounds().With(base)
	near := c.near(&bounds)
	for i, t := range near.triangles {
		if near.owner(i).radius > 0 {
			continue
		}
		onTriangle, onAxis := t.Closest(column.Segment)
		if d := onTriangle.Dist(onAxis); d < distance {
			point = onTriangle
			distance = d
		}
	}
	return point
}
