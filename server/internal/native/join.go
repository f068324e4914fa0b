package native

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	maxName      = 32     // characters
	maxShotRate  = 256    // a second; no weapon fires over 100
	maxVoiceRate = 16_000 // bytes a second
	// gateTime is for how long the ping gate watches the round trip.
	gateTime = 540 * time.Millisecond
	// maxWelcome is the most bytes of a game, which leaves room for the rest of a welcome.
	maxWelcome = wire.MaxWelcome - 1000
)

// CheckGame returns an error if a game is too large to describe to a client.
func CheckGame(game *message.Game) error {
	size := len(wire.AppendEvent(nil, &message.Welcome{Version: wire.Version, Game: *game}))
	if size <= maxWelcome {
		return nil
	}
	var characters []*sim.Character
	inCharacters := 0
	for i := range game.Kinds {
		if c := game.Kinds[i].Shape.Character; c != nil && !slices.Contains(characters, c) {
			characters = append(characters, c)
			inCharacters += wire.CharacterSize(c)
		}
	}
	advice := ""
	if inCharacters > size/2 {
		advice = fmt.Sprintf("; its %d different characters take %d: give bodies the same file, size and clips, or use fewer or shorter clips",
			len(characters), inCharacters)
	}
	return fmt.Errorf("the game takes %d bytes to describe, and the most is %d%s", size, maxWelcome, advice)
}

func (c *client) receiveUnseated(event message.Event) {
	switch hello, isHello := event.(*message.Hello); {
	case c.AwaitsSeat():
		c.conn.Refuse(refusal.NoHello)
	case !isHello:
		c.conn.Expel(refusal.NoHello, message.NoHello, "the first event must be hello, in the binary dialect")
	case hello.Version != wire.Version:
		c.conn.Expel(refusal.WrongVersion, message.WrongVersion, wire.VersionMismatch(wire.Version, hello.Version))
	case hello.Game != "" && hello.Game != c.match.Game.Name:
		text := fmt.Sprintf("the room plays %q, and this client %.40q", c.match.Game.Name, hello.Game)
		c.conn.Expel(refusal.WrongGame, message.WrongGame, text)
	default:
		c.receiveHello(hello)
	}
}

func (c *client) receiveHello(hello *message.Hello) {
	if !c.requireLevel(hello) {
		return
	}
	held := c.seats.SeatOfToken(hello.Resume)
	if held == nil && hello.Resume != "" {
		c.conn.Refuse(refusal.BadResume)
		hello.Resume = "" // so that it counts once, however often the guard is asked
	}
	c.conn.SetWish(seats.Wish{Name: hello.Name, Spectator: hello.Spectator, Key: hello.Seat, LongestName: maxName})
	applicant := seats.Applicant{Ticket: hello.Ticket}
	if held != nil {
		applicant.Resuming = true
		applicant.SeatID = held.PassID()
	}
	if !c.conn.Authorize(applicant, func() { c.receiveHello(hello) }) {
		return
	}

	pass := c.conn.Pass()
	if pass.ID != "" {
		hello.Spectator = pass.Spectator
	}
	switch {
	case held != nil && !pass.IgnoreToken:
		c.resume(held, hello)
	case c.maxPing > 0 && !hello.Spectator:
		c.hello = hello
		c.atGate = c.match.Now()
		c.conn.ResetBestRTT()
	default:
		c.join(hello)
	}
}

// AwaitsSeat reports whether the client is at the ping gate.
func (c *client) AwaitsSeat() bool { return c.hello != nil }

// TrySeat lets the client through the ping gate, or turns it away, once that has watched for long enough.
func (c *client) TrySeat() {
	waited := c.match.Rate().Duration((c.match.Now() - c.atGate).Time())
	switch best := c.conn.BestRTT(); {
	case waited < gateTime:
	case best >= c.maxPing:
		text := fmt.Sprintf("a ping of %d ms is not under the room's limit of %v", best.Milliseconds(), c.maxPing)
		c.conn.Expel(refusal.PingTooHigh, message.PingTooHigh, text)
	case c.requireLevel(c.hello):
		c.join(c.hello)
	}
}

func (c *client) join(hello *message.Hello) {
	if old := c.seats.SeatOfPass(c.conn); old != nil && c.seats.CanResumeByPass(old, c.conn) {
		old.RevokeToken() // whoever has that is not to take the seat back
		c.resume(old, hello)
		return
	}
	if !c.seats.Admit(c.conn) {
		return
	}
	limits := seats.Limits{Name: maxName, Shots: maxShotRate, Voice: maxVoiceRate}
	seat := c.seats.NewSeat(c.conn, match.Profile{Name: hello.Name, Spectator: hello.Spectator}, limits)
	c.welcome(seat, hello, false)
	c.seats.Occupy(seat)
}

func (c *client) resume(seat *seats.Seat, hello *message.Hello) {
	c.seats.Resume(seat, c.conn, func() {
		if c.match.Loading().Has(seat.Body) {
			c.enter(seat, hello)
			return
		}
		c.welcome(seat, hello, true)
		id := seat.Body
		if world := c.match.World; world.Alive().Has(id) {
			c.send(&message.Spawn{Tick: seat.Born, Body: id, Life: world.Status(id).Life, Yaw: world.Body(id).Aim.Yaw})
		}
	})
}

// welcome tells a client all that it needs to start with.
func (c *client) welcome(seat *seats.Seat, hello *message.Hello, resumed bool) {
	m := c.match
	c.greeting = hello
	c.forgetSent(seat)
	seat.Evidence = hello.Features&message.WithEvidence != 0
	welcome := message.Welcome{
		Version:  wire.Version,
		Features: hello.Features & message.WithEvidence,
		Revision: sim.Revision,
		You:      seat.Body,
		RTT:      m.Rate().Duration(c.conn.Link().Time.RTT),
		Level:    m.Level().Hash(),
		Game:     *m.Game,
	}
	if c.grantKillcams(seat, hello.Features&message.WithKillcam != 0) {
		welcome.Features |= message.WithKillcam
	}
	if hello.Features&message.WithResume != 0 && c.seats.HoldTime() > 0 {
		welcome.Features |= message.WithResume
		welcome.Token = c.seats.IssueToken(seat)
		welcome.Grace = c.seats.HoldTime()
		welcome.Resumed = resumed
	} else {
		seat.RevokeToken()
	}
	for piece := range wire.Pieces(wire.AppendEvent(nil, &welcome)) {
		c.conn.SendEvent(piece)
	}

	if seat.Following().Delay > 0 {
		c.welcomeDelayed(seat)
		return
	}
	for other := range m.Seated().All() {
		c.send(m.Player(other).Entry())
	}
	if !resumed {
		c.send(seat.Entry())
	}
	c.send(m.Judging())
	for _, state := range m.States() {
		c.send(&state)
	}
	m.ShowEntities(seat.Player, resumed)
	m.ShowProjectiles(seat.Player)
}

// forgetSent starts a seat's snapshots and effects afresh.
func (d *Dialect) forgetSent(seat *seats.Seat) {
	m := d.match
	d.sent[seat.Body] = newSentSnapshots(&d.snapshots, m.Entities, newPacer(m.Game, seat.Body, d.budget))
	d.sent[seat.Body].effects.Seat = seat.Body
	d.effects.forget(seat.Body)
}

func (c *client) send(event message.Event) { c.conn.SendEvent(c.encode(event)) }
