package replay

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Chunk is about a second of a recording. Each list is in order.
type Chunk struct {
	End    sim.Tick // the last that it covers
	Frames []history.Frame
	// Events are those of the room's hook Announced. A file starts with the roster,
	// the judge and the state.
	Events   []Event
	Verdicts []verdict.Verdict
}

// Event is an event and the tick that it came in, or after.
type Event struct {
	Tick sim.Tick
	message.Event
}

// chunkBuffer is a chunk that is being written. Its three parts are kept apart, since like
// deflates best beside like.
type chunkBuffer struct {
	end                      sim.Tick
	frames, events, verdicts section
	stalled                  bool // one of the events is a stall
}

type section struct {
	codec
	items int
}

func (d *chunkBuffer) sections() [3]*section { return [...]*section{&d.frames, &d.events, &d.verdicts} }

func (d *chunkBuffer) reset() {
	d.stalled = false
	for _, p := range d.sections() {
		p.bytes = p.bytes[:0]
		p.items = 0
	}
}

// full reports whether the draft should take nothing more.
func (d *chunkBuffer) full() bool {
	return d.frames.items == maxChunkFrames || max(d.events.items, d.verdicts.items) == maxChunkItems ||
		len(d.frames.bytes)+len(d.events.bytes)+len(d.verdicts.bytes) > maxChunkBytes/2
}

// chunkEncoder writes into one draft at a time.
type chunkEncoder struct {
	*chunkBuffer
	frameCodec   frameCodec
	verdictCodec verdictCodec
	lastEvent    sim.Tick
}

func (s *chunkEncoder) start(d *chunkBuffer) {
	s.chunkBuffer = d
	s.lastEvent = 0
	d.reset()
	s.frameCodec.reset()
	s.verdictCodec.reset()
}

func (s *chunkEncoder) frame(f *history.Frame) {
	s.frames.items++
	s.frameCodec.frame(&s.frames.codec, f)
}

func (s *chunkEncoder) event(tick sim.Tick, payload []byte) {
	s.events.items++
	s.stalled = s.stalled || wire.IsStall(payload)
	delta(&s.events.codec, &tick, s.lastEvent)
	s.events.blob(&payload, maxEvent)
	s.lastEvent = tick
}

func (s *chunkEncoder) verdict(v *verdict.Verdict) {
	s.verdicts.items++
	s.verdictCodec.verdict(&s.verdicts.codec, v)
}
