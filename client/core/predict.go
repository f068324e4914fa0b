package core

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// prediction is the client's own body, from the last tick that the server has
// confirmed to the last that the client has made input for.
type prediction struct {
	game   *message.Game
	env    *sim.Env
	movers []sim.Mover // of each kind
	others solidBodies
	blasts ownBlasts

	state     wire.Self // as of confirmed
	confirmed sim.Tick  // of the newest snapshot that had the client's own state
	predicted sim.Tick  // of the newest input
	voidUpTo  sim.Tick  // inputs up to this are never sent: they were skipped, or precede this life or round
	steps     history.Ring[step]
	outdated  bool // something that the steps met has changed, so the next snapshot replays them

	arms      weapons.Arms
	nextShots shotCounts      // fired since the last input was made
	button    weapons.Trigger // the fire button of the inputs, whose shots the server times

	onScreen      bool         // the last frame shows this life, and no tick has been skipped since
	drawnTick     sim.Tick     // the newest step when that frame was drawn
	drawnFraction sim.Fraction // of that frame, between that step and the one before
	offset        geom.Vec3    // from the predicted position to the drawn one
	easingPush    bool         // that offset is from a push, so it does not snap however long it is
}

// step is one tick of the prediction.
type step struct {
	input     message.Input
	shots     shotCounts
	body      sim.Body  // after the input
	slot      uint8     // in hand after it
	hands     sim.Hands // with which the body was moved
	nearSolid bool      // a solid body was near, so a newer snapshot of the others may change the result

	due, sent sim.Time // local times; sent is 0 until it is
}

// shotCounts counts the shots of one tick, by slot.
type shotCounts [weapons.MaxSlots]uint8

// unpredicted stands in for a mover that the client does not have.
type unpredicted struct{}

func (unpredicted) Step(b sim.Body, _ sim.Input, _ *sim.Env) sim.Body { return b }

func newPrediction(game *message.Game, env *sim.Env, movers []sim.Mover) prediction {
	return prediction{
		game:   game,
		env:    env,
		movers: movers,
		others: solidBodies{game: game},
		steps:  history.NewRing[step](2 * message.MaxInputLead),
	}
}

func (p *prediction) gun() *weapons.Gun { return p.arms.Gun(p.arms.Slot()) }

// disarmed reports whether a stun or a state keeps the body from firing in the next tick.
func (p *prediction) disarmed() bool {
	effects := &p.steps.Get(p.predicted).body.Effects
	return effects.Disabled(p.game.Kinds[p.state.Kind].States)&sim.Firing != 0
}

// seq returns the sequence number of the input for a tick.
func (p *prediction) seq(tick sim.Tick) message.Seq {
	return p.state.Seq + message.Seq(tick-p.confirmed)
}

// drawnAt returns the moment of the last frame on the client's clock.
func (p *prediction) drawnAt() sim.Time { return message.FiredAt(p.drawnTick+1, p.drawnFraction) }

// predictNext predicts the next tick.
func (p *prediction) predictNext(s step) {
	p.predictButtonShots(s.input.Input)
	p.predicted++
	s.shots = p.nextShots
	p.nextShots = shotCounts{}
	*p.steps.Put(p.predicted) = s
	p.simulate(p.predicted, true)
}

// skipTo passes over ticks that it is too late to send input for. The server
// runs those with none.
func (p *prediction) skipTo(tick sim.Tick) {
	tick = min(tick, p.confirmed+message.MaxInputLead)
	for p.predicted < tick {
		p.predictNext(p.idle(p.predicted + 1))
	}
	p.voidUpTo = p.predicted
	p.onScreen = false
}

func (p *prediction) idle(tick sim.Tick) step {
	before := p.steps.Get(tick - 1)
	return step{input: message.Input{Input: sim.Input{Aim: before.body.Aim, Slot: before.input.Slot}}}
}

// simulate works out the step of a tick from the one before, as the server will. It
// moves the body anew if told to or if another is near, and reports whether it did.
func (p *prediction) simulate(tick sim.Tick, move bool) (moved bool) {
	s := p.steps.Get(tick)
	before := p.steps.Get(tick - 1).body
	if !p.state.Alive() {
		s.body = p.game.Kinds[p.state.Kind].Shape.StepDead(before)
		return move
	}
	if p.env.Solid {
		shape := &p.game.Kinds[p.state.Kind].Shape
		own := shape.Capsule(before.Pos, before.Lowered())
		p.others.extrapolate(tick, own)
		nearSolid := p.others.near(own, float64(before.Vel.Len()*p.env.Dt))
		move = move || s.nearSolid || nearSolid
		s.nearSolid = nearSolid
		p.env.Solids = p.others.solids
	}
	if p.game.Kinds[p.state.Kind].SightsIndex() >= 0 {
		p.env.Hands = p.arms.Hands(tick, s.input.Input)
		move = move || s.hands != p.env.Hands
		s.hands = p.env.Hands
	}
	p.env.Tick = tick
	if move {
		s.body = p.env.Step(p.movers[p.state.Kind], before, s.input.Input)
		if len(p.blasts.bullets) > 0 {
			s.body = p.blasts.push(s.body, tick, history.Looks{Status: p.state.Status}, p.env)
		}
	}
	p.arms.Step(tick, s.input.Input)
	s.slot = p.arms.Slot()
	return move
}

// draw returns the body and its eye at a time on the client's clock, between
// the last two steps. seen is the time at which the props are drawn.
func (p *prediction) draw(now, seen sim.Time) (body history.Body, eye geom.Vec3) {
	p.onScreen = true
	p.drawnTick = p.predicted
	p.drawnFraction = sim.Fraction(min(max(now-p.predicted.Time(), 0), sim.OneTick-1))
	from := p.steps.Get(p.predicted - 1).body
	to := p.steps.Get(p.predicted).body
	shape := &p.game.Kinds[p.state.Kind].Shape

	body.Looks = history.Looks{
		Status:    p.state.Status,
		Team:      p.state.Team,
		Weapon:    p.arms.Weapon(p.arms.Slot()),
		Grounded:  to.Grounded,
		Reloading: p.gun().Reloading(p.predicted),
	}
	if p.state.Alive() {
		body.States = to.Effects.States()
	}
	body.Pose = p.interpolatedPose()
	body.Pose.Pos = body.Pose.Pos.Add(p.offset)
	eye = shape.EyeOf(from).Lerp(shape.EyeOf(to), p.drawnFraction.Float()).Add(p.offset)
	axis := shape.AxisEyeOf(from).Lerp(shape.AxisEyeOf(to), p.drawnFraction.Float()).Add(p.offset)
	return body, p.env.ClearEye(shape, axis, eye, seen, to.Riding)
}

// interpolatedPose returns the pose between the last two steps, without the smoothing's offset.
func (p *prediction) interpolatedPose() sim.Pose {
	from := p.steps.Get(p.predicted - 1).body.Pose()
	to := p.steps.Get(p.predicted).body.Pose()
	return from.Lerp(to, p.drawnFraction.Float())
}
