package wire

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Snapshot is one tick of a room as one client may know it. Its Frame holds the
// other bodies that this client is shown.
type Snapshot struct {
	history.Frame
	Hidden sim.BodySet    // in the room, but withheld from this client
	Detail history.Detail // unless it is full, its far bodies are not Present
	Self   Self
}

// Self is the receiver's own exact state after a snapshot's tick.
type Self struct {
	Round sim.Round
	Seq   message.Seq // of the input that this tick ran, or would have run
	sim.Status
	Body   sim.PackedBody
	Team   sim.Team
	Arms   weapons.ArmsState
	Armour int

	// Ahead is how many ticks past this one the newest input received is for.
	// The client need not repeat that input or any before it. The lowest value,
	// message.LongAgo, names no input. It is message.NoTiming before the first input of a life.
	Ahead int8
	// Margin is how many ticks early this tick's input arrived. If it had not,
	// Margin equals Ahead and is negative. When snapshots skip ticks, it is the
	// worst since the last one. It is message.NoTiming for a tick that the client sent no input for.
	Margin int8
}

// Share returns what s tells its client of the bodies.
func (s *Snapshot) Share() history.Share {
	return history.Share{Detail: s.Detail, Shown: s.Present.Or(s.Detail.Far)}
}
