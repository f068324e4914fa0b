package room

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/native"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Config describes a room. Any number of rooms can be made from one Config.
type Config struct {
	Game   message.Game // the part that clients are told
	Level  *level.Level
	Spawns []level.Spawn // at least one
	// SpawnTeams has the team of each of those spawns that is for one.
	SpawnTeams map[level.Spawn]sim.Team
	Movers     sim.Movers   // the game's own, if any
	Rules      func() Rules // makes the rules of one room

	// Name is what [Room.RoomName] returns. A server sets it for each of its rooms.
	Name string
	// Capacity is how many players a room takes. Spectators do not count. The default is all that the dialect can.
	Capacity int
	// Fill is up to how many players bots fill a room, while a person is there.
	Fill int
	// Params declares the parameters that rules can read, with their defaults. [Config.With] gives one room others.
	Params Params
	// Applied is the options that With has applied, which the room keeps through [Room.Replace]. Only With sets it.
	Applied Options
	// Mode names the kind of rules. Players keep their teams through a [Room.Replace] that leaves it the same.
	Mode string
	// Maps are the levels that a room can change to, in the order of their rotation. Map is the name of the
	// one that the other fields describe, which a room opens on.
	Maps []Map
	Map  string

	// Entities has those that stand in the level from the start, and what pickups give.
	Entities entity.Setup

	// Models are what clients may draw it with.
	Models Models

	// Warnings say what looks wrong with the level or the bodies, and how to mend it, in
	// a line each. A server logs them when it is given the game; a room ignores them.
	Warnings []string

	// Legacy, if set, makes the room speak the JSON dialect in place of the binary one.
	Legacy *legacy.Game
	// Judge decides hits until [Room.SetJudge] is called.
	Judge  message.Judge
	Claims ClaimChecks

	// History is how much of the past is kept. The default is 1 s, or what the
	// rewind cap needs if that is more.
	History time.Duration
	// Trades lets a shot count although its shooter is dead, if the shooter
	// could not yet see that.
	Trades bool
	// FriendlyFire lets allies hurt each other. Their bodies stop bullets either way.
	FriendlyFire bool
	// TeamVoice keeps speech within the speaker's team.
	TeamVoice bool
	// MaxPing turns away a client whose round trip is this long or longer. With 0
	// there is no such gate.
	MaxPing    time.Duration
	Thresholds Thresholds
	// SnapshotBudget is how many bytes of snapshots a binary client is sent in a second. To stay within
	// it, the bodies that matter least to that client are sent less often. The default is [DefaultSnapshotBudget].
	SnapshotBudget int
	// Sight says whether players are sent only the bodies that they could see.
	Sight Sight
	// Earshot says how far they hear the others.
	Earshot Earshot
	// Spectators says what those are shown. With SpectatorsDelayed, SpectatorDelay is how late. The default is 30 s.
	Spectators     Spectators
	SpectatorDelay time.Duration
	// Killcam is how much is replayed to a victim who has asked for that, unless NoKillcam is set. The default is 3 s.
	// A respawn ends it, so it is shortened for rules that are a [Respawner].
	Killcam   time.Duration
	NoKillcam bool
	// Resume is how long the seat of a binary client that has asked for that is held
	// after its connection is lost. With 0 no seat is.
	Resume time.Duration

	// HelloTimeout is how long a connection may take to say hello. The default is 5 s.
	HelloTimeout time.Duration
	// MessageRate is how many messages a connection may send in a second. The default is 1,024.
	MessageRate int

	// Secret keys the spread of shots, and the tokens of seats. A server draws one for each of its rooms.
	Secret weapons.Secret
	// Start is the tick that the room's first tick follows.
	Start sim.Tick
	Hooks Hooks
}

// ClaimChecks are what a client's claim to a hit must pass.
type ClaimChecks struct {
	// Tolerance is how many metres a claim may be from where its target is. With 0
	// it follows the game's scale: the claim must be within the target's own size of
	// a place where the target has lately been.
	Tolerance float64
	// Memory is how long a settled claim cannot be repeated. The default is 5 s.
	Memory time.Duration
	// Strict holds a legacy client's claims to the shots that the server accepted,
	// and its poses to its top speed. A binary client is always held so.
	Strict bool
}

