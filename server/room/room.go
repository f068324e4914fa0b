// Package room is one match as a state machine. It has no clock, socket, logger
// or source of chance: its owner feeds it messages, calls Tick at the game's
// rate, and is handed the bytes to send. The same calls give the same bytes.
//
// A game's [Rules] run the match through the methods of [Room]. A Room and its
// Conns belong to one goroutine.
package room

import (
	"cmp"
	"sync"

	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/native"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// MaxPlayers is how many players and spectators a room holds. They get the lowest body ids.
const MaxPlayers = match.MaxPlayers

// Room is one match, with its connections and the dialect that they speak.
type Room struct {
	cfg     *Config
	rules   Rules
	match   *match.Match
	seats   *seats.Table
	dialect dialect
	own     own

	spawnsByTeam map[sim.Team][]level.Spawn

	chance       chance
	diverted     *error     // see DivertFailures
	nextLevel    string     // the map to change to after this tick, if any
	matchEnded   bool       // since the last one began
	earlierSight SightStats // of the matches that were replaced

	depth     callDepth
	watchLock sync.Locker // during WatchUnder
	shedding  shedding
	announced []byte // scratch space
}

// New returns a room with nobody in it.
func New(cfg Config) (*Room, error) {
	if err := cfg.checkAll(); err != nil {
		return nil, err
	}
	cfg.Game.Entities = cfg.Entities.KindsFor(&cfg.Game)
	r := &Room{cfg: &cfg, rules: cfg.Rules(), spawnsByTeam: cfg.spawnsByTeam()}
	r.own = own{name: cfg.Name, options: cfg.Applied}
	var err error
	r.match, err = match.New(r.matchConfig(r.cfg))
	if err != nil {
		return nil, err
	}
	r.seats = seats.New(r.match, r.seatsConfig())
	r.dialect = r.newDialect()
	r.seats.Dialect = r.dialect
	hooks := cfg.Hooks
	r.cfg.Hooks = Hooks{}
	r.Watch(hooks)
	return r, nil
}

func (r *Room) seatsConfig() seats.Config {
	cfg := r.cfg
	return seats.Config{
		Resume:       cfg.Resume,
		HelloTimeout: cfg.HelloTimeout,
		MessageRate:  cfg.MessageRate,
		TeamVoice:    cfg.TeamVoice,
		Secret:       cfg.Secret,
		Policy:       policy{r},
		Resumed:      r.resumed,
		Refused:      r.refused,
	}
}

func (r *Room) matchConfig(cfg *Config) match.Config {
	asked := cfg.Game.TickRate.Ticks(cmp.Or(cfg.History, defaultHistory))
	played := match.Config{
		Game:         &cfg.Game,
		Level:        cfg.Level,
		Movers:       cfg.Movers,
		Rules:        boundedRules{r},
		Listen:       r.dispatch,
		Start:        cfg.Start,
		History:      max(asked, match.RewindTicks(&cfg.Game), native.MinHistory),
		Secret:       cfg.Secret,
		Trades:       cfg.Trades,
		FriendlyFire: cfg.FriendlyFire,
		Thresholds:   match.Thresholds(cfg.Thresholds),
		Judge:        cfg.Judge,
		Entities:     cfg.Entities,
		Earshot:      cfg.earshot(),
		Spectating:   cfg.spectating(),
		Sight:        cfg.Culls(),
		Claims:       claims.Checks(cfg.Claims),
	}
	cfg.applyDialect(&played)
	return played
}

// dispatch passes each event of the match to the clients, and to the owner's hooks.
func (r *Room) dispatch(event match.Event) {
	r.announce(event)
	r.dialect.Send(event)
	r.callHooks(event)
}

// Tick runs one step of the match on the messages received since the last.
func (r *Room) Tick() {
	r.enter(MovePhase)
	r.match.BeginTick()
	r.seats.Tick()
	r.match.Move()

	r.enter(FirePhase)
	r.dialect.Tick()
	r.match.Fire()

	r.enter(FlyPhase)
	r.match.Fly()

	r.enter(ClaimsPhase)
	r.match.DecideClaims()

	r.enter(RulesPhase)
	r.match.RunRules()

	publishes := r.Now()%r.cfg.Game.PublishEvery == 0
	r.enter(SightPhase)
	if publishes {
		r.match.UpdateRelevance()
	}

	r.enter(PublishPhase)
	if publishes {
		frame := r.match.RecordFrame()
		if !r.shedding.skip(r.Now(), r.Game()) {
			r.dialect.Publish(frame)
		}
	}

	if r.nextLevel != "" {
		if err := r.changeLevel(); err != nil {
			call(r.cfg.Hooks.Failed, err)
		}
	}
}

// Close says goodbye to everyone.
func (r *Room) Close() {
	r.rules = BaseRules{} // an emptying room is no part of the match
	r.seats.Close(closingGoodbye())
}

// ClosingEvent returns the goodbye that [Room.Close] sends, in the room's dialect. Any goroutine
// may call it, so that an owner can tell the clients of a room whose rules never return.
func (r *Room) ClosingEvent() []byte { return r.dialect.EncodeGoodbye(closingGoodbye()) }

func closingGoodbye() *message.Goodbye {
	return &message.Goodbye{Reason: message.RoomClosed, Text: "the room has closed"}
}

// Now returns the tick that is running, or else the last one run.
func (r *Room) Now() sim.Tick { return r.match.Now() }

// Rate returns the ticks a second.
func (r *Room) Rate() sim.Rate { return r.cfg.Game.TickRate }

// Game returns the game. The caller must not change it.
func (r *Room) Game() *message.Game { return &r.cfg.Game }

// Thresholds returns how far a published pose may be from the true one.
func (r *Room) Thresholds() Thresholds { return r.cfg.Thresholds }

// Level returns the level.
func (r *Room) Level() *level.Level { return r.match.Level() }

// Rules returns the rules that run the room.
func (r *Room) Rules() Rules { return r.rules }
