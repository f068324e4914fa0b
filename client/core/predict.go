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
	crowd  crowd

	state     wire.Self // as of confirmed
	confirmed sim.Tick
	made      sim.Tick
	since     sim.Tick // the inputs after this are the player's own, in this life and round
	steps     history.Ring[step]

	arms  weapons.Arms
	shots shots // fired since the last input was made

	drawn  bool         // the last frame shows this life, and no tick has been skipped since
	shown  sim.Tick     // the newest step when that frame was drawn
	moment sim.Fraction // of that frame, between that step and the one before
	offset geom.Vec3    // from the predicted position to the drawn one
}

// step is one tick of the prediction.
type step struct {
	input   wire.Input
	shots   shots
	body    sim.Body // after the input
	crowded bool     // a solid body was near, so news of the others may change it

	due, sent sim.Time // local times; sent is 0 until it is
}

// shots counts the shots of one tick, by slot.
type shots [weapons.MaxSlots]uint8

// unpredicted stands in for a mover that the client does not have.
type unpredicted struct{}

func (unpredicted) Step(b sim.Body, _ sim.Input, _ *sim.Env) sim.Body { return b }

func newPrediction(game *message.Game, env *sim.Env, movers []sim.Mover) prediction {
	return prediction{game: game, env: env, movers: movers, crowd: crowd{game: game}, steps: history.NewRing[step](2 * wire.MaxInputLead)}
}

func (p *prediction) gun() *weapons.Gun { return p.arms.Gun(p.arms.Slot()) }

// seq returns the sequence number of the input for a tick.
func (p *prediction) seq(tick sim.Tick) message.Seq {
	return p.state.Seq + message.Seq(tick-p.confirmed)
}

// drawnAt returns the moment of the last frame on the client's clock.
func (p *prediction) drawnAt() sim.Time { return wire.FiredAt(p.shown+1, p.moment) }

// push predicts the next tick.
func (p *prediction) push(s step) {
	p.made++
	s.shots, p.shots = p.shots, shots{}
	*p.steps.Put(p.made) = s
	p.run(p.made, true)
}

// skipTo passes over ticks that it is too late to send input for. The server
// runs those with none.
func (p *prediction) skipTo(tick sim.Tick) {
	for tick = min(tick, p.confirmed+wire.MaxInputLead); p.made < tick; {
		p.push(p.idle(p.made + 1))
	}
	p.since = p.made
	p.drawn = false
}

func (p *prediction) idle(tick sim.Tick) step {
	before := p.steps.Get(tick - 1)
	return step{input: wire.Input{Input: sim.Input{Aim: before.body.Aim, Slot: before.input.Slot}}}
}

// run works out the step of a tick from the one before, as the server will. It
// moves the body anew if told to or if another is near, and reports whether it did.
func (p *prediction) run(tick sim.Tick, move bool) (moved bool) {
	s := p.steps.Get(tick)
	before := p.steps.Get(tick - 1).body
	if !p.state.Alive() {
		s.body = before
		return move
	}
	if p.env.Solid {
		shape := &p.game.Kinds[p.state.Kind].Shape
		own := geom.Upright(before.Pos, shape.Radius, shape.Height.At(before.Crouch))
		p.crowd.carry(tick, own)
		crowded := p.crowd.near(own, float64(before.Vel.Len()*p.env.Dt))
		move = move || s.crowded || crowded
		s.crowded = crowded
		p.env.Solids = p.crowd.solids
	}
	p.env.Tick = tick
	if move {
		s.body = p.env.Step(p.movers[p.state.Kind], before, s.input.Input)
	}
	p.arms.Step(tick, s.input.Input)
	return move
}

func (p *prediction) spend(fired shots) {
	for slot, count := range fired {
		if gun := p.arms.Gun(uint8(slot)); gun != nil {
			gun.Rounds = max(gun.Rounds-int(count), 0)
		}
	}
}

// confirm takes in the server's state after a tick, and replays the inputs since.
// It returns how far that moved the predicted body, or 0 if a new life, a death
// or a teleport did.
func (p *prediction) confirm(tick sim.Tick, state *wire.Self, smoothing Smoothing) (correction float64) {
	was := p.state
	body := state.Body.Unpack()
	newLife := p.confirmed == 0 || state.Life != was.Life || state.Round != was.Round
	reset := newLife || tick > p.made || state.Stint != was.Stint || state.Alive() != was.Alive()
	if p.confirmed == 0 || state.Life != was.Life || state.Arms.Loadout != was.Arms.Loadout {
		p.arms.Equip(p.game.Weapons, p.game.Loadouts, state.Arms.Loadout, p.game.TickRate)
	}
	p.state = *state
	p.confirmed = tick

	var before geom.Vec3
	if reset {
		p.restart(body, newLife)
	} else {
		before = p.blend().Pos
	}
	moved := reset || p.steps.Get(tick).body != body
	p.steps.Get(tick).body = body

	p.arms.Restore(tick, &state.Arms)
	p.crowd.rewind()
	for t := tick + 1; t <= p.made; t++ {
		p.spend(p.steps.Get(t).shots)
		moved = p.run(t, moved)
	}
	p.spend(p.shots)
	if reset || !moved {
		return 0
	}

	shift := before.Sub(p.blend().Pos)
	p.offset = smoothing.add(p.offset, shift)
	return shift.Len()
}

// restart breaks with the predicted past, so that nothing is drawn between it
// and the confirmed body.
func (p *prediction) restart(body sim.Body, newLife bool) {
	p.offset = geom.Vec3{}
	p.drawn = false
	still := step{body: body, input: wire.Input{Input: sim.Input{Aim: body.Aim, Slot: p.state.Arms.Slot}}}
	*p.steps.Put(p.confirmed - 1) = still
	*p.steps.Put(p.confirmed) = still
	if !newLife && p.confirmed <= p.made {
		return
	}
	// The inputs under way are void: the server will stand the body still until
	// the first one from this life.
	p.made = max(p.made, p.confirmed)
	p.shots = shots{}
	p.since, p.shown = p.made, p.made
	for t := p.confirmed + 1; t <= p.made; t++ {
		*p.steps.Put(t) = still
	}
}

// draw returns the body and its eye at a time on the client's clock, between
// the last two steps.
func (p *prediction) draw(now sim.Time) (body history.Body, eye geom.Vec3) {
	p.drawn = true
	p.shown = p.made
	p.moment = sim.Fraction(min(max(now-p.made.Time(), 0), sim.OneTick-1))
	from := p.steps.Get(p.made - 1).body
	to := p.steps.Get(p.made).body
	shape := &p.game.Kinds[p.state.Kind].Shape

	body.Looks = history.Looks{
		Status: p.state.Status, Team: p.state.Team, Weapon: p.arms.Weapon(p.arms.Slot()),
		Grounded: to.Grounded, Reloading: p.gun().Reloading(p.made),
	}
	body.Pose = p.blend()
	body.Pose.Pos = body.Pose.Pos.Add(p.offset)
	return body, shape.EyeOf(from).Lerp(shape.EyeOf(to), p.moment.Float()).Add(p.offset)
}

func (p *prediction) blend() sim.Pose {
	return p.steps.Get(p.made-1).body.Pose().Lerp(p.steps.Get(p.made).body.Pose(), p.moment.Float())
}
