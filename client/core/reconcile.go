package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// reconcile takes in the server's state after a tick, and replays the inputs since.
// It returns how far that moved the predicted body, or 0 if a new life, a death
// or a teleport did. late is the shots up to that tick that the server has not had yet.
func (p *prediction) reconcile(tick sim.Tick, state *wire.Self, late shotCounts, smoothing Smoothing) (correction float64) {
	was := p.state
	body := state.Body.Unpack()
	newLife := p.confirmed == 0 || state.Life != was.Life || state.Round != was.Round
	reset := newLife || tick > p.predicted || state.Stint != was.Stint || state.Alive() != was.Alive()
	if p.confirmed == 0 || state.Life != was.Life || state.Arms.Loadout != was.Arms.Loadout {
		p.arms.Equip(p.game.Weapons, p.game.Loadouts, state.Arms.Loadout, p.game.TickRate)
	}
	p.state = *state
	p.confirmed = tick

	var before geom.Vec3
	if reset {
		p.restart(body, newLife)
	} else {
		before = p.interpolatedPose().Pos
	}
	predicted := &p.steps.Get(tick).body
	pushed := predicted.Effects.Imposed != body.Effects.Imposed
	mispredicted := reset || p.outdated || *predicted != body
	*predicted = body
	p.steps.Get(tick).slot = state.Arms.Slot
	p.outdated = false
	p.blasts.forget(func(b ownBullet) bool { return newLife || b.endedIn != 0 && b.endedIn <= tick })
	moved := p.replayInputs(mispredicted, late)
	if reset || !moved {
		return 0
	}

	shift := before.Sub(p.interpolatedPose().Pos)
	p.absorb(shift, pushed, smoothing)
	return shift.Len()
}

// absorb adds a correction to the offset that eases out of the picture. A push comes a round trip
// late and is no error, so neither it nor what is left of it makes the offset snap.
func (p *prediction) absorb(shift geom.Vec3, pushed bool, smoothing Smoothing) {
	p.easingPush = pushed || p.easingPush && smoothing.snaps(p.offset)
	if pushed || p.easingPush && !smoothing.snaps(shift) {
		p.offset = p.offset.Add(shift)
	} else {
		p.offset = smoothing.add(p.offset, shift)
	}
}

// replayInputs runs the inputs after the confirmed tick again. The arms are always replayed.
// The body is only if move is set, or from the first step near a solid body. It reports whether it was.
func (p *prediction) replayInputs(move bool, late shotCounts) (moved bool) {
	p.arms.Restore(p.confirmed, &p.state.Arms)
	p.spendRounds(late)
	p.others.reset()
	for tick := p.confirmed + 1; tick <= p.predicted; tick++ {
		p.spendRounds(p.steps.Get(tick).shots)
		move = p.simulate(tick, move)
	}
	p.spendRounds(p.nextShots)
	return move
}

// restart discards the predicted past, so that nothing is drawn between it
// and the confirmed body.
func (p *prediction) restart(body sim.Body, newLife bool) {
	p.offset = geom.Vec3{}
	p.onScreen = false
	still := step{body: body, slot: p.state.Arms.Slot, input: message.Input{Input: sim.Input{Aim: body.Aim, Slot: p.state.Arms.Slot}}}
	*p.steps.Put(p.confirmed - 1) = still
	*p.steps.Put(p.confirmed) = still
	if !newLife && p.confirmed <= p.predicted {
		return
	}
	// The inputs under way are void: the server will stand the body still until
	// the first one from this life.
	p.predicted = max(p.predicted, p.confirmed)
	p.nextShots = shotCounts{}
	p.voidUpTo = p.predicted
	p.drawnTick = p.predicted
	for t := p.confirmed + 1; t <= p.predicted; t++ {
		*p.steps.Put(t) = still
	}
}

func (p *prediction) spendRounds(fired shotCounts) {
	for slot, count := range fired {
		if gun := p.arms.Gun(uint8(slot)); gun != nil && !gun.Spec.NoAmmo {
			gun.Rounds = max(gun.Rounds-int(count), 0)
		}
	}
}
