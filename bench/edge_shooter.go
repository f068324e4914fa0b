package bench

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	edgeBand           = 0.05 // metres either side of a hitbox's edge
	lastAckTimeout     = 5 * time.Second
	longestWithoutShot = 2 * time.Minute // with no shot by anyone
)

// gunner is the part of an [edgeShooter] that holds weapons, fires them and keeps the score.
type gunner interface {
	// observe is given every frame.
	observe(now time.Duration, f *core.Frame)
	// hold returns the slot to hold, and how near a target must be for the weapon in hand.
	hold(now time.Duration, f *core.Frame) (slot uint8, reach float64)
	// shoot fires at a point on a target, if the gun is ready and a shot is wanted.
	shoot(now time.Duration, f *core.Frame, target *history.Body, point geom.Vec3) bool
	progress() progress
}

// progress is how far all the clients have got.
type progress struct {
	left, open    int           // shots that are yet to be fired, and to be settled
	quiet         time.Duration // since the last was fired
	longestFlight time.Duration // of a projectile
}

// edgeShooter is a client that seeks out others, dodges, and aims at the edges of
// what it has drawn, where the smallest error changes the verdict.
type edgeShooter struct {
	client       *client.Client
	level        *level.Level
	opaque       *level.Level
	graph        *nav.Graph
	gunner       gunner
	rand         *rand.Rand
	targetsBelow int // the ids below it are those to aim at

	tour     tour
	stance   stance
	features featureWatcher
	others   knownBodies

	life   sim.Life
	route  nav.Route
	target sim.BodyID
	dodge  sim.Input
	boom   geom.Vec3 // of a third-person camera
	burst  int       // shots left in it

	decideAt, fireAt time.Duration
	hitboxes         []geom.Capsule
}

func newEdgeShooter(c *client.Client, in *arena, index int, seed uint64) *edgeShooter {
	const groups = 2 // that tour the level apart
	first := index % groups * len(in.landmarks) / groups
	return &edgeShooter{
		client:       c,
		level:        in.game.Level,
		opaque:       in.opaque,
		graph:        in.graph,
		rand:         rand.New(rand.NewPCG(seed, 1)),
		targetsBelow: in.players,
		tour: tour{
			landmarks: in.landmarks,
			at:        first,
			opaque:    in.opaque,
			graph:     in.graph,
			rand:      rand.New(rand.NewPCG(seed, 2)),
			route:     nav.Route{Obstacles: in.obstacles},
		},
		route:    nav.Route{Obstacles: in.obstacles},
		stance:   stance{rand: rand.New(rand.NewPCG(seed, 3))},
		features: featureWatcher{level: in.game.Level},
	}
}

// play runs until every shot of the benchmark is fired and settled.
func (e *edgeShooter) play(ctx context.Context, frameTime time.Duration) error {
	var controls core.Controls
	for start := time.Now(); ctx.Err() == nil; time.Sleep(frameTime) {
		frame, err := e.client.Step(controls)
		if err != nil {
			return err
		}
		if err := checkWarning(e.client); err != nil {
			return err
		}
		now := time.Since(start)
		e.gunner.observe(now, frame)
		switch p := e.gunner.progress(); {
		case p.left == 0 && (p.open == 0 || p.quiet > p.longestFlight+lastAckTimeout):
			return nil
		case p.left > 0 && p.quiet > longestWithoutShot:
			return errors.New("the players cannot find each other in this level, or get near enough for one of the weapons")
		case frame.Ready:
			slot, reach := e.gunner.hold(now, frame)
			controls.Input = e.act(now, frame, reach)
			controls.Slot = slot
			controls.Boom = e.boom
		}
	}
	return ctx.Err()
}

