package wire

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Bounds on what a client sends.
const (
	MaxUpdInputs = 31 // an Upd with more to repeat leaves out the oldest
	MaxUpdShots  = 8  // a client with more to repeat moves the oldest to the stream

	MaxInputLead    sim.Tick = 96                     // an input further ahead of the server is dropped
	MaxShotLateness          = 200 * time.Millisecond // a shot further behind its input is refused
	MaxShotDelay             = 150 * time.Millisecond // from the frame that a shot is aimed at to its firing
)

// Upd is a client's datagram: every input and shot not yet acknowledged.
type Upd struct {
	Life   sim.Life
	Round  sim.Round
	Ack    sim.Tick    // the newest whole snapshot that the client has; 0 for none
	First  message.Seq // of Inputs[0]; the rest follow on
	Inputs []Input
	Shots  []message.Fire
}

// Input is one tick of intent, with what the server needs to trust its shots.
type Input struct {
	sim.Input
	Shots weapons.ShotID // the last shot that belongs to this input or an earlier one
	View  history.View   // of the frame last drawn
}

// FiredAt returns when a shot happened, given its input's tick and its moment.
func FiredAt(tick sim.Tick, moment sim.Fraction) sim.Time {
	return (tick - 1).Time() + sim.Time(moment)
}
