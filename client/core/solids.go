package core

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// solidBodies is the other bodies as the prediction runs into them. The server will use
// snapshots that the client does not have yet, so each body is carried on as it
// was last seen to move. One that stands still stays exactly where it is.
type solidBodies struct {
	game *message.Game

	tick      sim.Tick // of the newest whole snapshot
	published []sim.Solid
	grounded  sim.BodySet
	moves     []geom.Vec3              // of each of those, from one snapshot to the next
	lastMove  [sim.MaxBodies]geom.Vec3 // the stride that each body was last seen to take

	at     sim.Tick // of the snapshot that solids stands for
	solids []sim.Solid
}

// update takes in a newer snapshot. The one before it may be nil.
func (c *solidBodies) update(frame, before *wire.Snapshot, self sim.BodyID) {
	precision := c.game.Precision
	c.published = slices.DeleteFunc(frame.Solids(c.published[:0], precision, c.game.Kinds), func(s sim.Solid) bool { return s.ID == self })
	c.tick = frame.Tick
	c.moves = c.moves[:0]
	for _, solid := range c.published {
		c.grounded.Put(solid.ID, frame.Samples[solid.ID].Grounded)
		var stride geom.Vec3
		if now := &frame.Samples[solid.ID]; before != nil && before.Present.Has(solid.ID) && before.Samples[solid.ID].Stint == now.Stint {
			moved := precision.Unpack(now.Pose).Pos.Sub(precision.Unpack(before.Samples[solid.ID].Pose).Pos)
			stride = moved.Scale(float64(c.game.PublishEvery) / float64(frame.Tick-before.Tick))
		}
		// Two bodies that push at each other shake back and forth, and get nowhere.
		last := c.lastMove[solid.ID]
		c.lastMove[solid.ID] = stride
		if stride.Dot(last) < 0 {
			stride = geom.Vec3{}
		}
		c.moves = append(c.moves, stride)
	}
	c.reset()
}

// reset puts the bodies back where they were published.
func (c *solidBodies) reset() { c.at, c.solids = c.tick, append(c.solids[:0], c.published...) }

// extrapolate brings the bodies to the last snapshot before a tick. They stop at the
// client's own body, as they will on the server, unless a lift raises them under it.
func (c *solidBodies) extrapolate(tick sim.Tick, own geom.Capsule) {
	axis := geom.Triangle{A: own.A, B: own.B, C: own.B}
	for ; c.at+c.game.PublishEvery < min(tick, c.tick+wire.MaxInputLead); c.at += c.game.PublishEvery {
		for i, stride := range c.moves {
			solid := &c.solids[i]
			if own.Radius > 0 && stride != (geom.Vec3{}) && solid.Bounds().Grow(stride.Len()).Overlaps(own.Bounds()) {
				if contact, hit := (geom.Capsule{Segment: solid.Segment, Radius: solid.Radius + own.Radius}).Sweep(stride, axis); hit && !c.lifts(solid, contact) {
					stride = stride.Scale(contact.Fraction)
				}
			}
			solid.A, solid.B = solid.A.Add(stride), solid.B.Add(stride)
		}
	}
}

// lifts reports whether a body that runs into the client's own does so from below and
// on its feet. Only ground that rises can do that, and it stops for nobody.
func (c *solidBodies) lifts(solid *sim.Solid, contact geom.Contact) bool {
	const fromBelow = -0.5 // the Z of the contact's normal

	return contact.Normal.Z < fromBelow && c.grounded.Has(solid.ID)
}

// near reports whether any body is close enough to bear on a move of the client's own.
func (c *solidBodies) near(own geom.Capsule, travel float64) bool {
	const margin = 1 // metres, for steps up and a mover that is wider than its shape

	reach := own.Bounds().Grow(travel + margin)
	return slices.ContainsFunc(c.solids, func(s sim.Solid) bool { return s.Bounds().Overlaps(reach) })
}
