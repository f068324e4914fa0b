package bench

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

// roamer is a client that goes all over a level in every way that its body can, and looks about as it goes.
// It takes no notice of others, so it plays the same whatever it is sent.
type roamer struct {
	client *client.Client
	arena  *arena
	rand   *rand.Rand

	life        sim.Life
	graph       *nav.Graph // for its body
	route       nav.Route
	goal        geom.Vec3
	interrupted bool          // on its way there
	planAt      time.Duration // at the earliest
	readyAt     time.Duration

	manner manner
	aim    geom.Aim
	lastAt time.Duration
}

// manner is how a roamer moves for a moment.
type manner struct {
	until   time.Duration
	buttons sim.Buttons
	// offRoute has it go along dir in place of its route. A zero dir then stands still.
	offRoute bool
	dir      geom.Vec3
	look     geom.Aim // from the way that it goes
	turn     float64  // degrees a second
	boom     geom.Vec3
}

func newRoamer(c *client.Client, in *arena, seed uint64) *roamer {
	return &roamer{client: c, arena: in, rand: rand.New(rand.NewPCG(seed, 1))}
}

// act returns the controls that follow a frame.
func (r *roamer) act(now time.Duration, f *core.Frame) core.Controls {
	game := &r.client.Welcome().Game
	elapsed := now - r.lastAt
	r.lastAt = now
	if now >= r.readyAt && r.client.State("phase") == "lobby" {
		r.readyAt = now + time.Second
		_ = r.client.Send("ready", "") // it fails only for an event that is too large
	}
	if !f.Self.Alive() {
		return core.Controls{Input: sim.Input{Aim: r.aim}}
	}
	if f.Self.Life != r.life || r.graph == nil {
		r.graph = r.arena.graph.For(nav.AgentOf(&game.Kinds[f.Self.Kind]))
		r.life = f.Self.Life
		r.aim = f.Self.Pose.Aim
		r.route = nav.Route{Obstacles: r.arena.obstacles}
	}
	m := &r.manner
	if now >= m.until && !r.route.OffFloor() {
		r.pickManner(now, game, &game.Kinds[f.Self.Kind])
	}
	move := nav.Move{Dir: m.dir, Buttons: m.buttons}
	m.buttons &^= sim.Jump
	if !m.offRoute {
		dir, jump := r.steer(now, f.Self.Pose.Pos)
		move.Dir = dir
		if jump {
			move.Buttons = move.Buttons&^(sim.Crouch|sim.Prone) | sim.Jump
		}
	}

	want := geom.Aim{Yaw: geom.AimAlong(move.Dir.Flat()).Yaw + m.look.Yaw, Pitch: m.look.Pitch}
	limit := geom.Degrees(min(m.turn*elapsed.Seconds(), 90))
	r.aim = geom.Aim{Yaw: r.aim.Yaw.Toward(want.Yaw, limit), Pitch: r.aim.Pitch.Toward(want.Pitch, limit)}
	move.Aim = r.aim
	return core.Controls{Input: move.Input(&game.Physics), Boom: m.boom}
}

// steer follows the route, and after it plans one to anywhere, or to a landmark such as a door or a pad.
func (r *roamer) steer(now time.Duration, pos geom.Vec3) (dir geom.Vec3, jump bool) {
	const (
		landmarkOdds = 3 // one route in so many
		planEvery    = 300 * time.Millisecond
	)
	if r.interrupted && !r.route.Done() {
		r.route.Plan(now, r.graph, pos, r.goal)
	}
	r.interrupted = false
	if r.route.Done() && now >= r.planAt {
		r.planAt = now + planEvery
		graph := r.graph
		r.goal = graph.Place(r.rand.Uint64())
		if landmarks := r.arena.landmarks; len(landmarks) > 0 && r.rand.IntN(landmarkOdds) == 0 {
			r.goal = landmarks[r.rand.IntN(len(landmarks))].pos
		}
		r.route.Plan(now, graph, pos, r.goal)
		if r.route.Done() { // it is on an island, or in a pit
			r.route.Plan(now, graph, pos, graph.PlaceNear(pos, r.rand.Uint64()))
		}
	}
	return r.route.Steer(now, pos)
}

// pickManner picks from all that a kind of body can do.
func (r *roamer) pickManner(now time.Duration, game *message.Game, kind *sim.Kind) {
	oneIn := func(n int) bool { return r.rand.IntN(n) == 0 }
	within := func(most float64) float64 { return most * (2*r.rand.Float64() - 1) }

	stances := []sim.Buttons{0, 0, sim.Sprint, sim.Sprint, sim.Sprint, sim.Sprint | sim.Jump, sim.Jump, sim.Jump | sim.Crouch, sim.Crouch}
	if kind.Shape.LeanReach > 0 {
		stances = append(stances, sim.LeanLeft, sim.LeanRight)
	}
	if kind.GoesProne() && oneIn(2) {
		stances = append(stances, sim.Prone)
	}
	m := manner{
		until:   now + 300*time.Millisecond + time.Duration(r.rand.Int64N(int64(time.Second))),
		buttons: stances[r.rand.IntN(len(stances))],
		turn:    []float64{180, 360, 720, 1440}[r.rand.IntN(4)],
		boom:    game.Camera.Boom,
	}
	for _, name := range game.Buttons {
		if oneIn(3) {
			m.buttons |= game.Button(name)
		}
	}
	if oneIn(3) {
		m.look = geom.Aim{Yaw: geom.Degrees(within(179)), Pitch: geom.Degrees(within(60))}
	}
	if oneIn(4) { // the other shoulder, and zoomed
		m.boom.X *= r.rand.Float64()
		m.boom.Y = -m.boom.Y
	}
	if oneIn(5) { // it stops, or darts aside
		m.offRoute = true
		m.until = now + (m.until-now)/2
		if oneIn(2) {
			m.dir = geom.Aim{Yaw: geom.Degrees(within(179))}.Dir()
		}
	}
	if r.manner.offRoute && !m.offRoute { // a route would take the pause for being stuck
		r.interrupted = true
	}
	r.manner = m
}
