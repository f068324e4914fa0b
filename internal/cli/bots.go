package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/transport/failover"
	"github.com/hindsight/hindsight/transport/link"
)

const (
	defaultBots = 4
	findTimeout = time.Minute // bounds fetching a room's description and level
	// minJoinWait is how long a bot waits for its welcome, however short --duration is.
	minJoinWait = 5 * time.Second
)

type botsCmd struct {
	URL      string        `arg:"" help:"A room's address, such as http://127.0.0.1:4433/rooms/main, or a server's, for quick play."`
	Count    *int          `short:"n" placeholder:"N" help:"How many bots (default 4, or the free seats if they are fewer)."`
	Duration time.Duration `default:"30s" placeholder:"D" help:"How long they play (default 30s); 0 plays until interrupted."`
	Game     string        `placeholder:"FILE" help:"The game file of a legacy room whose game is not built in."`
	Ease     bool          `help:"In a legacy room, ease toward each sync and send no view, as old clients do."`
	Play     string        `placeholder:"GAME" help:"The name of the game to ask quick play for (default: the server's main one)."`
	Party    *int          `placeholder:"N" help:"Ask quick play for parties of so many (default 1)."`

	Transport client.Transport `placeholder:"auto|webtransport|websocket" help:"${transport_help}"`
	Key       string           `placeholder:"FILE" help:"A private key to sign each bot's ticket with, for a server that wants them."`
	Server    string           `placeholder:"NAME" help:"That server's name."`
	linkFlags
	Log  string `placeholder:"FILE" help:"Add what each client saw to this file, one JSON object a line."`
	JSON bool   `help:"Print one JSON object."`
}

func (c *botsCmd) Run(ctx context.Context, con console) (err error) {
	conditions, err := c.conditions()
	err = cmp.Or(err, c.checkCounts(), inRange("--duration", c.Duration, 0, 1000*time.Hour))
	if err != nil {
		return err
	}
	count, place, err := c.placer(ctx, con.app)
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
		log = zerolog.New(zerolog.SyncWriter(lines)).Hook(zerolog.HookFunc(addTime))
	}

	ctx, stop := interruptible(ctx)
	defer stop()
	reports := make([]bot.Report, count)
	failures := make([]error, count)
	var playing sync.WaitGroup
	start := func(i int, at botPlace) {
		conditions := conditions
		conditions.Seed = at.id.seed
		at.id.log = log.With().Str("bot", at.id.name).Logger()
		playing.Go(func() {
			reports[i], failures[i] = c.play(ctx, at.found, at.runner, at.id, conditions)
			if failures[i] != nil {
				failures[i] = fmt.Errorf("%s: %w", at.id.name, failures[i])
			}
		})
	}
	for started := 0; started < count; { // each party joins at once, since its seats are not held for long
		places, err := place(ctx, started)
		if err != nil {
			failures[started] = err
			break
		}
		for _, at := range places {
			start(started, at)
			started++
		}
	}
	c.wait(con, &playing)

	var total bot.Report
	for _, r := range reports {
		total = total.Plus(r)
	}
	if total.Joined > 0 {
		failures = append(failures, c.show(con, total, count))
	}
	return cmp.Or(failures...)
}

// addTime gives a line of the log the time, to the millisecond.
func addTime(e *zerolog.Event, _ zerolog.Level, _ string) {
	e.Str("time", time.Now().Format("2006-01-02T15:04:05.000Z07:00"))
}

// count returns how many bots join. In a full room one still tries, so that the server says why not.
func (c *botsCmd) count(found *client.Room) int {
	if c.Count != nil {
		return *c.Count
	}
	free := found.Descriptor.MaxPlayers - found.Descriptor.Players + found.Descriptor.Bots
	return min(max(free, 1), defaultBots)
}

var errNotWelcomedYet = errors.New("it was interrupted before the server had welcomed it")

// play connects one bot, and runs it for the duration, which counts from its welcome.
func (c *botsCmd) play(
	ctx context.Context, found *client.Room, runner botRunner, id botIdentity, conditions link.Conditions,
) (bot.Report, error) {
	session, err := found.Connect(ctx, client.Options{Transport: c.Transport, Link: conditions})
	switch {
	case err != nil && ctx.Err() != nil:
		return bot.Report{}, errNotWelcomedYet
	case errors.Is(err, failover.ErrUnanswered):
		return bot.Report{}, fmt.Errorf("the server did not welcome it: %w", err)
	case err != nil:
		return bot.Report{}, err
	}
	playing, stop := context.WithCancel(ctx)
	defer stop()
	if c.Duration > 0 {
		timer := time.AfterFunc(max(c.Duration, minJoinWait), stop)
		defer timer.Stop()
		id.joined = func() { timer.Reset(c.Duration) }
	}
	start := time.Now()
	report, err := runner(playing, session, id)
	switch {
	case err != nil || report.Joined > 0:
		return report, err
	case ctx.Err() != nil:
		return report, errNotWelcomedYet
	}
	return report, fmt.Errorf("the server took the connection, but did not welcome it into play in %v", time.Since(start).Round(time.Second))
}

// wait shows the seconds go by until the bots are done.
func (c *botsCmd) wait(con console, playing *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		playing.Wait()
		close(done)
	}()
	bar := progress(con, c.JSON, "seconds", cmp.Or(int(c.Duration.Seconds()), -1))
	seconds := time.Tick(time.Second)
	for {
		select {
		case <-seconds:
			_ = bar.Add(1)
		case <-done:
			_ = bar.Finish()
			return
		}
	}
}
