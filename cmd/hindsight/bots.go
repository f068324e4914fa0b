package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/link"
)

// findTimeout bounds fetching a room's description and level.
const findTimeout = time.Minute

type botsCmd struct {
	URL      string        `arg:"" help:"A room's address, such as http://127.0.0.1:4433/rooms/main."`
	Count    int           `short:"n" default:"4" placeholder:"N" help:"How many bots (default 4)."`
	Duration time.Duration `default:"30s" placeholder:"D" help:"How long they play (default 30s); 0 plays until interrupted."`
	linkFlags
	Log  string `placeholder:"FILE" help:"Add what each client saw to this file, one JSON object a line."`
	JSON bool   `help:"Print one JSON object."`
}

func (c *botsCmd) Run(ctx context.Context, con console) (err error) {
	conditions, err := c.conditions()
	if err = cmp.Or(err, inRange("-n", c.Count, 1, room.MaxPlayers), inRange("--duration", c.Duration, 0, 1000*time.Hour)); err != nil {
		return err
	}
	finding, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	found, err := client.Find(finding, c.URL)
	if err != nil {
		return err
	}
	var log zerolog.Logger
	if c.Log != "" {
		file, openErr := os.OpenFile(c.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		if openErr != nil {
			return fmt.Errorf("--log: %w", openErr)
		}
		lines := bufio.NewWriter(file)
		defer func() { err = cmp.Or(err, lines.Flush(), file.Close()) }()
		log = zerolog.New(zerolog.SyncWriter(lines)).Hook(zerolog.HookFunc(func(e *zerolog.Event, _ zerolog.Level, _ string) {
			e.Str("time", time.Now().Format("2006-01-02T15:04:05.000Z07:00"))
		}))
	}

	cfg := bot.Config{Level: found.Level, Graph: nav.Build(found.Level, nav.Agent{})}
	ctx, stop := interruptible(ctx)
	defer stop()
	reports, failures := make([]bot.Report, c.Count), make([]error, c.Count)
	var playing sync.WaitGroup
	for i := range c.Count {
		name, cfg, conditions := fmt.Sprint("bot ", i+1), cfg, conditions
		conditions.Seed = c.Seed*room.MaxPlayers + uint64(i)
		cfg.Seed, cfg.Log = conditions.Seed, log.With().Str("bot", name).Logger()
		playing.Go(func() {
			if reports[i], failures[i] = c.play(ctx, found, name, cfg, conditions); failures[i] != nil {
				failures[i] = fmt.Errorf("%s: %w", name, failures[i])
			}
		})
	}
	c.wait(con, &playing)

	var total bot.Report
	for _, r := range reports {
		total = total.Plus(r)
	}
	if total.Joined > 0 {
		failures = append(failures, c.show(con, total))
	}
	return cmp.Or(failures...)
}

func (c *botsCmd) play(ctx context.Context, found *client.Room, name string, cfg bot.Config, conditions link.Conditions) (bot.Report, error) {
	player, err := found.Dial(ctx, core.Config{Name: name}, conditions)
	if err != nil {
		return bot.Report{}, err
	}
	defer player.Close()
	if c.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Duration)
		defer cancel()
	}
	return bot.Play(ctx, player, cfg)
}

// wait shows the seconds go by until the bots are done.
func (c *botsCmd) wait(con console, playing *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		playing.Wait()
		close(done)
	}()
	bar := progress(con, c.JSON, "seconds", cmp.Or(int(c.Duration.Seconds()), -1))
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-seconds:
			_ = bar.Add(1)
		case <-done:
			_ = bar.Finish()
			return
		}
	}
}
