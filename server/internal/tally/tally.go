// Package tally makes the result of each match in a room. It copies the room's figures after each
// tick, so that it still has them once a level has changed, or the rules have crashed.
package tally

import (
	"time"

	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Config is what a tally needs of the room's owner.
type Config struct {
	// Identify says who has a seat.
	Identify func(sim.BodyID) Identity
	// Report gets each result, without its ID and Server, on the goroutine that ended the match.
	Report func(result.Result)
}

// Identity is what only the owner knows of a player.
type Identity struct {
	Ticket string // the player id in its ticket, if it has one
	Local  bool   // it plays from inside the server
}

// Tally follows one room.
type Tally struct {
	cfg   Config
	room  *room.Room
	match *match // nil once the tally is closed

	// echoUntil is the tick before which EndMatch only repeats the last call.
	echoUntil sim.Tick
}

// match is the figures of one match, as of the last tick.
type match struct {
	stage  stage
	header result.Result // what is known from the start
	roster roster
	state  []message.State
	// formal means that this is surely a match, and not a warm-up: NextMatch began it, or its phase has said so.
	formal bool
}

type stage uint8

const (
	waiting  stage = iota // for players, or in a lobby
	underWay              // so there is a result however it ends
	over                  // the last match has ended, and the next has not begun
)

// Watch starts to follow a room that nobody has joined.
func Watch(r *room.Room, cfg Config) *Tally {
	t := &Tally{cfg: cfg, room: r}
	t.begin(waiting)
	r.Watch(room.Hooks{
		Joined:     t.joined,
		Left:       t.left,
		Entered:    t.entered,
		MatchEnded: t.matchEnded,
		MatchBegan: t.matchBegan,
		Replaced:   t.replaced,
	})
	return t
}

// Close reports a match that is under way, and no more after it. It comes before [room.Room.Close], which
// makes everyone a leaver. It does not read the room, so any goroutine may call it while no hook runs.
func (t *Tally) Close(outcome result.Outcome) {
	if t.match != nil {
		t.interrupt(outcome)
		t.match = nil
	}
}

// begin starts the figures afresh, with the players who are there.
func (t *Tally) begin(at stage) {
	r := t.room
	t.match = &match{
		stage: at,
		header: result.Result{
			Room:      r.RoomName(),
			Game:      r.Game().Name,
			Level:     r.LevelName(),
			LevelHash: r.Level().Hash().String(),
			Params:    r.Params(),
			StartedAt: now(),
		},
		roster: roster{fields: r.Game().PlayerFields},
	}
	t.copyFigures()
}

func (t *Tally) copyFigures() {
	t.match.state = append(t.match.state[:0], t.room.States()...)
	away := t.room.Away()
	for id := range t.room.Players().All() {
		if t.match.roster.present[id] == nil {
			t.match.roster.enter(t.room, id, t.cfg.Identify(id))
		}
		t.match.roster.copyFigures(t.room, id, away.Has(id))
	}
}

func (t *Tally) joined(*room.Conn) {
	switch {
	case t.match == nil:
	case len(t.match.roster.all) == 0: // whatever the rules have done in an empty room was no match
		t.begin(waiting)
	case t.match.roster.allLeft() && t.room.Loading().Len() == 0: // the last of them in this very tick
		t.interrupt(result.Abandoned)
		t.begin(waiting)
	default:
		t.copyFigures()
	}
}

func (t *Tally) left(conn *room.Conn) {
	id, _ := conn.Player()
	if t.match != nil && t.match.roster.present[id] != nil {
		t.match.roster.copyFigures(t.room, id, false)
		t.match.roster.leave(id)
	}
}

// entered acts once in a tick, after the rules.
func (t *Tally) entered(phase room.Phase) {
	m := t.match
	if phase != room.SightPhase || m == nil {
		return
	}
	empty := t.room.Players().Len() == 0
	modePhase := t.room.State("phase") // which every built-in mode sets
	inLobby := modePhase == "lobby" || modePhase == "countdown" || modePhase == "over"
	switch {
	case empty && len(m.roster.all) == 0:
	case empty && t.room.Loading().Len() == 0:
		t.interrupt(result.Abandoned)
		t.begin(waiting)
	case m.stage == waiting && !inLobby:
		t.begin(underWay)
	default:
		t.copyFigures()
		m.formal = m.formal || modePhase == "playing"
	}
}

func (t *Tally) matchEnded(end message.MatchEnd) {
	// Rules may call it for each who reaches a limit in one tick, or in each tick from then on.
	repeated := t.room.Now() < t.echoUntil
	t.echoUntil = t.room.Now() + 2
	if t.match == nil || repeated {
		return
	}
	t.copyFigures()
	t.match.header.Params = t.room.Params()
	winner := result.Winner{Team: int(end.Team), Player: t.match.roster.idOf(end.Player)}
	if winner != (result.Winner{}) {
		t.match.header.Winner = &winner
	}
	t.report(result.Finished)
	t.begin(over)
}

func (t *Tally) matchBegan() {
	if t.match == nil {
		return
	}
	if t.match.formal {
		t.interrupt(result.Restarted)
	}
	t.echoUntil = 0
	t.begin(underWay)
	t.match.formal = true
}

func (t *Tally) replaced() {
	if t.match != nil {
		t.interrupt(result.Replaced)
		t.echoUntil = 0
		t.begin(waiting)
	}
}

// interrupt reports a match that its rules have not ended, if one is under way.
func (t *Tally) interrupt(outcome result.Outcome) {
	if t.match.stage == underWay {
		t.report(outcome)
	}
}

// report leaves out a match that nobody took part in.
func (t *Tally) report(outcome result.Outcome) {
	m := t.match
	if len(m.roster.all) == 0 {
		return
	}
	r := m.header
	r.Outcome = outcome
	r.EndedAt = now()
	r.Players = m.roster.players(r.EndedAt)
	r.PlayersOmitted = m.roster.omitted
	r.State = map[string]string{}
	for _, entry := range m.state {
		r.State[entry.Key] = entry.Value
	}
	if r.Params == nil {
		r.Params = map[string]any{}
	}
	t.cfg.Report(r)
}

// now is in the form that JavaScript's Date has.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }
