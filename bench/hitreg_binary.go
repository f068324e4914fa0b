package bench

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// binaryHitreg is the benchmark of a binary game.
type binaryHitreg struct {
	*scorer
	game  *room.Config
	graph *nav.Graph
	slot  uint8

	landmarks []landmark
	obstacles []nav.Obstacle

	players int      // they have the lowest ids, and aim only at each other
	tickets []string // of each, if the server wants them
}

// newBinaryHitreg turns a game into a shooting range for its first hitscan weapon. Its
// bodies, cover, entities, camera and recoil stay as they are, and so does the spread if
// clients are told it.
func newBinaryHitreg(cfg *HitregConfig) (*binaryHitreg, error) {
	r := &cfg.Room
	game := &cfg.Room.Game
	makeNonLethal(r)
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.Damage = 1
		w.Multipliers = nil
		if r.Judge == message.ServerJudge {
			w.Spread = 0
		}
	}
	for i, loadout := range game.Loadouts {
		if at := slices.IndexFunc(loadout.Weapons, func(w uint8) bool { return game.Weapons[w].Hitscan() }); at >= 0 {
			h := &binaryHitreg{
				scorer:    newScorer(game, cfg.Shots),
				game:      r,
				graph:     nav.Build(r.Level, nav.Agent{}),
				slot:      uint8(at),
				players:   hitregClientCount,
				landmarks: landmarksOf(r),
				obstacles: obstaclesOf(r),
			}
			r.MaxPing = 0
			r.Rules = func() room.Rules { return &modes.Deathmatch{Loadout: uint8(i)} }
			r.Hooks.Judged = h.judged
			r.Hooks.Killed = h.fell
			return h, nil
		}
	}
	return nil, fmt.Errorf("the game %q has no hitscan weapon to measure", game.Name)
}

func (h *binaryHitreg) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	// None of the frame rates is the tick rate, so shots fall at every moment of a tick.
	fps := [hitregClientCount]time.Duration{30, 60, 60, 60, 75, 90, 120, 144}[i%hitregClientCount]
	cfg := core.Config{Name: fmt.Sprintf("%d fps", fps)}
	if h.tickets != nil {
		cfg.Ticket = h.tickets[i]
	}
	c, err := join(session, h.game, cfg)
	if err == nil {
		err = newEdgeShooter(c, h, i, seed).play(caller, time.Second/fps)
		c.Close()
	}
	if err != nil {
		h.stopShooting()
	}
	return err
}
