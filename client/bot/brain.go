package bot

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// How well a bot plays: a fair opponent rather than a perfect one.
const (
	decideEvery  = 150 * time.Millisecond
	reactionTime = 250 * time.Millisecond // from seeing an enemy to firing
	turnSpeed    = 420                    // degrees a second
	aimDeviation = 1.1                    // degrees
	fireWithin   = 5                      // degrees off the enemy

	// A bot that runs for an objective is no marksman. If it were, nobody would get across the level.
	runningRange     = 25  // metres beyond which it leaves an enemy alone
	runningDeviation = 2.2 // degrees
)

// Brain turns frames into controls. It knows the level and what it has drawn and heard, and
// nothing else. [Play] runs one on a client; a test that steps a client core itself calls Think.
type Brain struct {
	level  *level.Level
	graphs *nav.Graph // for any body
	graph  *nav.Graph // for its own
	game   *message.Game
	rand   *rand.Rand

	agenda  agenda
	pursuit *pursuit // nil while it has no goal
	clues   clues
	props   props
	ability ability
	weapons [weapons.MaxSlots]uint8 // that it had in the last frame

	route       nav.Route
	patrols     bool // its route leads nowhere in particular
	edges       *nav.EdgeGuard
	solids      []sim.Solid
	life        sim.Life
	aim         geom.Aim
	aimError    geom.Aim
	stance      sim.Buttons
	slot        uint8
	triggerDown bool // in the last frame

	target   target
	hitboxes []geom.Capsule // scratch space
	thrower  thrower
	burst    burst
	halt     halt
	chasedAt time.Duration // when it last planned a route to its target

	lastFrameAt time.Duration
	decidedAt   time.Duration
}

// NewBrain returns a brain for a game. Of cfg it uses the Level, the Graph, the Seed and the Goals.
func NewBrain(game *message.Game, cfg Config) *Brain {
	b := &Brain{
		level:  cfg.Level,
		graphs: cfg.Graph,
		game:   game,
		rand:   rand.New(rand.NewPCG(cfg.Seed, 0)),
		edges:  nav.NewEdgeGuard(cfg.Level, game.Physics, game.Kinds),
		target: target{id: sim.Nobody},
		agenda: agenda{goals: cfg.Goals},
		props:  newProps(game, cfg.Level),
	}
	if cfg.Goals == nil {
		b.agenda.goals = DefaultGoals
	}
	b.edges.SetEntities(b.props.table)
	return b
}

// Think returns the controls that follow a frame, which must be ready.
func (b *Brain) Think(now time.Duration, f *core.Frame) core.Controls {
	elapsed := now - b.lastFrameAt
	b.lastFrameAt = now
	if f.Self.Life != b.life || b.graph == nil {
		b.beginLife(f)
	}
	if !f.Self.Alive() {
		return core.Controls{Input: sim.Input{Aim: b.aim}}
	}
	b.clues.observe(now, f)
	b.noticeWeapons(f)
	b.noticeThrow(now, f)
	if now-b.decidedAt >= decideEvery {
		b.decide(now, f)
	}

	target := findLiving(f.Others, b.target.id)
	dir, jump := b.move(now, f, target)
	spec := &b.game.Weapons[f.Self.Weapon]
	var want geom.Aim
	buttons := sim.Sprint
	trigger := false
	if target != nil {
		want, trigger = b.engage(now, f, target, spec)
		buttons = b.fightingButtons(f, spec)
	} else if middle, held := b.props.breakable(now, f.Self.Pose.Pos); held && spec.Splash.Radius == 0 && harms(spec) {
		want = geom.AimAlong(middle.Sub(f.Camera))
		trigger = b.aim.Apart(want) < geom.Degrees(fireWithin)
	} else {
		want = b.lookAhead(f.Self.Pose.Pos, dir)
		if f.Arms.Rounds() <= spec.Magazine/2 {
			buttons |= sim.Reload
		}
	}
	buttons |= b.ability.buttons(now) | b.halt.buttons
	if jump {
		buttons |= sim.Jump
	}
	limit := geom.Degrees(min(turnSpeed*elapsed.Seconds(), 90))
	b.aim = geom.Aim{Yaw: b.aim.Yaw.Toward(want.Yaw, limit), Pitch: b.aim.Pitch.Toward(want.Pitch, limit)}

	// A weapon that is not automatic needs the trigger let go between shots.
	b.triggerDown = trigger && (spec.Mode == weapons.Automatic || !b.triggerDown)
	b.observe(f, elapsed)
	in := b.edges.Input(f.Self.ID, f.Self.Kind, f.Body, &b.route, nav.Move{Dir: dir, Aim: b.aim, Buttons: buttons})
	in.Slot = b.slot
	return core.Controls{Input: in, Trigger: b.triggerDown}
}

