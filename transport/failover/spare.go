package failover

import "context"

// A spare is a connection that the session may move to.
type spare struct {
	dialer  int
	cancel  context.CancelFunc
	conn    *connection // nil until the server has answered
	failed  bool
	age     int // since it answered
	settled int // intervals in a row in which it has worked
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
	a.conn.sinceUp = stallIntervals // until both channels are proven
	a.conn.sinceDown = stallIntervals
	a.conn.advance(0)
}

// advanceSpare counts an interval of the spare. That ends in a move, in giving it up, or in waiting on.
func (s *clientSession) advanceSpare() {
	spare := s.spare
	if spare.conn != nil {
		spare.advance()
	}
	wanted := s.conn.stalled() || spare.dialer < s.conn.dialer
	switch {
	case !wanted || spare.failed || spare.age > spareIntervals:
		s.dropSpare()
		s.retryIn = retryIntervals
	case spare.settled >= settleIntervals:
		s.spare = nil
		s.previous = s.conn
		s.conn = spare.conn
		s.conn.sendControl(control{kind: move, events: s.in.ack(), secret: s.secret})
	}
}

func (sp *spare) advance() {
	sp.failed = sp.conn.Poll(sp.conn.observe) != nil
	sp.conn.advance(0)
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
