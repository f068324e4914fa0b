package transport

import (
	"errors"

	"github.com/quic-go/quic-go"
)

// datagramOverhead is the most that QUIC and HTTP/3 put before a datagram's payload, in bytes.
const datagramOverhead = 1 + 2 + 8

// A peer trusts the delay that an acknowledgement states only as far as the round trip stays above
// the least that it has ever seen, delay included (RFC 9002, 5.3). So some must leave with no delay, or
// it would overestimate. They do if a batch of datagrams is not watched, and leaves its acknowledgement
// behind: every second of the first batches, and then one in unwatchedEvery.
const (
	firstBatches   = 64
	unwatchedEvery = 16
)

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

	batches uint64
	// Of the datagrams that are not known to have left.
	count, largest int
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

// follow is for a batch that QUIC has just been given. It waits for that to leave, or leaves the wait to the next.
func (w *departureWatch) follow(batch datagramBatch) {
	w.count += batch.count
	w.largest = max(w.largest, batch.largest)
	w.batches++
	period := uint64(unwatchedEvery)
	if w.batches <= firstBatches {
		period = 2
	}
	if w.batches%period != 0 {
		w.await(w.count, w.largest)
		w.count = 0
		w.largest = 0
	}
}

// await returns once some datagrams have left QUIC's queue, or the connection has ended. They
// have left if a packet had room for the largest to spare, or there has been a packet for each.
func (w *departureWatch) await(count, largest int) {
	offer := neverSent[:largest+datagramOverhead]
	for range count {
		_, err := w.stream.WriteWithLimit(offer, w.limiter)
		if !errors.Is(err, quic.ErrWriteLimitReached) || w.room == len(offer) {
			return
		}
	}
}
