package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
)

// player plays as one bot on a session, which it closes.
type player func(ctx context.Context, session transport.Session, as seat) (bot.Report, error)

// seat is who a bot plays as.
type seat struct {
	name, ticket string
	seed         uint64
	log          zerolog.Logger
	joined       func() // may be nil
}

func binaryPlayer(l *level.Level) player {
	graph := nav.Build(l, nav.Agent{})
	return func(ctx context.Context, session transport.Session, as seat) (bot.Report, error) {
		cfg := bot.Config{Level: l, Graph: graph, Seed: as.seed, Log: as.log, Joined: as.joined}
		c, err := client.Join(session, core.Config{Name: as.name, Ticket: as.ticket, Level: l, OwnProjectilesOnly: true})
		if err != nil {
			return bot.Report{}, err
		}
		defer c.Close()
		return bot.Play(ctx, c, cfg)
	}
}

func legacyPlayer(shared legacybot.Config) player {
	return func(ctx context.Context, session transport.Session, as seat) (bot.Report, error) {
		cfg := shared
		cfg.ID = botID()
		cfg.Name = as.name
		cfg.Ticket = as.ticket
		cfg.Seed = as.seed
		cfg.Log = as.log
		cfg.Joined = as.joined
		report, err := legacybot.Play(ctx, session, cfg)
		return report.Report, err
	}
}

func botID() string { return "bot-" + rand.Text()[:8] }

// player returns the bot for a room that has been found.
func (c *botsCmd) player(found *client.Room) (player, error) {
	switch dialect := found.Descriptor.Dialect; {
	case dialect == "binary" && (c.Game != "" || c.Ease):
		return nil, errors.New("--game and --ease are for legacy rooms, and this one speaks the binary dialect")
	case dialect == "binary":
		return binaryPlayer(found.Level), nil
	case dialect != "legacy":
		return nil, fmt.Errorf("the room speaks the dialect %.40q, which the bots do not", dialect)
	}
	// The name comes from the server, so it must never be taken for a path.
	name := found.Descriptor.Game
	if c.Game == "" && !slices.Contains([]string{"air", "aavs", "heli"}, name) {
		return nil, fmt.Errorf("the room plays the legacy game %.64q, which is not built in: give its game file with --game", name)
	}
	played, err := game.Load(game.Options{Game: cmp.Or(c.Game, name)})
	if err != nil {
		return nil, err
	}
	if played.Game.Name != name {
		return nil, fmt.Errorf("--game is the game %q, and the room plays %.64q", played.Game.Name, name)
	}
	cfg, err := bench.LegacyBot(&played)
	cfg.Level = found.Level
	cfg.Ease = c.Ease
	return legacyPlayer(cfg), err
}
