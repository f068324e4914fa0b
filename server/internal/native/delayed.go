package native

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/archive"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// A delay line has room for this much, for each seat of the room and each second of the delay.
const (
	delayedEvents     = 32
	delayedEventBytes = 48 * delayedEvents
	delayedChanges    = 8 // of entities
	// leastDelayBytes holds the room's whole state several times over.
	leastDelayBytes = 1 << 20
)

// delayLine holds the whole match back for the spectators who watch late. They all share it, and it runs
// whether or not there are any, so that one who joins has something to see.
type delayLine struct {
	delay  sim.Tick
	frames archive.Frames
	events archive.Log[delayedEvent]

	// These are nil and empty in a game that has no entities.
	entities *sim.Entities // as they were then
	changes  archive.Queue[delayedChange]
	skipped  []bool // by slot: a change found no room, so the latest state is still to be queued
	behind   bool   // any has

	// The events that tell a newcomer how things then stood.
	roster [match.MaxPlayers][]byte // empty for a free seat
	scores []byte
	states []delayedState
}

type delayedChange struct {
	tick sim.Tick
	sim.Entity
}

type delayedState struct {
	key   string
	event []byte
}

// delayedEvent is what must be known of an event's bytes when their time has come.
type delayedEvent struct {
	tick     sim.Tick
	kind     delayedKind
	about    sim.BodyID  // whose roster entry it is, or whom it shows; or Nobody
	key      string      // of a state
	audience sim.BodySet // of a custom event
}

type delayedKind uint8

const (
	delayedEffect delayedKind = iota // which can be lost with no lasting harm
	delayedCustom
	delayedJoined
	delayedLeft
	delayedScores
	delayedSetState
	delayedClearState
	delayedResult // a kill, or the end of a match
)

// newDelayLine returns nil for a match whose spectators are not late.
func newDelayLine(m *match.Match) *delayLine {
	delay := m.SpectatorDelay()
	if delay == 0 {
		return nil
	}
	room := m.Seats() * (int(delay)/int(m.Rate()) + 1)
	l := &delayLine{
		delay:  delay,
		frames: archive.NewFrames(delay+MinHistory, m.Game.PublishEvery), // a snapshot's baseline is kept too
		events: archive.NewLog[delayedEvent](room*delayedEvents, max(room*delayedEventBytes, leastDelayBytes)),
	}
	if m.Entities != nil {
		l.entities = sim.NewEntities(m.Game.Entities, m.Level(), 0)
		l.changes = archive.NewQueue[delayedChange](room*delayedChanges + sim.EntitySlots)
		l.skipped = make([]bool, sim.EntitySlots)
		for slot := range m.Entities.Slots() {
			l.skipped[slot] = m.Entities.Latest(slot) != nil
		}
		l.behind = true
	}
	return l
}

// delayEvent puts an event, in its whole form, in the delay line.
func (d *Dialect) delayEvent(event message.Event, audience sim.BodySet) {
	note := delayedEvent{tick: d.match.Now(), about: sim.Nobody}
	switch e := event.(type) {
	case *message.Stall: // it is about the client's clock
		d.seats.SendEvent(d.match.Delayed(), d.encode(&message.Stall{Tick: max(e.Tick-d.late.delay, 0), Lost: e.Lost}))
		return
	case *message.Judging:
		d.seats.SendEvent(d.match.Delayed(), d.encode(e))
		return
	case *message.Custom:
		note.kind = delayedCustom
		note.audience = audience
	case *message.Joined:
		note.kind = delayedJoined
		note.about = e.Player
	case *message.Left:
		note.kind = delayedLeft
		note.about = e.Player
	case *message.Scores:
		note.kind = delayedScores
	case *message.State:
		note.kind = delayedSetState
		if e.Value == "" {
			note.kind = delayedClearState
		}
		note.key = e.Key
	case *message.Kill, *message.MatchEnd:
		note.kind = delayedResult
	default:
		note.about = shownBy(event)
	}
	if note.kind > delayedCustom || !d.late.events.NearlyFull() {
		d.late.events.Add(note, d.encode(event))
	}
}

// shownBy returns the body of which an event tells, or sim.Nobody.
func shownBy(event message.Event) sim.BodyID {
	switch e := event.(type) {
	case *message.Spawn:
		return e.Body
	case *message.Hit:
		return e.Victim
	case *message.Heal:
		return e.Target
	case *message.Pickup:
		return e.Body
	case *message.Fired:
		return e.Shooter
	case *message.Landed:
		return e.Shooter
	case *message.Course:
		return e.Shooter
	case *message.Beam:
		return e.Shooter
	}
	return sim.Nobody
}

// delayFrame puts a frame in the delay line, and lets out the events and the entities whose time has come.
func (d *Dialect) delayFrame(frame *history.Frame) {
	l := d.late
	l.frames.Add(frame)
	due := frame.Tick - l.delay
	for l.events.Len() > 0 {
		note, event := l.events.At(0)
		if note.tick > due {
			break
		}
		l.remember(note, event)
		d.sendDelayed(note, event)
		l.events.Pop()
	}
	if l.entities == nil {
		return
	}
	for l.changes.Len() > 0 && l.changes.At(0).tick <= due {
		state := &l.changes.At(0).Entity
		l.entities.Put(state)
		for id := range d.match.Delayed().All() {
			d.sent[id].entities.mark(state.ID.Slot())
		}
		l.changes.Pop()
	}
	l.queueChanges(frame, d.match.Entities)
}

