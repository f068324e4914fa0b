package failover

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/transport"
)

// This file is what the server does for a session by the clock, whether or not its room runs.

// maxControls is how many controls and probes may come between two checks. The room's own
// limit on messages never sees them.
const maxControls = 512

var errFlood = errors.New("too many failover messages")

// watch checks the session at every heartbeat. It releases the session with its connection,
// unless it has left that.
func (s *serverSession) watch(conn transport.Session) {
	checks := time.NewTicker(heartbeatPeriod)
	defer checks.Stop()
	for {
		select {
		case <-checks.C:
			s.check(conn)
		case <-conn.Done():
			s.releaseIfOn(conn)
			return
		}
	}
}

// check tells the client to wait, if the room has not polled since the last check.
func (s *serverSession) check(conn transport.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn != conn || s.ended != nil || !s.movable() {
		return
	}
	if !s.polled {
		_ = conn.Send(transport.Event, control{kind: wait}.append(nil)) // Poll says why it failed
		conn.Flush()                                                    // the room may have stopped within a tick
	}
	s.polled = false
	s.controls = 0
}

func (s *serverSession) releaseIfOn(conn transport.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.conn == conn {
		s.release()
	}
}

func (s *serverSession) countControl() {
	s.controls++
	if s.controls > maxControls {
		s.end(errFlood)
	}
}
