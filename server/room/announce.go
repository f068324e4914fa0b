package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Announcement is an event as the binary dialect writes it, whichever the room speaks.
// In that form it can be stored without allocating.
type Announcement []byte

// Event returns the event, or nil if a is none that a room has made.
func (a Announcement) Event() message.Event {
	event, err := wire.ParseEvent(a, 0) // no event of a server's has a short tick
	if err != nil {
		return nil
	}
	return event
}

// Recap tells one who starts to watch now what it has missed, as Published and
// Announced would: the frames that a shot can still be judged against, and then the
// roster, the judge and the state. The first frame has every entity among its changes,
// with the fields that players may not see.
func (r *Room) Recap(published func(*history.Frame), announced func(Announcement)) {
	m := r.match
	first := true
	for tick := m.Now() - m.History.Span(); tick <= m.Now(); tick++ {
		frame := m.History.Frame(tick)
		if frame != nil && first {
			frame = withEveryEntity(*frame, m.Entities)
			first = false
		}
		if frame != nil {
			published(frame)
		}
	}
	for id := range m.Seated().All() {
		announced(wire.AppendEvent(nil, m.Player(id).Entry()))
	}
	announced(wire.AppendEvent(nil, &message.Judging{Judge: r.Judge()}))
	for _, state := range m.States() {
		announced(wire.AppendEvent(nil, &state))
	}
}

// withEveryEntity returns a frame whose changes are all the entities of its tick, and
// then those of its own that begin after that. table may be nil.
func withEveryEntity(frame history.Frame, table *sim.Entities) *history.Frame {
	own := frame.Changes
	frame.Changes = nil
	for slot := 0; table != nil && slot < table.Slots(); slot++ {
		if e := table.At(slot, frame.Tick); e != nil {
			frame.Changes = append(frame.Changes, history.Change{Entity: *e})
		}
	}
	for _, change := range own {
		if change.Since > frame.Tick {
			frame.Changes = append(frame.Changes, change)
		}
	}
	return &frame
}

// announce hands an event to the hook Announced, if it is for that.
func (r *Room) announce(event match.Event) {
	if r.cfg.Hooks.Announced == nil {
		return
	}
	switch e := event.(type) {
	case *match.Damaged:
		r.announceMessage(&e.Hit)
	case *match.Notice:
		if !e.Repeat {
			r.announceMessage(e.Message)
		}
	}
}

func (r *Room) announceMessage(msg message.Event) {
	switch e := msg.(type) {
	case *message.Fired, *message.Landed, *message.Beam, *message.Course, *message.Sound:
		return
	case *message.Judging:
		msg = &message.Judging{Judge: e.Judge}
	case *message.Custom:
		msg = &message.Custom{Name: e.Name}
	}
	r.announced = wire.AppendEvent(r.announced[:0], msg)
	r.cfg.Hooks.Announced(r.announced)
}
