package transport

import (
	"cmp"
	"context"
	"io"
)

// collectEvery is after how many datagrams a session that is not polled collects them anyway.
// HTTP/3 queues 32, and would drop the newest and not count them.
const collectEvery = 16

func (s *webSession) collectIfDue(arrived uint64) {
	if arrived%collectEvery == 0 {
		s.collect()
	}
}

// collect moves the datagrams that HTTP/3 has queued to the inbox, and waits for none. A
// goroutine that did wait would be woken for each, which costs more than to handle it.
func (s *webSession) collect() {
	s.collecting.Lock()
	defer s.collecting.Unlock()
	for ; s.collected < s.counters.Arrived.Load(); s.collected++ {
		s.noWait = nonBlockingContext{Context: context.Background()}
		payload, err := s.session.ReceiveDatagram(&s.noWait)
		if err != nil {
			return // the last is not queued yet, or one was not for this session
		}
		s.inbox.putDatagram(payload)
	}
}

// nonBlockingContext is a context that is cancelled as soon as anything would wait for it.
// ReceiveDatagram has no form that does not wait, and refuses a context that is cancelled already.
type nonBlockingContext struct {
	context.Context
	cancelled bool
}

var alwaysDone = func() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()

func (c *nonBlockingContext) Done() <-chan struct{} {
	c.cancelled = true
	return alwaysDone
}

func (c *nonBlockingContext) Err() error {
	if c.cancelled {
		return context.Canceled
	}
	return nil
}

// readEvents returns the error that ended the stream.
func (s *webSession) readEvents() error {
	frames := newFrameReader(s.stream)
	for {
		payload, err := frames.next()
		if err != nil {
			return err
		}
		s.collect() // which came before it
		stored := s.inbox.putEvent(payload) || s.putEventAfterPoll(payload)
		if !stored {
			// The rest is lost. The stream now fails, and its error says why.
			_, err := io.Copy(io.Discard, s.stream)
			return cmp.Or(err, io.EOF)
		}
	}
}

// putEventAfterPoll waits until the inbox takes an event, or returns false if WebTransport's session ends first.
func (s *webSession) putEventAfterPoll(payload []byte) bool {
	s.inboxFull.Store(true)
	defer s.inboxFull.Store(false)
	for !s.inbox.putEvent(payload) {
		select {
		case <-s.polled:
		case <-s.session.Context().Done():
			return false
		}
	}
	return true
}
