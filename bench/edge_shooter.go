package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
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

// edgeShooter is a client that seeks out others, dodges, and aims at the edges of
// what it has drawn, where the smallest error changes the verdict.
type edgeShooter struct {
	client       *client.Client
	level        *level.Level
	graph        *nav.Graph
	score        *scorer
	rand         *rand.Rand
	slot         uint8
	targetsBelow int // the ids below it are those to aim at

	route  nav.Route
	target sim.BodyID
	dodge  sim.Input
	boom   geom.Vec3 // of a third-person camera
	burst  int       // shots left in it

	decideAt, fireAt time.Duration
	hitboxes         []geom.Capsule
}

func newEdgeShooter(c *client.Client, in *binaryHitreg, seed uint64) *edgeShooter {
	return &edgeShooter{client: c, level: in.game.Level, graph: in.graph, score: in.scorer, slot: in.slot, targetsBelow: in.players, rand: rand.New(rand.NewPCG(seed, 1))}
}

// play runs until every shot of the benchmark is fired and settled.
func (d *edgeShooter) play(ctx context.Context, frameTime time.Duration) error {
	var controls core.Controls
	for start := time.Now(); ctx.Err() == nil; time.Sleep(frameTime) {
		frame, err := d.client.Step(controls)
		if err != nil {
			return err
		}
		if err := checkWarning(d.client); err != nil {
			return err
		}
		for i := range frame.Settled {
			d.score.settled(frame.Self.ID, &frame.Settled[i])
		}
		switch left, open, quiet := d.score.progress(); {
		case left == 0 && (open == 0 || quiet > lastAckTimeout):
			return nil
		case quiet > longestWithoutShot:
			return errors.New("the players cannot find each other in this level")
		case frame.Ready && len(frame.Others) > 0:
			controls.Input = d.act(time.Since(start), frame)
			controls.Slot, controls.Boom = d.slot, d.boom
		}
	}
	return ctx.Err()
}

func (d *edgeShooter) act(now time.Duration, f *core.Frame) sim.Input {
	if now >= d.decideAt {
		d.decide(now, f)
	}
	target := &f.Others[0]
	for i := range f.Others {
		if f.Others[i].ID == d.target {
			target = &f.Others[i]
		}
	}
	sight := centre(target).Sub(f.Eye)
	visible := target.Alive() && d.inSight(f.Eye, centre(target))
	if visible && now >= d.fireAt {
		d.fire(now, f, target)
	}

	in := d.dodge
	d.dodge = in.Held()
	in.Aim = geom.AimAlong(sight)
	if visible && !d.floorAhead(f, in) {
		d.dodge.Forward, d.dodge.Right = -in.Forward, -in.Right
		in = sim.Input{Aim: in.Aim}
	}
	if !visible {
		if d.route.Done() {
			d.route.Plan(now, d.graph, f.Self.Pose.Pos, target.Pose.Pos)
		}
		dir, jump := d.route.Steer(now, f.Self.Pose.Pos)
		if dir != (geom.Vec3{}) || !d.floorAhead(f, in) {
			in = d.client.Welcome().Game.Physics.Run(dir, in.Aim)
		}
		if jump {
			in.Buttons |= sim.Jump
		}
	}
	return in
}

// floorAhead reports whether there is floor where an input leads, as far as a jump carries.
func (d *edgeShooter) floorAhead(f *core.Frame, in sim.Input) bool {
	if d.client.Welcome().Game.Physics.Perspective == sim.TopDown {
		in.Aim.Yaw = 0
	}
	way := geom.Aim{Yaw: in.Aim.Yaw}.Rotate(geom.Vec3{X: float64(in.Forward), Y: -float64(in.Right)}).Unit()
	for _, distance := range []float64{1.5, 3.5, 6} {
		ahead := f.Eye.AddScaled(way, distance)
		if !d.inSight(f.Eye, ahead) {
			break
		}
		if _, floor := d.level.Cast(geom.Ray{Origin: ahead, Dir: geom.Vec3{Z: -1}}, math.Inf(1)); !floor {
			return false
		}
	}
	return true
}

