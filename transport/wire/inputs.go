package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Bounds on what a client sends.
const (
	MaxUpdInputs = 31 // an Upd with more to repeat leaves out the oldest
	MaxUpdShots  = 8  // a client with more to repeat moves the oldest to the stream
)

// Upd is a client's datagram: every input and shot not yet acknowledged.
type Upd struct {
	Life    sim.Life
	Round   sim.Round
	Ack     sim.Tick    // the newest whole snapshot that the client has; 0 for none
	First   message.Seq // of Inputs[0]; the rest follow on
	Inputs  []message.Input
	Shots   []message.Fire
	Batches BatchAck // of entities; zero for none
}
