// Package housebot plays the bots that a server seats in its own rooms, in either dialect. A server
// cannot import a client, so it is handed them:
//
//	cfg.PlayBot = housebot.New().Play
//
// hindsight.Main and package playtest do that by themselves.
package housebot

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// stagger parts the frames of a room's bots from each other and from its ticks. That
// spreads their work, and in virtual time it makes their order the same in every run.
const stagger = 100_003 * time.Nanosecond

// Bots plays any number of bots, in any rooms. They share the graphs of their levels.
type Bots struct {
	// Goals says what bots of the binary dialect go for. The default is [bot.DefaultGoals].
	Goals bot.Goals

	once  sync.Once
	first *nav.Graph // of the first level that was played; it keeps those of the latest others
}

// New returns bots that have built nothing yet. They cost nothing until one plays.
func New() *Bots { return &Bots{} }

// Play plays one bot until its room sends it away, or ctx ends. It is what [server.Config.PlayBot] takes.
func (b *Bots) Play(ctx context.Context, seat server.Bot) error {
	time.Sleep(time.Duration(seat.Number) * stagger)
	name := fmt.Sprint("house bot ", seat.Number)
	if seat.Room.Legacy != nil {
		return playLegacy(ctx, seat, name)
	}
	played := seat.Room.Level
	graph := b.graph(played)
	c, err := client.Join(seat.Connect(), core.Config{Name: name, Level: played, Movers: seat.Room.Movers, OwnProjectilesOnly: true})
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = bot.Play(ctx, c, bot.Config{Level: played, Graph: graph, Seed: seat.Seed, Goals: b.Goals})
	return err
}

func (b *Bots) graph(of *level.Level) *nav.Graph {
	b.once.Do(func() { b.first = nav.Build(of, nav.Agent{}) })
	return b.first.ForLevel(of)
}

func playLegacy(ctx context.Context, seat server.Bot, name string) error {
	cfg, err := LegacyConfig(&seat.Room)
	if err != nil {
		return err
	}
	cfg.ID = fmt.Sprintf("bot-%08x", uint32(seat.Seed))
	cfg.Name = name
	cfg.Seed = seat.Seed
	_, err = legacybot.Play(ctx, seat.Connect(), cfg)
	return err
}
