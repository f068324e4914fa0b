// Package claims checks a client's word that it hit, and under the shadow judge compares
// that with the server's own tracing. It reads the match and never changes it: the match
// does the damage of a claim that passes.
package claims

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/world"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	defaultMemory = 5 * time.Second
	// switchGrace is how long after a switch to the server a client's shot can
	// still have been fired under the judge before.
	switchGrace = 2 * time.Second
)

// Checks are what a claim must pass. Package room documents them.
type Checks struct {
	Tolerance float64
	Memory    time.Duration
	Strict    bool // a claim needs a shot that the server accepted, under any judge
}

// Match is what a Judge needs of its match besides the stores in its Config.
type Match interface {
	Now() sim.Tick
	Tracer() *ballistics.Tracer
	// DiedAt returns the tick in which a body last died.
	DiedAt(id sim.BodyID) sim.Tick
	EmitVerdict(rec *verdict.Record)
}

// Config configures a Judge.
type Config struct {
	Checks
	Game    *message.Game
	World   *world.World
	History *history.Buffer
	Stints  *verdict.StintLog
	Match   Match
}

// Judge knows who decides a room's hits, and has all that its players' claims share.
type Judge struct {
	cfg    Config
	reach  []float64 // of each kind of body
	memory sim.Tick  // for which a shot is kept after it lands, and a settled claim

	current message.Judge
	// A shot that its client will claim for falls under lastDeferring, until the grace ends.
	lastDeferring message.Judge
	graceEnd      sim.Tick

	unanswered []unanswered
	liveLog    SceneLog // of the present
	departed   departed

	extrapolated ballistics.Scene // scratch space
}

// NewJudge returns a judge that starts as first.
func NewJudge(first message.Judge, cfg Config) *Judge {
	j := &Judge{cfg: cfg, current: first, memory: cfg.Game.TickRate.Ticks(cmp.Or(cfg.Memory, defaultMemory))}
	for i := range cfg.Game.Kinds {
		j.reach = append(j.reach, cfg.Game.Kinds[i].Shape.Reach())
	}
	return j
}

// Current returns who decides hits.
func (j *Judge) Current() message.Judge { return j.current }

// Switch changes who decides hits.
func (j *Judge) Switch(to message.Judge) {
	if to == message.ServerJudge {
		j.lastDeferring = j.current
		j.graceEnd = j.now() + j.rate().Ticks(switchGrace)
	}
	j.current = to
}

// Of returns the judge of a fire request. The client says whether it will claim
// for the shot, since news of a switch takes a while to reach it.
func (j *Judge) Of(fire *message.Fire) message.Judge {
	switch {
	case !fire.Claims:
		return message.ServerJudge
	case j.current == message.ServerJudge && j.now() < j.graceEnd:
		return j.lastDeferring
	default:
		return j.current
	}
}

// Strict reports whether claims are held to shots, and reported poses to speeds.
func (j *Judge) Strict() bool { return j.cfg.Strict || j.current == message.ServerJudge }

func (j *Judge) now() sim.Tick  { return j.cfg.Match.Now() }
func (j *Judge) rate() sim.Rate { return j.cfg.Game.TickRate }

// Reach returns a distance from a body's position that holds all its hitboxes.
func (j *Judge) Reach(id sim.BodyID) float64 { return j.reach[j.cfg.World.Status(id).Kind] }
