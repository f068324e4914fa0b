// Package failover keeps a session going when the connection beneath it stalls. The client
// pings, opens a spare connection when the answers stop, and moves the session there. Both
// ends keep their events until they are acknowledged, so a move loses and repeats none,
// and neither the room nor the game's client takes any part in it.
//
// docs/protocol.md has the messages and the timing, under "Failover". The browser's
// counterpart of the client is client/web/src/link/failover.ts.
package failover

import (
	"encoding/binary"
	"errors"
)

// controlType is the first byte of this package's events, and the only byte of its datagram.
// No message of either dialect begins with it.
const controlType = 0

// probe is the datagram that an end sends when it has no other, to show that datagrams flow.
var probe = []byte{controlType}

type kind uint8

const (
	ping  kind = 1 + iota // from the client
	pong                  // from the server
	move                  // from the client, on a spare connection
	moved                 // from the server, on that connection
	wait                  // from the server, while its room stands still
)

// A secret names a session. Whoever has it can move the session.
type secret [16]byte

// A control is one of this package's events. Its counts wrap.
type control struct {
	kind      kind
	events    uint32 // of the dialect, that its sender has received in the session
	datagrams uint32 // in a pong: those that the server has received
	secret    secret // in a move and in the first pong; otherwise zero, and left out
}

const controlSize = 10 // without a secret

var errControl = errors.New("a bad failover message")

func isControl(payload []byte) bool { return len(payload) > 0 && payload[0] == controlType }

func (c control) append(b []byte) []byte {
	b = append(b, controlType, byte(c.kind))
	b = binary.BigEndian.AppendUint32(b, c.events)
	b = binary.BigEndian.AppendUint32(b, c.datagrams)
	if c.secret != (secret{}) {
		b = append(b, c.secret[:]...)
	}
	return b
}

func parseControl(payload []byte) (c control, ok bool) {
	if !isControl(payload) || len(payload) < controlSize {
		return control{}, false
	}
	c.kind = kind(payload[1])
	c.events = binary.BigEndian.Uint32(payload[2:])
	c.datagrams = binary.BigEndian.Uint32(payload[6:])
	copy(c.secret[:], payload[controlSize:])
	return c, true
}
