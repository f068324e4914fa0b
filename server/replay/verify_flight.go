package replay

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// flightCheck checks the verdicts of projectiles against the frames before them.
type flightCheck struct {
	header  *Header
	tracer  *ballistics.Tracer
	scenery *scenery
	stints  [sim.MaxBodies][]seenStint // oldest first
	path    verdict.Path
}

// seenStint is the first and the last frame in which a body lived in one stint.
type seenStint struct {
	sim.Stint
	first, last sim.Tick
}

// maxSeenStints is how many of a body's stints are kept. Its counters wrap after so many.
const maxSeenStints = 256

func (c *flightCheck) frame(f *history.Frame) {
	for id := range f.Present.All() {
		sample := &f.Samples[id]
		seen := c.stints[id]
		switch {
		case !sample.Alive():
		case len(seen) > 0 && seen[len(seen)-1].Stint == sample.Stint:
			seen[len(seen)-1].last = f.Tick
		default:
			seen = slices.Delete(seen, 0, max(len(seen)+1-maxSeenStints, 0))
			c.stints[id] = append(seen, seenStint{sample.Stint, f.Tick, f.Tick})
		}
	}
}

// verify returns how a shot of projectiles differs from its record, or else nothing.
func (c *flightCheck) verify(v *verdict.Verdict) (problem string) {
	if problem := c.scenery.checkMet(v); problem != "" {
		return problem
	}
	game := &c.header.Game
	for i := range v.Bullets {
		b := &v.Bullets[i]
		c.path = verdict.Fly(c.path[:0], v, b, &game.Weapons[v.Weapon].Projectile, game.TickRate, b.Landed)
		lastStep := geom.Segment{A: c.path[max(len(c.path)-2, 0)].Pos, B: c.path[len(c.path)-1].Pos}
		if off := lastStep.Nearest(b.End).Dist(b.End); !isRounding(off, b.End.Len()) {
			return fmt.Sprintf("bullet %d was recorded as ending %v m from where it now flies", i, float32(off))
		}
		if problem := c.scenery.checkFlight(c.tracer, v, b); problem != "" {
			return fmt.Sprintf("bullet %d %s", i, problem)
		}
		if i != int(v.Target.Bullet) || v.Target.Relation != verdict.Unreached || v.TargetBody() == nil {
			continue
		}
		at := c.path[c.path.Index(v.Target.Time)].Pos
		gap := c.tracer.Gap(geom.Segment{A: at, B: at}, v.TargetBody())
		if !isRounding(math.Abs(gap-v.Target.Gap), gap) {
			return fmt.Sprintf("it was recorded as %v m from body %d when that was gone, and now is %v m from it",
				float32(v.Target.Gap), v.Target.Body, float32(gap))
		}
	}
	return c.stintEnd(v)
}

// isRounding reports whether a difference can come from storing a length in 32 bits. NaN cannot.
func isRounding(difference, length float64) bool { return difference <= 1e-3+float64(1e-6*length) }

// stintEnd returns how the frames contradict a verdict on when its target was gone, or else nothing.
func (c *flightCheck) stintEnd(v *verdict.Verdict) (problem string) {
	ended := v.Target.Ended
	body := v.TargetBody()
	if ended.Cause == verdict.NotEnded || ended.Cause == verdict.RoundEnded || body == nil {
		return ""
	}
	tick := ended.Time.Tick()
	for _, seen := range slices.Backward(c.stints[body.ID]) {
		if seen.first > tick {
			continue
		}
		// A stint that began and ended between two frames is in none.
		if seen.Stint == body.Stint && (seen.last > tick || seen.last < tick-c.header.Game.PublishEvery) {
			return fmt.Sprintf("body %d was recorded as gone in tick %d, and is last seen alive there in tick %d", body.ID, tick, seen.last)
		}
		break
	}
	return ""
}
