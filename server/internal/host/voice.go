package host

import (
	"github.com/hindsight/hindsight/transport"
)

// maxVoiceFrames is how many datagrams of voice a client can be sent in one tick, which is as
// many as a session holds between two polls. One more is dropped.
const maxVoiceFrames = 64

// voiceQueue is the datagrams that the room has relayed to a client before a tick. They wait
// for that tick's snapshot: a session takes only a few datagrams at once, so a burst from
// one speaker would otherwise cost every listener its snapshots.
type voiceQueue struct {
	frames [][]byte // those from count on are kept for their memory
	count  int
}

func (q *voiceQueue) push(payload []byte) bool {
	if q.count == maxVoiceFrames {
		return false
	}
	if q.count == len(q.frames) {
		q.frames = append(q.frames, nil)
	}
	q.frames[q.count] = append(q.frames[q.count][:0], payload...)
	q.count++
	return true
}

func (c *clientConn) flushVoice() {
	for _, frame := range c.voice.frames[:c.voice.count] {
		c.send(transport.Datagram, frame)
	}
	c.voice.count = 0
}
