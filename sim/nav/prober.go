package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/sky"
)

// clearance is the metres kept between the agent and walls.
const clearance = 0.02

func downFrom(p geom.Vec3) geom.Ray { return geom.Ray{Origin: p, Dir: geom.Vec3{Z: -1}} }

// prober answers what the agent can do in the level. It stands on the point
// beneath its axis, and its capsule starts a step above that, so nothing lower is an
// obstacle. A prober is not safe for concurrent use, but copies with their own near are.
type prober struct {
	Agent
	level      *level.Level
	sky        *sky.Sky
	skyFloor   bool            // the floor of the sky can be stood on
	scale      float64         // of lengths that are given for a person
	minNormalZ float64         // of a walkable surface
	grade      float64         // the steepest rise for each metre of run
	near       []geom.Triangle // scratch
}

func newProber(l *level.Level, agent Agent) prober {
	agent = agent.in(l)
	sin, cos := agent.MaxSlope.SinCos()
	return prober{
		Agent:      agent,
		level:      l,
		sky:        sky.Find(l),
		skyFloor:   true,
		scale:      agent.scale(),
		minNormalZ: cos,
		grade:      sin / max(cos, 0.1),
	}
}

// capsuleAbove returns the part of the agent that is above the height lift.
func (b *prober) capsuleAbove(feet geom.Vec3, lift, margin float64) geom.Capsule {
	return geom.Upright(feet.Up(lift), b.Radius+margin, b.Height-lift)
}

// stepClearance is the lift that lets a step of full height pass under the capsule, and keeps
// a wide capsule clear of a slope.
func (b *prober) stepClearance() float64 { return max(b.Step, float64(0.45*b.Radius)) + clearance }

// maxDrop is the metres that the agent lets itself fall. A longer fall drifts too
// far from where it was aimed.
func (b *prober) maxDrop() float64 { return float64(6 * max(b.scale, 1)) }

// ground returns the first surface from rise above p to fall below it, if that
// can be stood on.
func (b *prober) ground(p geom.Vec3, rise, fall float64) (geom.Vec3, bool) {
	hit, ok := b.level.Cast(downFrom(p.Up(rise)), rise+fall)
	return p.Up(rise - hit.Distance), ok && b.walkable(hit)
}

// walkable reports whether a surface is flat enough to stand on, from either side.
func (b *prober) walkable(hit level.Hit) bool { return math.Abs(hit.Normal.Z) >= b.minNormalZ }

// skyIsFloor reports whether the sky counts as a floor at some height.
func (b *prober) skyIsFloor(z float64) bool { return b.skyFloor && z < b.sky.Contents.Max.Z+b.Step }

// overlap returns the way out of the triangle that is deepest in c, and how deep
// that is.
func (b *prober) overlap(c geom.Capsule) (out geom.Vec3, depth float64) {
	b.near = b.level.Near(b.near[:0], c.Bounds())
	for _, t := range b.near {
		onT, onC := t.Closest(c.Segment)
		if d := c.Radius - onC.Dist(onT); d > depth {
			out = onC.Sub(onT).Unit()
			depth = d
		}
	}
	return out, depth
}

// canMove reports whether c can move without touching anything.
func (b *prober) canMove(c geom.Capsule, move geom.Vec3) bool {
	box := c.Bounds()
	b.near = b.level.Near(b.near[:0], box.With(box.Min.Add(move)).With(box.Max.Add(move)))
	for _, t := range b.near {
		if _, hit := c.Sweep(move, t); hit {
			return false
		}
	}
	return true
}

// fit returns a spot with room to stand, up to leeway from the floor point p.
// Edging away from walls is what gets a coarse grid through a narrow door.
func (b *prober) fit(p geom.Vec3, leeway float64) (geom.Vec3, bool) {
	const tries = 4
	spot := p
	for range tries {
		out, depth := b.overlap(b.capsuleAbove(spot, b.stepClearance(), clearance))
		if depth <= geom.Slop {
			return spot, true
		}
		sideways := out.Flat().Dot(out.Flat())
		if sideways < 0.1 {
			break
		}
		spot = spot.AddScaled(out.Flat(), depth/sideways)
		if spot.Sub(p).Flat().Len() > leeway {
			break
		}
		var ok bool
		spot, ok = b.ground(spot, b.Step, b.Step)
		if !ok {
			break
		}
	}
	return p, false
}

// lineOfSight reports whether nothing lies between two points.
func (b *prober) lineOfSight(p, q geom.Vec3) bool {
	_, blocked := b.level.Cast(geom.Ray{Origin: p, Dir: q.Sub(p).Unit()}, p.Dist(q))
	return !blocked
}
