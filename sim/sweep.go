package sim

import "github.com/hindsight/hindsight/sim/geom"

// surfaceContact is a contact, and what it is with.
type surfaceContact struct {
	geom.Contact
	ride PropID // the prop, if it is with one
	body bool   // it is with another body
}

// plane returns the surface that was touched. Its push leaves a little overlap, so that
// rounding causes no jitter. Another body has none: [Walker.separate] pushes bodies apart.
func (t surfaceContact) plane() plane {
	if t.body {
		return plane{normal: t.Normal}
	}
	return plane{t.Normal, min(max(t.Overlap-geom.Slop/2, 0), maxPush)}
}

// candidate is a nearby triangle that a move may meet, though not before a fraction of it.
type candidate struct {
	index    int
	earliest float64
}

// sweep returns the first contact of a body whose feet move from pos by move. Of
// those that come at once, it is the one with the triangle that is listed first.
func (c *collider) sweep(pos, move geom.Vec3) (first surfaceContact, hit bool) {
	var s sweepBounds
	s.reset(pos, c.radius, c.height, move)
	near := c.near(&s.path)
	soonest := 1.0
	winner := len(near.triangles)
	try := func(i int) {
		owner := near.owner(i)
		s.body.Radius = c.radius + owner.radius
		contact, ok := s.body.Sweep(move, near.triangles[i])
		sooner := contact.Fraction < soonest || contact.Fraction == soonest && i < winner
		if ok && (!hit || sooner) {
			contact.Point = contact.Point.AddScaled(contact.Normal, owner.radius)
			first = surfaceContact{Contact: contact, ride: owner.ride, body: owner.radius > 0}
			soonest = contact.Fraction
			winner = i
			hit = true
		}
	}

	c.env.candidates = c.env.candidates[:0]
	for i := range near.triangles {
		earliest := s.earliest(&near.triangles[i], near.owner(i).radius)
		switch {
		case earliest == 0:
			try(i)
			if soonest == 0 {
				return first, true // nothing comes sooner, and this is every step on a level floor
			}
		case earliest <= soonest:
			c.env.candidates = append(c.env.candidates, candidate{i, earliest})
		}
	}
	// The likeliest comes first, since its contact rules out most of the others.
	for later := c.env.candidates; len(later) > 0; later = later[1:] {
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
