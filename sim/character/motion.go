package character

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// motion is a clip before it is baked: a pose at every phase from 0 to 1.
type motion struct {
	at func(phase float64) pose // returns a pose of the caller's own

	timing           sim.Timing
	duration, stride float64
	facesAim, unbent bool
	source           sim.ClipSource

	intervals int   // between its keys, where it has no more detail than that
	clip      *clip // that it comes from, if any
	made      string
	closed    float64 // the metres by which its end was moved to make it loop
}

// madeIntervals is the detail of the motions that are made here.
const madeIntervals = 32

// poses returns some that are evenly spaced, from phase 0 to before 1.
func (m *motion) poses(count int) []pose {
	all := make([]pose, count)
	for i := range all {
		all[i] = m.at(float64(i) / float64(count))
	}
	return all
}

// with returns the motion with each pose changed.
func (m *motion) with(change func(p pose, phase float64)) *motion {
	changed := *m
	changed.at = func(phase float64) pose {
		p := m.at(phase)
		change(p, phase)
		return p
	}
	return &changed
}

func (m *motion) moved(by geom.Vec3) *motion { return m.with(func(p pose, _ float64) { p.move(by) }) }

// described returns the motion with a note of how it was made.
func (m *motion) described(how string) *motion {
	described := *m
	described.made = how
	return &described
}

// mean returns that of some point over the motion.
func (m *motion) mean(point func(pose) geom.Vec3) geom.Vec3 {
	var points []geom.Vec3
	for _, p := range m.poses(16) {
		points = append(points, point(p))
	}
	return centreOf(points)
}

func hipsOf(p pose) geom.Vec3 { return p[hips].Pos }

// still returns a motion of one pose.
func still(p pose) *motion {
	return &motion{at: func(float64) pose { return slices.Clone(p) }, duration: 1, intervals: 1}
}

// shortest is the seconds of a clip that has a single pose.
const shortest = 0.001

// play returns a clip of the file as it is.
func (r *rig) play(c *clip) *motion {
	player := r.newPlayer(c)
	return &motion{
		at:        func(phase float64) pose { return player.poseAt(geom.Lerp(c.start, c.end, phase)) },
		duration:  max(c.end-c.start, shortest),
		source:    sim.ClipSource{Name: c.source, Start: max(c.start, 0), Duration: c.end - max(c.start, 0)},
		intervals: c.intervals(),
		clip:      c,
	}
}

// held returns one pose of a motion from the file.
func (m *motion) held(phase float64) *motion {
	held := still(m.at(phase))
	held.source = sim.ClipSource{Name: m.source.Name, Start: m.source.Start + float64(phase*m.source.Duration)}
	held.clip = m.clip
	return held
}

// drift returns how far a motion takes the hips, or nothing if that is too little to be root motion.
func (r *rig) drift(m *motion) geom.Vec3 {
	drift := m.at(1)[hips].Pos.Sub(m.at(0)[hips].Pos)
	if math.Abs(drift.Z) < 0.05*r.height {
		drift.Z = 0
	}
	if drift.Flat().Len() < 0.05*r.height {
		return geom.Vec3{Z: drift.Z}
	}
	return drift
}

// inPlace takes out a steady root motion, and brings the hips over the origin if they are far from it.
func (r *rig) inPlace(m *motion) *motion {
	if drift := r.drift(m); drift != (geom.Vec3{}) {
		m = m.with(func(p pose, phase float64) { p.move(drift.Scale(-phase)) })
	}
	if aside := m.mean(hipsOf).Flat(); aside.Len() > 0.2*r.height {
		m = m.moved(aside.Scale(-1))
	}
	return m
}

// pinned takes out a root motion of any pace, by keeping the hips over the origin.
func (r *rig) pinned(m *motion) *motion {
	strays := func(p pose) bool { return p[hips].Pos.Flat().Len() > 0.25*r.height }
	if r.drift(m).Flat() == (geom.Vec3{}) && !slices.ContainsFunc(m.poses(16), strays) {
		return m
	}
	return m.with(func(p pose, _ float64) { p.move(p[hips].Pos.Flat().Scale(-1)) })
}

// gap returns how far a motion ends from where it starts.
func (r *rig) gap(m *motion) float64 { return r.apart(m.at(0), m.at(1)) }

// looped makes a motion end as it starts, by spreading the difference over its last quarter.
func (r *rig) looped(m *motion) *motion {
	const from = 0.75

	gap := r.gap(m)
	if gap < r.height/2000 {
		return m
	}
	first, last := m.at(0), m.at(1)
	loop := m.with(func(p pose, phase float64) {
		if phase <= from {
			return
		}
		share := (phase - from) / (1 - from)
		copy(p, r.assemble(func(j int) sim.JointPose {
			own := r.local(p, j)
			start := r.local(first, j)
			end := r.local(last, j)
			change := unturned.Lerp(end.Rotation.Inverse().Mul(start.Rotation), share)
			return sim.JointPose{Pos: own.Pos.AddScaled(start.Pos.Sub(end.Pos), share), Rotation: own.Rotation.Mul(change)}
		}))
	})
	loop.closed = gap
	return loop
}

// asLoop returns a clip of the file as one that plays over and over.
func (r *rig) asLoop(m *motion) *motion { return r.looped(r.inPlace(m)) }

// asAction returns a clip of the file that loops if it ends as it starts, and otherwise holds its last pose.
func (r *rig) asAction(m *motion) *motion {
	m = r.pinned(m)
	if r.gap(m) < 0.03*r.height {
		return r.looped(m)
	}
	once := *m
	once.timing = sim.Once
	return &once
}

// asAirborne returns a clip of the file for a body in the air. The body's own movement is the jump,
// so of a clip that leaves the ground itself only the pose at the top is used.
func (r *rig) asAirborne(m *motion) *motion {
	const samples = 32

	var heights []float64
	for _, p := range m.poses(samples) {
		heights = append(heights, p[hips].Pos.Z)
	}
	top := slices.Max(heights)
	if top-slices.Min(heights) > 0.12*r.height {
		m = r.pinned(m).held(float64(slices.Index(heights, top)) / samples).described("its pose at the top")
	} else {
		m = r.asAction(m)
	}
	if raised := top - r.rest[hips].Pos.Z; raised > 0.02*r.height {
		m = m.moved(geom.Vec3{Z: -raised})
	}
	return m
}

// reversed returns a gait played backwards.
func (m *motion) reversed() *motion {
	back := *m
	back.at = func(phase float64) pose { return m.at(1 - phase) }
	back.source.Reversed = !m.source.Reversed
	back.facesAim = false
	back.made = "played backwards"
	return &back
}

// holding lays the upper body of an aiming pose over a motion. The spine turns by degrees from the
// motion's hips to the pose's chest, so the weapon points ahead however the hips swing.
func (r *rig) holding(m *motion, aim pose) *motion {
	return m.with(func(p pose, _ float64) {
		own := slices.Clone(p)
		for i, j := range r.spine {
			r.orient(p, j, own[j].Rotation.Lerp(aim[j].Rotation, float64(i+1)/float64(len(r.spine))))
		}
		copy(p, r.assemble(func(j int) sim.JointPose {
			if r.isAboveChest(j) {
				return r.local(aim, j)
			}
			return r.local(p, j)
		}))
	})
}

// isAboveChest reports whether a joint is of the neck, the head, a shoulder or an arm.
func (r *rig) isAboveChest(j int) bool {
	for _, leg := range r.legs {
		if slices.Contains(r.joints[leg.upper].below, j) {
			return false
		}
	}
	return j != r.chest && slices.Contains(r.joints[r.chest].below, j)
}
