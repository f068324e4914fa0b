// Package room is one match as a state machine. It has no clock, socket, logger
// or source of chance: its owner feeds it messages, calls Tick at the game's
// rate, and is handed the bytes to send. The same calls give the same bytes.
//
// A Room and its Conns belong to one goroutine.
package room

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/world"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// MaxPlayers is how many players and spectators a room holds. They get the lowest body ids.
const MaxPlayers = 64

// Room is one match.
type Room struct {
	cfg     Config
	rules   boundedRules
	env     *sim.Env
	world   *world.World
	history *history.Buffer
	tracer  *ballistics.Tracer
	reach   []float64   // of each kind of body
	legacy  *legacyRoom // nil in the binary dialect

	depth     callDepth
	watchLock sync.Locker // during WatchUnder

	bench       judgeState
	seed        weapons.Secret
	claimMemory sim.Tick
	liveLog     sceneLog // of the present, for the shadow judge
	departed    departed
	records     records

	now    sim.Tick
	round  sim.Round
	draws  uint64 // of spread so far, and the input to the next
	tokens int    // that have been made

	conns    []*Conn // those that are seated, and those that are not yet
	units    [sim.MaxBodies]*unit
	seated   sim.BodySet // the units of players and spectators
	players  sim.BodySet // those of them that are not spectators
	leaving  sim.BodySet // no longer seated, while the hooks and rules hear of that
	away     sim.BodySet // those of the seated whose connection has ended
	npcs     sim.BodySet // the units that the rules drive
	flights  projectiles
	stints   stintLog
	state    []message.State
	refusals Refusals

	newMatch     bool // it has begun since the last tick ended
	spawnTurn    int
	lastLateTick sim.Tick // of which the owner called Stall
	shedding     bool
	shed         uint64
	lastSync     sim.Tick
	scoresDue    sim.Tick
	refresh      bool // someone is new, so no pose is held back

	// Scratch space, which keeps a steady tick from allocating.
	upd                wire.Upd
	due                []request
	scene, live, sight ballistics.Scene // of a shot; of the present; of InSight
	extrapolated       ballistics.Scene // of a step that meets a body after its stint
	interpolated       sceneCache
	path               verdict.Path
	aims               [weapons.MaxPellets]geom.Aim
	wounds             []hit
	bullets            [weapons.MaxPellets]geom.Vec3
	scores             message.Scores
	syncs              wire.SyncWriter
	out                []byte
}

// New returns a room with nobody in it.
func New(cfg Config) (*Room, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	switch {
	case cfg.Level == nil:
		return nil, errors.New("the room's Config has no Level")
	case len(cfg.Spawns) == 0:
		return nil, errors.New("the room's Config has no Spawns")
	case cfg.Rules == nil:
		return nil, errors.New(`the room's Config has no Rules, which a game of the mode "custom" must set in Go`)
	case cfg.Start < 0:
		return nil, errors.New("the room's Config has a negative Start")
	}
	for i, spawn := range cfg.Spawns {
		if err := (sim.Body{Pos: spawn.Pos}).Check(); err != nil {
			return nil, fmt.Errorf("spawn %d of the room's Config: %w", i, err)
		}
	}
	ticks := max(cfg.Game.TickRate.Ticks(cmp.Or(cfg.History, defaultHistory)), cfg.rewindTicks())
	env := sim.NewEnv(cfg.Level, cfg.Game.TickRate)
	env.Physics = cfg.Game.Physics
	bodies, err := world.New(env, cfg.Game.Kinds, cfg.Movers)
	if err != nil {
		return nil, err
	}
	r := &Room{
		cfg:     cfg,
		rules:   boundedRules{cfg.Rules()},
		env:     env,
		world:   bodies,
		stints:  newStintLog(&cfg.Game),
		history: history.NewBuffer(max(ticks, wire.MaxBaselineAge+1), cfg.Game.Precision), // frames are baselines too
		tracer:  newTracer(cfg.Level, &cfg),
		now:     cfg.Start,
		round:   1,

		bench:       judgeState{judge: cfg.Judge},
		seed:        ballistics.Seed(&cfg.Secret),
		claimMemory: cfg.Game.TickRate.Ticks(cmp.Or(cfg.Claims.Memory, defaultClaimMemory)),
	}
	r.cfg.Hooks = r.guarded(cfg.Hooks)
	r.flights.grow()
	for i := range cfg.Game.Kinds {
		r.reach = append(r.reach, cfg.Game.Kinds[i].Shape.Reach())
	}
	r.interpolated.scenes = history.NewRing[keptScene](r.history.Span())
	if cfg.Legacy != nil {
		r.speakLegacy(cfg.Legacy)
	}
	return r, nil
}

