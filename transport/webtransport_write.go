package transport

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go/quicvarint"
)

// eventWriteWait is how long datagrams can be kept waiting by events that the stream has no room for.
const eventWriteWait = time.Millisecond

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
		if batch.count > 0 {
			s.departures.follow(batch)
		}
		s.outbox.departed()
		stats := s.conn.ConnectionStats()
		s.loss.update(stats.PacketsSent, stats.PacketsLost, len(batch.frames)+eventBytes)
	}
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