// decide picks a target, one in sight if there is any, and a way to dodge.
func (d *edgeShooter) decide(now time.Duration, f *core.Frame) {
	d.decideAt = now + d.between(200*time.Millisecond, 700*time.Millisecond)
	for _, i := range d.rand.Perm(len(f.Others)) {
		if other := &f.Others[i]; int(other.ID) < d.targetsBelow && d.inSight(f.Eye, centre(other)) {
			d.target = other.ID
			d.route = nav.Route{}
			break
		}
	}
	d.boom = d.client.Welcome().Game.Camera.Boom
	if d.rand.IntN(3) == 0 { // the other shoulder, and zoomed
		d.boom.X = d.boom.X * d.rand.Float64()
		d.boom.Y = -d.boom.Y
	}
	d.dodge = sim.Input{
		Forward: int8(d.rand.IntN(3)-1) * sim.FullAxis,
		Right:   int8(d.rand.IntN(2)*2-1) * sim.FullAxis,
		Buttons: []sim.Buttons{0, 0, sim.Sprint, sim.Jump, sim.Jump | sim.Crouch, sim.Crouch}[d.rand.IntN(6)],
	}
}

// fire takes the next single shot or shot of a burst, if the gun is ready.
func (d *edgeShooter) fire(now time.Duration, f *core.Frame, target *history.Body) {
	shape := &d.client.Welcome().Game.Kinds[target.Kind].Shape
	d.hitboxes = shape.Place(d.hitboxes[:0], target.Pose)
	aim := d.aimAt(f, d.pickPoint(f.Eye))
	fired := d.score.fire(f, func() (core.Shot, bool, bool) {
		shot, ok := d.client.Fire(aim)
		return shot, ok && d.grazes(geom.Ray{Origin: shot.Origin, Dir: shot.Aim.Dir()}), ok
	})
	if !fired {
		return
	}
	d.burst--
	if d.burst <= 0 {
		d.burst = []int{1, 1, 1, 4, 9}[d.rand.IntN(5)]
		d.fireAt = now + d.between(130*time.Millisecond, 300*time.Millisecond)
	}
}

// aimAt returns an aim whose shot passes near a point, allowing for recoil and for
// the way from the camera to the muzzle.
func (d *edgeShooter) aimAt(f *core.Frame, point geom.Vec3) geom.Aim {
	aim := geom.AimAlong(point.Sub(f.Camera))
	for range 3 {
		line := d.client.Preview(aim).Line
		got := ballistics.Turned(line, f.Recoil)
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
func (d *edgeShooter) pickPoint(eye geom.Vec3) geom.Vec3 {
	box := d.hitboxes[d.rand.IntN(len(d.hitboxes))]
	anywhere := geom.Vec3{X: d.rand.NormFloat64(), Y: d.rand.NormFloat64(), Z: d.rand.NormFloat64()}
	point := box.A.Lerp(box.B, d.rand.Float64()).AddScaled(anywhere, 0.25)
	if d.rand.IntN(5) == 0 {
		return point
	}
	onRay, onAxis := geom.Segment{A: eye, B: eye.Lerp(point, 2)}.Closest(box.Segment)
	return onAxis.AddScaled(onRay.Sub(onAxis).Unit(), box.Radius+edgeBand*(2*d.rand.Float64()-1))
}

// grazes reports whether a ray reaches a point within edgeBand of the outline of
// one of the target's hitboxes.
func (d *edgeShooter) grazes(ray geom.Ray) bool {
	const far = 1e4
	for _, box := range d.hitboxes {
		onRay, onAxis := geom.Segment{A: ray.Origin, B: ray.At(far)}.Closest(box.Segment)
		if math.Abs(onRay.Dist(onAxis)-box.Radius) <= edgeBand && d.inSight(ray.Origin, onRay) {
			return true
		}
	}
	return false
}

func (d *edgeShooter) inSight(from, to geom.Vec3) bool {
	_, blocked := d.level.Cast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, from.Dist(to))
	return !blocked
}

func (d *edgeShooter) between(lo, hi time.Duration) time.Duration {
	return lo + time.Duration(d.rand.Int64N(int64(hi-lo)))
}

func centre(body *history.Body) geom.Vec3 { return body.Pose.Pos.Up(1.1 - 0.5*body.Pose.Crouch) }
