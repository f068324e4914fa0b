package native

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// alwaysNear is how many of the nearest bodies are near whatever the budget, and how many of those nearest to the aim.
	alwaysNear = 4
	// aimCone is the sine of the angle, 10°, within which a body counts as aimed near.
	aimCone = 0.174
	// touchGap is the metres between two bodies within which one may run into the other before it could become near.
	touchGap = 2
	// fightPeriods is for how many periods, at least, a body that has hurt the client or been hurt by it stays near.
	fightPeriods = 32
	// metresPerSine ranks a body by its angle from the aim: each degree counts as about a metre of distance.
	metresPerSine = 57
	// nearBonus scales the rank of a body that is near already, so that two do not keep changing places.
	nearBonus = 0.7
)

// interest knows which bodies matter most to one client.
type interest struct {
	near                 sim.BodySet // as last chosen
	fought, foughtBefore sim.BodySet // in this stretch of fightPeriods, and in the one before
	periods              int
}

// choose returns the bodies that are to be near: quota of those that are shown, or more if more must be.
func (in *interest) choose(game *message.Game, frame *history.Frame, shown sim.BodySet, viewer sim.BodyID, quota int) sim.BodySet {
	in.periods++
	if in.periods%fightPeriods == 0 {
		in.foughtBefore = in.fought
		in.fought = sim.BodySet{}
	}
	if quota >= shown.Len() {
		in.near = shown
		return shown
	}

	var eye sim.Pose // of a client with no body to look from, the level's origin
	var reach float64
	if frame.Present.Has(viewer) {
		eye = game.Precision.Unpack(frame.Samples[viewer].Pose)
		reach = game.Kinds[frame.Samples[viewer].Kind].Shape.Radius + touchGap
	}
	aim := eye.Aim.Dir()
	near := shown.And(in.fought.Or(in.foughtBefore))
	var byDistance, byAim shortlist
	var byEither ranking
	for id := range shown.All() {
		sample := &frame.Samples[id]
		to := game.Precision.UnpackPos(&sample.Pose).Sub(eye.Pos)
		distance := to.Len()
		bonus := 1.0
		if in.near.Has(id) {
			bonus = nearBonus
		}
		rank := distance
		if sample.Alive() {
			byDistance.add(id, distance*bonus)
			if distance*bonus < reach+game.Kinds[sample.Kind].Shape.Radius {
				near.Put(id, true)
			}
		}
		if sample.Alive() && to.Dot(aim) > 0 {
			sine := to.Cross(aim).Len() / distance
			rank = min(rank, sine*metresPerSine)
			if sine*bonus < aimCone {
				byAim.add(id, sine*bonus)
			}
		}
		byEither.add(id, rank*bonus)
	}
	near = near.Or(byDistance.bodies()).Or(byAim.bodies())
	byEither.drop(near)
	near = near.Or(byEither.first(quota - near.Len()))
	in.near = near
	return near
}

// entryOf orders bodies by a number that is not negative. It is that number's high bits, and then the id.
func entryOf(id sim.BodyID, rank float64) uint32 {
	return math.Float32bits(float32(rank))&^math.MaxUint8 | uint32(id)
}

// shortlist keeps the alwaysNear bodies with the least numbers.
type shortlist struct {
	entries [alwaysNear]uint32 // in rising order
	count   int
}

func (l *shortlist) add(id sim.BodyID, rank float64) {
	entry := entryOf(id, rank)
	if l.count == alwaysNear && entry > l.entries[alwaysNear-1] {
		return
	}
	l.count = min(l.count+1, alwaysNear)
	i := l.count - 1
	for ; i > 0 && entry < l.entries[i-1]; i-- {
		l.entries[i] = l.entries[i-1]
	}
	l.entries[i] = entry
}

func (l *shortlist) bodies() (bodies sim.BodySet) {
	for _, entry := range l.entries[:l.count] {
		bodies.Put(sim.BodyID(entry), true)
	}
	return bodies
}

// ranking keeps the entries of any number of bodies.
type ranking struct {
	entries [sim.MaxBodies]uint32
	count   int
}

func (r *ranking) add(id sim.BodyID, rank float64) {
	r.entries[r.count] = entryOf(id, rank)
	r.count++
}

// drop takes some bodies out.
func (r *ranking) drop(bodies sim.BodySet) {
	r.count = len(slices.DeleteFunc(r.entries[:r.count], func(entry uint32) bool { return bodies.Has(sim.BodyID(entry)) }))
}

// first returns the bodies with the n least numbers. It is a quickselect, since their order does not matter.
func (r *ranking) first(n int) (bodies sim.BodySet) {
	n = min(max(n, 0), r.count)
	for low, high := 0, r.count; low < n && n < high; {
		if pivot := low + partition(r.entries[low:high]); pivot < n {
			low = pivot + 1
		} else {
			high = pivot
		}
	}
	for _, entry := range r.entries[:n] {
		bodies.Put(sim.BodyID(entry), true)
	}
	return bodies
}

// partition puts the middle entry after those that are less and before the rest, and returns its new index.
func partition(entries []uint32) (index int) {
	last := len(entries) - 1
	pivot := entries[last/2]
	entries[last/2] = entries[last]
	for i, entry := range entries[:last] {
		entries[i] = entries[index]
		entries[index] = entry
		if entry < pivot {
			index++
		}
	}
	entries[last] = entries[index]
	entries[index] = pivot
	return index
}
