package failover

import "context"

// A spare is a connection that the session may move to.
type spare struct {
	dialer  int
	cancel  context.CancelFunc
	conn    *connection // nil until the server has answered
	failed  bool
	beats   int // since it answered
	settled int // beats running in which it has worked
}

func (s *clientSession) openSpare(dialer int) {
	ctx, cancel := context.WithCancel(context.Background())
	opening := &spare{dialer: dialer, cancel: cancel}
	s.spare = opening
	s.users++
	go func() {
		defer cancel()
		s.adopt(opening, connect(ctx, s.dialers, dialer))
	}()
}

// adopt takes in the outcome of opening a spare, which may no longer be wanted.
func (s *clientSession) adopt(opening *spare, a attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.leave()
	if a.err != nil {
		opening.failed = true
		return
	}
	s.await(a.conn)
	if s.spare != opening {
		a.conn.Close()
		return
	}
	opening.conn = a.conn
	a.conn.sinceUp = stallBeats // until both channels are proven
	a.conn.sinceDown = stallBeats
	a.conn.beat(0)
}

// trySpare is a beat of the spare, which ends in a move, in giving it up, or in waiting on.
func (s *clientSession) trySpare() {
	spare := s.spare
	if spare.conn != nil {
		spare.beat()
	}
	wanted := s.conn.stalled() || spare.dialer < s.conn.dialer
	switch {
	case !wanted || spare.failed || spare.beats > spareBeats:
		s.dropSpare()
		s.retryIn = retryBeats
	case spare.settled >= settleBeats:
		s.spare = nil
		s.previous = s.conn
		s.conn = spare.conn
		s.conn.tell(control{kind: move, events: s.in.ack(), secret: s.secret})
	}
}

func (sp *spare) beat() {
	sp.failed = sp.conn.Poll(sp.conn.note) != nil
	sp.conn.beat(0)
	sp.beats++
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
