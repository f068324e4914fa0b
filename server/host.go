package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/failover"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// maxArrivals is how many new sessions may wait for a room's next tick. One
// more is closed.
const maxArrivals = 2 * room.MaxPlayers

// host drives one room. Its goroutine alone touches the room, and never waits
// for a client: it polls their sessions, which never block.
type host struct {
	server            *Server
	cfg               room.Config // as it was given
	name, game, level string
	log               zerolog.Logger
	dialect           string
	maxPlayers        int
	permanent         bool // it is one of the Config's rooms, which never expire
	unlisted          bool // its name was drawn, and is not told to strangers

	players, remotePlayers, judge atomic.Int32 // remote counts the players who are not local
	busySince                     atomic.Int64 // in Unix nanoseconds, or 0 between ticks and calls
	lateTicks                     lateTicks

	failover failover.Server

	calls      chan func()
	arrived    chan struct{} // wakes a room that sleeps
	closeAsked chan struct{} // closed by askToClose
	ended      chan struct{}

	askToClose func()
	fence      fence
	missedCall atomic.Bool // one was refused while the room was stuck

	room        *room.Room
	clients     []*clientConn
	seats       [room.MaxPlayers]*clientConn // the latest of each seat
	lastLeave   time.Time                    // when the room opened, or a seat was last given up
	closeReason string                       // why it is to close, once it is
	polling     bool                         // its guests, when the only datagrams that it sends are speech
	verdicts    verdictLog
	stats       observe.TickStats
	shedTotal   uint64
	recorder    *replay.Recorder // or nil

	mu        sync.Mutex
	arrivals  []*clientConn
	connected map[*clientConn]struct{} // the arrivals and the guests, for whoever ends the room
	stopped   bool
}

func (s *Server) newHost(name string, cfg room.Config) (*host, error) {
	h := &host{
		server: s, cfg: cfg, name: name, game: cfg.Game.Name, log: s.log.With().Str("room", name).Logger(), dialect: "binary", maxPlayers: room.MaxPlayers,
		calls: make(chan func()), arrived: make(chan struct{}, 1), ended: make(chan struct{}),
		closeAsked: make(chan struct{}), connected: map[*clientConn]struct{}{},
	}
	h.askToClose = sync.OnceFunc(func() { close(h.closeAsked) })
	h.judge.Store(int32(cfg.Judge))
	if cfg.Legacy != nil {
		h.dialect = "legacy"
		h.maxPlayers = 2 * cfg.Legacy.TeamSize
	}
	if cfg.Secret == (weapons.Secret{}) {
		_, _ = rand.Read(cfg.Secret[:]) // it never fails
	}
	var err error
	h.room, err = room.New(cfg)
	if err != nil {
		return nil, err
	}
	h.room.WatchUnder(&h.fence, func() {
		h.room.Watch(h.logHooks())
		h.room.Watch(observe.MatchLogHooks(h.log, h.room))
		h.room.Watch(s.metrics.RoomHooks(h.room.Rate()))
		h.room.Watch(room.Hooks{Joined: h.playerJoined, Resumed: h.playerResumed, Left: h.playerLeft, MatchEnded: h.endIfDraining, Judged: h.verdicts.add})
		if s.recordings != nil {
			h.recorder = s.recordings.Record(name, h.room)
		}
	})
	h.level = cfg.Level.Hash().String()
	return h, nil
}

// accept hands a session from the network to the room. Any goroutine may call it.
func (h *host) accept(session transport.Session) {
	h.enqueue(&clientConn{session: h.failover.Accept(session), peer: session.Stats().Peer})
}

func (h *host) enqueue(g *clientConn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopped || len(h.arrivals) == maxArrivals {
		g.session.Close()
		return
	}
	g.host, h.arrivals = h, append(h.arrivals, g)
	h.connected[g] = struct{}{}
	select {
	case h.arrived <- struct{}{}:
	default:
	}
}

// do calls f between two ticks. It gives up if the room sticks, also within f, as when a rematch
// sets off rules that loop. After an error f may still be running, so the caller must not read what it writes.
func (h *host) do(ctx context.Context, f func()) error {
	return h.doWatching(ctx, f, time.Tick(stuckCheckEvery))
}

