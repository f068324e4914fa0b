package sim

import "github.com/hindsight/hindsight/sim/geom"

const (
	maxBumps = 10   // contacts followed in one move; the rest of the move is lost
	maxPush  = 0.05 // metres that one contact pushes a body out of an overlap
)

// motion is a body partway through a tick.
type motion struct {
	pos, vel geom.Vec3
	time     float64 // seconds left
	grounded bool    // and then vel is level
	riding   PropID  // the prop that it last landed on

	steering geom.Vec3 // the part of vel that this tick's input added
}

// wholeMove returns the move that is left, in whole steps of a body's position.
// Rounding the body afterwards then cannot edge it into a wall that it runs beside.
func (m *motion) wholeMove() geom.Vec3 {
	return unpackVec(packVec(m.vel.Scale(m.time), posSteps), posSteps)
}

// slide moves a body through the air along whatever it meets, until its time is up
// or it lands. It can land on a ledge that is up to grab metres above its feet.
func (c *collider) slide(m motion, grab float64) motion {
	var surfaces clipPlanes
	var walls clipPlanes // those of them that bear no weight, as if they were upright
	wish := m.vel
	move := m.wholeMove()
	for range maxBumps {
		contact, hit := c.sweep(m.pos, move)
		if !hit {
			m.pos = m.pos.Add(move)
			break
		}
		made := move.Scale(contact.Fraction)
		m.pos = m.pos.Add(made)
		m.time = float64(m.time * (1 - contact.Fraction))
		surfaces.moved(made)
		surfaces.add(contact.plane())

		standable := c.standable(contact, m.pos.Z+grab)
		if m.vel.Z <= 0 && (standable || c.wedged(&surfaces)) {
			return c.land(m, contact)
		}
		if !standable && contact.Normal.Z > -minCeilingTilt {
			walls.add(contact.plane().asWall())
		}
		// Neither speed toward a steep slope nor air control may turn into height.
		drift := wish.Flat().Sub(m.steering)
		m.vel = surfaces.clip(walls.clip(drift).Add(walls.clip(m.steering)).Up(wish.Z))
		move = m.vel.Scale(m.time).Add(surfaces.pushOut())
	}
	m.time = 0
	return m
}

// land ends a fall on a contact.
func (c *collider) land(m motion, contact surfaceContact) motion {
	if push := contact.plane().push; push > 0 {
		m.pos = c.rise(m.pos, push)
	}
	m.vel = m.vel.Flat()
	m.grounded = true
	m.riding = contact.ride
	return m
}

// wedged reports whether surfaces leave no way down that is steeper than walkable
// ground. Such a crevice bears weight, or a body could never jump out of it.
func (c *collider) wedged(surfaces *clipPlanes) bool {
	return surfaces.clip(geom.Vec3{Z: -1}).Len() <= c.slopeSin
}
