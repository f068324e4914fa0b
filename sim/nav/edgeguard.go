package nav

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Move is what a body would like to do.
type Move struct {
	Dir     geom.Vec3 // its level part of length at most 1; its Z, from -1 to 1, climbs and swims
	Aim     geom.Aim
	Buttons sim.Buttons
}

// Input returns the move as an input, with no guard.
func (m Move) Input(physics *sim.Physics) sim.Input {
	in := physics.Run(m.Dir, m.Aim)
	in.Up = int8(m.Dir.Z * sim.FullAxis)
	in.Buttons = m.Buttons
	return in
}

// EdgeGuard keeps bodies from running or jumping off ledges that their routes do
// not go down, and out of pads and hurting volumes that those do not lead into.
// A route knows nothing of momentum, so the guard tries each move with
// the body's own walker, and allows it if the body could then still stop on the
// floor. It belongs to one goroutine.
type EdgeGuard struct {
	env     *sim.Env
	kinds   []guardedKind
	solids  []sim.Solid
	now     sim.Tick // at trialRate
	hold    int      // the steps for which a move is tried
	cleared [sim.MaxBodies]clearedMove

	path   geom.Box    // around the feet during the last trial
	nearby []sim.Solid // those of solids that are beside that path
}

// guardedKind is how a kind of body moves in a trial.
type guardedKind struct {
	walker sim.Walker
	mover  sim.Mover // that walker with the kind's states; nil for a kind that does not walk, and is not guarded
}

func newGuardedKind(kind sim.Kind) (k guardedKind) {
	if walker, walks := kind.Walking(); walks {
		kind.Mover = walker.Spec()
		k.walker = walker
		k.mover, _ = sim.Movers(nil).ForKind(&kind) // Walking has checked the numbers
	}
	return k
}

// clearedMove is a move that is safe for long enough not to be tried on every frame.
type clearedMove struct {
	Move
	until sim.Tick
}

func (c *clearedMove) covers(move Move, now sim.Tick) bool {
	const sameWay = 0.05 // about 3°
	return now < c.until && move.Buttons == c.Buttons && move.Dir.Dist(c.Dir) < sameWay
}

// A move is tried at the lowest tick rate, which costs the least.
const (
	trialRate     = 20
	maxTrialSteps = 3 * trialRate
	clearedSteps  = 3
)

// NewEdgeGuard returns the guard of a game's kinds of body in a level.
func NewEdgeGuard(l *level.Level, physics sim.Physics, kinds []sim.Kind) *EdgeGuard {
	g := &EdgeGuard{env: sim.NewEnv(l, trialRate)}
	g.env.Physics = physics
	for i := range kinds {
		g.kinds = append(g.kinds, newGuardedKind(kinds[i]))
	}
	return g
}

// Observe gives the guard the room's time, which places moving cover, the time for
// which an input will be held, and the bodies that block, which it keeps until the next call.
func (g *EdgeGuard) Observe(now, frame time.Duration, solids []sim.Solid) {
	const rate = sim.Rate(trialRate)
	g.now = rate.Time(now).Tick()
	g.hold = int(min(rate.Ticks(frame), trialRate)) + 1
	g.solids = solids
}

// SetEntities gives the guard the entities that bodies stand on and run into. Without them,
// it does not guard a body that stands on one.
func (g *EdgeGuard) SetEntities(entities *sim.Entities) { g.env.Entities = entities }

// Input returns the input for a move of a body that follows a route or, if that
// would end in a fall, for the most similar move that would not.
func (g *EdgeGuard) Input(id sim.BodyID, kind uint8, body sim.Body, route *Route, move Move) sim.Input {
	k := &g.kinds[kind]
	w := &k.walker
	if k.mover != nil && g.offFloor(w, &body, route) {
		move.Buttons &= sim.Jump | sim.Reload // crouching dives, and an ability would miss the landing
		return g.input(body, move)
	}
	wanted := g.input(body, move)
	onUnknown := body.Riding >= sim.FirstEntitySlot && g.env.Entities == nil
	if k.mover == nil || onUnknown || g.cleared[id].covers(move, g.now) {
		return wanted
	}
	g.env.Self = id
	lowest := route.lowest(body.Pos.Z) - max(w.JumpHeight, w.StepHeight) - w.Radius
	t := trial{guardedKind: k, body: body, route: route, lowest: lowest}
	safe := func(in sim.Input) bool { return g.stops(t, in, g.hold) }

	g.cleared[id].until = 0
	if !move.Buttons.Has(sim.Jump) && g.stops(t, wanted, g.hold+clearedSteps) {
		g.cleared[id] = clearedMove{move, g.now + clearedSteps}
		return wanted
	}
	if safe(wanted) {
		return wanted
	}

	const stockButtons = sim.GameButton - 1
	slow := Move{Dir: move.Dir.Scale(0.5), Aim: move.Aim, Buttons: move.Buttons & stockButtons &^ sim.Sprint}
	if in := g.input(body, slow); safe(in) {
		return in
	}
	slow.Buttons &^= sim.Jump
	for _, degrees := range [...]float64{0, 35, -35, 70, -70} {
		turned := slow
		turned.Dir = geom.Euler{Yaw: geom.Degrees(degrees)}.Quat().Rotate(slow.Dir)
		if in := g.input(body, turned); safe(in) {
			return in
		}
	}

	// Stop or, if it is too late for that, take any way that leads back.
	slow.Dir = body.Vel.Flat().Unit().Scale(-1)
	brake := g.input(body, slow)
	if safe(brake) {
		return brake
	}
	for i := 0; i < numDirections; i += 2 {
		slow.Dir = geom.Aim{Yaw: direction(i)}.Dir()
		if in := g.input(body, slow); safe(in) {
			return in
		}
	}
	return brake
}

