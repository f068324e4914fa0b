package core

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// voiceWindow is how long a frame of speech waits for an earlier one. After
	// that the gap is skipped.
	voiceWindow = 80 * time.Millisecond
	// maxBufferedVoice is how many frames of one speaker wait. One more skips the gap at once.
	maxBufferedVoice = 16
)

// Speak sends a frame of speech, in any codec, for the server to relay. It may be
// lost, as any datagram.
func (c *Client) Speak(data []byte) error {
	if len(data) > message.MaxVoice {
		return fmt.Errorf("a frame of speech has %d bytes, and the most is %d", len(data), message.MaxVoice)
	}
	c.voices.spoken++
	c.peer.SendDatagram(wire.AppendVoice(nil, message.Voice{Seq: c.voices.spoken, Data: data}))
	return nil
}

// voices puts each speaker's frames back in order.
type voices struct {
	spoken   uint16
	speakers [sim.MaxBodies]speaker
	waiting  sim.BodySet // those with frames buffered
}

type speaker struct {
	released int64 // the last frame released, unwrapped; 0 before the first
	latest   int64
	buffered []bufferedVoice // in order
}

type bufferedVoice struct {
	message.Voice
	seq     int64
	arrived time.Duration
}

func (v *voices) receive(now time.Duration, voice message.Voice, out *[]message.Voice) {
	s := &v.speakers[voice.From]
	if s.latest == 0 {
		s.latest = 1<<16 + int64(voice.Seq) // a lap in, so that no frame unwraps to 0
	}
	seq := sim.Unwrap(voice.Seq, s.latest)
	place, repeat := slices.BinarySearchFunc(s.buffered, seq, func(h bufferedVoice, seq int64) int { return int(h.seq - seq) })
	if repeat || seq <= s.released {
		return
	}
	voice.Data = bytes.Clone(voice.Data)
	s.buffered = slices.Insert(s.buffered, place, bufferedVoice{voice, seq, now})
	s.latest = max(s.latest, seq)
	v.waiting.Put(voice.From, true)
	v.release(now, out)
}

// forget starts a speaker afresh, for an id that changes hands.
func (v *voices) forget(id sim.BodyID) {
	if id < sim.MaxBodies {
		v.speakers[id] = speaker{}
	}
}

// release reports the frames that are next in order, or have waited long enough.
func (v *voices) release(now time.Duration, out *[]message.Voice) {
	for id := range v.waiting.All() {
		s := &v.speakers[id]
		for s.canRelease(now) {
			appendPending(out, s.buffered[0].Voice)
			s.released = s.buffered[0].seq
			s.buffered = s.buffered[1:]
		}
		v.waiting.Put(id, len(s.buffered) > 0)
	}
}

// canRelease reports whether a speaker's first buffered frame should wait no longer.
func (s *speaker) canRelease(now time.Duration) bool {
	if len(s.buffered) == 0 {
		return false
	}
	inOrder := s.buffered[0].seq == s.released+1
	overdue := func(frame bufferedVoice) bool { return now-frame.arrived >= voiceWindow }
	return inOrder || len(s.buffered) > maxBufferedVoice || slices.ContainsFunc(s.buffered, overdue)
}
