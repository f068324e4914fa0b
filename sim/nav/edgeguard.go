package nav

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Move is what a body would like to do.
type Move struct {
	Dir     geom.Vec3 // level, and of length at most 1
	Aim     geom.Aim
	Buttons sim.Buttons
}

// EdgeGuard keeps bodies from running or jumping off ledges that their routes do
// not go down. A route knows nothing of momentum, so the guard tries each move with
// the body's own walker, and allows it if the body could then still stop on the
// floor. It belongs to one goroutine.
type EdgeGuard struct {
	env     *sim.Env
	walkers []*sim.Walker // by kind; nil for a game's own mover, which is not guarded
	solids  []sim.Solid
	now     sim.Tick // at trialRate
	hold    int      // the steps for which a move is tried
	cleared [sim.MaxBodies]clearedMove

	path   geom.Box    // around the feet during the last trial
	nearby []sim.Solid // those of solids that are beside that path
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
		g.walkers = append(g.walkers, walkerOf(&kinds[i]))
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

// Input returns the input for a move of a body that follows a route or, if that
// would end in a fall, for the most similar move that would not.
func (g *EdgeGuard) Input(id sim.BodyID, kind uint8, body sim.Body, route *Route, move Move) sim.Input {
	wanted := g.input(body, move)
	w := g.walkers[kind]
	if w == nil || g.cleared[id].covers(move, g.now) {
		return wanted
	}
	g.env.Self = id
	lowest := route.lowest(body.Pos.Z) - max(w.JumpHeight, w.StepHeight) - w.Radius
	t := trial{walker: w, body: body, lowest: lowest}
	safe := func(in sim.Input) bool { return g.stops(t, in, g.hold) }

	g.cleared[id].until = 0
	if !move.Buttons.Has(sim.Jump) && g.stops(t, wanted, g.hold+clearedSteps) {
		g.cleared[id] = clearedMove{move, g.now + clearedSteps}
		return wanted
	}
	if safe(wanted) {
		return wanted
	}

	slow := Move{Dir: move.Dir.Scale(0.5), Aim: move.Aim, Buttons: move.Buttons &^ sim.Sprint}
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

// input allows for a game's turn rate: the move axes go by the aim that the body gets to.
func (g *EdgeGuard) input(body sim.Body, move Move) sim.Input {
	in := g.env.Run(move.Dir, g.env.Turn(body.Aim, move.Aim, g.env.Dt/2))
	in.Aim = move.Aim
	in.Buttons = move.Buttons
	return in
}

// trial is what the moves that are tried for one body share.
type trial struct {
	walker *sim.Walker
	body   sim.Body
	lowest float64 // the height below which it has fallen
}

// stops is [EdgeGuard.stopsAmong] both with and without the solid bodies. One may turn
// a body toward an edge, and one that would hold it back may be gone by then.
func (g *EdgeGuard) stops(t trial, in sim.Input, hold int) bool {
	if !g.stopsAmong(nil, t, in, hold) {
		return false
	}
	w := t.walker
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
	w, body := t.walker, t.body
	g.path = geom.BoxAt(body.Pos)
	for step := range maxTrialSteps {
		before := body.Vel.Flat()
		if step >= hold {
			in = g.env.Run(before.Unit().Scale(-min(before.Len()/max(w.Speed, atRest), 1)), body.Aim)
		}
		g.env.Tick = g.now + sim.Tick(step) + 1
		body = g.env.Step(w, body, in)
		g.path = g.path.With(body.Pos)
		if body.Pos.Z < t.lowest {
			return false
		}
		stopped := body.Vel.Flat().Len() < atRest || step >= hold && body.Vel.Dot(before) <= 0
		if step >= hold-1 && body.Grounded && stopped {
			_, supported := g.env.Level.Cast(downFrom(body.Pos.Up(w.Radius)), body.Pos.Z+w.Radius-t.lowest)
			return supported || body.Riding != 0
		}
	}
	return false
}
