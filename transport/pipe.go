package transport

import (
	"sync"

	"github.com/hindsight/hindsight/transport/link"
)

// Pipe returns the two ends of a perfect link in memory. What one end sends, the
// other can poll at once. A pipe has no goroutines and no clock, and the same
// bounds and errors as any other session, except that it is never congested.
func Pipe() (client, server Session) {
	p := &pipe{done: make(chan struct{})}
	left := &pipeEnd{pipe: p}
	right := &pipeEnd{pipe: p}
	left.peer, right.peer = right, left
	left.inbox.client = true
	return left, right
}

// A pipe is what its two ends share.
type pipe struct {
	mu     sync.Mutex
	reason error // why the pipe ended; nil while it is open
	done   chan struct{}
}

type pipeEnd struct {
	*pipe
	peer    *pipeEnd
	inbox   inbox
	backlog backlog
}

func (e *pipeEnd) Send(ch Channel, payload []byte) error {
	if err := ch.checkSize(payload); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case e.reason != nil:
	case ch == Datagram:
		e.peer.inbox.putDatagram(payload)
	case e.backlog.put(payload):
		e.flush()
	default:
		e.inbox.end(ErrBacklog)
		e.peer.inbox.end(ErrBacklog)
		e.end(ErrBacklog)
	}
	return e.reason
}

// Hold does nothing: a pipe has no packets to share.
func (e *pipeEnd) Hold() {}

func (e *pipeEnd) Flush() {}

func (e *pipeEnd) Shape(link.Conditions) bool { return false }

func (e *pipeEnd) Poll(deliver func(Channel, []byte)) error {
	e.mu.Lock()
	e.peer.flush()
	e.mu.Unlock()
	return e.inbox.poll(deliver)
}

func (e *pipeEnd) Stats() Stats { return e.inbox.stats() }

func (e *pipeEnd) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.inbox.closeAndDiscard()
	e.end(ErrClosed)
}

func (e *pipeEnd) Done() <-chan struct{} { return e.done }

// flush moves as much of the backlog to the peer as it has room for. The end of
// the pipe follows the last event.
func (e *pipeEnd) flush() {
	frames := e.backlog.peek()
	left := frames
	for len(left) > 0 {
		payload, rest := cutFrame(left)
		if !e.peer.inbox.putEvent(payload) {
			break
		}
		left = rest
	}
	e.backlog.discard(len(frames) - len(left))
	if len(left) == 0 && e.reason != nil {
		e.peer.inbox.end(e.reason)
	}
}

func (p *pipe) end(reason error) {
	if p.reason == nil {
		p.reason = reason
		close(p.done)
	}
}