// lookAhead returns the aim of a bot that has nothing to shoot at: where it is going.
func (b *Brain) lookAhead(pos, dir geom.Vec3) geom.Aim {
	if ahead := b.route.Ahead(); len(ahead) > 0 && !ahead[0].OnFoot() {
		dir = ahead[0].Pos.Sub(pos) // in the air it may steer any way
	}
	if dir.Flat() == (geom.Vec3{}) {
		return b.aim
	}
	return geom.AimAlong(dir.Flat())
}

func (b *Brain) beginLife(f *core.Frame) {
	self := &f.Self
	b.weapons = f.Arms.Weapons
	b.pursuit = nil
	b.clues = b.clues[:0]
	b.life = self.Life
	b.aim = self.Pose.Aim
	b.route = nav.Route{}
	b.target.id = sim.Nobody
	b.halt = halt{}
	b.slot = 0
	b.graph = b.graphs.For(nav.AgentOf(&b.game.Kinds[self.Kind]))
}

// observe tells the edge guard what a frame has of cover and solid bodies.
func (b *Brain) observe(f *core.Frame, elapsed time.Duration) {
	b.solids = b.solids[:0]
	for i := range f.Others {
		other := &f.Others[i]
		if shape := &b.game.Kinds[other.Kind].Shape; b.game.Physics.Solid && other.Alive() && shape.Radius > 0 {
			b.solids = append(b.solids, shape.Solid(other.ID, other.Pose))
		}
	}
	b.edges.Observe(b.game.TickRate.Duration(f.View.Time()), elapsed, b.solids)
}

// decide picks a target, a weapon for it, and somewhere to go.
func (b *Brain) decide(now time.Duration, f *core.Frame) {
	since := now - b.decidedAt
	b.decidedAt = now
	deviation := aimDeviation
	if b.onObjective() {
		deviation = runningDeviation
	}
	b.aimError = geom.Aim{Yaw: geom.Degrees(b.rand.NormFloat64() * deviation), Pitch: geom.Degrees(b.rand.NormFloat64() * deviation)}
	if b.rand.IntN(6) == 0 {
		b.stance = []sim.Buttons{0, 0, 0, sim.Crouch}[b.rand.IntN(4)]
	}

	b.clues.prune(now, f.Self.Pose.Pos)
	b.props.update(f)
	b.route.Obstacles = b.props.appendObstacles(b.route.Obstacles[:0], now)
	inSight, anyEnemy := b.findEnemies(f)
	if inSight.body == nil {
		inSight = b.findPatient(f)
	}
	last := findLiving(f.Others, b.target.id)
	slippedAway := inSight.body == nil && last != nil && !b.target.ally
	if inSight.body != nil {
		b.track(now, since, f, inSight)
	} else {
		b.target.id = sim.Nobody
		b.drawGun(f)
	}
	b.considerHalting(now, f, last)

	hasGoal := b.pursue(now, f)
	switch {
	case hasGoal:
	case inSight.body != nil && (b.target.ally || b.isOutOfReach(f)):
		b.chase(now, f)
	case inSight.body != nil:
		b.patrol(now, f)
	case slippedAway:
		b.patrols = false
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.target.pos)
	default:
		b.hunt(now, f, anyEnemy)
	}
	b.considerAbilities(now, f)
}

// findLiving returns the body with an id if it lives, or nil.
func findLiving(bodies []history.Body, id sim.BodyID) *history.Body {
	for i := range bodies {
		if bodies[i].ID == id && bodies[i].Alive() {
			return &bodies[i]
		}
	}
	return nil
}
