// Package room is one match as a state machine. It has no clock, socket, logger
// or source of chance: its owner feeds it messages, calls Tick at the game's
// rate, and is handed the bytes to send. The same calls give the same bytes.
//
// A Room and its Conns belong to one goroutine.
package room

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/world"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// MaxPlayers is how many players a room holds. They get the lowest body ids.
const MaxPlayers = 64

// Room is one match.
type Room struct {
	cfg     Config
	rules   Rules
	world   *world.World
	history *history.Buffer
	tracer  *weapons.Tracer

	now   sim.Tick
	round sim.Round
	shots uint64 // fired so far; the input to spread

	conns    []*Conn // players, and connections that have yet to say hello
	players  [MaxPlayers]*player
	seated   sim.BodySet // the ids in players
	refusals Refusals

	published [sim.MaxBodies]published
	refresh   bool // someone is new, so no pose is held back

	// Scratch space, which keeps a steady tick from allocating.
	upd     message.Upd
	due     []shot
	rewound []history.Body
	verdict Verdict
	out     []byte
}

// New returns a room with nobody in it.
func New(cfg Config) (*Room, error) {
	ticks, err := cfg.historyTicks()
	if err != nil {
		return nil, err
	}
	bodies, err := world.New(sim.NewEnv(cfg.Level, cfg.Game.TickRate), cfg.Game.Kinds, cfg.Movers)
	if err != nil {
		return nil, err
	}
	return &Room{
		cfg:     cfg,
		rules:   cfg.Rules(),
		world:   bodies,
		history: history.NewBuffer(max(ticks, wire.MaxBaselineAge+1), cfg.Game.Precision), // frames are baselines too
		tracer:  weapons.NewTracer(cfg.Level, cfg.Game.Kinds),
		now:     cfg.Start,
		round:   1,
	}, nil
}

// Tick runs one step of the match on the messages received since the last.
func (r *Room) Tick() {
	r.now++
	r.sweepConns()
	for id := range r.seated.All() {
		r.move(r.players[id])
	}
	r.fire()
	r.killFallen()
	r.rules.Tick(r)
	if r.now%r.cfg.Game.PublishEvery == 0 {
		r.publish()
	}
}

// Close says goodbye to everyone.
func (r *Room) Close() {
	for _, c := range r.conns {
		c.goodbye(message.RoomClosed, "the room has closed")
	}
	for _, c := range r.conns {
		c.Close()
	}
	r.conns = nil
}

// Now returns the tick that is running, or else the last one run.
func (r *Room) Now() sim.Tick { return r.now }

// Rate returns the ticks a second.
func (r *Room) Rate() sim.Rate { return r.cfg.Game.TickRate }

// Spawns returns the places to spawn at. The caller must not change them.
func (r *Room) Spawns() []level.Spawn { return r.cfg.Spawns }

// Players returns everyone on the roster.
func (r *Room) Players() sim.BodySet { return r.seated }

// Alive returns the living bodies.
func (r *Room) Alive() sim.BodySet { return r.world.Alive() }

// Status returns the status of a body.
func (r *Room) Status(id sim.BodyID) sim.Status { return r.world.Status(id) }

// Body returns the exact state of a body.
func (r *Room) Body(id sim.BodyID) sim.Body { return r.world.Body(id) }

// Refusals returns the count of refused messages since the room began.
func (r *Room) Refusals() Refusals { return r.refusals }

// sweepConns forgets closed connections, and closes those that never said hello.
func (r *Room) sweepConns() {
	r.conns = slices.DeleteFunc(r.conns, func(c *Conn) bool {
		if !c.closed && c.player == nil && r.now-c.opened > r.Rate().Ticks(helloTimeout) {
			c.expel(NoHello, message.NoHello, "no hello arrived in time")
		}
		return c.closed
	})
}

// move takes a player's input for this tick and steps the body with it.
func (r *Room) move(p *player) {
	p.viewer.Begin(r.now, p.conn.link)
	if fresh := p.inputs.run(r.now); fresh != nil {
		p.viewer.Observe(r.now, fresh.early, fresh.View)
	}
	if r.world.Alive().Has(p.id) {
		r.world.Step(p.id, p.inputs.current.Input)
	}
	r.recordEye(p)
}