// act fires if it can, and returns the input. It closes in on a target that is beyond reach.
func (e *edgeShooter) act(now time.Duration, f *core.Frame, reach float64) sim.Input {
	const justBeyond = 0.7 // metres, by which some shots fall short

	e.features.watch(now, f)
	e.others.update(now, f)
	if f.Self.Life != e.life {
		e.life = f.Self.Life
		e.route = nav.Route{Obstacles: e.route.Obstacles}
		e.tour.restart(now)
	}
	if len(e.others.bodies) == 0 {
		return e.search(now, f)
	}
	if now >= e.decideAt {
		e.decide(now, f, reach)
	}
	target := e.targetIn(f)
	sight := centre(target).Sub(f.Eye)
	visible := e.canAimAt(f, target)
	if visible && now >= e.fireAt && sight.Len() < reach+justBeyond {
		e.fire(now, f, target)
	}

	in := e.dodge
	e.dodge = in.Held()
	in.Aim = geom.AimAlong(sight)
	tooFar := sight.Len() > reach
	e.stance.update(now, &e.client.Welcome().Game.Kinds[f.Self.Kind].Shape)
	stays := visible && e.stance.stays
	if dir, jump := e.tour.steer(now, f.Self.Pose.Pos); dir != (geom.Vec3{}) && !tooFar && !stays {
		move := nav.Move{Dir: dir, Aim: in.Aim, Buttons: in.Buttons &^ (sim.Jump | sim.Crouch)}
		run := move.Input(&e.client.Welcome().Game.Physics)
		if jump {
			run.Buttons |= sim.Jump
		}
		return run
	}
	in = e.stance.applyTo(in)
	if visible && !e.floorAhead(f, in) {
		e.dodge.Forward = -in.Forward
		e.dodge.Right = -in.Right
		in = sim.Input{Aim: in.Aim}
	}
	if !visible || tooFar {
		if e.route.Done() {
			e.route.Plan(now, e.graph, f.Self.Pose.Pos, target.Pose.Pos)
		}
		dir, jump := e.route.Steer(now, f.Self.Pose.Pos)
		if dir != (geom.Vec3{}) || !e.floorAhead(f, in) {
			in = e.client.Welcome().Game.Physics.Run(dir, in.Aim)
		}
		if jump {
			in.Buttons |= sim.Jump
		}
	}
	return in
}

// search returns the input of a shooter that knows of nobody. It keeps to its tour. Without one, all go to
// the same place, and from there anywhere.
func (e *edgeShooter) search(now time.Duration, f *core.Frame) sim.Input {
	const there = 5 // metres

	pos := f.Self.Pose.Pos
	dir, jump := e.tour.steer(now, pos)
	if len(e.tour.landmarks) == 0 {
		if e.route.Done() {
			place := e.graph.Place(0)
			if place.Dist(pos) < there {
				place = e.graph.Place(e.rand.Uint64())
			}
			e.route.Plan(now, e.graph, pos, place)
		}
		dir, jump = e.route.Steer(now, pos)
	}
	in := nav.Move{Dir: dir, Aim: f.Self.Pose.Aim}.Input(&e.client.Welcome().Game.Physics)
	if jump {
		in.Buttons |= sim.Jump
	}
	return in
}

// canAimAt reports whether a body is worth a shot. One that is no longer sent is, while a thin wall covers its last place.
func (e *edgeShooter) canAimAt(f *core.Frame, body *history.Body) bool {
	if !body.Alive() || !e.inSight(f.Eye, centre(body)) {
		return false
	}
	return e.others.drawn.Has(body.ID) || !passes(e.level.For(level.Sight), f.Eye, centre(body))
}

// targetIn returns the body to aim at: one behind a moving entity if there is any, since such a chance is brief.
func (e *edgeShooter) targetIn(f *core.Frame) *history.Body {
	target := &e.others.bodies[0]
	for i := range e.others.bodies {
		other := &e.others.bodies[i]
		way := centre(other).Sub(f.Eye)
		ray := geom.Ray{Origin: f.Eye, Dir: way.Unit()}
		if int(other.ID) < e.targetsBelow && passesMovingEntity(f, ray, way.Len()) && e.canAimAt(f, other) {
			return other
		}
		if other.ID == e.target {
			target = other
		}
	}
	return target
}

// floorAhead reports whether there is floor where an input leads, as far as a jump carries.
func (e *edgeShooter) floorAhead(f *core.Frame, in sim.Input) bool {
	if e.client.Welcome().Game.Physics.Perspective == sim.TopDown {
		in.Aim.Yaw = 0
	}
	way := geom.Aim{Yaw: in.Aim.Yaw}.Rotate(geom.Vec3{X: float64(in.Forward), Y: -float64(in.Right)}).Unit()
	for _, distance := range []float64{1.5, 3.5, 6} {
		ahead := f.Eye.AddScaled(way, distance)
		if !passes(e.level, f.Eye, ahead) {
			break
		}
		if _, floor := e.level.Cast(geom.Ray{Origin: ahead, Dir: geom.Vec3{Z: -1}}, math.Inf(1)); !floor {
			return false
		}
	}
	return true
}

