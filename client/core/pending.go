package core

import (
	"github.com/hindsight/hindsight/transport/message"
)

// maxPendingEvents is how many events wait for a Step. After that the oldest half is
// dropped; the roster and the bodies have taken them in all the same.
const maxPendingEvents = 4096

// pendingEvents collects what the next frame reports.
type pendingEvents struct {
	events         []message.Event
	fired, settled []Shot
	voice          []message.Voice
}

func appendPending[T any](list *[]T, item T) {
	if len(*list) == maxPendingEvents {
		*list = append((*list)[:0], (*list)[maxPendingEvents/2:]...)
	}
	*list = append(*list, item)
}

func (n *pendingEvents) moveTo(f *Frame) {
	f.Events, n.events = n.events, f.Events[:0]
	f.Fired, n.fired = n.fired, f.Fired[:0]
	f.Settled, n.settled = n.settled, f.Settled[:0]
	f.Voice, n.voice = n.voice, f.Voice[:0]
}
