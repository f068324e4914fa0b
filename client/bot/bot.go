// Package bot plays a room over the same protocol as a person: a bot is a client
// that picks its own inputs from the frames that it draws.
package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// Config configures a bot.
type Config struct {
	Level *level.Level // that the room starts on
	Graph *nav.Graph   // of Level, for any agent; bots can share one, and then share those of later levels too
	Seed  uint64
	// Goals says what the bot goes for. The default is [DefaultGoals].
	Goals Goals
	// Frame is the time between frames. The default is 1/60 s.
	Frame time.Duration
	// Log gets each event and settled shot, and the client's figures once a
	// second. The zero value logs nothing.
	Log zerolog.Logger
	// Joined, if set, is called once, when the bot has its welcome and its first snapshot.
	Joined func()
}

const (
	joinTimeout    = 10 * time.Second
	lastAckTimeout = 3 * time.Second // how long a bot that is done waits for its acks
)

// Play plays on c until ctx ends, then holds its fire until its last shots are
// acked. It leaves c open. The report holds good even with an error.
func Play(ctx context.Context, c *client.Client, cfg Config) (Report, error) {
	rep := reporter{client: c, log: cfg.Log}
	frames := time.NewTicker(cmp.Or(cfg.Frame, time.Second/60))
	defer frames.Stop()

	var (
		brains       = brainMaker{cfg: cfg}
		controls     core.Controls
		phase        string
		waitingSince time.Duration // for a first frame of the game
		playedAt     time.Duration // the last frame in which it could fire
	)
	for start := time.Now(); ; <-frames.C {
		frame, err := c.Step(controls)
		now := time.Since(start)
		if frame.Ready && rep.report.Joined == 0 && cfg.Joined != nil {
			cfg.Joined()
		}
		rep.addFrame(now, frame)
		if c.Changing() { // the server bounds a change
			waitingSince = now
			phase = ""
			controls = core.Controls{}
		}
		switch {
		case err != nil:
			return rep.report, err
		case ctx.Err() != nil:
			if c.Unsettled() == 0 || now-playedAt > lastAckTimeout {
				return rep.report, nil
			}
			controls = core.Controls{Input: sim.Input{Aim: controls.Aim}}
		case frame.Ready:
			if entered := c.State("phase"); entered != phase {
				phase = entered
				if phase == "lobby" {
					_ = c.Send("ready", "") // it fails only for an event that is too large
				}
			}
			if brain := brains.current(c.Client); brain != nil {
				controls = brain.Think(now, frame)
			}
			playedAt = now
		case now-waitingSince > joinTimeout && c.Welcome() == nil:
			return rep.report, fmt.Errorf("the server sent no welcome in %v", joinTimeout)
		case now-waitingSince > joinTimeout:
			return rep.report, errors.New("the server sent no snapshot")
		}
	}
}
