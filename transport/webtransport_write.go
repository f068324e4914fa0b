package transport

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go/quicvarint"
)

const (
	// eventWriteWait is how long datagrams can be kept waiting by events that the stream has no room for.
	eventWriteWait = time.Millisecond

	// A peer trusts the delay that an acknowledgement states only as far as the round trip stays above
	// the least that it has ever seen, delay included (RFC 9002, 5.3). So some must leave with no delay, or
	// it would overestimate. They do if a batch of datagrams is not watched, and leaves its acknowledgement
	// behind: every second of the first batches, and then one in unwatchedEvery.
	firstBatches   = 64
	unwatchedEvery = 16
)

// flush wakes the writer, if anything has been sent since it last did.
func (s *webSession) flush() {
	if unflushed := s.unflushed.Swap(false); unflushed {
		signal(s.queued)
	}
}

// write gives QUIC the datagrams and the events together, so that they share a packet. It returns
// when the session has ended and its last event is written.
func (s *webSession) write() {
	var slowWrite sync.WaitGroup
	defer slowWrite.Wait()
	for range s.queued {
		ended := s.inbox.ended() != nil // first, so that every event from before the end is seen
		batch := s.outbox.take()
		s.writeDatagrams(batch.frames)
		eventBytes, finished := s.writeEvents(&slowWrite)
		if ended && finished {
			_ = s.stream.Close()
			return
		}
		if batch.count > 0 && s.watchNextBatch() {
			s.departures.await(batch)
		}
		s.outbox.departed()
		stats := s.conn.ConnectionStats()
		s.loss.update(stats.PacketsSent, stats.PacketsLost, len(batch.frames)+eventBytes)
	}
}

func (s *webSession) watchNextBatch() bool {
	s.batches++
	if s.batches <= firstBatches {
		return s.batches%2 != 0
	}
	return s.batches%unwatchedEvery != 0
}

// writeDatagrams frames them as RFC 9297 says, which spares HTTP/3's copy.
func (s *webSession) writeDatagrams(frames []byte) {
	for len(frames) > 0 {
		var payload []byte
		payload, frames = cutFrame(frames)
		s.datagram = quicvarint.Append(s.datagram[:0], uint64(s.requestStream/4))
		s.datagram = append(s.datagram, payload...)
		_ = s.conn.SendDatagram(s.datagram) // one that QUIC does not take is lost
	}
}

// writeEvents returns how many bytes it took on, and whether all events are written. What the stream
// does not take soon is left to a goroutine in slowWrite, which wakes the writer when it has finished.
func (s *webSession) writeEvents(slowWrite *sync.WaitGroup) (size int, finished bool) {
	if s.writingSlowly.Load() {
		return 0, false
	}
	size = len(s.backlog.peek())
	if size == 0 {
		return 0, true
	}
	finished = s.writeBacklog(time.Now().Add(eventWriteWait))
	if !finished {
		s.writingSlowly.Store(true)
		slowWrite.Go(func() {
			s.writeBacklog(time.Time{})
			s.writingSlowly.Store(false)
			signal(s.queued)
		})
	}
	return size, finished
}

// writeBacklog returns false if the deadline passed first. It discards the events if the stream has
// failed, and leaves it to readEvents to say why, after any goodbye that the peer sent.
func (s *webSession) writeBacklog(deadline time.Time) (finished bool) {
	frames := s.backlog.peek()
	_ = s.stream.SetWriteDeadline(deadline) // always nil
	written, err := s.stream.Write(frames)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.backlog.discard(written)
		return false
	}
	s.backlog.discard(len(frames))
	return true
}
