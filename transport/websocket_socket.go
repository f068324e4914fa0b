package transport

import (
	"net"
	"sync/atomic"

	"github.com/hindsight/hindsight/transport/shaper"
)

// A wsSocket is the connection beneath a WebSocket. It reports a failed write on a channel, and not to the writer.
//
// The WebSocket library answers a ping while it reads, and stops reading if it cannot write the pong. After
// the peer has closed the connection, that would lose what it sent behind the ping, such as its goodbye.
type wsSocket struct {
	*shaper.Stream
	broken chan struct{} // signalled when a write fails
	closed atomic.Bool   // by this end
}

func newWSSocket(conn net.Conn, broken chan struct{}) *wsSocket {
	return &wsSocket{Stream: shaper.NewStream(conn), broken: broken}
}

// Write fails only once this end has closed the socket, which is how a write is timed out.
func (s *wsSocket) Write(b []byte) (int, error) {
	n, err := s.Stream.Write(b)
	if err == nil || s.closed.Load() {
		return n, err
	}
	signal(s.broken)
	return len(b), nil
}

func (s *wsSocket) Close() error {
	s.closed.Store(true)
	return s.Stream.Close()
}
