// Package matchmaker is quick play: it finds a room of a game that has space for a party, or opens one, and has
// it hold the seats. A room decides on its own goroutine whether a party fits, so none can be overfilled.
//
// place.go chooses the room, early.go asks its rules, and holds.go follows seats until they are taken or lapse.
// quota.go bounds a stranger, and evict.go makes one that has had more than its share give way on a full server.
package matchmaker

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// busyRetry is when to ask again a server that is full or overloaded.
const busyRetry = 5 * time.Second

// Config is what a matchmaker needs of a server.
type Config struct {
	Rooms   *host.Registry
	Metrics *observe.Metrics
	// FindGame returns the game that has a name, or for no name the main one.
	FindGame func(name string) (room.Config, error)
	// OpenRoom opens an unlisted room, and returns its name.
	OpenRoom func(game string, params room.Params) (name string, err error)
	// Admission knows the bans.
	Admission host.Admission

	NeedsTickets    bool
	MaxRooms        int           // that are not permanent
	HoldTime        time.Duration // of a seat
	SeatsPerAddress int           // zero is the default, and no limit for loopback
}

// Caller is who asks for seats.
type Caller struct {
	Backend bool       // it is the game's own, which no quota binds
	Address netip.Addr // of any other
}

// Placement is the seats that a room is holding for a party.
type Placement struct {
	Host     *host.Host
	Team     sim.Team
	Keys     []string
	HoldTime time.Duration
}

// Matchmaker places parties in rooms. Its methods are safe for concurrent use.
type Matchmaker struct {
	cfg Config
	// turn is held by the one request that is being placed, so that two never each open a room where one would do.
	turn chan struct{}
	// failedAt is when a new room of each game last failed. Whoever has the turn owns it.
	failedAt map[string]time.Time

	// mu guards these and all that they point to. The goroutines of rooms take it, so nobody waits while holding it.
	mu     sync.Mutex
	rooms  map[*host.Host]*roomState
	quotas quotas
}

// New returns a matchmaker. It runs a goroutine for each room that it has used, until that room closes.
func New(cfg Config) *Matchmaker {
	return &Matchmaker{
		cfg:      cfg,
		turn:     make(chan struct{}, 1),
		failedAt: map[string]time.Time{},
		rooms:    map[*host.Host]*roomState{},
		quotas:   newQuotas(cfg.SeatsPerAddress),
	}
}

// A party is a request that has been checked.
type party struct {
	game    room.Config // with the parameters that it asked for
	params  room.Params // those alone
	hold    room.Hold
	source  source // nil for the backend
	mayOpen bool
	// refusing are the rooms that have been passed over, since their rules take nobody now. The matchmaker's mutex guards it.
	refusing []*roomState
}

// Place holds seats for a request. The error is a [*Refusal], or that of ctx.
func (m *Matchmaker) Place(ctx context.Context, caller Caller, request message.PlayRequest) (Placement, error) {
	p, err := m.check(caller, &request)
	if err != nil {
		return Placement{}, err
	}
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return Placement{}, ctx.Err()
	}
	if err := cmp.Or(ctx.Err(), m.checkServer(), m.checkSeats(p)); err != nil {
		return Placement{}, err
	}
	return m.place(p)
}

func (m *Matchmaker) check(caller Caller, request *message.PlayRequest) (*party, error) {
	size := cmp.Or(request.Party, len(request.Players), 1)
	p := &party{params: request.Params, mayOpen: request.Open == nil || *request.Open}
	p.hold = room.Hold{Seats: size, Players: request.Players, For: m.cfg.HoldTime + holdSlack}
	if !caller.Backend {
		if err := m.checkStranger(p, caller.Address, request); err != nil {
			return nil, err
		}
	}
	if err := m.checkPlayers(size, request.Players); err != nil {
		return nil, err
	}
	p.hold.AnyTicket = m.cfg.NeedsTickets && len(request.Players) == 0 && !request.KeysOnly

	game, err := m.cfg.FindGame(request.Game)
	if err != nil {
		return nil, refuse(NoSuchGame, 0, "%v", err)
	}
	p.game, err = game.With(room.Options{Params: request.Params})
	if err != nil {
		return nil, refuse(Invalid, 0, "%v", err)
	}
	if size > p.game.Seats() {
		return nil, p.tooLarge(p.game.Seats())
	}
	return p, nil
}

// checkStranger counts a request against its address, and refuses what only the backend may ask.
// If a stranger could give parameters, each of its requests could need a room of its own.
func (m *Matchmaker) checkStranger(p *party, address netip.Addr, request *message.PlayRequest) error {
	if notices := m.cfg.Admission.BanNotices("", address); len(notices) > 0 {
		return refuse(Forbidden, 0, "%s", notices[0])
	}
	if len(request.Players) > 0 || len(request.Params) > 0 {
		return refuse(Unauthorized, 0, "only the game's backend may give players or params: it needs a bearer token")
	}
	if !request.KeysOnly {
		p.hold.Address = host.AddressOf(address)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p.source = m.quotas.sourceOf(address)
	return p.source.spend(time.Now(), 1)
}

func (m *Matchmaker) checkPlayers(size int, players []string) error {
	switch {
	case size < 1 || size > room.MaxPlayers:
		return refuse(Invalid, 0, "a party has 1 to %d players, and this one %d", room.MaxPlayers, size)
	case len(players) > 0 && len(players) != size:
		return refuse(Invalid, 0, "the party is %d, but players names %d", size, len(players))
	}
	for i, player := range players {
		notices := m.cfg.Admission.BanNotices(player, netip.Addr{})
		switch {
		case player == "" || len(player) > 64:
			return refuse(Invalid, 0, "a player's id has 1 to 64 bytes, as in its ticket")
		case slices.Contains(players[:i], player):
			return refuse(Invalid, 0, "the party names the player %q twice", player)
		case len(notices) > 0:
			return refuse(Forbidden, 0, "the player %q: %s", player, notices[0])
		}
	}
	return nil
}

func (m *Matchmaker) checkServer() error {
	switch {
	case m.cfg.Rooms.Draining():
		return refuse(Unavailable, busyRetry, "the server is shutting down")
	case m.cfg.Rooms.Overloaded():
		return refuse(Unavailable, busyRetry, "the server is overloaded")
	}
	return nil
}

func (m *Matchmaker) checkSeats(p *party) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.quotas.checkSeats(p.source, time.Now(), p.hold.Seats)
}

func (p *party) tooLarge(largest int) error {
	const text = "a party of %d does not fit together in a room of %q, where the most is %d"
	return refuse(Invalid, 0, text, p.hold.Seats, p.game.Game.Name, largest)
}
