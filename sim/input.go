package sim

import "github.com/hindsight/hindsight/sim/geom"

// Input is one tick of a player's intent. The zero value stands still and aims
// along +X.
type Input struct {
	Forward, Right, Up int8 // move axes, -FullAxis to FullAxis, see Perspective
	Aim                geom.Aim
	Buttons            Buttons
	Slot               uint8 // of the weapon to hold, in the loadout
}

// FullAxis is a move axis pushed all the way.
const FullAxis = 127

// AimBits is the precision of an input's aim, 0.0055°. A shot carries a finer one.
const AimBits = 16

// Buttons is a set of pressed buttons.
type Buttons uint16

// The buttons. Jump and Reload are one-shot actions; the others are held.
const (
	Jump Buttons = 1 << iota
	Crouch
	Sprint
	Fire // asks the server to time the shots; a client that requests each shot leaves it off
	Reload
	Prone // for a body that can lie down
	LeanLeft
	LeanRight

	// GameButton is the first of eight held buttons that mean nothing to the server,
	// and are there for a game's own movers and rules.
	GameButton Buttons = 1 << 8

	oneShot = Jump | Reload
)

// Has reports whether any of the given buttons is pressed.
func (b Buttons) Has(buttons Buttons) bool { return b&buttons != 0 }

// Repeated returns what a tick with no input of its own repeats. That is Held, except that
// the buttons of the game's states stay down, since to a state a gap would be a new press.
func (in Input) Repeated(stateButtons Buttons) Input {
	in.Buttons &^= oneShot &^ stateButtons
	return in
}

// Held returns in, less its one-shot actions.
func (in Input) Held() Input {
	in.Buttons &^= oneShot
	return in
}

// Neutral returns what a client that has fallen silent is taken to want: nothing,
// with the same aim and weapon.
func (in Input) Neutral() Input { return Input{Aim: in.Aim, Slot: in.Slot} }

// Legal returns in with its axes and pitch in range and its aim rounded to AimBits.
func (in Input) Legal() Input {
	in.Forward = max(in.Forward, -FullAxis)
	in.Right = max(in.Right, -FullAxis)
	in.Up = max(in.Up, -FullAxis)
	in.Aim = LegalAim(in.Aim).Round(AimBits)
	return in
}

// LegalAim returns aim with its pitch no further than straight up or down.
func LegalAim(aim geom.Aim) geom.Aim {
	aim.Pitch = min(max(aim.Pitch, -geom.QuarterTurn), geom.QuarterTurn)
	return aim
}
