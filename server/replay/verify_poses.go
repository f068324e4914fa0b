package replay

import (
	"math"
	"slices"
	"sort"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// publishedPoses is the frames that the verdicts being verified can be compared with.
//
// A projectile, and a shot at the present, meet the server's exact poses. A frame has those rounded, and
// perhaps not in every tick. So it can contradict a verdict only by more than a body's slack.
type publishedPoses struct {
	header *Header
	keep   sim.Tick

	frames  []history.Frame // of the last keep ticks
	moments map[sim.Time]*publishedMoment
	stints  [sim.MaxBodies][]seenStint // oldest first
}

// publishedMoment is what the frames say of one moment.
type publishedMoment struct {
	// before and after are the bodies of the nearest frames that enclose the moment and the tick that led to it.
	before, after []history.Body
	oneTick       bool // those frames are a tick apart, so after is of the moment itself

	// scene has the bodies that live in one stint in both, and so were surely there.
	scene ballistics.Scene
}

// seenStint is the first and the last frame in which a body lived in one stint.
type seenStint struct {
	sim.Stint
	first, last sim.Tick
}

// maxSeenStints is how many of a body's stints are kept. Its counters wrap after so many.
const maxSeenStints = 256

// maxMoments is how many moments are kept, since many projectiles fly through the same ones.
const maxMoments = 1024

func (p *publishedPoses) addChunk(c *Chunk) {
	for i := range c.Frames {
		p.noteStints(&c.Frames[i])
	}
	p.frames = append(p.frames, c.Frames...)
	p.frames = slices.Delete(p.frames, 0, max(len(p.frames)-int(p.keep), 0))
	p.moments = nil
}

func (p *publishedPoses) noteStints(f *history.Frame) {
	for id := range f.Present.All() {
		sample := &f.Samples[id]
		seen := p.stints[id]
		switch {
		case !sample.Alive():
		case len(seen) > 0 && seen[len(seen)-1].Stint == sample.Stint:
			seen[len(seen)-1].last = f.Tick
		default:
			seen = slices.Delete(seen, 0, max(len(seen)+1-maxSeenStints, 0))
			p.stints[id] = append(seen, seenStint{sample.Stint, f.Tick, f.Tick})
		}
	}
}

// at returns nil unless there are frames on both sides of a moment.
func (p *publishedPoses) at(t sim.Time) *publishedMoment {
	if m, known := p.moments[t]; known {
		return m
	}
	first := p.firstFrom(t-sim.OneTick+1) - 1
	last := p.firstFrom(t)
	if first < 0 || last == len(p.frames) || first >= last {
		return nil
	}
	m := &publishedMoment{
		before:  p.blend(p.frames[first].Tick.Time()),
		after:   p.blend(p.frames[last].Tick.Time()),
		oneTick: p.frames[last].Tick-p.frames[first].Tick == 1,
	}
	m.scene.Bodies = slices.DeleteFunc(p.blend(t), func(b history.Body) bool {
		after := history.FindBody(m.after, &b)
		return history.FindBody(m.before, &b) == nil || after == nil || !after.Alive()
	})
	m.scene.Moved = history.Moves(nil, m.scene.Bodies, p.blend(t-sim.OneTick))
	if p.moments == nil || len(p.moments) == maxMoments {
		p.moments = map[sim.Time]*publishedMoment{}
	}
	p.moments[t] = m
	return m
}

// firstFrom returns the index of the first frame that is not before a moment.
func (p *publishedPoses) firstFrom(t sim.Time) int {
	return sort.Search(len(p.frames), func(i int) bool { return p.frames[i].Tick.Time() >= t })
}

// blend returns the bodies of a moment as a client draws them, or none if no frames enclose it.
func (p *publishedPoses) blend(t sim.Time) []history.Body {
	precision := p.header.Game.Precision
	switch i := p.firstFrom(t); {
	case i < len(p.frames) && p.frames[i].Tick.Time() == t:
		return history.Blend(nil, precision, &p.frames[i], &p.frames[i], 0)
	case i > 0 && i < len(p.frames) && p.frames[i-1].Tick < p.frames[i].Tick:
		from, to := &p.frames[i-1], &p.frames[i]
		return history.Blend(nil, precision, from, to, sim.Fraction((t-from.Tick.Time())/sim.Time(to.Tick-from.Tick)))
	}
	return nil
}

// slack returns how many metres a body's true hitboxes can be from those that a moment has. Both
// of its frames must have the body.
func (p *publishedPoses) slack(m *publishedMoment, body *history.Body) float64 {
	const (
		stanceError = 2.0 / 128 // of a body's reach, from rounding its crouch, prone and lean
		axes        = 1.74      // √3
	)
	precision := p.header.Game.Precision
	shape := &p.header.Game.Kinds[body.Kind].Shape
	held := &p.header.Thresholds
	halfStep := func(bits int) float64 { return math.Ldexp(math.Pi, -bits) }

	// A projectile is swept by the difference of two positions, so three are rounded in all.
	shift := 3 * (axes/2/float64(precision.PosSteps) + held.Distance)
	turn := axes * (halfStep(precision.FacingBits) + halfStep(precision.AimBits) + held.Angle.Radians())
	slack := shift + float64(shape.Reach()*(turn+stanceError))
	if !m.oneTick {
		slack += farthestEnd(shape, history.FindBody(m.before, body).Pose, history.FindBody(m.after, body).Pose)
	}
	return slack
}

// farthestEnd returns the most that an end of a hitbox differs between two poses.
func farthestEnd(shape *sim.Shape, a, b sim.Pose) (metres float64) {
	others := shape.Place(nil, b)
	for i, box := range shape.Place(nil, a) {
		metres = max(metres, box.A.Dist(others[i].A), box.B.Dist(others[i].B))
	}
	return metres
}

// mayEnclose reports whether a body stood within a prop's bounds at about a tick. A projectile can
// fly through a prop that has shut on a body.
func (p *publishedPoses) mayEnclose(bounds geom.Box, tick sim.Tick) bool {
	game := &p.header.Game
	for i := p.firstFrom((tick - game.MaxSpan()).Time()); i < len(p.frames) && p.frames[i].Tick <= tick+game.MaxSpan(); i++ {
		for _, body := range history.Blend(nil, game.Precision, &p.frames[i], &p.frames[i], 0) {
			if game.Kinds[body.Kind].Shape.Bounds(body.Pose.Pos, body.Pose.Lowered()).Overlaps(bounds) {
				return true
			}
		}
	}
	return false
}
