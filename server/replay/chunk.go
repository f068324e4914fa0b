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
	End    sim.Tick        // the last that it covers
	Frames []history.Frame // without their Changes
	// Entities are the states that entities have taken, with every field. A file starts with all
	// that there are, and then has only changes. [File.Entities] puts those together.
	Entities []sim.Entity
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

// chunkBuffer is a chunk that is being written. Its sections are kept apart, because
// similar bytes deflate best together.
type chunkBuffer struct {
	end                                sim.Tick
	frames, entities, events, verdicts section
	stalled                            bool // one of the events is a stall
}

// section is one of a chunk's lists, encoded.
type section struct {
	codec
	items int
}

func (b *chunkBuffer) sections() [4]*section {
	return [...]*section{&b.frames, &b.entities, &b.events, &b.verdicts}
}

func (b *chunkBuffer) reset() {
	b.stalled = false
	for _, s := range b.sections() {
		s.bytes = s.bytes[:0]
		s.items = 0
	}
}

// full reports whether one more item might pass a bound on chunks.
func (b *chunkBuffer) full() bool {
	bytes := len(b.frames.bytes) + len(b.entities.bytes) + len(b.events.bytes) + len(b.verdicts.bytes)
	return b.frames.items == maxChunkFrames || b.entities.items == maxChunkStates ||
		max(b.events.items, b.verdicts.items) == maxChunkItems || bytes > maxChunkBytes/2
}

// chunkEncoder encodes into one buffer at a time. It keeps what the next item is coded against.
type chunkEncoder struct {
	*chunkBuffer
	frameCodec   frameCodec
	verdictCodec verdictCodec
	lastEvent    sim.Tick
	lastChange   sim.Tick
}

func (e *chunkEncoder) start(b *chunkBuffer) {
	b.reset()
	e.chunkBuffer = b
	e.lastEvent = 0
	e.lastChange = 0
	e.frameCodec.reset()
	e.verdictCodec.reset()
}

func (e *chunkEncoder) frame(f *history.Frame) {
	e.frames.items++
	e.frameCodec.frame(&e.frames.codec, f)
}

func (e *chunkEncoder) entity(state *sim.Entity) {
	e.entities.items++
	e.entities.entity(state, e.lastChange, e.verdictCodec.game)
	e.lastChange = state.Since
}

func (e *chunkEncoder) event(tick sim.Tick, payload []byte) {
	e.events.items++
	e.stalled = e.stalled || wire.IsStall(payload)
	delta(&e.events.codec, &tick, e.lastEvent)
	e.events.blob(&payload, maxEvent)
	e.lastEvent = tick
}

func (e *chunkEncoder) verdict(v *verdict.Verdict) {
	e.verdicts.items++
	e.verdictCodec.verdict(&e.verdicts.codec, v)
}
