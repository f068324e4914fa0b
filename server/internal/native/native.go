// Package native is the binary dialect on the server: it turns clients' bytes into calls
// on the match, and the match's events and frames into bytes. Package wire has the codec.
package native

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// scoresEvery is how often everyone is sent the scores.
const scoresEvery = 3 * time.Second

// MinHistory is how many frames the match must keep, since they are the baselines of snapshots too.
const MinHistory = wire.MaxBaselineAge + 1

// Clients returns how binary clients work: they send inputs, and the match simulates their bodies.
func Clients() match.Clients { return match.Clients{ScoresEvery: scoresEvery} }

// Dialect serves a room's binary clients.
type Dialect struct {
	match   *match.Match
	seats   *seats.Table
	maxPing time.Duration
	budget  int    // bytes of snapshots a second, for each client
	excess  uint64 // bytes that have been sent beyond that
	sent    [match.MaxPlayers]*sentSnapshots

	snapshots snapshotPool
	killcams  killcams
	effects   effectQueue
	late      *delayLine // nil unless spectators watch late

	// Scratch space, which keeps a steady tick from allocating.
	upd   wire.Upd
	syncs wire.SyncWriter
	batch wire.BatchWriter
	hit   message.Hit
	in    []byte
	out   []byte
}

// New returns the dialect of a room. A client whose round trip is maxPing or longer is turned away, unless that is 0.
// budget is the bytes of snapshots that each is sent in a second, and killcam how much a killcam replays, or 0 for none.
func New(m *match.Match, table *seats.Table, maxPing time.Duration, budget int, killcam time.Duration) *Dialect {
	return &Dialect{
		match:    m,
		seats:    table,
		maxPing:  maxPing,
		budget:   budget,
		killcams: killcams{length: killcam},
		effects:  effectQueue{EffectWriter: wire.NewEffectWriter(m.Game)},
		late:     newDelayLine(m),
	}
}

// Accept returns the handler of a new connection.
func (d *Dialect) Accept(conn *seats.Conn) seats.Handler { return &client{Dialect: d, conn: conn} }

// EncodeGoodbye returns the last event of a connection.
func (*Dialect) EncodeGoodbye(goodbye *message.Goodbye) []byte { return wire.AppendEvent(nil, goodbye) }

// Tick does nothing: all that a binary client sends waits in the match for its tick.
func (*Dialect) Tick() {}

// Send sends an event of the match to those whom it is for.
func (d *Dialect) Send(event match.Event) {
	d.keep(event)
	switch e := event.(type) {
	case *match.Notice:
		if left, ok := e.Message.(*message.Left); ok {
			d.sendEffectsOf(sim.SetOf(left.Player))
		}
		d.sendOrQueue(e.Audience.Without(d.match.Delayed()), e.Message)
	case *match.Damaged:
		d.sendHit(e)
		d.noteFight(e.Attacker, e.Victim)
	case *match.Reply:
		d.seats.Seat(e.To.Body).Conn.SendEvent(d.encode(e.Message))
	case match.FrameRecorded: // even if its snapshots are shed
		d.noteChanges(e.Frame)
	case *match.Fatal:
		d.killcams.noteKill(e)
	case match.CaughtUp:
		d.catchUp(e.Player)
	case match.Left:
		d.killcams.forget(e.Player.Body)
		d.sent[e.Player.Body] = nil
	}
}

// keep gives the whole form of an event to the killcams' recorder and to the delay line, where the room has those.
func (d *Dialect) keep(event match.Event) {
	recorder := d.killcams.recorder
	switch e := event.(type) {
	case *match.Notice:
		if recorder != nil && !e.Repeat {
			recorder.AddEvent(e)
		}
		if d.late != nil && !e.Repeat {
			d.delayEvent(e.Message, e.Audience)
		}
	case *match.Damaged:
		if d.late != nil {
			d.delayEvent(&e.Hit, e.Audience)
		}
	case match.FrameRecorded:
		if recorder != nil {
			recorder.AddFrame(e.Frame)
		}
		if d.late != nil {
			d.delayFrame(e.Frame)
		}
	}
}

// sendHit tells only its victim which side a hit came from.
func (d *Dialect) sendHit(e *match.Damaged) {
	victim := sim.SetOf(e.Victim)
	if e.Health <= 0 {
		d.sendEffectsOf(sim.SetOf(e.Attacker, e.Victim))
	}
	d.sendOrQueue(e.Audience.Without(victim).Without(d.match.Delayed()), &e.Hit)
	d.hit = e.Hit
	d.hit.From = e.Side
	d.seats.SendEvent(e.Audience.And(victim), d.encode(&d.hit))
}

// encode returns an event's bytes, which are valid until the next message is encoded.
func (d *Dialect) encode(event message.Event) []byte {
	d.out = wire.AppendEvent(d.out[:0], event)
	return d.out
}