// Thresholds save bytes by publishing a body's old pose while its new one is
// close. They never coarsen the simulation, and a body that comes to rest is
// published exactly. The zero value publishes every change.
type Thresholds struct {
	Distance    float64 // metres
	Angle       geom.Angle
	MaxInterval time.Duration // the longest that a pose is held
}

// The default and the least of [Config.SnapshotBudget]. The default is 64 snapshots a second of about 90 moving bodies.
const (
	DefaultSnapshotBudget = 32_000
	MinSnapshotBudget     = 4000
)

const (
	defaultHistory = time.Second
	maxHistory     = time.Minute
	maxClaimMemory = time.Minute
	maxResume      = 10 * time.Minute
)

// Check returns the first reason why c cannot be played, leaving aside its level,
// spawns, movers and rules.
func (c *Config) Check() error {
	if err := c.Game.Check(); err != nil {
		return err
	}
	if err := c.Entities.Check(&c.Game, c.Level); err != nil {
		return err
	}
	told := c.Game
	told.Entities = c.Entities.KindsFor(&c.Game)
	if err := native.CheckGame(&told); err != nil {
		return err
	}
	wrong := func(field any, format string, args ...any) error {
		return &message.FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
	}
	if problem := c.checkEarshot(); problem != "" {
		return wrong(&c.Earshot, "%s", problem)
	}
	if err := c.CheckSight(); err != nil {
		return wrong(&c.Sight, "%v", err)
	}
	if err := c.checkSpectators(); err != nil {
		return err
	}
	if err := c.checkSeats(); err != nil {
		return err
	}
	rate := c.Game.TickRate
	needed := match.RewindTicks(&c.Game)
	switch {
	case c.History != 0 && (rate.Ticks(c.History) < needed || c.History > maxHistory):
		return wrong(&c.History, "history is %v, and must be from %v to 1m to serve the rewind cap", c.History, rate.Duration(needed.Time()))
	case c.SnapshotBudget != 0 && c.Legacy != nil:
		return wrong(&c.SnapshotBudget, "a legacy game has no budget for snapshots")
	case c.SnapshotBudget != 0 && c.SnapshotBudget < MinSnapshotBudget:
		return wrong(&c.SnapshotBudget, "the budget is %d bytes a second, and must be at least %d", c.SnapshotBudget, MinSnapshotBudget)
	case c.Judge > message.ShadowJudge:
		return wrong(&c.Judge, "the judge is server, client or shadow")
	case !(c.Claims.Tolerance >= 0):
		return wrong(&c.Claims.Tolerance, "the tolerance must not be negative")
	case c.Claims.Memory < 0 || c.Claims.Memory > maxClaimMemory:
		return wrong(&c.Claims.Memory, "claims are remembered for %v, and must be for at most 1m", c.Claims.Memory)
	case c.Resume < 0 || c.Resume > maxResume:
		return wrong(&c.Resume, "a seat is held for %v, and must be for at most 10m", c.Resume)
	case c.HelloTimeout < 0 || c.MessageRate < 0:
		return errors.New("the time to say hello and the message rate must not be negative")
	case c.Legacy != nil && c.Game.HasEntities():
		return wrong(&c.Game.Entities, "the legacy dialect has no entities or fields")
	case c.Legacy != nil:
		return c.Legacy.Check(&c.Game)
	}
	return nil
}

// checkAll is Check with what that leaves aside.
func (c *Config) checkAll() error {
	if err := c.Check(); err != nil {
		return err
	}
	switch {
	case c.Level == nil:
		return errors.New("the room's Config has no Level")
	case len(c.Spawns) == 0:
		return errors.New("the room's Config has no Spawns")
	case c.Rules == nil:
		return errors.New(`the room's Config has no Rules, which a game of the mode "custom" must set in Go`)
	case c.Start < 0:
		return errors.New("the room's Config has a negative Start")
	}
	for i, spawn := range c.Spawns {
		if err := (sim.Body{Pos: spawn.Pos}).Check(); err != nil {
			return fmt.Errorf("spawn %d of the room's Config: %w", i, err)
		}
	}
	return c.checkMaps()
}
