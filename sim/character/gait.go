package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// asGait returns a clip of the file that moves some way, as one cycle that advances by distance and
// has the left foot foremost at phase 0. One whose feet show no stride advances by time.
func (r *rig) asGait(m *motion, way geom.Vec3) *motion {
	travel := r.drift(m).Len()
	m = r.inPlace(m)
	cycles, offset, swing := r.stepping(m, way)
	leg := r.legs[0].length(r.rest)
	if swing > 0.15*leg && cycles > 1 {
		m = m.firstOf(cycles)
		travel /= float64(cycles)
	}
	gait := *r.looped(m)
	gait.stride = travel
	if travel == 0 {
		gait.stride = r.strideOfFeet(&gait, way)
	}
	if gait.stride < 0.2*leg {
		gait.stride = 0
		return &gait
	}
	gait.timing = sim.ByDistance
	return gait.from(offset)
}

// stepping returns how many cycles of steps a motion has, at which phase of one the left foot is
// foremost, and how far the feet then are apart. Sideways it goes by the feet's heights, since a
// foot is foremost a quarter of a cycle after it is highest.
func (r *rig) stepping(m *motion, way geom.Vec3) (cycles int, offset, swing float64) {
	const samples, mostCycles = 48, 8

	axis, lag := ahead, 0.0
	if way.X == 0 {
		axis, lag = up, 0.25
	}
	poses := m.poses(samples)
	cycles = 1
	for harmonic := 1; harmonic <= mostCycles; harmonic++ {
		var sum geom.Vec3
		for i, p := range poses {
			sin, cos := cycle(float64(harmonic*i) / samples)
			sum = sum.AddScaled(geom.Vec3{X: cos, Y: sin}, r.legs[0].endOf(p).Sub(r.legs[1].endOf(p)).Dot(axis))
		}
		if size := 2 * sum.Len() / samples; size > swing {
			cycles, swing = harmonic, size
			_, offset = math.Modf(geom.Atan2(sum.Y, sum.X).Degrees()/360 + lag + 1)
		}
	}
	return cycles, offset, swing
}

// strideOfFeet returns how far the floor would have to move in a cycle to keep up with a foot that is on it.
func (r *rig) strideOfFeet(m *motion, way geom.Vec3) float64 {
	const (
		samples = 64
		planted = 0.2 // of the height to which a foot is lifted
	)
	poses := m.poses(samples)
	var paces []float64
	for _, leg := range r.legs {
		foot := []int{max(leg.end, leg.lower)}
		var heights []float64
		for _, p := range poses {
			low, _ := r.extentOf(p, up, foot)
			heights = append(heights, min(low, leg.endOf(p).Z))
		}
		limit := geom.Lerp(slices.Min(heights), slices.Max(heights), planted)
		for i, p := range poses {
			next := (i + 1) % samples
			// An ankle lags behind the floor while its foot rolls, but a point of the foot that is level with the floor does not.
			point := leg.endOf(p)
			if way.Z == 0 {
				point.Z = 0
			}
			local := p[foot[0]].Rotation.Inverse().Rotate(point.Sub(p[foot[0]].Pos))
			pace := point.Sub(poses[next][foot[0]].Point(local)).Dot(way) * samples
			if pace > 0 && (way.Z != 0 || max(heights[i], heights[next]) <= limit) {
				paces = append(paces, pace)
			}
		}
	}
	if len(paces) == 0 {
		return 0
	}
	slices.Sort(paces)
	return paces[len(paces)/2]
}

// firstOf returns the first of some cycles that a motion has.
func (m *motion) firstOf(cycles int) *motion {
	first := *m
	first.at = func(phase float64) pose { return m.at(phase / float64(cycles)) }
	first.duration /= float64(cycles)
	first.source.Duration /= float64(cycles)
	first.intervals = max(m.intervals/cycles, 1)
	return &first
}

// from returns a loop that starts at about some phase. That is rounded to a key, so that samples can fall on the keys.
func (m *motion) from(offset float64) *motion {
	keys := float64(m.intervals)
	_, offset = math.Modf(math.Round(offset*keys) / keys)
	shifted := *m
	shifted.source.Offset = offset
	shifted.at = func(phase float64) pose {
		_, phase = math.Modf(phase + offset)
		return m.at(phase)
	}
	return &shifted
}

// madeRun returns a run from a standing pose. It swings the arms unless they hold something.
func (r *rig) madeRun(standing pose, swingsArms bool) *motion {
	const (
		reach = 0.42 // of a leg, ahead and behind
		lift  = 0.28
		sink  = 0.1
	)
	leg := r.legs[0].length(standing)
	run := still(standing).with(func(p pose, phase float64) {
		_, bob := cycle(2 * phase)
		p.move(geom.Vec3{Z: -leg * (sink + float64(0.02*bob))})
		for side := range 2 {
			sin, cos := cycle(phase + float64(side)/2)
			l := &r.legs[side]
			raised := max(-sin, 0)
			target := geom.Vec3{X: p[l.upper].Pos.X, Y: p[l.upper].Pos.Y, Z: l.endOf(standing).Z}
			r.reach(p, l, target.AddScaled(ahead, reach*leg*cos).Up(float64(lift*leg*raised*raised)), ahead)
			r.orientAs(p, l.end, standing)
			if swingsArms {
				r.turn(p, r.arms[side].lower, about(left, -55))
				r.turn(p, r.arms[side].upper, about(left, 10+float64(30*cos)))
			}
		}
	})
	run.timing = sim.ByDistance
	run.duration = 0.7
	run.stride = 2 * math.Pi * reach * leg
	run.intervals = madeIntervals
	return run.described("a run on bent legs")
}
