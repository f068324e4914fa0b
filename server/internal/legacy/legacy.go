// Package legacy is the JSON dialect on the server. Its clients move their own bodies and
// report the poses. It has no damage path, scores or match rules of its own: it checks what
// they send, hands that to the match, and translates the match's events. Package jsonwire has the codec.
package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Clients returns how a legacy game's clients work.
func Clients(game *legacy.Game) match.Clients {
	return match.Clients{
		Seats:        legacy.MaxSeats,
		Reported:     true,
		StanceMemory: maxBunching + poseGap, // poses also date the shots that were held up
		Frame:        game.Frame,
		Quirks:       ballistics.Quirks{FirstListed: true, FromCentre: true},
		ScoresEvery:  game.StatsEvery,
	}
}

// Dialect serves a room's legacy clients.
type Dialect struct {
	game    *legacy.Game
	match   *match.Match
	seats   *seats.Table
	maxPing time.Duration
	clients [legacy.MaxSeats]*client // by seat

	// These rebuild what a client draws that sends no view.
	smoothed       *history.SmoothedPoses
	smoothedScenes *match.SceneCache

	flow flow
	maps maps

	// The seq of the last broadcast event, the last sync, and the last message that may be fragmented.
	events, datagrams, frags int64

	states []jsonwire.State // scratch space
	out    []byte
}

// New returns the dialect of a room. A client whose round trip is maxPing or longer is kicked, unless that is 0.
func New(game *legacy.Game, m *match.Match, table *seats.Table, maxPing time.Duration) *Dialect {
	d := &Dialect{game: game, match: m, seats: table, maxPing: maxPing, maps: maps{common: m.Level()}}
	d.smoothed = history.NewSmoothedPoses(m.History, m.Game.Precision, game.Easing, m.Rate())
	d.smoothedScenes = m.NewSceneCache(d.smoothed)
	d.loadMap()
	return d
}

// Accept returns the handler of a new connection.
func (d *Dialect) Accept(conn *seats.Conn) seats.Handler {
	never := math.Inf(-1)
	return &client{Dialect: d, conn: conn, lastSeq: [...]float64{never, never, never}}
}

// EncodeGoodbye returns the last event of a connection.
func (*Dialect) EncodeGoodbye(goodbye *message.Goodbye) []byte {
	kick := jsonwire.Kick{Reason: goodbye.Reason.String(), Text: goodbye.Text}
	switch goodbye.Reason {
	case message.RoomClosed:
		kick.Reason = "closed"
	case message.RoomFull:
		kick.Reason = "full"
	}
	return jsonwire.Append(nil, kick, jsonwire.Host, 0)
}

// Tick follows each link, runs the ping gate, and tells of changes to the teams.
func (d *Dialect) Tick() {
	for id := range d.match.Seated().All() {
		c := d.clients[id]
		c.seat.Inputs.Run(d.match.Now(), c.conn.Link().Time) // it has no inputs, but this refills its budget
		if !c.gate.passed {
			c.tickGate()
		}
	}
	d.tellSeats(false)
}

// tellAll broadcasts an event.
func (d *Dialect) tellAll(audience sim.BodySet, m jsonwire.Message) {
	audience = audience.And(d.match.Seated())
	if audience.Len() == 0 {
		return
	}
	d.events++
	d.out = jsonwire.Append(d.out[:0], m, jsonwire.Host, d.events)
	d.seats.SendEvent(audience, d.out)
}

// sendDatagrams sends a message in as many datagrams as it takes.
func (d *Dialect) sendDatagrams(audience sim.BodySet, m jsonwire.Message, seq int64) {
	d.frags++
	d.out = jsonwire.Append(d.out[:0], m, jsonwire.Host, seq)
	for _, datagram := range jsonwire.Split(d.out, jsonwire.Host, d.frags) {
		d.seats.SendDatagram(audience, datagram)
	}
}
