package sim

import "github.com/hindsight/hindsight/sim/geom"

// touch is a contact, and what it is with.
type touch struct {
	geom.Contact
	ride Ride
	body bool
}

// plane returns the surface that was touched. Its push leaves a little overlap, so that
// rounding causes no jitter. Another body has none: [Walker.separate] parts bodies.
func (t touch) plane() plane {
	if t.body {
		return plane{normal: t.Normal}
	}
	return plane{t.Normal, min(max(t.Overlap-geom.Slop/2, 0), maxPush)}
}

// prospect is a nearby triangle that a move may meet, though not before a fraction of it.
type prospect struct {
	index    int
	earliest float64
}

// sweep returns the first contact of a body whose feet move from pos by move. Of
// those that come at once, it is the one with the triangle that is listed first.
func (c *collider) sweep(pos, move geom.Vec3) (first touch, hit bool) {
	var s stride
	s.set(pos, c.radius, c.height, move)
	near := c.near(&s.path)
	soonest := 1.0
	winner := len(near.triangles)
	try := func(i int) {
		of := near.stuff(i)
		s.body.Radius = c.radius + of.girth
		contact, ok := s.body.Sweep(move, near.triangles[i])
		if ok && (!hit || contact.Fraction < soonest || contact.Fraction == soonest && i < winner) {
			contact.Point = contact.Point.AddScaled(contact.Normal, of.girth)
			first = touch{contact, of.ride, of.girth > 0}
			soonest = contact.Fraction
			winner = i
			hit = true
		}
	}

	c.env.prospects = c.env.prospects[:0]
	for i := range near.triangles {
		switch earliest := s.earliest(&near.triangles[i], near.stuff(i).girth); {
		case earliest == 0:
			try(i)
			if soonest == 0 {
				return first, true // nothing comes sooner, and this is every step on a level floor
			}
		case earliest <= soonest:
			c.env.prospects = append(c.env.prospects, prospect{i, earliest})
		}
	}
	// The likeliest comes first, since its contact rules out most of the others.
	for later := c.env.prospects; len(later) > 0; later = later[1:] {
		for i := range later {
			if later[i].earliest < later[0].earliest {
				later[0], later[i] = later[i], later[0]
			}
		}
		if later[0].earliest > soonest {
			break
		}
		try(later[0].index)
	}
	return first, hit
}
