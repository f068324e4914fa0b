package sim

import "github.com/hindsight/hindsight/sim/geom"

// plane is a surface that a body is against. A move must go at least push metres along its normal.
type plane struct {
	normal geom.Vec3
	push   float64
}

// asWall returns the wall that stands where p does.
func (p plane) asWall() plane { return plane{p.normal.Flat().Unit(), p.push} }

// clipPlanes is the planes that a move has run into, which its velocity is clipped against.
type clipPlanes struct {
	planes [maxBumps]plane
	count  int
}

func (c *clipPlanes) add(wall plane) {
	c.planes[c.count] = wall
	c.count++
}

// clip returns the free velocity nearest to v: along a wall, along the crease
// between two, or none. It never points against v, so corners cause no jitter.
func (c *clipPlanes) clip(v geom.Vec3) geom.Vec3 {
	if c.allows(v) {
		return v
	}
	var best geom.Vec3
	consider := func(along geom.Vec3) {
		if along.Dot(along) > best.Dot(best) && c.allows(along) {
			best = along
		}
	}
	for i, wall := range c.planes[:c.count] {
		consider(v.AddScaled(wall.normal, -v.Dot(wall.normal)))
		for _, other := range c.planes[:i] {
			crease := wall.normal.Cross(other.normal).Unit()
			consider(crease.Scale(v.Dot(crease)))
		}
	}
	return best
}

func (c *clipPlanes) allows(v geom.Vec3) bool {
	for _, wall := range c.planes[:c.count] {
		if v.Dot(wall.normal) < -1e-9 {
			return false
		}
	}
	return true
}

// pushOut returns a move that pushes a body out of each wall and into no other. In a
// sharp corner, a move along one wall's normal would be stopped by the other wall.
func (c *clipPlanes) pushOut() (move geom.Vec3) {
	for _, wall := range c.planes[:c.count] {
		missing := wall.push - move.Dot(wall.normal)
		if wall.push == 0 || missing <= 0 {
			continue
		}
		dir := c.clip(wall.normal).Unit()
		if gain := dir.Dot(wall.normal); gain > 0 {
			move = move.AddScaled(dir, min(missing/gain, maxPush))
		}
	}
	return move
}

// moved takes a move that a body has made off the walls' pushes.
func (c *clipPlanes) moved(move geom.Vec3) {
	for i := range c.planes[:c.count] {
		wall := &c.planes[i]
		wall.push = max(wall.push-max(move.Dot(wall.normal), 0), 0)
	}
}
