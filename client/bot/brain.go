package bot

import (
	"math"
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
	aimDeviation = 1.1                    // degrees: the deviation of its aim
	fireWithin   = 5                      // degrees off the enemy
)

// brain turns frames into controls. It knows the level and what it has drawn,
// and nothing else.
type brain struct {
	level  *level.Level
	graphs *nav.Graph // for any body
	graph  *nav.Graph // for its own
	game   *message.Game
	rand   *rand.Rand

	route       nav.Route
	edges       *nav.EdgeGuard
	solids      []sim.Solid
	life        sim.Life
	aim         geom.Aim
	aimError    geom.Aim
	stance      sim.Buttons
	slot        uint8
	triggerDown bool // the trigger, in the last frame

	enemy                               sim.BodyID
	enemyPos, enemyVelocity             geom.Vec3 // the enemy's place at the last glance, and its velocity
	lastFrameAt, decidedAt, enemySeenAt time.Duration
}

func (b *brain) think(now time.Duration, f *core.Frame) core.Controls {
	elapsed := now - b.lastFrameAt
	b.lastFrameAt = now
	if f.Self.Life != b.life || b.graph == nil {
		b.beginLife(&f.Self)
	}
	if !f.Self.Alive() {
		return core.Controls{Input: sim.Input{Aim: b.aim}}
	}
	if now-b.decidedAt >= decideEvery {
		b.decide(now, f)
	}

	dir, jump := b.route.Steer(now, f.Self.Pose.Pos)
	spec := &b.game.Weapons[f.Self.Weapon]
	want := b.aim
	buttons := sim.Sprint
	trigger := false
	if enemy := findLiving(f.Others, b.enemy); enemy != nil {
		want = b.aimAt(f, enemy, spec)
		buttons = b.stance
		trigger = now-b.enemySeenAt >= reactionTime && b.aim.Apart(want) < geom.Degrees(fireWithin) && enemy.Pose.Pos.Dist(f.Eye) > spec.Splash.Radius
	} else {
		if dir != (geom.Vec3{}) {
			want = geom.AimAlong(dir)
		}
		if f.Arms.Rounds() <= spec.Magazine/2 {
			buttons |= sim.Reload
		}
	}
	if jump {
		buttons |= sim.Jump
	}
	limit := geom.Degrees(min(turnSpeed*elapsed.Seconds(), 90))
	b.aim = geom.Aim{Yaw: b.aim.Yaw.Toward(want.Yaw, limit), Pitch: b.aim.Pitch.Toward(want.Pitch, limit)}

	b.triggerDown = trigger && (spec.Mode == weapons.Automatic || !b.triggerDown)
	b.observe(f, elapsed)
	in := b.edges.Input(f.Self.ID, f.Self.Kind, f.Body, &b.route, nav.Move{Dir: dir, Aim: b.aim, Buttons: buttons})
	in.Slot = b.slot
	return core.Controls{Input: in, Trigger: b.triggerDown}
}

func (b *brain) beginLife(self *history.Body) {
	b.life = self.Life
	b.aim = self.Pose.Aim
	b.route = nav.Route{}
	b.enemy = sim.Nobody
	b.slot = 0
	b.graph = b.graphs.For(nav.AgentOf(&b.game.Kinds[self.Kind]))
	if b.edges == nil {
		b.edges = nav.NewEdgeGuard(b.level, b.game.Physics, b.game.Kinds)
	}
}

// observe tells the edge guard what a frame has of cover and solid bodies.
func (b *brain) observe(f *core.Frame, elapsed time.Duration) {
	b.solids = b.solids[:0]
	for i := range f.Others {
		other := &f.Others[i]
		if shape := &b.game.Kinds[other.Kind].Shape; b.game.Physics.Solid && other.Alive() && shape.Radius > 0 {
			b.solids = append(b.solids, shape.Solid(other.ID, other.Pose))
		}
	}
	b.edges.Observe(b.game.TickRate.Duration(f.View.Time()), elapsed, b.solids)
}

