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
)

// How well a bot plays: a fair opponent rather than a perfect one.
const (
	glanceEvery = 150 * time.Millisecond
	reaction    = 250 * time.Millisecond // from seeing an enemy to firing
	turnSpeed   = 420                    // degrees a second
	shake       = 1.1                    // degrees: the deviation of its aim
	fireWithin  = 5                      // degrees off the enemy
)

// brain turns frames into controls. It knows the level and what it has drawn,
// and nothing else.
type brain struct {
	level *level.Level
	graph *nav.Graph
	game  *message.Game
	rand  *rand.Rand

	route  nav.Route
	life   sim.Life
	aim    geom.Aim
	tremor geom.Aim
	stance sim.Buttons

	enemy                   sim.BodyID
	lastSeen                geom.Vec3
	thought, glanced, found time.Duration
}

func (b *brain) think(now time.Duration, f *core.Frame) core.Controls {
	elapsed := now - b.thought
	b.thought = now
	if f.Self.Life != b.life {
		b.life, b.aim, b.route, b.enemy = f.Self.Life, f.Self.Pose.Aim, nav.Route{}, sim.Nobody
	}
	if !f.Self.Alive() {
		return core.Controls{Input: sim.Input{Aim: b.aim}}
	}
	if now-b.glanced >= glanceEvery {
		b.glance(now, f)
	}

	dir, jump := b.route.Steer(now, f.Self.Pose.Pos)
	want, buttons, trigger := b.aim, sim.Sprint, false
	if enemy := find(f.Others, b.enemy); enemy != nil {
		want, buttons = geom.AimAlong(b.chest(enemy).Sub(f.Eye)), b.stance
		want.Yaw += b.tremor.Yaw
		want.Pitch += b.tremor.Pitch
		trigger = now-b.found >= reaction && b.aim.Apart(want) < geom.Degrees(fireWithin)
	} else {
		if dir != (geom.Vec3{}) {
			want = geom.AimAlong(dir)
		}
		if f.Arms.Rounds() <= b.game.Weapons[f.Self.Weapon].Magazine/2 {
			buttons |= sim.Reload
		}
	}
	if jump {
		buttons |= sim.Jump
	}
	limit := geom.Degrees(min(turnSpeed*elapsed.Seconds(), 90))
	b.aim = geom.Aim{Yaw: b.aim.Yaw.Toward(want.Yaw, limit), Pitch: b.aim.Pitch.Toward(want.Pitch, limit)}

	controls := core.Controls{Input: b.game.Physics.Run(dir, b.aim), Trigger: trigger}
	controls.Buttons = buttons
	return controls
}

// glance picks the nearest enemy in sight, and somewhere to go: after an enemy
// that has slipped away, or else anywhere.
func (b *brain) glance(now time.Duration, f *core.Frame) {
	b.glanced = now
	b.tremor = geom.Aim{Yaw: geom.Degrees(b.rand.NormFloat64() * shake), Pitch: geom.Degrees(b.rand.NormFloat64() * shake)}
	if b.rand.IntN(6) == 0 {
		b.stance = []sim.Buttons{0, 0, 0, sim.Crouch}[b.rand.IntN(4)]
	}

	last, nearest := b.enemy, b.game.Weapons[f.Self.Weapon].Range
	b.enemy = sim.Nobody
	for i := range f.Others {
		other := &f.Others[i]
		sight := b.chest(other).Sub(f.Eye)
		distance := sight.Len()
		if other.ID == last {
			distance /= 2 // do not dither between two
		}
		if !other.Alive() || distance >= nearest {
			continue
		}
		if _, blocked := b.level.Cast(geom.Ray{Origin: f.Eye, Dir: sight.Unit()}, sight.Len()); !blocked {
			b.enemy, nearest = other.ID, distance
			b.lastSeen = other.Pose.Pos
		}
	}
	if b.enemy != last {
		b.found = now
	}

	switch {
	case b.enemy == sim.Nobody && find(f.Others, last) != nil:
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.lastSeen)
	case b.route.Done():
		b.route.Plan(now, b.graph, f.Self.Pose.Pos, b.graph.Place(b.rand.Uint64()))
	}
}

func (b *brain) chest(body *history.Body) geom.Vec3 {
	return body.Pose.Pos.Up(0.75 * b.game.Kinds[body.Kind].Shape.Eye.At(body.Pose.Crouch))
}

// find returns the body with an id if it lives, or nil.
func find(bodies []history.Body, id sim.BodyID) *history.Body {
	for i := range bodies {
		if bodies[i].ID == id && bodies[i].Alive() {
			return &bodies[i]
		}
	}
	return nil
}
