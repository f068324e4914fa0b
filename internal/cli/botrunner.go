package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
)

// botRunner plays as one bot on a session, which it closes.
type botRunner func(ctx context.Context, session transport.Session, id botIdentity) (bot.Report, error)

// botIdentity is who a bot plays as.
type botIdentity struct {
	name, ticket string
	seat         string // the key of one that is held for it
	seed         uint64
	log          zerolog.Logger
	joined       func() // may be nil
}

func binaryBotRunner(l *level.Level, movers sim.Movers) botRunner {
	graph := nav.Build(l, nav.Agent{})
	return func(ctx context.Context, session transport.Session, id botIdentity) (bot.Report, error) {
		cfg := bot.Config{Level: l, Graph: graph, Seed: id.seed, Log: id.log, Joined: id.joined}
		player := core.Config{Name: id.name, Ticket: id.ticket, Seat: id.seat, Level: l, Movers: movers, OwnProjectilesOnly: true}
		c, err := client.Join(session, player)
		if err != nil {
			return bot.Report{}, err
		}
		defer c.Close()
		return bot.Play(ctx, c, cfg)
	}
}

func legacyBotRunner(shared legacybot.Config) botRunner {
	return func(ctx context.Context, session transport.Session, id botIdentity) (bot.Report, error) {
		cfg := shared
		cfg.ID = botID()
		cfg.Name = id.name
		cfg.Ticket = id.ticket
		cfg.Seat = id.seat
		cfg.Seed = id.seed
		cfg.Log = id.log
		cfg.Joined = id.joined
		report, err := legacybot.Play(ctx, session, cfg)
		return report.Report, err
	}
}

func botID() string { return "bot-" + rand.Text()[:8] }

// botRunner returns the bot for a room that has been found.
func (c *botsCmd) botRunner(found *client.Room, app App) (botRunner, error) {
	switch dialect := found.Descriptor.Dialect; {
	case dialect == "binary" && (c.Game != "" || c.Ease):
		return nil, errors.New("--game and --ease are for legacy rooms, and this one speaks the binary dialect")
	case dialect == "binary":
		return binaryBotRunner(found.Level, app.Movers), nil
	case dialect != "legacy":
		return nil, fmt.Errorf("the room speaks the dialect %.40q, which the bots do not", dialect)
	}
	// The name comes from the server, so it must never be taken for a path.
	name := found.Descriptor.Game
	source := cmp.Or(c.Game, app.Game)
	if c.Game == "" && slices.Contains([]string{"air", "aavs", "heli"}, name) {
		source = name
	}
	if source == "" {
		return nil, fmt.Errorf("the room plays the legacy game %.64q, which is not built in: give its game file with --game", name)
	}
	played, err := app.Load(game.Options{Game: source})
	if err != nil {
		return nil, err
	}
	if played.Game.Name != name {
		return nil, fmt.Errorf("--game is the game %q, and the room plays %.64q", played.Game.Name, name)
	}
	cfg, err := housebot.LegacyConfig(&played)
	cfg.Level = found.Level
	cfg.Ease = c.Ease
	return legacyBotRunner(cfg), err
}
