package history

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// Frame is the bodies of a room as published at one tick.
type Frame struct {
	Tick    sim.Tick
	Present sim.BodySet
	Samples []Sample // indexed by BodyID; only those in Present mean anything
	// Changes has the states that entities have taken since the frame before: at most one a tick
	// for each, the oldest first. They have every field, whoever may see it.
	Changes []Change
}

// Change is the new state of an entity, or its removal.
type Change struct {
	sim.Entity
	// SeenBy is the widest audience to which anything has changed.
	SeenBy sim.Audience
}

// Sample is one body in a Frame.
type Sample struct {
	Looks
	Pose      sim.PackedPose
	Animation sim.PublishedAnimation
}

// Looks is what everyone may know of a body besides its pose.
type Looks struct {
	sim.Status
	Team                sim.Team
	Weapon              uint8 // index into the game's weapons
	Grounded, Reloading bool
	States              sim.StateSet
}

// Body is one body between two frames.
type Body struct {
	ID sim.BodyID
	Looks
	Pose sim.Pose
}

// Fit makes room in f.Samples for every body in f.Present, keeping what is there.
func (f *Frame) Fit() {
	if extra := f.Present.End() - len(f.Samples); extra > 0 {
		f.Samples = slices.Grow(f.Samples, extra)[:f.Present.End()]
	}
}

// Pose returns the pose of a body that is present.
func (f *Frame) Pose(id sim.BodyID, precision sim.Precision) sim.Pose {
	pose := precision.Unpack(f.Samples[id].Pose)
	pose.Animation = f.Samples[id].Animation.AsOf(f.Tick).Pose()
	return pose
}

// Solids appends the living bodies of f as others run into them. The server and
// its clients both use the published poses for this, so that walking into a body
// that stands still is predicted exactly.
func (f *Frame) Solids(dst []sim.Solid, precision sim.Precision, kinds []sim.Kind) []sim.Solid {
	for id := range f.Present.All() {
		if s := &f.Samples[id]; s.Alive() && kinds[s.Kind].Shape.Radius > 0 {
			shape := &kinds[s.Kind].Shape
			pose := precision.Unpack(s.Pose)
			dst = append(dst, shape.Solid(id, pose))
		}
	}
	return dst
}

// Blend appends to dst the bodies as they stand a fraction of the way from one
// frame to the next. A body that is gone, respawned or teleported in the later
// frame holds its earlier pose; one that is new there is not shown yet.
func Blend(dst []Body, precision sim.Precision, from, to *Frame, fraction sim.Fraction) []Body {
	for id := range from.Present.All() {
		dst = slices.Grow(dst, 1)[:len(dst)+1]
		body := &dst[len(dst)-1] // filled in place, since a shot rewinds every body
		body.ID = id
		body.blend(precision, from, to, fraction)
	}
	return dst
}

// blend fills in a body that has its id, and is present in the earlier frame.
func (b *Body) blend(precision sim.Precision, from, to *Frame, fraction sim.Fraction) {
	before := &from.Samples[b.ID]
	after := before
	if fraction > 0 && to.Present.Has(b.ID) && to.Samples[b.ID].Stint == before.Stint {
		after = &to.Samples[b.ID]
	}
	b.Looks = before.Looks
	precision.UnpackBetween(&b.Pose, &before.Pose, &after.Pose, fraction.Float())
	if before.Animation.Rate != 0 {
		before.Animation.Between(&b.Pose.Animation, &after.Animation, from.Tick, to.Tick, fraction.Float())
	}
}
