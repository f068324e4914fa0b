package wire

import (
	"encoding/binary"
	"math/bits"
)

// A killcam travels in datagrams, so that no event of the stream waits behind it. The client
// acknowledges each part, and the server repeats those that it has not.

const (
	// MaxKillcamParts is the most datagrams that one killcam takes.
	MaxKillcamParts = 32

	killcamHeader    = 4 // the type, the killcam's number, the part's index, and the count of parts
	killcamPartBytes = maxDatagram - killcamHeader
	killcamAckBytes  = 6
)

// KillcamParts returns how many parts a killcam of some bytes has.
func KillcamParts(size int) int { return (size + killcamPartBytes - 1) / killcamPartBytes }

// AppendKillcamPart appends one datagram of a killcam of at most [MaxKillcamBytes]. A connection's killcams are numbered from 1.
func AppendKillcamPart(dst []byte, number uint8, killcam []byte, index int) []byte {
	dst = append(dst, typeKillcam, number, byte(index), byte(KillcamParts(len(killcam))))
	start := index * killcamPartBytes
	return append(dst, killcam[start:min(start+killcamPartBytes, len(killcam))]...)
}

// IsKillcam reports whether a datagram is a part of a killcam or, from a client, the ack of some.
func IsKillcam(datagram []byte) bool { return len(datagram) > 0 && datagram[0] == typeKillcam }

// KillcamAck says which parts of a killcam a client has.
type KillcamAck struct {
	Number uint8
	Parts  uint32 // bit n is set if it has the part n; 0 says that it has stopped the killcam
}

// AppendKillcamAck appends an ack as a datagram.
func AppendKillcamAck(dst []byte, ack KillcamAck) []byte {
	return binary.BigEndian.AppendUint32(append(dst, typeKillcam, ack.Number), ack.Parts)
}

// ParseKillcamAck reads a client's datagram of which [IsKillcam] is true.
func ParseKillcamAck(datagram []byte) (KillcamAck, error) {
	if len(datagram) < killcamAckBytes {
		return KillcamAck{}, ErrMalformed
	}
	return KillcamAck{Number: datagram[1], Parts: binary.BigEndian.Uint32(datagram[2:])}, nil
}

// KillcamJoiner puts together the parts of the newest killcam. The zero value is ready to use.
type KillcamJoiner struct {
	ack    KillcamAck
	count  int
	size   int
	joined []byte
}

// Add takes in a server's datagram of which [IsKillcam] is true. If that was the last part missing, it returns the killcam's bytes.
func (j *KillcamJoiner) Add(datagram []byte) (killcam []byte, err error) {
	if len(datagram) <= killcamHeader {
		return nil, ErrMalformed
	}
	number := datagram[1]
	index, count := int(datagram[2]), int(datagram[3])
	part := datagram[killcamHeader:]
	last := index == count-1
	if count > MaxKillcamParts || index >= count || len(part) > killcamPartBytes || !last && len(part) < killcamPartBytes {
		return nil, ErrMalformed
	}
	switch newer := int8(number - j.ack.Number); {
	case j.count == 0 || newer > 0:
		*j = KillcamJoiner{ack: KillcamAck{Number: number}, count: count, joined: make([]byte, count*killcamPartBytes)}
	case newer < 0 || j.ack.Parts>>index&1 != 0:
		return nil, nil
	case count != j.count:
		return nil, ErrMalformed
	}
	j.size += copy(j.joined[index*killcamPartBytes:], part)
	j.ack.Parts |= 1 << index
	if bits.OnesCount32(j.ack.Parts) < count {
		return nil, nil
	}
	killcam = j.joined[:j.size]
	j.joined = nil
	return killcam, nil
}

// Ack returns the answer to the last part.
func (j *KillcamJoiner) Ack() KillcamAck { return j.ack }