// aimAt returns the aim that puts the crosshair where a bullet would meet the enemy.
func (b *brain) aimAt(f *core.Frame, enemy *history.Body, spec *weapons.Spec) geom.Aim {
	point := b.chest(enemy)
	if !spec.Hitscan() {
		point = point.AddScaled(b.enemyVelocity, point.Dist(f.Eye)/spec.Projectile.Speed)
	}
	aim := geom.AimAlong(point.Sub(f.Camera)).Plus(b.aimError)
	if b.game.Physics.Perspective == sim.TopDown {
		aim.Pitch = 0
	}
	return aim
}

// decide picks the nearest enemy in sight, a weapon for it, and somewhere to go:
// after an enemy that has slipped away, after one that is drawn elsewhere, or anywhere.
func (b *brain) decide(now time.Duration, f *core.Frame) {
	since := now - b.decidedAt
	b.decidedAt = now
	b.aimError = geom.Aim{Yaw: geom.Degrees(b.rand.NormFloat64() * aimDeviation), Pitch: geom.Degrees(b.rand.NormFloat64() * aimDeviation)}
	if b.rand.IntN(6) == 0 {
		b.stance = []sim.Buttons{0, 0, 0, sim.Crouch}[b.rand.IntN(4)]
	}

	last := b.enemy
	nearest := math.Inf(1)
	var enemy, anyEnemy *history.Body
	for i := range f.Others {
		other := &f.Others[i]
		if !other.Alive() || other.Team.Allied(f.Self.Team) {
			continue
		}
		distance := other.Pose.Pos.Dist(f.Eye)
		anyEnemy = other
		if other.ID == last {
			distance /= 2 // do not dither between two
		}
		if distance < nearest && b.canShoot(f, other) {
			enemy = other
			nearest = distance
		}
	}

	b.enemy = sim.Nobody
	if enemy != nil {
		b.enemy, b.enemyVelocity = enemy.ID, enemy.Pose.Pos.Sub(b.enemyPos).Flat().Scale(1/since.Seconds())
		b.enemyPos = enemy.Pose.Pos
		if enemy.ID != last {
			b.enemySeenAt = now
			b.enemyVelocity = geom.Vec3{}
		}
		if spare := f.Arms.Ammo[b.slot]; enemy.ID != last || spare == (weapons.Ammo{}) {
			b.slot = b.chooseWeapon(f, enemy.Pose.Pos.Dist(f.Eye))
		}
	}
	switch {
	case enemy == nil && findLiving(f.Others, last) != nil:
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.enemyPos)
	case !b.route.Done():
	case enemy == nil && anyEnemy != nil && b.rand.IntN(2) == 0:
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, anyEnemy.Pose.Pos)
	default:
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.graph.Place(b.rand.Uint64()))
		if b.route.Done() { // it is on an island, or in a pit
			b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.graph.PlaceNear(f.Self.Pose.Pos, b.rand.Uint64()))
		}
	}
}

// canShoot reports whether a body is in plain sight, and top-down, level with the gun.
func (b *brain) canShoot(f *core.Frame, other *history.Body) bool {
	from := f.Eye
	to := b.chest(other)
	if b.game.Physics.Perspective == sim.TopDown {
		from = b.chest(&f.Self)
		if math.Abs(to.Z-from.Z) > 0.7 {
			return false
		}
	}
	_, blocked := b.level.Cast(geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, from.Dist(to))
	return !blocked
}

// chooseWeapon returns the slot of a weapon that has ammo and suits a distance, most
// often the first such.
func (b *brain) chooseWeapon(f *core.Frame, distance float64) uint8 {
	chosen := uint8(0)
	found := false
	for slot, weapon := range b.game.Loadouts[f.Arms.Loadout].Weapons {
		spec := &b.game.Weapons[weapon]
		armed := spec.Reserve == 0 && !spec.NoReload || f.Arms.Ammo[slot] != weapons.Ammo{}
		suits := distance > 2*spec.Splash.Radius && distance*spec.Spread.Radians() < 0.6
		if armed && (!found || suits && b.rand.IntN(4) == 0) {
			chosen = uint8(slot)
			found = true
		}
	}
	return chosen
}

func (b *brain) chest(body *history.Body) geom.Vec3 {
	return b.game.Kinds[body.Kind].Shape.Chest(body.Pose)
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
