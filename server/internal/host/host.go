// Package host runs rooms in real time. A [Host] gives one room a goroutine, a clock and its clients'
// sessions, and a [Registry] has the hosts of a server. Neither knows HTTP, tickets or the server.
//
// pace.go says when a room ticks, and tick.go what a tick does. client.go carries bytes between a
// session and the room. supervise.go and stuck.go end a room, even one whose rules crash or never return.
package host

import (
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/internal/tally"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/failover"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Host drives one room. Its goroutine alone touches the room, and never waits for a client:
// it polls their sessions, which never block. Any goroutine may call its exported methods.
type Host struct {
	// These never change.
	cfg     *Config
	options Options        // of its Room, only what [room.Room.Config] leaves out
	log     zerolog.Logger // with the room's name
	onEnd   func(*Host)    // is called before ended is closed

	// The room's goroutine writes these, and any may read them.
	playing         atomic.Pointer[room.Config]
	players         atomic.Int32
	remotePlayers   atomic.Int32 // those who are not local
	judge           atomic.Int32
	busySince       atomic.Int64 // in Unix nanoseconds, or 0 between ticks and calls
	lateTicks       lateTicks
	serverLateTicks *lateTicks // of all rooms together

	// Other goroutines reach the room's by these.
	calls      chan func()
	missedCall atomic.Bool                 // one was refused while the room was stuck
	arrived    chan struct{}               // wakes a room that sleeps
	next       atomic.Pointer[room.Config] // what a reload has left for the room to play
	reloaded   chan struct{}               // wakes a crashed room that waits to open again
	closeAsked chan struct{}               // closed by askToClose
	askToClose func()
	ended      chan struct{}
	fence      fence
	failover   failover.Server
	seating    seating
	bots       bots

	// Only the room's goroutine touches these.
	room        *room.Room
	clients     []*clientConn
	seats       [room.MaxPlayers]*clientConn // the latest client of each seat
	lastLeave   time.Time                    // when a seat was last given up, or else when the room opened
	closeReason string                       // empty until the room is to close
	polling     bool                         // the clients; the only datagrams that the room sends then are voice
	verdicts    verdictLog
	stats       observe.TickStats // of the next tick, so far
	shedTotal   uint64            // snapshots that the metrics have counted
	excessTotal uint64            // likewise
	sightTotal  room.SightStats   // likewise
	recorder    *replay.Recorder  // or nil
	tally       *tally.Tally      // or nil

	mu        sync.Mutex
	arrivals  []*clientConn            // that the next tick will connect to the room
	connected map[*clientConn]struct{} // the arrivals and the clients, for whoever ends the room
	stopped   bool
}

// Options describe one room.
type Options struct {
	Name string
	Room room.Config
	// Permanent rooms never expire, count against no limit, and open afresh after a crash.
	Permanent bool
	// Bots is how many play there even without a person.
	Bots int
	// Unlisted rooms have a random name, which is not told to strangers.
	Unlisted bool
}

func newHost(cfg *Config, options Options, serverLateTicks *lateTicks, onEnd func(*Host)) (*Host, error) {
	roomConfig := options.Room
	roomConfig.Name = options.Name
	if roomConfig.Secret == (weapons.Secret{}) {
		_, _ = rand.Read(roomConfig.Secret[:]) // it never fails
	}
	r, err := room.New(roomConfig)
	if err != nil {
		return nil, err
	}
	options.Room = room.Config{Secret: options.Room.Secret, Start: options.Room.Start, Hooks: options.Room.Hooks}
	h := &Host{
		cfg:             cfg,
		options:         options,
		log:             cfg.Log.With().Str("room", options.Name).Logger(),
		onEnd:           onEnd,
		serverLateTicks: serverLateTicks,
		calls:           make(chan func()),
		arrived:         make(chan struct{}, 1),
		reloaded:        make(chan struct{}, 1),
		closeAsked:      make(chan struct{}),
		ended:           make(chan struct{}),
		room:            r,
		connected:       map[*clientConn]struct{}{},
	}
	h.followGame()
	h.askToClose = sync.OnceFunc(func() { close(h.closeAsked) })
	h.judge.Store(int32(roomConfig.Judge))
	if err := h.openBots(&roomConfig); err != nil {
		return nil, err
	}
	h.publishSeats()
	r.WatchUnder(&h.fence, h.addHooks)
	return h, nil
}

// addHooks adds the server's hooks to the room. The last to be added runs first.
func (h *Host) addHooks() {
	h.watchResults()
	h.room.Watch(h.clientLogHooks())
	h.room.Watch(observe.MatchLogHooks(h.log, h.room))
	h.room.Watch(h.cfg.Metrics.RoomHooks(h.room.Rate))
	h.room.Watch(room.Hooks{
		Joined:     h.playerJoined,
		Resumed:    h.playerResumed,
		Left:       h.playerLeft,
		MatchEnded: h.closeAfterMatchIfDraining,
		Judged:     h.verdicts.add,
		Failed:     h.noteProblem,
		Replaced:   h.replaced,
	})
	if h.cfg.Recordings != nil {
		h.recorder = h.cfg.Recordings.Record(h.Name(), h.room)
	}
}

// Name returns the room's name.
func (h *Host) Name() string { return h.options.Name }

// Permanent returns [Options.Permanent].
func (h *Host) Permanent() bool { return h.options.Permanent }

// Unlisted returns [Options.Unlisted].
func (h *Host) Unlisted() bool { return h.options.Unlisted }

// RemotePlayers returns how many are seated from the network.
func (h *Host) RemotePlayers() int { return int(h.remotePlayers.Load()) }

// Overloaded reports whether most of the latest ticks started late, of this room or of all together.
func (h *Host) Overloaded() bool { return h.serverLateTicks.overloaded() || h.lateTicks.overloaded() }

// Models returns the model of the room's level, or nil, and those of its kinds of body.
func (h *Host) Models() (level *room.Model, kinds map[string]*room.Model) {
	roomConfig := h.Config()
	return roomConfig.Models.Levels[roomConfig.Level], roomConfig.Models.Kinds
}

// Describe returns the room's descriptor, without what says how to reach the server.
func (h *Host) Describe() message.Descriptor {
	roomConfig := h.Config()
	descriptor := message.Descriptor{
		Name:    h.Name(),
		Game:    roomConfig.Game.Name,
		Level:   roomConfig.Level.Hash().String(),
		Map:     roomConfig.Map,
		Dialect: "binary",
		Judge:   message.Judge(h.judge.Load()).String(),
	}
	if roomConfig.Legacy != nil {
		descriptor.Dialect = "legacy"
	}
	h.seating.describe(&descriptor)
	return descriptor
}

// publishJudge makes a change of judge known outside the room.
func (h *Host) publishJudge() {
	previous := message.Judge(h.judge.Load())
	judge := h.room.Judge()
	if judge != previous {
		h.judge.Store(int32(judge))
		h.log.Info().Stringer("from", previous).Stringer("to", judge).Msg("the judge has changed")
	}
}
