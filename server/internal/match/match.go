// Package match is the game that a room plays: bodies, shots, damage and scores. It knows
// no connection, dialect or bytes. It is given typed messages, and says what happens in [Event] values.
//
// A tick is [Match.BeginTick], Move, Fire, Fly, DecideClaims, RunRules, UpdateRelevance and RecordFrame, in that order.
// Package room documents the methods that rules may call.
package match

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/internal/sight"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/world"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// MaxPlayers is how many players and spectators a match holds. They get the lowest body ids.
const MaxPlayers = 128

// MaxNPCs is how many bodies the rules can drive. They get the ids after those of the seats.
const MaxNPCs = sim.MaxBodies - MaxPlayers

// Config describes a match.
type Config struct {
	Game   *message.Game
	Level  *level.Level
	Movers sim.Movers
	Rules  Rules
	// Listen gets each event as it happens. It must not keep the event, or change the match.
	Listen func(Event)

	Start        sim.Tick
	History      sim.Tick // how many frames are kept
	Secret       weapons.Secret
	Trades       bool
	FriendlyFire bool
	Thresholds   Thresholds
	Judge        message.Judge
	Claims       claims.Checks
	Clients      Clients
	Entities     entity.Setup
	Spectating   Spectating
	Earshot      Earshot
	Sight        bool // bodies out of a player's line of sight are withheld from it
}

// Clients is how a match's clients work, where that differs between dialects.
type Clients struct {
	// Seats is how many of them a match holds, if that is fewer than MaxPlayers.
	Seats int
	// Reported says that they move their own bodies and report the poses. The match then
	// moves and fires nothing by itself.
	Reported bool
	// StanceMemory is for how long a shot can still need its shooter's stance, if that is longer than usual.
	StanceMemory time.Duration
	// Frame is how much further on a client can meet a body than it was.
	Frame time.Duration
	// Quirks are how they trace their own bullets.
	Quirks ballistics.Quirks
	// ScoresEvery is how often everyone is told the scores.
	ScoresEvery time.Duration
}

// Match is one match. It belongs to one goroutine.
type Match struct {
	// Others may read these, and change only World, by putting a reported body.
	Game     *message.Game
	World    *world.World
	History  *history.Buffer
	Judge    *claims.Judge
	Entities *sim.Entities // nil in a game that has none

	// WantVerdicts says that somebody reads every verdict, so that its target is worth finding.
	WantVerdicts bool

	cfg    Config
	env    *sim.Env
	tracer *ballistics.Tracer

	now     sim.Tick
	ticking bool // from BeginTick until the rules have run
	round   sim.Round

	units   [sim.MaxBodies]*Unit
	seated  sim.BodySet // the units of players and spectators
	players sim.BodySet // those of them that are not spectators
	loading sim.BodySet // seated since the match before, and not yet among the players
	leaving sim.BodySet // no longer seated, while the listener and the rules hear of that
	npcs    sim.BodySet // the units that the rules drive
	late    sim.BodySet // the spectators who watch after a delay
	serials int64       // given to players so far

	culler              *sight.Culler // nil with sight off
	revealed            sim.BodySet   // to everyone, by the rules
	hiddenFromNewcomers sim.BodySet   // the bodies that the rules have hidden from everyone

	entities     entities
	drops        []dropped
	projectiles  projectiles
	beams        beams
	blurred      blurredEvents
	interpolated *SceneCache
	stints       *verdict.StintLog
	records      *verdict.Pool
	state        []message.State

	seed  weapons.Secret // of the spread that clients may know
	draws uint64         // of secret spread so far, and the input to the next

	overhealDecays bool // in any kind of body
	restarted      bool // NextMatch was called since the last tick ended
	begun          beginnings
	lastSpawn      int // the index that FreeSpawn last chose
	scoresDue      sim.Tick
	lastLateTick   sim.Tick // of which the owner called Stall
	publishAll     bool     // someone is new, so no pose is held back

	scratch scratch
	outbox  outbox
}

// scratch is memory that keeps a steady tick from allocating.
type scratch struct {
	due     []inputs.Request
	shot    ballistics.Scene // as the shooter in hand saw it
	live    ballistics.Scene // the present, for projectiles
	sight   ballistics.Scene // only its props: for InSight, and for the push of a body's own blast
	far     ballistics.Scene // around the step in hand of a compensated projectile, with its shooter's far bodies
	path    verdict.Path
	aims    [weapons.MaxPellets]geom.Aim
	bullets [weapons.MaxPellets]geom.Vec3
	hits    []hit

	tracers      [weapons.MaxPellets]tracer
	empty        ballistics.Scene // with no bodies
	unseenBullet [1]geom.Vec3

	grazed ballistics.Scene // with a body that is no longer widened

	entity     sim.Entity // that is being edited
	entityHits []ballistics.EntityHit
	props      []sim.Prop
	capsules   []geom.Capsule
	contacts   []contact
	touched    []sim.EntityID
	approached []sim.EntityID
	volumes    []int
}

// New returns a match with nobody in it.
func New(cfg Config) (*Match, error) {
	game := cfg.Game
	env := sim.NewEnv(cfg.Level, game.TickRate)
	env.Physics = game.Physics
	bodies, err := world.New(env, game.Kinds, cfg.Movers)
	if err != nil {
		return nil, err
	}
	m := &Match{
		Game:    game,
		World:   bodies,
		History: history.NewBuffer(cfg.History, game.Precision),
		cfg:     cfg,
		env:     env,
		now:     cfg.Start,
		round:   1,
		stints:  verdict.NewStintLog(game),
		records: verdict.NewPool(game.Weapons),
		seed:    ballistics.Seed(&cfg.Secret),
	}
	m.Judge = claims.NewJudge(cfg.Judge, claims.Config{
		Checks:  cfg.Claims,
		Game:    game,
		World:   m.World,
		History: m.History,
		Stints:  m.stints,
		Match:   m,
	})
	m.interpolated = m.NewSceneCache(nil)
	m.projectiles.grow()
	m.SetLevel(cfg.Level)
	m.openEntities()
	m.openCuller()
	m.overhealDecays = slices.ContainsFunc(game.Kinds, func(k sim.Kind) bool { return k.Vitals.OverhealDecay > 0 })
	return m, nil
}

// SetLevel puts a level in place.
func (m *Match) SetLevel(l *level.Level) {
	m.env.Level = l
	m.tracer = ballistics.NewTracer(l, m.Game.Kinds)
	m.tracer.Quirks = m.cfg.Clients.Quirks
}

// Level returns the level.
func (m *Match) Level() *level.Level { return m.env.Level }

// Tracer returns the tracer of the level.
func (m *Match) Tracer() *ballistics.Tracer { return m.tracer }

// Now returns the tick that is running, or else the last one run.
func (m *Match) Now() sim.Tick { return m.now }

// Rate returns the ticks a second.
func (m *Match) Rate() sim.Rate { return m.Game.TickRate }

// Round returns the number of the round.
func (m *Match) Round() sim.Round { return m.round }

// BeginTick moves the clock on.
func (m *Match) BeginTick() {
	m.now++
	m.ticking = true
}

// RewindTicks returns the least history that serves a game's rewind cap.
func RewindTicks(game *message.Game) sim.Tick {
	return game.TickRate.Ticks(game.MaxRewind) + game.MaxSpan() + 1
}
