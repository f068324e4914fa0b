package transport

import "sync"

// maxBacklog bounds the framed events that the peer has not made room for, in
// bytes. Events can be neither dropped nor waited for, so overflow ends the
// session.
const maxBacklog = 256 << 10

// A backlog holds framed events from Send until one consumer has passed them on.
type backlog struct {
	mu     sync.Mutex
	frames []byte
}

// put frames a copy of payload, or returns false if there is no room.
func (b *backlog) put(payload []byte) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.frames)+frameHeader+len(payload) > maxBacklog {
		return false
	}
	b.frames = appendFrame(b.frames, payload)
	return true
}

// peek returns the waiting frames. They stay intact until discard, because put
// only appends.
func (b *backlog) peek() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.frames
}

// discard forgets the first n bytes.
func (b *backlog) discard(n int) {
	if n == 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames = b.frames[:copy(b.frames, b.frames[n:])]
}
