package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// kindMover steps one kind of body: first its effects, then its mover with what they leave of the input, and then its animation.
type kindMover struct {
	mover    Mover
	walker   *Walker // for Env.Walk; nil if the kind has no settings for that
	shape    Shape
	leaning  Leaning
	states   []State
	buttons  Buttons   // of all its states
	animator *animator // nil for a kind with no character
}

// ForKind builds the mover of a kind of body, together with its states.
func (m Movers) ForKind(kind *Kind) (Mover, error) {
	mover, err := m.New(kind.Mover)
	if err != nil {
		return nil, err
	}
	k := &kindMover{mover: mover, shape: kind.Shape, leaning: kind.Leaning, states: kind.States}
	if walker, walks := kind.Walking(); walks {
		k.walker = &walker
	}
	for i := range kind.States {
		k.buttons |= kind.States[i].Button
	}
	if kind.Shape.Character != nil {
		k.animator = newAnimator(kind, k.walker)
	}
	return k, nil
}

// Step implements Mover.
func (k *kindMover) Step(b Body, in Input, env *Env) Body {
	env.walker = k.walker
	if len(k.states) > 0 || b.Effects.SlowLeft > 0 || b.Effects.StunLeft > 0 {
		k.stepEffects(&b, in, env)
		in = k.applyEffects(&b.Effects, in, env)
	}
	lean := b.Lean
	if lean != 0 {
		env.scaleBy(Scale{Of: Speed, By: partOf(1-k.leaning.Slowdown, math.Abs(lean))})
	}
	effects := b.Effects
	animation := b.Animation
	riseBefore := b.Vel.Z
	b = k.mover.Step(b, in, env)
	b.Effects = effects // which a mover may have left out
	if k.shape.LeanReach > 0 && b.Check() == nil {
		b.Lean = k.nextLean(&b, lean, in, env)
	}
	if k.animator != nil {
		animation = k.animator.step(animation, &b, riseBefore, env)
	}
	b.Animation = animation
	env.scaled = false
	return b
}

// stepEffects runs the timers down, and starts the states whose buttons ask for that.
func (k *kindMover) stepEffects(b *Body, in Input, env *Env) {
	e := &b.Effects
	countDown(&e.SlowLeft)
	if e.SlowLeft == 0 {
		e.Slow = 0
	}
	countDown(&e.StunLeft)
	inAir := k.inAir(b, in, env)
	if !inAir {
		e.AirUses = [MaxStates]uint8{}
	}
	for i := range k.states {
		k.runDown(b, i, in, inAir, env)
	}

	pressed := in.Buttons &^ e.Buttons
	e.Buttons = in.Buttons & k.buttons
	if e.Disabled(k.states)&StartingStates == 0 {
		k.startStates(b, in, pressed, inAir, env)
	}
	for i := range k.states {
		if k.states[i].gradual() {
			e.raise(i, &k.states[i], env)
		}
	}
}

func (k *kindMover) startStates(b *Body, in Input, pressed Buttons, inAir bool, env *Env) {
	e := &b.Effects
	before := *b // so that the impulse of one state does not meet the condition of the next
	for i := range k.states {
		state := &k.states[i]
		asked := pressed.Has(state.Button) || state.Held && state.Lasts == 0 && in.Buttons.Has(state.Button)
		usedUp := state.AirUses > 0 && int(e.AirUses[i]) >= state.AirUses
		if asked && e.Left[i] == 0 && e.Cooldown[i] == 0 && !usedUp && state.possible(&before, inAir, env) {
			startState(b, i, state, in, env)
			if state.AirUses > 0 && inAir {
				e.AirUses[i]++
			}
		}
	}
}

// inAir reports whether nothing holds a body up: no ground, ladder or water.
func (k *kindMover) inAir(b *Body, in Input, env *Env) bool {
	if b.Grounded || k.walker == nil || len(env.Level.Volumes()) == 0 {
		return !b.Grounded
	}
	k.applyEffects(&b.Effects, in, env) // for the speed at which it has been climbing
	floats := k.walker.floating(b, env) != Idle
	env.scaled = false
	return !floats
}

// runDown counts down one state and its cooldown, and ends a held one whose button is up.
func (k *kindMover) runDown(b *Body, i int, in Input, inAir bool, env *Env) {
	e := &b.Effects
	state := &k.states[i]
	countDown(&e.Cooldown[i])
	if e.Left[i] == 0 {
		return
	}
	if e.Left[i] != Endless {
		e.Left[i]--
	}
	if !state.Held {
		return
	}
	byButton := e.Buttons.Has(state.Button) // or else the rules started it, and it runs its time
	interrupted := !in.Buttons.Has(state.Button) || e.StunLeft > 0 || !state.When.holds(b, inAir)
	if byButton && interrupted || !state.handsAllow(env) {
		e.Left[i] = 0
	}
	if e.Left[i] == 0 {
		e.Cooldown[i] = uint16(env.Rate.Ticks(state.Cooldown))
	}
}

