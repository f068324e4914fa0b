package sim

import "github.com/hindsight/hindsight/sim/geom"

const (
	maxBumps = 6    // contacts followed in one slide; the rest of the move is lost
	maxPush  = 0.05 // metres that one contact pushes a body out of an overlap
	maxShift = 0.05 // metres sideways that a body may slip to keep its footing
)

// motion is a body partway through a tick.
type motion struct {
	pos, vel geom.Vec3
	time     float64 // seconds left
	grounded bool    // and then vel is level
	blocked  bool    // a wall got in the way
	floor    float64 // height of what it last landed on
	riding   Ride    // and that, if it is cover
}

// walk moves a grounded body, over a step if that gets it further.
func (c *collider) walk(start motion) motion {
	level := c.settle(c.slide(start), c.stepHeight)
	if !level.blocked {
		return level
	}
	// Measure the step from what the body stands on: on the nose of a stair its
	// feet hang lower than that.
	top := max(c.settle(start, maxShift).floor, start.pos.Z) + c.stepHeight
	raised := start
	raised.pos = c.rise(start.pos, top-start.pos.Z)
	stepped := c.slide(raised)
	gain := func(m motion) float64 { return m.pos.Sub(level.pos).Dot(start.vel.Unit()) }
	if gain(stepped) < geom.Slop {
		return level
	}
	stepped = c.settle(stepped, stepped.pos.Z-start.pos.Z+maxShift)
	if !stepped.grounded || stepped.floor > top+geom.Slop || gain(stepped) < geom.Slop {
		return level
	}
	return stepped
}

// settle sets a body down on ground that is within depth below it, which keeps
// it on stairs and slopes going down. With no such ground it starts to fall.
func (c *collider) settle(m motion, depth float64) motion {
	down := c.slide(motion{pos: m.pos, vel: geom.Vec3{Z: -max(depth, maxShift)}, time: 1})
	m.grounded, m.floor, m.riding = down.grounded && down.pos.Sub(m.pos).Flat().Len() <= maxShift, m.pos.Z, 0
	if m.grounded {
		m.pos, m.floor, m.riding = down.pos, down.floor, down.riding
	}
	return m
}

// slide moves a body along whatever it meets, until its time is up or it lands.
func (c *collider) slide(m motion) motion {
	var walls cone
	wish := m.vel
	// A free move is in whole steps, so that rounding the body afterwards cannot
	// edge it into a wall that it runs beside.
	move := unpackVec(packVec(m.vel.Scale(m.time), posSteps), posSteps)
	for range maxBumps {
		contact, hit := c.sweep(m.pos, move)
		if !hit {
			m.pos = m.pos.Add(move)
			break
		}
		m.pos = m.pos.AddScaled(move, contact.Fraction)
		m.time = float64(m.time * (1 - contact.Fraction))
		normal, push := contact.Normal, min(max(contact.Overlap-geom.Slop/2, 0), maxPush)

		if m.grounded && normal.Z >= c.slopeCos { // a ramp costs no speed
			move = m.vel.Scale(m.time)
			move.Z = (push - move.Dot(normal)) / normal.Z
			continue
		}
		if m.grounded { // what is too steep to walk on is upright
			normal, m.blocked = normal.Flat().Unit(), true
		}
		walls.add(normal)
		if !m.grounded && m.vel.Z <= 0 && c.bears(&walls, contact.Contact) {
			if push > 0 {
				m.pos = c.rise(m.pos, push)
			}
			m.vel, m.grounded, m.floor, m.riding = m.vel.Flat(), true, contact.Point.Z, contact.ride
			return m
		}
		m.vel = walls.clip(wish)
		move = m.vel.Scale(m.time).AddScaled(normal, push)
	}
	m.time = 0
	return m
}

// bears reports whether a falling body can stand on what it has met: ground
// that is not too steep, a ledge, or a crevice between walls, which it could
// otherwise never jump out of.
func (c *collider) bears(walls *cone, last geom.Contact) bool {
	return walls.clip(geom.Vec3{Z: -1}).Len() <= c.slopeSin || c.onLedge(last)
}

// cone is the directions that a set of walls leaves free.
type cone struct {
	normals [maxBumps]geom.Vec3
	count   int
}

func (c *cone) add(normal geom.Vec3) {
	c.normals[c.count] = normal
	c.count++
}

// clip returns the free velocity nearest to v: along a wall, along the crease
// between two, or none. It never points against v, so corners cause no jitter.
func (c *cone) clip(v geom.Vec3) geom.Vec3 {
	if c.allows(v) {
		return v
	}
	var best geom.Vec3
	consider := func(along geom.Vec3) {
		if along.Dot(along) > best.Dot(best) && c.allows(along) {
			best = along
		}
	}
	for i, normal := range c.normals[:c.count] {
		consider(v.AddScaled(normal, -v.Dot(normal)))
		for _, other := range c.normals[:i] {
			crease := normal.Cross(other).Unit()
			consider(crease.Scale(v.Dot(crease)))
		}
	}
	return best
}

func (c *cone) allows(v geom.Vec3) bool {
	for _, normal := range c.normals[:c.count] {
		if v.Dot(normal) < -1e-9 {
			return false
		}
	}
	return true
}
