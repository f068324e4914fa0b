package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// baker turns motions into clips, with as few samples in each track as keep the hitboxes true.
type baker struct {
	rig    *rig
	boxes  []sim.Hitbox
	levers []float64 // for each joint, how far away the hitboxes that it turns reach
	budget float64   // metres
}

func newBaker(r *rig, boxes []sim.Hitbox) *baker {
	const budget = 0.002 // of the height
	b := &baker{rig: r, boxes: boxes, levers: make([]float64, len(r.joints)), budget: max(budget*r.height, 4.0/sim.PositionSteps)}
	for _, box := range boxes {
		lever := max(box.Standing.A.Len(), box.Standing.B.Len(), box.Radius)
		for j := int(box.Joint); j != none; j = r.joints[j].parent {
			b.levers[j] = max(b.levers[j], lever)
			lever += r.local(r.rest, j).Pos.Len()
		}
	}
	for j := range b.levers {
		b.levers[j] = max(b.levers[j], r.height/12) // for a joint that only holds a weapon, or moves skin
	}
	return b
}

// bake returns a clip, and the most that it errs by at the phases that it was made from.
func (b *baker) bake(m *motion) (clip sim.Clip, worst float64) {
	const perKey, fewest = 2, 48

	intervals := min(m.intervals, sim.MaxSamples-1)
	count := intervals * max(min(perKey, (sim.MaxSamples-1)/intervals), fewest/intervals)
	if m.intervals == 1 && m.clip == nil {
		count = 1
	}
	poses := make([]pose, count+1)
	for i := range poses {
		poses[i] = m.at(float64(i) / float64(count))
	}
	curves := make([]curve, len(b.rig.joints))
	for j := range curves {
		curves[j] = b.curveOf(poses, j)
	}

	clip = sim.Clip{Timing: m.timing, Duration: m.duration, Stride: m.stride, FacesAim: m.facesAim, Unbent: m.unbent, Source: m.source}
	clip.Tracks = make([]sim.Track, len(curves))
	choices := intervalChoices(intervals, count)
	sample := func(tolerance float64) (samples int) {
		for j, c := range curves {
			clip.Tracks[j] = sim.Track{Rotations: c.rotations(choices, tolerance/b.levers[j]), Positions: c.positions(choices, tolerance)}
			samples += len(clip.Tracks[j].Rotations) + len(clip.Tracks[j].Positions)
		}
		return samples
	}
	// The errors of a chain of joints add up, but seldom all at once, so the tolerance starts wide.
	const tighter = 0.65
	tolerance := 0.6 * b.budget
	samples := sample(tolerance)
	worst = b.errorOf(&clip, poses)
	for worst > b.budget && samples <= maxClipSamples && tolerance > b.budget/6 {
		tolerance *= tighter
		samples = sample(tolerance)
		worst = b.errorOf(&clip, poses)
	}
	for samples > maxClipSamples && tolerance < 100*b.rig.height {
		tolerance /= tighter
		samples = sample(tolerance)
		worst = b.errorOf(&clip, poses)
	}
	return clip, worst
}

// maxClipSamples keeps a long or jerky clip to about 16 KB, at the cost of a larger error.
const maxClipSamples = 3500

// intervalChoices returns the numbers of intervals to try, in rising order. Among them are those whose
// samples fall on the keys, which alone follow a sharp turn.
func intervalChoices(keys, most int) []int {
	choices := []int{0, keys / 4, keys / 3, keys / 2, keys, 2 * keys, 3 * keys, most}
	for n := 2; n < most; n += max(n/3, 1) {
		choices = append(choices, n)
	}
	slices.Sort(choices)
	return slices.DeleteFunc(slices.Compact(choices), func(n int) bool { return n > most })
}

// curve is one joint relative to its parent, at many evenly spaced phases.
type curve []sim.JointPose