// newTracer returns a tracer that meets bodies as the room's clients do.
func newTracer(l *level.Level, cfg *Config) *ballistics.Tracer {
	t := ballistics.NewTracer(l, cfg.Game.Kinds)
	t.FirstListed = cfg.Legacy != nil
	t.FromCentre = cfg.Legacy != nil
	return t
}

// Tick runs one step of the match on the messages received since the last.
func (r *Room) Tick() {
	r.enter(MovePhase)
	r.now++
	r.sweepSeats()
	r.sweepConns()
	r.env.Tick = r.now
	if newest := r.history.Newest(); newest != nil && r.env.Solid {
		r.env.Solids = newest.Solids(r.env.Solids[:0], r.cfg.Game.Precision, r.cfg.Game.Kinds)
	}
	for id := range r.seated.Or(r.npcs).All() {
		r.move(r.units[id])
	}
	r.enter(FirePhase)
	if r.legacy != nil {
		r.legacyTick()
	} else {
		r.fire()
	}
	r.enter(FlyPhase)
	r.fly()
	r.enter(ClaimsPhase)
	for id := range r.seated.All() {
		p := r.units[id].player
		r.decideClaims(p)
		r.expireClaims(&p.docket)
	}
	r.giveClaims(false)
	r.enter(RulesPhase)
	r.killFallen()
	r.rules.Tick(r)
	if r.now >= r.scoresDue {
		r.sendScores()
	}
	if r.newMatch {
		r.newMatch = false
		r.flushVerdicts(false)
		if r.cfg.Hooks.MatchBegan != nil {
			r.cfg.Hooks.MatchBegan()
		}
	}
	r.enter(PublishPhase)
	if r.now%r.cfg.Game.PublishEvery == 0 {
		r.publish()
	}
}

// Close says goodbye to everyone.
func (r *Room) Close() {
	for _, c := range r.conns {
		c.goodbye(message.RoomClosed, closedText)
	}
	r.rules.game = BaseRules{} // an emptying room is no part of the match
	for _, c := range r.conns {
		c.Close()
	}
	for id := range r.away.All() {
		r.leave(r.units[id].player)
	}
	r.conns = nil
}

// Now returns the tick that is running, or else the last one run.
func (r *Room) Now() sim.Tick { return r.now }

// Rate returns the ticks a second.
func (r *Room) Rate() sim.Rate { return r.cfg.Game.TickRate }

// Spawns returns the places to spawn at. The caller must not change them.
func (r *Room) Spawns() []level.Spawn { return r.cfg.Spawns }

// Game returns the game. The caller must not change it.
func (r *Room) Game() *message.Game { return &r.cfg.Game }

// Legacy reports whether the room speaks the JSON dialect.
func (r *Room) Legacy() bool { return r.legacy != nil }

// Level returns the level.
func (r *Room) Level() *level.Level { return r.env.Level }

// Rules returns the rules that run the room.
func (r *Room) Rules() Rules { return r.rules.game }

// Alive returns the living bodies.
func (r *Room) Alive() sim.BodySet { return r.world.Alive() }

// Status returns the status of a body. That of [sim.Nobody] is zero.
func (r *Room) Status(id sim.BodyID) sim.Status {
	if id >= sim.MaxBodies {
		return sim.Status{}
	}
	return r.world.Status(id)
}

// Body returns the exact state of a body. That of [sim.Nobody] is zero.
func (r *Room) Body(id sim.BodyID) sim.Body {
	if id >= sim.MaxBodies {
		return sim.Body{}
	}
	return r.world.Body(id)
}

// Looks returns what everyone may know of a body that is present, such as the weapon in its hand.
func (r *Room) Looks(id sim.BodyID) history.Looks {
	if !r.world.Present().Has(id) {
		return history.Looks{}
	}
	return r.looks(r.units[id], r.world.Body(id))
}

// Refusals returns the count of refused messages since the room began.
func (r *Room) Refusals() Refusals { return r.refusals }

// sweepConns forgets closed connections, and moves on those that are not yet seated.
func (r *Room) sweepConns() {
	for _, c := range r.conns {
		if !c.closed && c.player == nil {
			c.wait()
		}
	}
	r.conns = slices.DeleteFunc(r.conns, func(c *Conn) bool { return c.closed })
}
