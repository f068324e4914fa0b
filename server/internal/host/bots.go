package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/legacy"
)

// This file starts the bots that a room wants. The room itself sends away those that it does not.

// retryBotsAfter is the wait after a bot has failed, or the rules have refused or kicked it.
const retryBotsAfter = 2 * time.Second

// ErrNoBots is server.ErrNoBots.
var ErrNoBots = errors.New("the server has nothing to play a bot: set PlayBot in its Config to housebot.New().Play")

// Bot is server.Bot, which documents it.
type Bot struct {
	Room    room.Config
	Number  int
	Seed    uint64
	Connect func() transport.Session
}

// bots are those that a room has started. The room's goroutine owns all but running and stop.
type bots struct {
	playing []*runningBot
	seed    uint64 // of the next
	retryAt time.Time
	failing bool // the last one to end did so against the room's wish, and that is logged

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// runningBot is one bot, on a goroutine of its own.
type runningBot struct {
	number int
	legacy *legacy.Game // that it was told of, or nil
	stop   context.CancelFunc
	client atomic.Pointer[clientConn] // once it has connected
	ended  atomic.Bool
	err    error // may be read once it has ended
}

// openBots seeds the bots from the room's secret, by a hash so that their play gives nothing of it away.
func (h *Host) openBots(cfg *room.Config) error {
	if h.cfg.PlayBot == nil && (cfg.Fill > 0 || h.options.Bots > 0) {
		return fmt.Errorf("it is to have bots, and %w", ErrNoBots)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "bots %x", cfg.Secret))
	h.bots.seed = binary.BigEndian.Uint64(sum[:])
	h.bots.ctx, h.bots.stop = context.WithCancel(context.Background())
	h.room.KeepBots(h.options.Bots)
	return nil
}

// addBots starts those that the room lacks. An overloaded room gets none to fill it.
func (h *Host) addBots(now time.Time) {
	b := &h.bots
	b.playing = slices.DeleteFunc(b.playing, func(bot *runningBot) bool { return h.reap(bot, now) })
	missing := h.room.BotsWanted() - len(b.playing)
	if missing <= 0 || now.Before(b.retryAt) || h.options.Bots == 0 && h.Overloaded() {
		return
	}
	for range missing {
		h.startBot()
	}
}

// reap reports whether a bot is gone.
func (h *Host) reap(bot *runningBot, now time.Time) bool {
	c := bot.client.Load()
	switch {
	case c != nil && c.conn != nil && c.conn.Dismissed():
		bot.stop()
		h.bots.failing = false
		return true
	case bot.legacy != h.Config().Legacy: // that dialect does not tell a client of a reload
		bot.stop()
		return bot.ended.Load()
	case !bot.ended.Load():
		return false
	}
	if !h.bots.failing {
		h.log.Warn().Str("error", fmt.Sprintf("%.300s", bot.err)).Msg("a bot stopped")
	}
	h.bots.failing = true
	h.bots.retryAt = now.Add(retryBotsAfter)
	return true
}

func (h *Host) startBot() {
	b := &h.bots
	bot := &runningBot{number: 1, legacy: h.Config().Legacy}
	for slices.ContainsFunc(b.playing, func(other *runningBot) bool { return other.number == bot.number }) {
		bot.number++
	}
	b.playing = append(b.playing, bot)
	b.seed++
	ctx, stop := context.WithCancel(b.ctx)
	bot.stop = stop
	order := Bot{Room: *h.Config(), Number: bot.number, Seed: b.seed, Connect: func() transport.Session { return h.connectBot(bot) }}

	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.stopped { // or else somebody waits for the bots already
		b.running.Go(func() { h.playBot(ctx, bot, order) })
	}
}

func (h *Host) connectBot(bot *runningBot) transport.Session {
	clientEnd, roomEnd := transport.Pipe()
	c := &clientConn{host: h, session: roomEnd, local: true, bot: true}
	bot.client.Store(c)
	h.enqueue(c)
	return clientEnd
}

// playBot is a bot's goroutine. A panic there, as in a mover of the game's, ends only that bot.
func (h *Host) playBot(ctx context.Context, bot *runningBot, order Bot) {
	defer bot.stop()
	defer func() {
		if cause := recover(); cause != nil {
			bot.err = fmt.Errorf("it crashed: %v", cause)
		}
		if c := bot.client.Load(); c != nil {
			c.session.Close()
		}
		bot.ended.Store(true)
	}()
	if h.cfg.PlayBot == nil { // the game has gained a fill since the room opened
		bot.err = ErrNoBots
		return
	}
	bot.err = cmp.Or(h.cfg.PlayBot(ctx, order), errors.New("it left"))
}

// endBots is for a room that has ended.
func (h *Host) endBots() {
	h.bots.stop()
	h.bots.running.Wait()
}