// queueChanges keeps the changes of a frame that everyone may see. With no room, an entity skips to its latest state later.
func (l *delayLine) queueChanges(frame *history.Frame, live *sim.Entities) {
	for slot := 0; l.behind && slot < live.Slots() && !l.changes.Full(); slot++ {
		if l.skipped[slot] {
			l.skipped[slot] = false
			l.changes.Push(delayedChange{tick: frame.Tick, Entity: *live.Latest(slot)})
		}
	}
	l.behind = l.behind && l.changes.Full()
	for i := range frame.Changes {
		switch change := &frame.Changes[i]; {
		case change.SeenBy != sim.SeenByEveryone:
		case l.changes.Full():
			l.skipped[change.ID.Slot()] = true
			l.behind = true
		default:
			l.changes.Push(delayedChange{tick: frame.Tick, Entity: change.Entity})
		}
	}
}

// remember keeps an event that a newcomer will need.
func (l *delayLine) remember(note *delayedEvent, event []byte) {
	state := slices.IndexFunc(l.states, func(s delayedState) bool { return s.key == note.key })
	switch note.kind {
	case delayedJoined:
		l.roster[note.about] = append(l.roster[note.about][:0], event...)
	case delayedLeft:
		l.roster[note.about] = l.roster[note.about][:0]
	case delayedScores:
		l.scores = append(l.scores[:0], event...)
	case delayedSetState:
		if state < 0 {
			state = len(l.states)
			l.states = append(l.states, delayedState{key: note.key})
		}
		l.states[state].event = append(l.states[state].event[:0], event...)
	case delayedClearState:
		if state >= 0 {
			l.states = slices.Delete(l.states, state, state+1)
		}
	case delayedEffect, delayedCustom, delayedResult:
	}
}

func (d *Dialect) sendDelayed(note *delayedEvent, event []byte) {
	for id := range d.match.Delayed().All() {
		seat := d.seats.Seat(id)
		wanted := note.about != id // a seat's own id was someone else's then, or it has had its own entry
		switch note.kind {
		case delayedCustom:
			wanted = note.audience.Has(id) && seat.Born <= note.tick
		case delayedEffect:
			wanted = wanted && !seat.Relevance.Hidden.Has(note.about)
		default:
		}
		if wanted {
			seat.Conn.SendEvent(event)
		}
	}
}

// welcomeDelayed tells a spectator who watches late how things stood then.
func (c *client) welcomeDelayed(seat *seats.Seat) {
	l := c.late
	if l.entities != nil {
		sender := newEntitySender(l.entities)
		sender.delay = l.delay
		c.sent[seat.Body].entities = sender
	}
	for id, joined := range l.roster {
		if len(joined) > 0 && sim.BodyID(id) != seat.Body {
			c.conn.SendEvent(joined)
		}
	}
	c.send(seat.Entry())
	if len(l.scores) > 0 {
		c.conn.SendEvent(l.scores)
	}
	c.send(c.match.Judging())
	for _, state := range l.states {
		c.conn.SendEvent(state.event)
	}
}

// publishDelayed sends those spectators the frame whose time has come.
func (d *Dialect) publishDelayed(now sim.Tick) {
	frame, kept := d.late.frames.Get(now - d.late.delay)
	if !kept {
		return
	}
	for id := range d.match.Delayed().And(d.watching()).All() {
		seat := d.seats.Seat(id)
		sent := d.sent[id]
		snapshot := sent.add(frame.Tick)
		*snapshot = wire.Snapshot{Frame: frame, Hidden: frame.Present.And(seat.Relevance.Hidden)}
		snapshot.Present = frame.Present.Without(snapshot.Hidden)
		snapshot.Present.Put(id, false)
		sent.pacer.pace(snapshot, &frame, d.match.Viewpoint(id))
		d.describe(&snapshot.Self, seat.Player)
		d.sendSnapshot(seat, snapshot, sent)
	}
}

// catchUp tells a spectator who has watched late how things stand now.
func (d *Dialect) catchUp(p *match.Player) {
	m := d.match
	send := func(event message.Event) { d.seats.Seat(p.Body).Conn.SendEvent(d.encode(event)) }
	for id, joined := range d.late.roster {
		if len(joined) > 0 && !m.Seated().Has(sim.BodyID(id)) {
			send(&message.Left{Player: sim.BodyID(id)})
		}
	}
	for id := range m.Seated().All() {
		send(m.Player(id).Entry())
	}
	for _, state := range d.late.states {
		if m.State(state.key) == "" {
			send(&message.State{Key: state.key})
		}
	}
	for _, state := range m.States() {
		send(&state)
	}
	if sender := d.sent[p.Body].entities; sender != nil {
		sender.table = m.Entities
		sender.delay = 0
		for slot := range m.Entities.Slots() {
			if m.Entities.Latest(slot) != nil {
				sender.mark(slot)
			}
		}
	}
}