// possible reports whether a state's button can start it.
func (s *State) possible(b *Body, inAir bool, env *Env) bool {
	return s.When.holds(b, inAir) && s.handsAllow(env)
}

func (s *State) handsAllow(env *Env) bool { return s.Sights == NotSights || env.Hands.canAim(s.Sights) }

func startState(b *Body, i int, state *State, in Input, env *Env) {
	e := &b.Effects
	e.Left[i] = uint16(max(env.Rate.Ticks(state.Lasts), 1))
	switch {
	case !state.Held:
		e.Cooldown[i] = uint16(env.Rate.Ticks(state.Cooldown))
	case state.Lasts == 0:
		e.Left[i] = Endless
	}
	if state.Impulse != (geom.Vec3{}) {
		env.applyImpulse(b, state.impulseFor(in, &env.Physics))
	}
}

// applyEffects sets the scales of this step, and returns the input without what is disabled.
func (k *kindMover) applyEffects(e *Effects, in Input, env *Env) Input {
	if e.SlowLeft > 0 {
		env.scaleBy(Scale{Of: Speed, By: e.SpeedScale()})
	}
	for i := range k.states {
		if e.Left[i] == 0 && e.Raised[i] == 0 {
			continue
		}
		state := &k.states[i]
		env.scaleByState(state, e.share(i, state))
		if state.Sights != NotSights {
			in.Buttons &^= Sprint
		}
		if state.Crouch && e.Left[i] > 0 {
			in.Buttons |= Crouch
		}
		if state.Prone && e.Left[i] > 0 {
			in.Buttons |= Prone
		}
	}
	disabled := e.Disabled(k.states)
	if disabled&Moving != 0 {
		in = Input{Aim: in.Aim, Buttons: in.Buttons, Slot: in.Slot}
	}
	if disabled&Jumping != 0 {
		in.Buttons &^= Jump
	}
	if disabled&GoingProne != 0 {
		in.Buttons &^= Prone
	}
	if disabled&LeaningAside != 0 {
		in.Buttons &^= LeanLeft | LeanRight
	}
	if e.StunLeft > 0 {
		in.Buttons &= Crouch | Prone // so that a game's own mover is stunned too
	}
	return in
}

func (e *Env) scaleBy(scale Scale) {
	if !e.scaled {
		e.scaled = true
		for i := range e.scales {
			e.scales[i] = 1
		}
	}
	e.scales[scale.Of] = float64(e.scales[scale.Of] * scale.By)
}

// Scale returns by how much the states of the body that is being stepped scale a quantity.
// The walker applies these itself.
func (e *Env) Scale(of Quantity) float64 {
	if !e.scaled {
		return 1
	}
	return e.scales[of]
}

// Walk is one step of the walker, with the movement settings of the body's kind. A game's own
// mover calls it to walk as any other body does, and changes the body or the input around that.
func (e *Env) Walk(b Body, in Input) Body {
	if e.walker == nil {
		usual := DefaultWalker()
		return usual.Step(b, in, e)
	}
	return e.walker.Step(b, in, e)
}

// Walking returns the walker's settings for a kind, if it walks or its mover wraps the walker.
func (k *Kind) Walking() (w Walker, ok bool) {
	mover, err := newWalker(k.walkerNumbers())
	if err != nil {
		return w, false
	}
	return *mover.(*Walker), true
}

func (k *Kind) walkerNumbers() []float64 {
	if k.Mover.Name == walkerName {
		return k.Mover.Numbers
	}
	return k.Movement
}

// scaledBy returns the walker as the states of the body that is being stepped change it.
func (w Walker) scaledBy(env *Env) Walker {
	scale := func(of Quantity, numbers ...*float64) {
		for _, n := range numbers {
			*n = float64(*n * env.scales[of])
		}
	}
	scale(Speed, &w.Speed, &w.SprintSpeed, &w.CrouchSpeed, &w.Prone.Speed)
	scale(Acceleration, &w.Accel, &w.AirAccel)
	scale(Friction, &w.Friction)
	scale(Gravity, &w.Gravity)
	scale(JumpHeight, &w.JumpHeight)
	return w
}
