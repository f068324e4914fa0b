package failover

import "context"

// A spare is a connection that the session may move to.
type spare struct {
	dialer  int
	cancel  context.CancelFunc
	conn    *connection // nil until the server has answered
	failed  bool
	age     int // since it answered
	settled int // heartbeats in a row in which it has worked
}

func (s *clientSession) openSpare(dialer int) {
	ctx, cancel := context.WithCancel(context.Background())
	opening := &spare{dialer: dialer, cancel: cancel}
	s.spare = opening
	s.refs++
	go func() {
		defer cancel()
		s.spareOpened(opening, connect(ctx, s.dialers, dialer))
	}()
}

// spareOpened takes in the outcome of opening a spare, which may no longer be wanted.
func (s *clientSession) spareOpened(opening *spare, a attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.release()
	if a.err != nil {
		opening.failed = true
		return
	}
	s.retain(a.conn)
	if s.spare != opening {
		a.conn.Close()
		return
	}
	opening.conn = a.conn
	a.conn.sinceUp = stallHeartbeats // until both channels are proven
	a.conn.sinceDown = stallHeartbeats
	a.conn.heartbeat(0)
}

// trySpare is a heartbeat of the spare. That ends in a move, in giving it up, or in waiting on.
func (s *clientSession) trySpare() {
	spare := s.spare
	if spare.conn != nil {
		spare.heartbeat()
	}
	wanted := s.conn.stalled() || spare.dialer < s.conn.dialer
	switch {
	case !wanted || spare.failed || spare.age > spareHeartbeats:
		s.dropSpare()
		s.retryIn = retryHeartbeats
	case spare.settled >= settleHeartbeats:
		s.spare = nil
		s.previous = s.conn
		s.conn = spare.conn
		s.conn.sendControl(control{kind: move, events: s.in.ack(), secret: s.secret})
	}
}

func (sp *spare) heartbeat() {
	sp.failed = sp.conn.Poll(sp.conn.observe) != nil
	sp.conn.heartbeat(0)
	sp.age++
	sp.settled++
	if sp.conn.stalled() {
		sp.settled = 0
	}
}

func (s *clientSession) dropSpare() {
	if s.spare == nil {
		return
	}
	s.spare.cancel()
	if s.spare.conn != nil {
		s.spare.conn.Close()
	}
	s.spare = nil
}