// offFloor reports whether a body swims, or takes a pad or a ladder. Its route then knows best.
func (g *EdgeGuard) offFloor(w *sim.Walker, body *sim.Body, route *Route) bool {
	if ahead := route.Ahead(); len(ahead) > 0 && ahead[0].by != nil {
		return true
	}
	return !body.Grounded && g.floats(w, body.Pos)
}

func (g *EdgeGuard) floats(w *sim.Walker, feet geom.Vec3) bool {
	l := g.env.Level
	return findVolume(l, geom.Upright(feet, w.Radius, w.Height), isLadder) != nil || findWater(l, feet, w.Height) != nil
}

// input allows for a game's turn rate: the move axes go by the aim that the body gets to.
func (g *EdgeGuard) input(body sim.Body, move Move) sim.Input {
	turned := move
	turned.Aim = g.env.Turn(body.Aim, move.Aim, g.env.Dt/2)
	in := turned.Input(&g.env.Physics)
	in.Aim = move.Aim
	return in
}

// trial is what the moves that are tried for one body share.
type trial struct {
	*guardedKind
	body   sim.Body
	route  *Route
	lowest float64 // the height below which it has fallen
}

// stops is [EdgeGuard.stopsAmong] both with and without the solid bodies. One may turn
// a body toward an edge, and one that would hold it back may be gone by then.
func (g *EdgeGuard) stops(t trial, in sim.Input, hold int) bool {
	if !g.stopsAmong(nil, t, in, hold) {
		return false
	}
	w := &t.walker
	swept := g.path.With(g.path.Max.Up(w.Height)).Grow(2 * w.Radius)
	g.nearby = g.nearby[:0]
	for _, solid := range g.solids {
		if solid.ID != g.env.Self && solid.Bounds().Overlaps(swept) {
			g.nearby = append(g.nearby, solid)
		}
	}
	return len(g.nearby) == 0 || g.stopsAmong(g.nearby, t, in, hold)
}

// stopsAmong reports whether a body that holds an input for some steps, and then brakes,
// stops with floor beneath its middle and is never too low.
func (g *EdgeGuard) stopsAmong(solids []sim.Solid, t trial, in sim.Input, hold int) bool {
	const atRest = 1 // m/s
	g.env.Solids = solids
	w, body := &t.walker, t.body
	g.path = geom.BoxAt(body.Pos)
	for step := range maxTrialSteps {
		before := body.Vel.Flat()
		if step >= hold {
			in = g.env.Run(before.Unit().Scale(-min(before.Len()/max(w.Speed, atRest), 1)), body.Aim)
		}
		g.env.Tick = g.now + sim.Tick(step) + 1
		body = g.env.Step(t.mover, body, in)
		g.path = g.path.With(body.Pos)
		if body.Pos.Z < t.lowest {
			return false
		}
		if safe, settled := g.judgeVolumes(t, body.Pos); settled {
			return safe
		}
		stopped := body.Vel.Flat().Len() < atRest || step >= hold && body.Vel.Dot(before) <= 0
		if step >= hold-1 && body.Grounded && stopped {
			_, supported := g.env.Level.Cast(downFrom(body.Pos.Up(w.Radius)), body.Pos.Z+w.Radius-t.lowest)
			return supported || body.Riding != 0
		}
	}
	return false
}

// judgeVolumes ends a trial that has got into a volume which decides it.
func (g *EdgeGuard) judgeVolumes(t trial, feet geom.Vec3) (safe, settled bool) {
	if len(g.env.Level.Volumes()) == 0 {
		return false, false
	}
	w := &t.walker
	start := geom.Upright(t.body.Pos, w.Radius, w.Height)
	body := geom.Upright(feet, w.Radius, w.Height)
	volumes := g.env.Level.Volumes()
	for i := range volumes {
		v := &volumes[i]
		if isHazard(v) && v.Touches(body) && (kills(v) || !v.Touches(start) && !t.route.leadsInto(v)) {
			return false, true
		}
	}
	carriedOff := findVolume(g.env.Level, body, isPad) != nil || g.floats(w, feet)
	return carriedOff, carriedOff
}