func (b *baker) curveOf(poses []pose, j int) curve {
	c := make(curve, len(poses))
	before := unturned
	for i, p := range poses {
		c[i] = b.rig.local(p, j)
		if q := c[i].Rotation; dot(q, before) < 0 {
			c[i].Rotation = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
		}
		before = c[i].Rotation
	}
	return c
}

// at returns sample i of a track that has some intervals.
func (c curve) at(i, intervals int) sim.JointPose {
	if intervals == 0 {
		return c[0]
	}
	index, rest := i*(len(c)-1)/intervals, i*(len(c)-1)%intervals
	if rest == 0 {
		return c[index]
	}
	share := float64(rest) / float64(intervals)
	return sim.JointPose{Pos: c[index].Pos.Lerp(c[index+1].Pos, share), Rotation: c[index].Rotation.Lerp(c[index+1].Rotation, share)}
}

// fewest returns the samples of the first choice of intervals that stays close to the curve, or of the last.
func (c curve) fewest(choices []int, isClose func(a, b sim.JointPose) bool) (samples curve) {
	for _, intervals := range choices {
		samples = samples[:0]
		for i := range intervals + 1 {
			samples = append(samples, c.at(i, intervals))
		}
		follows := true
		for i := 0; i < len(c) && follows; i++ {
			follows = isClose(samples.at(i, min(intervals, 1)*(len(c)-1)), c[i])
		}
		if follows {
			break
		}
	}
	return samples
}

func (c curve) rotations(choices []int, radians float64) (packed [][4]int16) {
	pack := func(x float64) int16 { return int16(math.Round(x * sim.RotationSteps)) }
	before := unturned
	for _, sample := range c.fewest(choices, func(a, b sim.JointPose) bool { return angleBetween(a.Rotation, b.Rotation) <= radians }) {
		q := sample.Rotation
		if dot(q, before) < 0 {
			q = geom.Quat{X: -q.X, Y: -q.Y, Z: -q.Z, W: -q.W}
		}
		packed = append(packed, [4]int16{pack(q.X), pack(q.Y), pack(q.Z), pack(q.W)})
		before = q
	}
	return packed
}

func (c curve) positions(choices []int, metres float64) (packed [][3]int32) {
	pack := func(x float64) int32 { return int32(math.Round(min(max(x*sim.PositionSteps, -1e9), 1e9))) }
	for _, sample := range c.fewest(choices, func(a, b sim.JointPose) bool { return a.Pos.Dist(b.Pos) <= metres }) {
		packed = append(packed, [3]int32{pack(sample.Pos.X), pack(sample.Pos.Y), pack(sample.Pos.Z)})
	}
	return packed
}

// errorOf returns how far a clip puts the end of a hitbox from where some evenly spaced poses have it.
func (b *baker) errorOf(clip *sim.Clip, poses []pose) (worst float64) {
	for i, want := range poses {
		worst = max(worst, b.errorAt(clip, float64(i)/float64(len(poses)-1), want))
	}
	return worst
}

// errorBeforeKeys looks just before some number of keys, where a clip whose keys step is farthest from its samples.
func (b *baker) errorBeforeKeys(clip *sim.Clip, m *motion, keys int) (worst float64) {
	keys = min(keys, m.intervals, sim.MaxSamples)
	for i := range keys {
		key := (i + 1) * m.intervals / keys
		phase := (float64(key) - 0.01) / float64(m.intervals)
		worst = max(worst, b.errorAt(clip, phase, m.at(phase)))
	}
	return worst
}

func (b *baker) errorAt(clip *sim.Clip, phase float64, want pose) (worst float64) {
	got := b.rig.assemble(func(j int) sim.JointPose { return clip.Tracks[j].At(phase) })
	for k := range b.boxes {
		box := &b.boxes[k]
		for _, end := range [...]geom.Vec3{box.Standing.A, box.Standing.B} {
			worst = max(worst, got[box.Joint].Point(end).Dist(want[box.Joint].Point(end)))
		}
	}
	return worst
}
