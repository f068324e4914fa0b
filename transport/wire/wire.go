// Package wire is the binary dialect. docs/protocol.md describes every byte.
//
// Encoders append to a buffer and allocate nothing. Parsers accept any input
// and never keep it.
package wire

import "errors"

// Version is the protocol that this package speaks.
const Version = 1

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
	typeUpd   = 1
	typeSync  = 2
	typeVoice = 3
)

// sections calls each for every tagged section that follows a datagram's body.
func sections(rest []byte, each func(tag uint8, payload []byte) error) error {
	for c := (coder{buf: rest, reading: true}); len(c.buf) > 0; {
		var tag uint8
		u8(&c, &tag)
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
