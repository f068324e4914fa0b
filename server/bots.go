package server

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
)

// ErrNoBots means that a room is to have bots, and [Config.PlayBot] is not set.
var ErrNoBots = host.ErrNoBots

// Bot is a seat that a room wants a bot to take.
type Bot struct {
	Room   room.Config // what the room plays now
	Number int         // from 1; no two that are in a room at once share it
	Seed   uint64      // for its choices; it follows from the room's Secret
	// Connect opens the bot's session, once the bot is ready to say hello. It may be called once.
	Connect func() transport.Session
}

// botPlayer returns Config.PlayBot as the hosts call it. Its sessions can fetch the level that a room changes to.
func (s *Server) botPlayer(play func(context.Context, Bot) error) func(context.Context, host.Bot) error {
	if play == nil {
		return nil
	}
	return func(ctx context.Context, wanted host.Bot) error {
		bot := Bot(wanted)
		bot.Connect = func() transport.Session { return localSession{wanted.Connect(), s} }
		return play(ctx, bot)
	}
}

// checkBots finds the bots that a server could not seat or play. Its rooms check their own fill as they open.
func (c *Config) checkBots() error {
	for _, name := range slices.Sorted(maps.Keys(c.Bots)) {
		served, found := c.Rooms[name]
		switch count := c.Bots[name]; {
		case !found:
			return fmt.Errorf("the server's Config has Bots for %q, which is not among its Rooms", name)
		case count < 0 || count > served.Seats():
			return fmt.Errorf("room %q is to have %d bots, and has %d seats", name, count, served.Seats())
		}
	}
	for _, game := range c.Games {
		if game.Fill > 0 && c.PlayBot == nil {
			return fmt.Errorf("game %q: it is to have bots, and %w", game.Game.Name, ErrNoBots)
		}
	}
	return nil
}
