package wire

import (
	"math"

	"github.com/hindsight/hindsight/sim"
)

// MaxBaselineAge is how many ticks older than a snapshot its baseline may be, and
// that baseline's prior too.
const MaxBaselineAge sim.Tick = 63

// nothing is the baseline of a keyframe, and the prior of a baseline that has none.
var nothing Snapshot

// baseline is what both ends hold, and a snapshot is written against: an earlier
// snapshot, and a prior one from which they can tell how each body was moving.
type baseline struct {
	*Snapshot
	// Present is the snapshot's, less the bodies that the one being written leaves out.
	Present sim.BodySet

	prior *Snapshot
	age   int32 // ticks from it to the snapshot being written; 0 for a keyframe
	gap   int32 // ticks from the prior to it; 0 for none
}

// baselineOf returns the baseline for a tick, without the snapshots that a sync cannot name.
func baselineOf(tick sim.Tick, base, prior *Snapshot) baseline {
	within := func(s *Snapshot, later sim.Tick) bool {
		return s != nil && s.Tick < later && s.Tick >= tick-MaxBaselineAge
	}
	switch {
	case !within(base, tick):
		return baseline{Snapshot: &nothing, prior: &nothing}
	case !within(prior, base.Tick):
		return baseline{base, base.Present, &nothing, int32(tick - base.Tick), 0}
	}
	return baseline{base, base.Present, prior, int32(tick - base.Tick), int32(base.Tick - prior.Tick)}
}

// shared returns the word k of the bodies whose base rows are the same for every receiver with this
// age and gap. The rest were withheld from this one, or not there, in the baseline or the prior.
func (b *baseline) shared(k int) uint64 {
	switch {
	case b.age == 0:
		return math.MaxUint64
	case b.gap == 0:
		return b.Present[k]
	}
	return b.Present[k] & b.prior.Present[k]
}

// self sets row to the base of the self row.
func (b *baseline) self(row *selfRow) {
	row.set(&b.Self, b.Tick)
	if b.gap != 0 {
		b.extrapolate(row.pos(), &b.prior.Self.Body.Pos)
		*row.climb() += (*row.climb() - b.prior.Self.Body.Vel[2]) * b.age / b.gap // by gravity
	}
}

// arms sets row, which is all zeros, to the base of the arms row.
func (b *baseline) arms(row *armsRow) {
	if b.age != 0 {
		row.set(&b.Self.Arms)
	}
}

// body sets row, which is all zeros, to the base of a body's row, and returns how the row is written.
// What of its pose was changing is busy.
func (b *baseline) body(row *bodyRow, id sim.BodyID) (*layout, busyFields) {
	if !b.Present.Has(id) {
		return &newBodyLayout, poseAndHealth
	}
	row.set(&b.Samples[id])
	if !b.prior.Present.Has(id) {
		return &bodyLayout, bodyPose
	}
	prior := &b.prior.Samples[id].Pose
	b.extrapolate(row.pos(), &prior.Pos)
	return &bodyLayout, poseChanges(&b.Samples[id].Pose, prior)
}

// extrapolate moves a position of the baseline on, as it has moved since the prior.
func (b *baseline) extrapolate(pos, prior *[3]int32) {
	for i := range pos {
		pos[i] += (pos[i] - prior[i]) * b.age / b.gap
	}
}
