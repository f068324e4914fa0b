package sim

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// MaxStates is how many states a kind of body may have.
const MaxStates = 8

// MaxEffect is the longest that a state, its cooldown, a slowing or a stun may last.
const MaxEffect = 5 * time.Minute

// State is something that a body can be in for a while, such as a dash, a slide or a burst of
// speed. A button starts it inside the step, so that its owner predicts it. The rules can start it too.
type State struct {
	Name string

	// Button starts it when pressed. With none, only the rules and pickups do.
	Button Buttons
	// Held makes it last only while the button is down.
	Held bool
	When Condition
	// AirUses, if above 0, is how often it can start in the air before the body lands, climbs or swims.
	AirUses int

	// Lasts is at least one tick. For a held state, or one with no button, 0 sets no limit.
	Lasts time.Duration
	// Cooldown counts from its start, or for a held state from its end.
	Cooldown time.Duration

	// Impulse is the least velocity that the body has in that direction as the state starts:
	// in m/s, with +X ahead, +Y to the left and +Z up.
	Impulse geom.Vec3
	Along   Direction // which way ahead is

	Scales []Scale
	// Raise is the time over which its scales come in evenly, and go out again. What it disables stays so until they are out.
	Raise    time.Duration
	Crouch   bool // the body crouches, as if that button were down
	Prone    bool // likewise
	Disables Actions

	Sights SightsRole
	Zoom   float64 // by which sights magnify the picture; 0 means 1
}

// Condition is when a button can start a state.
type Condition uint8

// The conditions. Their values are part of the wire protocol.
const (
	Always Condition = iota
	OnGround
	InAir   // off the ground, and neither climbing nor swimming
	Running // on the ground, and moving at 3 m/s or more
	WhenStanding
	WhenCrouched
	WhenProne
)

// Direction is what an impulse is turned by.
type Direction uint8

// The directions. Their values are part of the wire protocol.
const (
	AlongMove    Direction = iota // the way that the player steers, or else its heading
	AlongHeading                  // its aim, kept level
	AlongAim
)

// Scale multiplies one quantity while a state lasts.
type Scale struct {
	Of Quantity
	By float64
}

// Quantity is something that a state can scale.
type Quantity uint8

// The quantities. Their values are part of the wire protocol.
const (
	Speed Quantity = iota
	Acceleration
	Friction
	Gravity
	JumpHeight
	Spread // of its shots

	// Quantities is how many there are.
	Quantities
)

// Actions is a set of things that a body can be kept from doing.
type Actions uint8

// The actions. Their values are part of the wire protocol.
const (
	Moving Actions = 1 << iota
	Jumping
	Firing
	StartingStates // with a button
	GoingProne     // a body that is prone gets up
	LeaningAside

	AllActions = Moving | Jumping | Firing | StartingStates | GoingProne | LeaningAside
)

// StateIndex returns the index of a kind's state with a name, or -1.
func (k *Kind) StateIndex(name string) int {
	return slices.IndexFunc(k.States, func(s State) bool { return s.Name == name })
}

// StateSet is the states that a body is in: one bit for each of its kind's, and Slowed and Stunned.
type StateSet uint16

// The states that any body can be put in.
const (
	Slowed StateSet = 1 << (MaxStates + iota)
	Stunned
)

// Has reports whether the state with an index is in the set.
func (s StateSet) Has(index int) bool { return index >= 0 && index < MaxStates && s>>index&1 != 0 }

func (c Condition) holds(b *Body, inAir bool) bool {
	const running = 3 // m/s

	switch c {
	case OnGround:
		return b.Grounded
	case InAir:
		return inAir
	case Running:
		return b.Grounded && b.Vel.Flat().Len() >= running
	case WhenStanding:
		return b.Crouch == 0
	case WhenCrouched:
		return b.Crouch == 1 && b.Prone == 0
	case WhenProne:
		return b.Prone == 1
	}
	return true
}

// impulseFor returns a state's impulse in the world's axes.
func (s *State) impulseFor(in Input, physics *Physics) geom.Vec3 {
	ahead := geom.Aim{Yaw: in.Aim.Yaw}
	switch {
	case s.Along == AlongAim:
		ahead = in.Aim
	case s.Along == AlongMove && (in.Forward != 0 || in.Right != 0):
		forward, right := physics.axes(in.Aim)
		move := forward.Scale(float64(in.Forward)).AddScaled(right, float64(in.Right))
		ahead.Yaw = geom.Atan2(move.Y, move.X)
	}
	if s.Along == AlongAim {
		return ahead.Rotate(s.Impulse)
	}
	sin, cos := ahead.Yaw.SinCos()
	return rotateYaw(s.Impulse, sin, cos)
}