// doWatching looks whether the room is stuck in f at each of the checks. With none, it waits
// for f however long that takes, as [Server.Do] promises.
func (h *host) doWatching(ctx context.Context, f func(), checks <-chan time.Time) error {
	returned := make(chan struct{})
	err := h.submit(ctx, func() {
		f()
		h.fence.exitIfShut()
		h.publishJudge()
		close(returned)
	})
	for err == nil {
		select {
		case <-returned:
			return nil
		case <-h.ended:
			err = h.closedError()
		case <-checks:
			if h.stuck() {
				err = h.stuckError()
			}
		}
	}
	select {
	case <-returned: // just before the room ended or stuck
		return nil
	default:
		return err
	}
}

// submit waits until the room's goroutine has taken a call.
func (h *host) submit(ctx context.Context, call func()) error {
	for checks := time.Tick(stuckCheckEvery); ctx.Err() == nil; {
		select {
		case h.calls <- call:
			return nil
		case <-h.ended:
			return h.closedError()
		case <-ctx.Done():
		case <-checks:
			if h.stuck() {
				h.missedCall.Store(true)
				return h.stuckError()
			}
		}
	}
	return ctx.Err()
}

func (h *host) stuckError() error { return fmt.Errorf("the room %q: %w", h.name, ErrStuck) }

func (h *host) closedError() error {
	return missingError{fmt.Errorf("the room %q has closed", h.name)}
}

// publishJudge makes a change of judge known outside the room.
func (h *host) publishJudge() {
	if judge := h.room.Judge(); int32(judge) != h.judge.Load() {
		h.log.Info().Stringer("from", message.Judge(h.judge.Swap(int32(judge)))).Stringer("to", judge).Msg("the judge has changed")
	}
}

func (h *host) tick(now time.Time) {
	h.mu.Lock()
	arrivals := h.arrivals
	h.arrivals = nil
	h.mu.Unlock()
	for _, g := range arrivals {
		g.conn = h.room.Connect(g)
		g.deliver = g.receive
		g.conn.Guard(g.authorize)
		h.clients = append(h.clients, g)
	}

	if h.missedCall.Swap(false) { // which may have been a ban
		h.kickBanned()
	}

	sampling := h.room.Now()%sim.Tick(h.room.Rate()) == 0
	h.polling = true
	h.clients = slices.DeleteFunc(h.clients, func(g *clientConn) bool {
		g.session.Hold()
		stats := g.session.Stats()
		h.followPeer(g, stats.Peer)
		if sampling && !g.local {
			h.server.metrics.SampleLink(&stats, g.conn.InputAge())
		}
		g.conn.Measure(stats.RTT, stats.Jitter)
		g.conn.Waited(now.Sub(stats.LastEvent))
		err := g.session.Poll(g.deliver)
		if err != nil {
			h.reportLoss(g, err)
			g.conn.Close()
			h.forget(g)
		}
		return err != nil
	})
	h.polling = false
	h.fence.exitIfShut()
	h.room.Tick()
	for _, g := range h.clients {
		g.flushVoice()
		g.session.Flush()
	}
	h.publishJudge()
}

// forget is for a guest whose session has ended.
func (h *host) forget(g *clientConn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.connected, g)
}

func (h *host) reportLoss(g *clientConn, err error) {
	if errors.Is(err, transport.ErrClosed) {
		return
	}
	h.server.metrics.ConnectionLost(err)
	if id, _ := g.conn.Player(); id != sim.Nobody {
		withClient(h.info(g), g).Str("error", fmt.Sprintf("%.200s", err)).Msg("connection lost")
	}
}

func clientOf(c *room.Conn) *clientConn { return c.Peer().(*clientConn) }

func (h *host) playerJoined(c *room.Conn) {
	id, _ := c.Player()
	g := clientOf(c)
	h.seats[id] = g
	h.countPlayers()
	h.enforceBans(id) // one may have come since its hello
}

func (h *host) enforceBans(id sim.BodyID) {
	for _, key := range h.seats[id].banKeys() {
		if ban, banned := h.server.bans.Find(key); banned {
			h.room.Kick(id, ban.Notice())
		}
	}
}

func (h *host) playerResumed(c *room.Conn) {
	id, _ := c.Player()
	clientOf(c).player = h.seats[id].player
	h.playerJoined(c)
}

func (h *host) playerLeft(c *room.Conn) {
	id, _ := c.Player()
	h.seats[id] = nil
	h.lastLeave = time.Now()
	h.countPlayers()
}

func (h *host) countPlayers() {
	var players, remote int32
	for _, g := range h.seats {
		if g != nil {
			players++
			if !g.local {
				remote++
			}
		}
	}
	h.players.Store(players)
	h.remotePlayers.Store(remote)
}

func (h *host) endIfDraining(message.MatchEnd) {
	if h.server.draining.Load() {
		h.closeReason = "drained"
	}
}
