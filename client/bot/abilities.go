package bot

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const (
	abilityOdds = 6 // one decision in so many uses an ability that suits
	abilityTap  = 100 * time.Millisecond
	abilityHold = 700 * time.Millisecond // for a state that lasts while its button is down
)

// ability is the button of a state that the bot is pressing.
type ability struct {
	button sim.Buttons
	until  time.Duration
}

func (a ability) buttons(now time.Duration) sim.Buttons {
	if now >= a.until {
		return 0
	}
	return a.button
}

// considerAbilities now and then presses the button of one of the body's states.
func (b *Brain) considerAbilities(now time.Duration, f *core.Frame) {
	if now < b.ability.until+abilityTap {
		return
	}
	states := b.game.Kinds[f.Self.Kind].States
	for i := range states {
		state := &states[i]
		ready := state.Button != 0 && f.Body.Effects.Left[i] == 0 && f.Body.Effects.Cooldown[i] == 0
		if !ready || !b.suits(state, f) || b.rand.IntN(abilityOdds) != 0 {
			continue
		}
		b.ability = ability{state.Button, now + abilityTap}
		if state.Held {
			b.ability.until = now + abilityHold
		}
		return
	}
}

// suits reports whether a state can start, and would not get in the way of what the bot is doing.
func (b *Brain) suits(state *sim.State, f *core.Frame) bool {
	const (
		leastRun   = 5    // metres to the next waypoint, for a state that throws the body along
		facesAlong = 0.95 // the cosine of about 18°
	)
	fighting := b.target.id != sim.Nobody
	switch {
	case state.Sights != sim.NotSights, b.halt.buttons != 0:
		return false
	case state.When != sim.Always && (state.When == sim.InAir) == f.Body.Grounded:
		return false
	case state.Disables&sim.Firing != 0 && fighting:
		return false
	case state.Impulse.Flat() == (geom.Vec3{}):
		return fighting || state.Impulse.Z > 0 || speedsUp(state)
	}
	ahead := b.route.Ahead()
	if len(ahead) == 0 || !ahead[0].OnFoot() {
		return false
	}
	run := ahead[0].Pos.Sub(f.Self.Pose.Pos).Flat()
	return run.Len() >= leastRun && (state.Along == sim.AlongMove || b.aim.Dir().Dot(run.Unit()) > facesAlong)
}

func speedsUp(state *sim.State) bool {
	return slices.ContainsFunc(state.Scales, func(s sim.Scale) bool { return s.Of == sim.Speed && s.By > 1 })
}
