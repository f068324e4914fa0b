package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	stride   = 0.6 // the most metres between two probes of the ground
	maxBends = 2   // halvings of a walk round a corner
)

// canWalk reports whether the agent can walk straight from one floor point to
// another, keeping margin metres from walls and ledges.
func (b *prober) canWalk(from, to geom.Vec3, margin float64) bool {
	line := to.Sub(from).Flat()
	strides := max(math.Ceil(line.Len()/(stride*b.scale)), 1)
	step := line.Scale(1 / strides)
	for range int(strides) - 1 {
		next, ok := b.advance(from, step, margin)
		if !ok {
			return false
		}
		from = next
	}
	return b.canStride(from, to, margin)
}

// bend appends a walk that goes round what is in the way, such as the
// jamb of a door. It halves the walk no more than depth times.
func (b *prober) bend(dst []routePoint, from, to geom.Vec3, depth int) ([]routePoint, bool) {
	if depth == 0 || math.Abs(to.Z-from.Z) > b.Step {
		return dst, false
	}
	middle, ok := b.ground(from.Lerp(to, 0.5), b.Step, b.Step)
	if ok {
		middle, ok = b.fit(middle, b.Radius)
	}
	for _, leg := range [...]geom.Segment{{A: from, B: middle}, {A: middle, B: to}} {
		switch {
		case !ok:
		case b.canWalk(leg.A, leg.B, 0):
			dst = append(dst, routePoint{leg.B, walk})
		default:
			dst, ok = b.bend(dst, leg.A, leg.B, depth-1)
		}
	}
	return dst, ok
}

// advance takes one stride and returns the floor point at its end.
func (b *prober) advance(from, step geom.Vec3, margin float64) (geom.Vec3, bool) {
	rise := b.rise(step.Len())
	to, ok := b.ground(from.Add(step), rise, rise)
	if !ok || !b.canStride(from, to, margin) {
		return from, false
	}
	if margin > 0 {
		left := geom.Vec3{X: -step.Y, Y: step.X}.Unit()
		for _, side := range [...]float64{-2, 2} {
			if _, ok := b.ground(to.AddScaled(left, side*margin), b.Step, b.Step); !ok {
				return from, false
			}
		}
	}
	return to, true
}

// rise returns the most that stairs or a slope climb in a run.
func (b *prober) rise(run float64) float64 { return b.Step + float64(run*b.grade) }

func (b *prober) canStride(from, to geom.Vec3, margin float64) bool {
	return b.gradual(from, to) && b.canMove(b.capsuleAbove(from, b.stepClearance(), margin), to.Sub(from))
}

// gradual tells stairs and slopes from a ledge, by halving the way between two
// floor points until no part of it climbs more than a step.
func (b *prober) gradual(p, q geom.Vec3) bool {
	const minTread = 0.15 // metres
	climb := math.Abs(q.Z - p.Z)
	run := q.Sub(p).Flat().Len()
	if climb <= b.Step+geom.Slop {
		return true
	}
	if run < minTread || climb > b.rise(run) {
		return false
	}
	middle, ok := b.ground(p.Lerp(q, 0.5), climb, climb)
	return ok && b.gradual(p, middle) && b.gradual(middle, q)
}

// canLeap reports how the agent gets from one floor point to another at a
// different height: up and then across, or across and then down.
func (b *prober) canLeap(from, to geom.Vec3) (linkKind, bool) {
	const spare = 0.05 // metres of a jump that are not counted on
	across := to.Sub(from).Flat()
	climb := to.Z - from.Z
	switch {
	case climb > b.Step && climb <= b.Jump-spare:
		lift := min(b.stepClearance(), b.Jump-climb)
		return b.landing(to, across.Unit()), b.canMove(b.capsuleAbove(from, b.stepClearance(), 0), geom.Vec3{Z: climb}) &&
			b.canMove(b.capsuleAbove(from.Up(climb), lift, 0), across)
	case climb < -b.Step && climb >= -b.maxDrop():
		return drop, b.canMove(b.capsuleAbove(from, b.stepClearance(), 0), across) &&
			b.canMove(b.capsuleAbove(from.Add(across), b.stepClearance(), 0), geom.Vec3{Z: climb})
	}
	return walk, false
}

// landing tells a jump from a risky one, by what lies past its end. A body that
// jumps at a run cannot stop there.
func (b *prober) landing(end, heading geom.Vec3) linkKind {
	for _, past := range [...]float64{0.75, 1.5} { // metres
		p := end.AddScaled(heading, past)
		if !b.lineOfSight(end.Up(b.stepClearance()), p.Up(b.stepClearance())) {
			break
		}
		if _, ok := b.ground(p, b.stepClearance(), b.Jump); !ok {
			return riskyJump
		}
	}
	return jump
}
