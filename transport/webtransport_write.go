package transport

import "github.com/quic-go/quic-go/quicvarint"

// flush gives QUIC what waits. To write to the stream can block, so events are left to their
// goroutine. If that is free it takes the datagrams too, and both are there when QUIC wakes.
func (s *webSession) flush() {
	if len(s.backlog.peek()) > 0 {
		free := !s.writing.Load()
		signal(s.queued)
		if free {
			return
		}
	}
	s.writeDatagrams()
}

// writeDatagrams never blocks, since the outbox admits fewer than QUIC queues. It frames them
// as RFC 9297 says, which spares HTTP/3's copy.
func (s *webSession) writeDatagrams() {
	s.sending.Lock()
	defer s.sending.Unlock()
	for frames := s.outbox.take(); len(frames) > 0; {
		var payload []byte
		payload, frames = cutFrame(frames)
		s.datagram = quicvarint.Append(s.datagram[:0], uint64(s.requestStream/4))
		s.datagram = append(s.datagram, payload...)
		if err := s.conn.SendDatagram(s.datagram); err != nil {
			s.counters.Departed.Add(1) // QUIC did not take it
		}
	}
}

// writeEvents leaves it to readEvents to say why a stream failed, after any
// goodbye that the peer sent.
func (s *webSession) writeEvents() {
	for range s.queued {
		s.writing.Store(true)
		ended := s.inbox.ended() != nil // first, so that peek sees every event before the end
		s.writeDatagrams()
		if frames := s.backlog.peek(); len(frames) > 0 {
			if _, err := s.stream.Write(frames); err != nil {
				return
			}
			s.backlog.discard(len(frames))
		}
		if ended {
			_ = s.stream.Close()
			return
		}
		s.writing.Store(false)
	}
}
