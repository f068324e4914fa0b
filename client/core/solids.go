package core

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// solidBodies is the other bodies as the prediction runs into them. The server will use
// snapshots that the client does not have yet, so each body is extrapolated from its
// last move. One that stands still stays exactly where it is.
type solidBodies struct {
	game *message.Game

	tick      sim.Tick // of the newest whole snapshot
	published []sim.Solid
	grounded  sim.BodySet
	moves     []geom.Vec3              // of each of those, from one snapshot to the next
	lastMove  [sim.MaxBodies]geom.Vec3 // by id, even if it was not used

	at     sim.Tick // of the snapshot that solids stands for
	solids []sim.Solid
}

// update takes in a newer snapshot. The one before it may be nil.
func (b *solidBodies) update(frame, before *wire.Snapshot, self sim.BodyID) {
	precision := b.game.Precision
	b.published = frame.Solids(b.published[:0], precision, b.game.Kinds)
	b.published = slices.DeleteFunc(b.published, func(s sim.Solid) bool { return s.ID == self })
	b.tick = frame.Tick
	b.moves = b.moves[:0]
	for _, solid := range b.published {
		b.grounded.Put(solid.ID, frame.Samples[solid.ID].Grounded)
		var move geom.Vec3
		now := &frame.Samples[solid.ID]
		if before != nil && before.Present.Has(solid.ID) && before.Samples[solid.ID].Stint == now.Stint {
			moved := precision.UnpackPos(&now.Pose).Sub(precision.UnpackPos(&before.Samples[solid.ID].Pose))
			move = moved.Scale(float64(b.game.PublishEvery) / float64(frame.Tick-before.Tick))
		}
		// Two bodies that push at each other shake back and forth, and get nowhere.
		last := b.lastMove[solid.ID]
		b.lastMove[solid.ID] = move
		if move.Dot(last) < 0 {
			move = geom.Vec3{}
		}
		b.moves = append(b.moves, move)
	}
	b.reset()
}

// reset puts the bodies back where they were published.
func (b *solidBodies) reset() {
	b.at = b.tick
	b.solids = append(b.solids[:0], b.published...)
}

// extrapolate brings the bodies to the last snapshot before a tick. They stop at the
// client's own body, as they will on the server, unless a lift raises them under it.
func (b *solidBodies) extrapolate(tick sim.Tick, own geom.Capsule) {
	end := min(tick, b.tick+message.MaxInputLead)
	for ; b.at+b.game.PublishEvery < end; b.at += b.game.PublishEvery {
		for i, move := range b.moves {
			solid := &b.solids[i]
			move = b.clipMove(solid, move, own)
			solid.A = solid.A.Add(move)
			solid.B = solid.B.Add(move)
		}
	}
}

// clipMove returns as much of a body's move as the client's own body allows.
func (b *solidBodies) clipMove(solid *sim.Solid, move geom.Vec3, own geom.Capsule) geom.Vec3 {
	mayTouch := own.Radius > 0 && move != (geom.Vec3{}) && solid.Bounds().Grow(move.Len()).Overlaps(own.Bounds())
	if !mayTouch {
		return move
	}
	both := geom.Capsule{Segment: solid.Segment, Radius: solid.Radius + own.Radius}
	ownAxis := geom.Triangle{A: own.A, B: own.B, C: own.B}
	if contact, hit := both.Sweep(move, ownAxis); hit && !b.lifts(solid, contact) {
		return move.Scale(contact.Fraction)
	}
	return move
}

// lifts reports whether a body that runs into the client's own does so from below and
// on its feet. Only ground that rises can do that, and it stops for nobody.
func (b *solidBodies) lifts(solid *sim.Solid, contact geom.Contact) bool {
	const fromBelow = -0.5 // the Z of the contact's normal

	return contact.Normal.Z < fromBelow && b.grounded.Has(solid.ID)
}

// near reports whether any body is close enough to affect a move of the client's own.
func (b *solidBodies) near(own geom.Capsule, travel float64) bool {
	const margin = 1 // metres, for steps up and a mover that is wider than its shape

	reach := own.Bounds().Grow(travel + margin)
	return slices.ContainsFunc(b.solids, func(s sim.Solid) bool { return s.Bounds().Overlaps(reach) })
}
