package replay

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

var errMalformed = errors.New("it does not parse")

// currentFormat is the decoder of the format that this release writes. It shares its code with the
// writer and with the binary dialect, so it must be frozen, as format 1 is, before a released
// format's bytes change.
type currentFormat struct{ game message.Game }

// storedHeader is a header's payload. The game, the revision and the level's hash are in a welcome.
type storedHeader struct {
	room          string
	startedMillis int64
	start         sim.Tick
	legacy        bool
	thresholds    room.Thresholds
	welcome       []byte
}

func (h *storedHeader) code(c *codec) {
	c.text(&h.room)
	delta(c, &h.startedMillis, 0)
	upTo(c, &h.start, maxTick)
	c.flags(&h.legacy)
	c.floats(&h.thresholds.Distance)
	delta(c, &h.thresholds.Angle, 0)
	delta(c, &h.thresholds.MaxInterval, 0)
	c.blob(&h.welcome, wire.MaxWelcome)
}

func encodeHeader(h *Header, hash level.Hash) []byte {
	stored := storedHeader{
		room:          h.Room,
		startedMillis: h.Started.UnixMilli(),
		start:         h.Start,
		legacy:        h.Legacy,
		thresholds:    h.Thresholds,
		welcome:       wire.AppendEvent(nil, &message.Welcome{Version: wire.Version, Revision: h.Revision, Level: hash, Game: h.Game}),
	}
	var c codec
	stored.code(&c)
	return c.bytes
}

func (d *currentFormat) header(payload []byte) (Header, level.Hash, error) {
	c := &codec{bytes: payload, reading: true}
	var stored storedHeader
	stored.code(c)
	event, _ := wire.ParseEvent(stored.welcome, 0)
	welcome, ok := event.(*message.Welcome)
	if c.failed || !ok {
		return Header{}, level.Hash{}, errMalformed
	}
	d.game = welcome.Game
	h := Header{
		Room:     stored.room,
		Started:  time.UnixMilli(stored.startedMillis).UTC(),
		Start:    stored.start,
		Revision: welcome.Revision,
		Legacy:   stored.legacy,
		Game:     welcome.Game,

		Thresholds: stored.thresholds,
	}
	return h, welcome.Level, nil
}

func (d *currentFormat) chunk(payload []byte) (*Chunk, error) {
	c := &codec{bytes: payload, reading: true}
	chunk := &Chunk{Frames: d.frames(c), Entities: d.entities(c), Events: d.events(c), Verdicts: d.verdicts(c)}
	if c.failed || len(c.bytes) > 0 {
		return nil, errMalformed
	}
	return chunk, nil
}

func (d *currentFormat) frames(c *codec) (frames []history.Frame) {
	var coder frameCodec
	listLength(c, &frames, maxChunkFrames)
	for i := 0; i < len(frames) && !c.failed; i++ {
		f := &frames[i]
		coder.frame(c, f)
		for id := range f.Present.All() {
			c.require(inGame(&f.Samples[id].Looks, &d.game))
		}
	}
	return frames
}

func (d *currentFormat) entities(c *codec) (states []sim.Entity) {
	var since sim.Tick
	listLength(c, &states, maxChunkStates)
	for i := 0; i < len(states) && !c.failed; i++ {
		c.entity(&states[i], since, &d.game)
		since = states[i].Since
	}
	return states
}

// namesKnownKind reports false for an event about a kind of entity that a game lacks.
func namesKnownKind(event message.Event, game *message.Game) bool {
	switch e := event.(type) {
	case *message.Pickup:
		return int(e.Kind) < len(game.Entities)
	case *message.EntityHit:
		return int(e.Kind) < len(game.Entities)
	}
	return true
}

func (d *currentFormat) events(c *codec) (events []Event) {
	var tick sim.Tick
	listLength(c, &events, maxChunkItems)
	for i := 0; i < len(events) && !c.failed; i++ {
		var payload []byte
		delta(c, &tick, tick)
		c.blob(&payload, maxEvent)
		event, err := wire.ParseEvent(payload, tick)
		c.require(err == nil && namesKnownKind(event, &d.game))
		events[i] = Event{Tick: tick, Event: event}
	}
	return events
}

func (d *currentFormat) verdicts(c *codec) (verdicts []verdict.Verdict) {
	coder := &verdictCodec{game: &d.game}
	listLength(c, &verdicts, maxChunkItems)
	for i := 0; i < len(verdicts) && !c.failed; i++ {
		coder.verdict(c, &verdicts[i])
	}
	return verdicts
}
