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
	ended          []ProjectileEnd
	impacts        []Impact
	voice          []message.Voice
}

// appendPending adds to one of the lists of pendingEvents, within maxPendingEvents.
func appendPending[T any](list *[]T, item T) {
	if len(*list) == maxPendingEvents {
		*list = append((*list)[:0], (*list)[maxPendingEvents/2:]...)
	}
	*list = append(*list, item)
}

// moveTo hands the lists to a frame, and reuses the memory of the frame's old ones.
func (p *pendingEvents) moveTo(f *Frame) {
	f.Events, p.events = p.events, f.Events[:0]
	f.Fired, p.fired = p.fired, f.Fired[:0]
	f.Settled, p.settled = p.settled, f.Settled[:0]
	f.Ended, p.ended = p.ended, f.Ended[:0]
	f.Impacts, p.impacts = p.impacts, f.Impacts[:0]
	f.Voice, p.voice = p.voice, f.Voice[:0]
}
