package message

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// Seq numbers an input by the ticks since its life began, so each belongs to
// one server tick. It wraps.
type Seq uint16

// Bounds on what a client sends.
const (
	MaxUpdInputs = 31 // an Upd with more to repeat leaves out the oldest
	MaxUpdShots  = 8  // a client with more to repeat moves the oldest to the stream

	MaxInputLead    sim.Tick = 96                     // an input further ahead of the server is dropped
	MaxShotLateness          = 200 * time.Millisecond // a shot further behind its input is refused
)

// StartingBuffer is how early a client that has not measured its link yet aims to
// have its inputs arrive, besides a tick.
const StartingBuffer = 65 * time.Millisecond

// Upd is a client's datagram: every input and shot not yet acknowledged.
type Upd struct {
	Life   sim.Life
	Round  sim.Round
	Ack    sim.Tick // the newest whole snapshot that the client has; 0 for none
	First  Seq      // of Inputs[0]; the rest follow on
	Inputs []Input
	Shots  []Fire
}

// Input is one tick of intent, with what the server needs to trust its shots.
type Input struct {
	sim.Input
	Shots weapons.ShotID // the last shot that belongs to this input or an earlier one
	View  history.View   // of the frame last drawn
}

// Fire asks for one shot. It travels inside an Upd, or by itself as an event.
type Fire struct {
	Shot   weapons.ShotID
	Life   sim.Life
	Round  sim.Round
	Seq    Seq          // of the input that it belongs to: the next one made
	Moment sim.Fraction // how far the client's clock was through the tick that ends with that input
	Slot   uint8        // of the weapon, in the loadout
	weapons.Sight
	View history.View
	// Claims says that the client, told that it is the judge, will claim this shot's
	// hits. The server judges every other shot, so a switch of judge loses none.
	Claims bool
}

// FiredAt returns when a shot happened, given its input's tick and its moment.
func FiredAt(tick sim.Tick, moment sim.Fraction) sim.Time {
	return (tick - 1).Time() + sim.Time(moment)
}

// Voice is one frame of speech, in a datagram. The server relays it unread.
type Voice struct {
	From sim.BodyID // set by the server
	Seq  uint16     // the speaker's count of its frames
	Data []byte     // at most MaxVoice bytes
}

// MaxVoice is the largest frame of speech, in bytes.
const MaxVoice = 990
