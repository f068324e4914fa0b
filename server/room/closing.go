package room

import (
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const closedText = "the room has closed"

// ClosingEvent returns the goodbye that [Room.Close] sends, in the room's dialect. Any goroutine
// may call it, so that an owner can tell the clients of a room whose rules never return.
func (r *Room) ClosingEvent() []byte {
	goodbye := &message.Goodbye{Reason: message.RoomClosed, Text: closedText}
	if r.legacy != nil {
		return jsonwire.Append(nil, legacyGoodbye(goodbye), jsonwire.Host, 0)
	}
	return wire.AppendEvent(nil, goodbye)
}