// decide picks a target, one in sight if there is any, and a way to dodge. For a weapon of short reach it picks the nearest.
func (e *edgeShooter) decide(now time.Duration, f *core.Frame, reach float64) {
	const short = 10 // metres

	e.decideAt = now + e.between(200*time.Millisecond, 700*time.Millisecond)
	order := e.rand.Perm(len(e.others.bodies))
	if reach < short {
		slices.SortFunc(order, func(a, b int) int {
			return cmp.Compare(f.Eye.Dist(e.others.bodies[a].Pose.Pos), f.Eye.Dist(e.others.bodies[b].Pose.Pos))
		})
	}
	for _, i := range order {
		if other := &e.others.bodies[i]; int(other.ID) < e.targetsBelow && e.canAimAt(f, other) {
			e.target = other.ID
			e.route = nav.Route{Obstacles: e.route.Obstacles}
			break
		}
	}
	e.boom = e.client.Welcome().Game.Camera.Boom
	if e.rand.IntN(3) == 0 { // the other shoulder, and zoomed
		e.boom.X *= e.rand.Float64()
		e.boom.Y = -e.boom.Y
	}
	e.dodge = sim.Input{
		Forward: int8(e.rand.IntN(3)-1) * sim.FullAxis,
		Right:   int8(e.rand.IntN(2)*2-1) * sim.FullAxis,
		Buttons: []sim.Buttons{0, 0, sim.Sprint, sim.Jump, sim.Jump | sim.Crouch, sim.Crouch}[e.rand.IntN(6)],
	}
	game := &e.client.Welcome().Game
	for _, name := range game.Buttons {
		if e.rand.IntN(2) == 0 {
			e.dodge.Buttons |= game.Button(name)
		}
	}
}

// fire takes the next single shot or shot of a burst, if the gun is ready.
func (e *edgeShooter) fire(now time.Duration, f *core.Frame, target *history.Body) {
	shape := &e.client.Welcome().Game.Kinds[target.Kind].Shape
	e.hitboxes = shape.Place(e.hitboxes[:0], target.Pose)
	point := e.pickPoint(f.Eye)
	if !e.others.drawn.Has(target.ID) {
		e.hitboxes = e.hitboxes[:0] // so that it is no edge shot
	}
	if !e.gunner.shoot(now, f, target, point) {
		return
	}
	e.burst--
	if e.burst <= 0 {
		e.burst = []int{1, 1, 1, 4, 9}[e.rand.IntN(5)]
		e.fireAt = now + e.between(130*time.Millisecond, 300*time.Millisecond)
	}
}

// aimAt returns an aim whose shot passes near a point, allowing for recoil and for
// the way from the camera to the muzzle.
func (e *edgeShooter) aimAt(f *core.Frame, point geom.Vec3) geom.Aim {
	aim := geom.AimAlong(point.Sub(f.Camera))
	for range 3 {
		line := e.client.Preview(aim).Line
		got := ballistics.WithRecoil(line, f.Recoil)
		want := geom.AimAlong(point.Sub(line.Origin))
		if line.Jammed || got.Apart(want) < geom.Degrees(0.001) {
			break
		}
		aim = aim.Plus(geom.Aim{Yaw: want.Yaw - got.Yaw, Pitch: want.Pitch - got.Pitch})
	}
	return aim
}

// pickPoint picks a point to shoot at: mostly by the outline of one of the target's
// hitboxes, and otherwise anywhere on or around it.
func (e *edgeShooter) pickPoint(eye geom.Vec3) geom.Vec3 {
	box := e.hitboxes[e.rand.IntN(len(e.hitboxes))]
	anywhere := geom.Vec3{X: e.rand.NormFloat64(), Y: e.rand.NormFloat64(), Z: e.rand.NormFloat64()}
	point := box.A.Lerp(box.B, e.rand.Float64()).AddScaled(anywhere, 0.25)
	if e.rand.IntN(5) == 0 {
		return point
	}
	onRay, onAxis := geom.Segment{A: eye, B: eye.Lerp(point, 2)}.Closest(box.Segment)
	return onAxis.AddScaled(onRay.Sub(onAxis).Unit(), box.Radius+edgeBand*(2*e.rand.Float64()-1))
}

// inSight looks through glass, thin walls, doors and other entities, so that shots are fired at those too.
func (e *edgeShooter) inSight(from, to geom.Vec3) bool {
	return passes(e.opaque, from, to)
}

func passes(l *level.Level, from, to geom.Vec3) bool {
	_, blocked := l.Cast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, from.Dist(to))
	return !blocked
}

func (e *edgeShooter) between(lo, hi time.Duration) time.Duration {
	return lo + time.Duration(e.rand.Int64N(int64(hi-lo)))
}

func centre(body *history.Body) geom.Vec3 {
	return body.Pose.Pos.Up(1.1 - 0.5*body.Pose.Crouch - 0.3*body.Pose.Prone)
}
