package wire

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const voiceHeader = 4 // bytes

// AppendVoice appends a voice datagram.
func AppendVoice(dst []byte, v message.Voice) []byte {
	return append(binary.BigEndian.AppendUint16(append(dst, typeVoice, byte(v.From)), v.Seq), v.Data...)
}

// IsVoice reports whether a datagram is one for ParseVoice.
func IsVoice(datagram []byte) bool { return len(datagram) > 0 && datagram[0] == typeVoice }

// ParseVoice reads a voice datagram. Unlike other parsers, it returns a part of
// its input: the data.
func ParseVoice(datagram []byte) (message.Voice, error) {
	if !IsVoice(datagram) || len(datagram) < voiceHeader || len(datagram) > voiceHeader+message.MaxVoice {
		return message.Voice{}, ErrMalformed
	}
	return message.Voice{From: sim.BodyID(datagram[1]), Seq: binary.BigEndian.Uint16(datagram[2:]), Data: datagram[voiceHeader:]}, nil
}
