package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	clearance = 0.02 // metres kept between the agent and walls
	stride    = 0.6  // the most metres between two probes of the ground
	maxDrop   = 6.0  // metres; a longer fall drifts too far from where it was aimed
)

var down = geom.Vec3{Z: -1}

// body answers what the agent can do in the level. It stands on the point
// beneath its axis and has no shins: whatever is lower than a step is no
// obstacle to its trunk. A body is not safe for concurrent use, but copies with
// their own near are.
type body struct {
	Agent
	level    *level.Level
	flatness float64         // the least Z of a walkable normal
	grade    float64         // the steepest rise for each metre of run
	near     []geom.Triangle // scratch
}

func newBody(l *level.Level, agent Agent) body {
	sin, cos := agent.MaxSlope.SinCos()
	return body{Agent: agent, level: l, flatness: cos, grade: sin / max(cos, 0.1)}
}

// trunk returns the part of the agent that is above the height lift.
func (b *body) trunk(feet geom.Vec3, lift, margin float64) geom.Capsule {
	return geom.Upright(feet.Up(lift), b.Radius+margin, b.Height-lift)
}

// shin is the lift that lets a step of full height pass under the trunk.
func (b *body) shin() float64 { return b.Step + clearance }

// ground returns the first surface from rise above p to fall below it, if that
// can be stood on.
func (b *body) ground(p geom.Vec3, rise, fall float64) (geom.Vec3, bool) {
	hit, ok := b.level.Cast(geom.Ray{Origin: p.Up(rise), Dir: down}, rise+fall)
	return p.Up(rise - hit.Distance), ok && b.holds(hit)
}

// holds reports whether a surface is flat enough to stand on, from either side.
func (b *body) holds(hit level.Hit) bool { return math.Abs(hit.Normal.Z) >= b.flatness }

// overlap returns the way out of the triangle that is deepest in c, and how deep
// that is.
func (b *body) overlap(c geom.Capsule) (out geom.Vec3, depth float64) {
	b.near = b.level.Near(b.near[:0], c.Bounds())
	for _, t := range b.near {
		onT, onC := t.Closest(c.Segment)
		if d := c.Radius - onC.Dist(onT); d > depth {
			out, depth = onC.Sub(onT).Unit(), d
		}
	}
	return out, depth
}

// passes reports whether c can move without touching anything.
func (b *body) passes(c geom.Capsule, move geom.Vec3) bool {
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
func (b *body) fit(p geom.Vec3, leeway float64) (geom.Vec3, bool) {
	const tries = 4
	spot := p
	for range tries {
		out, depth := b.overlap(b.trunk(spot, b.shin(), clearance))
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
		if spot, ok = b.ground(spot, b.Step, b.Step); !ok {
			break
		}
	}
	return p, false
}

// walks reports whether the agent can walk straight from one floor point to
// another, keeping margin metres from walls and ledges.
func (b *body) walks(from, to geom.Vec3, margin float64) bool {
	line := to.Sub(from).Flat()
	strides := max(math.Ceil(line.Len()/stride), 1)
	step := line.Scale(1 / strides)
	for range int(strides) - 1 {
		next, ok := b.advance(from, step, margin)
		if !ok {
			return false
		}
		from = next
	}
	return b.strides(from, to, margin)
}

// advance takes one stride and returns the floor point at its end.
func (b *body) advance(from, step geom.Vec3, margin float64) (geom.Vec3, bool) {
	rise := b.rise(step.Len())
	to, ok := b.ground(from.Add(step), rise, rise)
	if !ok || !b.strides(from, to, margin) {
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
func (b *body) rise(run float64) float64 { return b.Step + float64(run*b.grade) }

func (b *body) strides(from, to geom.Vec3, margin float64) bool {
	return b.gradual(from, to) && b.passes(b.trunk(from, b.shin(), margin), to.Sub(from))
}

// gradual tells stairs and slopes from a ledge, by halving the way between two
// floor points until no part of it climbs more than a step.
func (b *body) gradual(p, q geom.Vec3) bool {
	const minTread = 0.15 // metres
	climb, run := math.Abs(q.Z-p.Z), q.Sub(p).Flat().Len()
	if climb <= b.Step+geom.Slop {
		return true
	}
	if run < minTread || climb > b.rise(run) {
		return false
	}
	middle, ok := b.ground(p.Lerp(q, 0.5), climb, climb)
	return ok && b.gradual(p, middle) && b.gradual(middle, q)
}

// leaps reports how the agent gets from one floor point to another at a
// different height: up and then across, or across and then down.
func (b *body) leaps(from, to geom.Vec3) (gait, bool) {
	const spare = 0.05 // metres of a jump that are not counted on
	across, climb := to.Sub(from).Flat(), to.Z-from.Z
	switch {
	case climb > b.Step && climb <= b.Jump-spare:
		lift := min(b.shin(), b.Jump-climb)
		return jump, b.passes(b.trunk(from, b.shin(), 0), geom.Vec3{Z: climb}) &&
			b.passes(b.trunk(from.Up(climb), lift, 0), across)
	case climb < -b.Step && climb >= -maxDrop:
		return drop, b.passes(b.trunk(from, b.shin(), 0), across) &&
			b.passes(b.trunk(from.Add(across), b.shin(), 0), geom.Vec3{Z: climb})
	}
	return walk, false
}

// sees reports whether nothing lies between two points.
func (b *body) sees(p, q geom.Vec3) bool {
	_, blocked := b.level.Cast(geom.Ray{Origin: p, Dir: q.Sub(p).Unit()}, p.Dist(q))
	return !blocked
}

// bearings is the number of directions in which the agent looks around.
const bearings = 16

func bearing(i int) geom.Angle { return geom.Angle(i) * (geom.QuarterTurn / (bearings / 4)) }

// outlook counts the level rays from the agent's head that end on the front of
// a triangle and on the back of one. The rest escape.
func (b *body) outlook(feet geom.Vec3) (fronts, backs int) {
	for i := range bearings {
		// Off the axes, so that no ray runs along a wall or a seam.
		ray := geom.Ray{Origin: feet.Up(b.Height - b.Radius), Dir: geom.Aim{Yaw: bearing(i) + bearing(1)/3}.Dir()}
		switch hit, ok := b.level.Cast(ray, math.Inf(1)); {
		case !ok:
		case hit.Normal.Dot(ray.Dir) < 0:
			fronts++
		default:
			backs++
		}
	}
	return fronts, backs
}
