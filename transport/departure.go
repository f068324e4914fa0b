package transport

import (
	"errors"

	"github.com/quic-go/quic-go"
)

// datagramOverhead is the most that QUIC and HTTP/3 put before a datagram's payload, in bytes.
const datagramOverhead = 1 + 2 + 8

// neverSent is what a departureWatch offers to write.
var neverSent [MaxDatagram + datagramOverhead]byte

// A departureWatch learns when queued datagrams are in a packet, which quic-go does not tell.
//
// It offers to write on a stream of its own. quic-go puts datagrams in a packet first, and then
// asks the stream's limiter how much of the room that is left it wants. The limiter wants none, so
// the stream never carries a byte and the peer never learns of it.
//
// The offer also makes quic-go add its pending acknowledgement to that packet, which it does not do
// for datagrams alone. Otherwise every second packet that arrives is answered by a bare one.
type departureWatch struct {
	stream  *quic.SendStream
	limiter func(room int) int // decline, bound once
	room    int                // that the last packet had left, up to what was offered
}

func newDepartureWatch(conn *quic.Conn) (*departureWatch, error) {
	stream, err := conn.OpenUniStream() // a peer must allow three (RFC 9114, 6.2), and HTTP/3 uses one
	if err != nil {
		return nil, err
	}
	w := &departureWatch{stream: stream}
	w.limiter = w.decline
	return w, nil
}

func (w *departureWatch) decline(room int) int {
	w.room = room
	return 0
}

// await returns once a batch that QUIC has been given has left its queue, or the connection has ended.
// It has left if a packet had room for its largest datagram to spare, or there has been a packet for each.
func (w *departureWatch) await(batch datagramBatch) {
	offer := neverSent[:batch.largest+datagramOverhead]
	for range batch.count {
		_, err := w.stream.WriteWithLimit(offer, w.limiter)
		if !errors.Is(err, quic.ErrWriteLimitReached) || w.room == len(offer) {
			return
		}
	}
}
