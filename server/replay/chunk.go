package replay

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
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

// parseChunk reads an inflated chunk. It leaves out the bodies of blended verdicts.
func parseChunk(payload []byte, end sim.Tick, game *message.Game, format uint16) (*Chunk, bool) {
	t := &codec{bytes: payload, reading: true}
	c := &Chunk{End: end}
	var m frameCodec
	listLength(t, &c.Frames, maxChunkFrames)
	for i := 0; i < len(c.Frames) && !t.failed; i++ {
		f := &c.Frames[i]
		m.frame(t, f)
		for id := range f.Present.All() {
			t.require(inGame(&f.Samples[id].Looks, game))
		}
	}

	var tick sim.Tick
	listLength(t, &c.Events, maxChunkItems)
	for i := 0; i < len(c.Events) && !t.failed; i++ {
		var event []byte
		delta(t, &tick, tick)
		t.blob(&event, maxEvent)
		e, err := wire.ParseEvent(event, tick)
		t.require(err == nil)
		if err == nil {
			c.Events[i] = Event{tick, e}
		}
		if joined, ok := e.(*message.Joined); ok {
			joined.Name = printable(joined.Name)
		}
	}

	d := &verdictCodec{game: game, format: format}
	listLength(t, &c.Verdicts, maxChunkItems)
	for i := 0; i < len(c.Verdicts) && !t.failed; i++ {
		d.verdict(t, &c.Verdicts[i])
	}
	return c, !t.failed && len(t.bytes) == 0
}

// code writes or reads a header, with the hash of its level. The game is a welcome of
// the binary dialect, which every later release can read too.
func (h *Header) code(t *codec, hash *level.Hash) error {
	var welcome []byte
	if !t.reading {
		welcome = wire.AppendEvent(nil, &message.Welcome{Version: wire.Version, Revision: h.Revision, Level: *hash, Game: h.Game})
	}
	millis := h.Started.UnixMilli()
	t.text(&h.Room)
	delta(t, &millis, 0)
	upTo(t, &h.Start, maxTick)
	t.flags(&h.Legacy)
	t.blob(&welcome, maxEvent)
	if !t.reading {
		return nil
	}
	event, _ := wire.ParseEvent(welcome, 0)
	w, ok := event.(*message.Welcome)
	if t.failed || !ok {
		return errors.New("it does not parse")
	}
	h.Started = time.UnixMilli(millis).UTC()
	h.Revision = w.Revision
	h.Game = w.Game
	*hash = w.Level
	sanitizeNames(&h.Game)
	return h.Game.Check()
}

// sanitizeNames makes the names of a game safe to print.
func sanitizeNames(g *message.Game) {
	clean := func(name *string) { *name = printable(*name) }
	clean(&g.Name)
	for i := range g.Kinds {
		clean(&g.Kinds[i].Name)
		for j := range g.Kinds[i].Shape.Hitboxes {
			clean(&g.Kinds[i].Shape.Hitboxes[j].Part)
		}
	}
	for i := range g.Physics.Covers {
		clean(&g.Physics.Covers[i].Name)
	}
	for i := range g.Weapons {
		clean(&g.Weapons[i].Name)
		for j := range g.Weapons[i].Multipliers {
			clean(&g.Weapons[i].Multipliers[j].Part)
		}
	}
}

// maxTick is beyond any room's, and leaves room to turn a tick into a time.
const maxTick sim.Tick = 1 << 48
