// Package wire is the binary dialect. docs/protocol.md describes every byte.
//
// Encoders append to a buffer and allocate nothing. Parsers accept any input
// and never keep it.
package wire

import (
	"errors"
	"fmt"
)

// Version is the protocol that this package speaks.
const Version = 2

// VersionMismatch says that a server and a client speak different protocols, and which to upgrade.
func VersionMismatch(server, client uint16) string {
	older := "the client to the server's release of Hindsight"
	if server < client {
		older = "the server to the client's release of Hindsight"
	}
	return fmt.Sprintf("the server speaks protocol %d, and this client %d: upgrade %s", server, client, older)
}

// maxDatagram is the most bytes that an encoder puts in a datagram.
const maxDatagram = 1000

// Why a message was not parsed.
var (
	ErrMalformed = errors.New("malformed message")
	// ErrUnknown is a message of a type that this version does not have. A
	// receiver skips it.
	ErrUnknown = errors.New("unknown type of message")
)

// The first byte of a datagram.
const (
	typeUpd       = 1
	typeSync      = 2
	typeVoice     = 3
	typeEntities  = 4
	typeKillcam   = 5
	typePacedSync = 6
	typeEffects   = 7
)

// lastSection is the tag of a section that has no length, and runs to the end of its datagram.
const lastSection = 0

// sections calls each for every tagged section that follows a datagram's body.
func sections(rest []byte, each func(tag uint8, payload []byte) error) error {
	for c := (coder{buf: rest, reading: true}); len(c.buf) > 0; {
		var tag uint8
		u8(&c, &tag)
		if tag == lastSection {
			return each(tag, c.buf)
		}
		payload := c.sized()
		if c.failed {
			return ErrMalformed
		}
		if err := each(tag, payload); err != nil {
			return err
		}
	}
	return nil
}
