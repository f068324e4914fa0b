package bench

import (
	"context"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
)

// arena is what the clients of a binary benchmark know of where they play.
type arena struct {
	game   *room.Config
	graph  *nav.Graph
	opaque *level.Level // what they do not aim through

	landmarks []landmark
	obstacles []nav.Obstacle

	players int      // they have the lowest ids, and aim only at each other
	tickets []string // of each, if the server wants them
}

func newArena(cfg *room.Config) (*arena, error) {
	opaque, err := opaqueOf(cfg.Level)
	return &arena{
		opaque:    opaque,
		game:      cfg,
		graph:     nav.Build(cfg.Level, nav.Agent{}),
		players:   hitregClientCount,
		landmarks: landmarksOf(cfg),
		obstacles: obstaclesOf(cfg),
	}, err
}

// playAs is the whole life of client i, which fires with the gunner that arm returns.
func (a *arena) playAs(caller context.Context, session transport.Session, i int, seed uint64, arm func(*edgeShooter) gunner) error {
	fps := frameRateOf(i)
	cfg := core.Config{Name: fmt.Sprintf("%d fps", fps), OwnProjectilesOnly: true}
	if a.tickets != nil {
		cfg.Ticket = a.tickets[i]
	}
	c, err := join(session, a.game, cfg)
	if err != nil {
		return err
	}
	defer c.Close()
	shooter := newEdgeShooter(c, a, i, seed)
	shooter.gunner = arm(shooter)
	return shooter.play(caller, time.Second/fps)
}

// frameRateOf returns the frames a second of client i. None is the tick rate, so frames and shots fall at every moment of a tick.
func frameRateOf(i int) time.Duration {
	rates := [...]time.Duration{30, 60, 60, 60, 75, 90, 120, 144}
	return rates[i%len(rates)]
}
