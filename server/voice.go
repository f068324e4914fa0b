package server

import "github.com/hindsight/hindsight/transport"

// maxVoiceFrames is how many datagrams of speech a guest can be sent in one tick, which is as
// many as a session holds between two polls. One more is dropped.
const maxVoiceFrames = 64

// voiceQueue is the datagrams that the room has relayed to a guest before a tick. They wait
// for that tick's snapshot: a session takes only a few datagrams at once, so a burst from
// one speaker would otherwise cost every listener its snapshots.
type voiceQueue struct {
	frames [][]byte // those from held on are kept for their memory
	count  int
}

func (s *voiceQueue) push(payload []byte) bool {
	if s.count == maxVoiceFrames {
		return false
	}
	if s.count == len(s.frames) {
		s.frames = append(s.frames, nil)
	}
	s.frames[s.count] = append(s.frames[s.count][:0], payload...)
	s.count++
	return true
}

func (g *clientConn) flushVoice() {
	for _, frame := range g.voice.frames[:g.voice.count] {
		g.send(transport.Datagram, frame)
	}
	g.voice.count = 0
}
