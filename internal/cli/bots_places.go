package cli

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
)

// This file says where each bot plays: in the room that the command names, or wherever quick play puts it.

// maxQuickBots is the most that one command spreads over a server's rooms.
const maxQuickBots = 2048

// A botPlace is all that one bot needs to join.
type botPlace struct {
	found  *client.Room
	runner botRunner
	id     botIdentity
}

// A botPlacer returns the places of the next bots, from the one with this index on.
type botPlacer func(ctx context.Context, first int) ([]botPlace, error)

// byQuickPlay reports whether the address is a server's, and not a room's.
func (c *botsCmd) byQuickPlay() bool {
	address, err := url.Parse(c.URL)
	if err != nil || address.Host == "" {
		return false
	}
	path := strings.TrimRight(address.Path, "/")
	return c.Play != "" || c.Party != nil || path == "" || strings.HasSuffix(path, "/play")
}

func (c *botsCmd) checkCounts() (err error) {
	most := room.MaxPlayers
	if c.byQuickPlay() {
		most = maxQuickBots
	}
	if c.Count != nil {
		err = inRange("-n", *c.Count, 1, most)
	}
	if c.Party != nil {
		err = cmp.Or(err, inRange("--party", *c.Party, 1, room.MaxPlayers))
	}
	return err
}

// placer returns how many bots play, and what places them.
func (c *botsCmd) placer(ctx context.Context, app App) (count int, _ botPlacer, _ error) {
	if c.byQuickPlay() {
		q := &quickPlacer{cmd: c, app: app, count: defaultBots, party: 1, rooms: map[string]botPlace{}, runners: map[string]botRunner{}}
		if c.Party != nil {
			q.party = *c.Party
		}
		q.count = *cmp.Or(c.Count, new(max(defaultBots, q.party)))
		return q.count, q.place, nil
	}
	finding, cancel := withFindTimeout(ctx)
	defer cancel()
	found, err := client.Find(finding, c.URL)
	if err != nil {
		return 0, nil, err
	}
	runner, err := c.botRunner(found, app)
	if err != nil {
		return 0, nil, err
	}
	var key crypto.PrivateKey
	if found.Descriptor.Tickets {
		key, err = c.ticketKey()
		if err != nil {
			return 0, nil, err
		}
	}
	return c.count(found), func(_ context.Context, first int) ([]botPlace, error) {
		id, err := c.identity(first, found, key, botID())
		id.seat = found.Seat
		return []botPlace{{found: found, runner: runner, id: id}}, err
	}, nil
}

func withFindTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, findTimeout, fmt.Errorf("the server has not answered in %v", findTimeout))
}

func (c *botsCmd) ticketKey() (crypto.PrivateKey, error) {
	if c.Key == "" || c.Server == "" {
		return nil, errors.New("the server admits only those who have a ticket: give --key and --server")
	}
	return readKey("--key", c.Key, ticket.ParsePrivateKey)
}

// identity names a bot, and signs its ticket if there is a key.
func (c *botsCmd) identity(index int, found *client.Room, key crypto.PrivateKey, player string) (id botIdentity, err error) {
	id = botIdentity{name: fmt.Sprint("bot ", index+1), seed: c.Seed*room.MaxPlayers + uint64(index)}
	if key != nil {
		id.ticket, err = ticket.Sign(key, ticket.Ticket{Server: c.Server, Room: found.Descriptor.Name, Player: player}, time.Minute)
	}
	return id, err
}

// quickPlacer asks for one party's seats at a time. On a server with tickets it acts as the game's backend.
type quickPlacer struct {
	cmd          *botsCmd
	app          App
	count, party int
	key          crypto.PrivateKey    // nil until the server has asked for a token
	rooms        map[string]botPlace  // by name and level, without an id
	runners      map[string]botRunner // by level, whose walkable graph is slow to make
}

func (q *quickPlacer) place(ctx context.Context, first int) ([]botPlace, error) {
	ctx, cancel := withFindTimeout(ctx)
	defer cancel()
	players := make([]string, min(q.party, q.count-first))
	for i := range players {
		players[i] = botID()
	}
	held, err := q.holdSeats(ctx, players)
	if err != nil {
		return nil, err
	}
	if len(held.Seats) != len(players) {
		return nil, fmt.Errorf("the server holds %d seats for a party of %d", len(held.Seats), len(players))
	}
	shared, err := q.find(ctx, held)
	if err != nil {
		return nil, err
	}
	places := make([]botPlace, len(players))
	for i, player := range players {
		places[i] = shared
		places[i].id, err = q.cmd.identity(first+i, shared.found, q.key, player)
		if err != nil {
			return nil, err
		}
		places[i].id.seat = held.Seats[i]
	}
	return places, nil
}

func (q *quickPlacer) holdSeats(ctx context.Context, players []string) (held *client.HeldSeats, err error) {
	request := client.SeatRequest{Game: q.cmd.Play, Party: len(players)}
	if q.key == nil {
		held, err = client.HoldSeats(ctx, q.cmd.URL, request)
		refused, isRefused := errors.AsType[*client.NoSeatsError](err)
		if !isRefused || refused.Status != http.StatusUnauthorized {
			return held, err
		}
		q.key, err = q.cmd.ticketKey()
		if err != nil {
			return nil, err
		}
	}
	request.Players = players
	request.Token, err = ticket.SignPlayToken(q.key, q.cmd.Server, time.Minute)
	if err != nil {
		return nil, err
	}
	return client.HoldSeats(ctx, q.cmd.URL, request)
}

// find looks a room up, unless other bots have been placed there.
func (q *quickPlacer) find(ctx context.Context, held *client.HeldSeats) (botPlace, error) {
	name := held.Room.Name + " " + held.Room.Level
	if known, ok := q.rooms[name]; ok {
		return known, nil
	}
	found, err := client.Find(ctx, held.Address)
	if err != nil {
		return botPlace{}, err
	}
	level := found.Descriptor.Level
	if q.runners[level] == nil {
		q.runners[level], err = q.cmd.botRunner(found, q.app)
		if err != nil {
			return botPlace{}, err
		}
	}
	q.rooms[name] = botPlace{found: found, runner: q.runners[level]}
	return q.rooms[name], nil
}
