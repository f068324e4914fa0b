package bot

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// target is the body that a bot aims at: an enemy, or a teammate to heal.
type target struct {
	id       sim.BodyID
	ally     bool
	head     bool      // only that is in sight
	pos      geom.Vec3 // at the last decision
	distance float64   // from the bot's eye, then
	velocity geom.Vec3
	since    time.Duration
}

// sighting is a body that can be shot at. Without a body it is none.
type sighting struct {
	body *history.Body
	head bool
}

// findEnemies returns the nearest enemy that it can shoot, and any that is drawn, which may be nil.
func (b *Brain) findEnemies(f *core.Frame) (inSight sighting, anyEnemy *history.Body) {
	if _, heals := b.findWeapon(f, (*weapons.Spec).Heals); heals {
		if _, armed := b.findWeapon(f, harms); !armed {
			return sighting{}, nil
		}
	}
	nearest := math.Inf(1)
	if b.onObjective() {
		nearest = runningRange
	}
	for i := range f.Others {
		other := &f.Others[i]
		if !other.Alive() || other.Team.Allied(f.Self.Team) {
			continue
		}
		anyEnemy = other
		distance := other.Pose.Pos.Dist(f.Eye)
		if other.ID == b.target.id {
			distance /= 2 // so that it does not keep switching between two
		}
		if distance >= nearest {
			continue
		}
		if seen := b.look(f, f.Eye, other); seen.body != nil {
			inSight = seen
			nearest = distance
		}
	}
	return inSight, anyEnemy
}

// findPatient returns the teammate in sight that lacks the most health, if the bot can heal.
// A bot that has a goal heals only those that it passes.
func (b *Brain) findPatient(f *core.Frame) (patient sighting) {
	const leastLack = 0.15 // of its health, unless it is being healed

	slot, heals := b.findWeapon(f, (*weapons.Spec).Heals)
	if !heals {
		return patient
	}
	most := 0.0
	for i := range f.Others {
		other := &f.Others[i]
		lacks := lack(other.Health, b.game.Kinds[other.Kind].Health)
		switch {
		case !other.Alive() || !other.Team.Allied(f.Self.Team) || lacks <= most:
		case lacks < leastLack && other.ID != b.target.id:
		case b.pursuit != nil && other.Pose.Pos.Dist(f.Eye) > reachOf(b.weaponIn(f, slot)):
		default:
			if seen := b.look(f, f.Eye, other); seen.body != nil {
				patient = seen
				most = lacks
			}
		}
	}
	return patient
}

// track makes a body the target, estimates its velocity from the time since the last decision, and picks a weapon for it.
func (b *Brain) track(now, since time.Duration, f *core.Frame, seen sighting) {
	t := &b.target
	pos := seen.body.Pose.Pos
	isNew := seen.body.ID != t.id
	t.id = seen.body.ID
	t.ally = seen.body.Team.Allied(f.Self.Team)
	t.head = seen.head
	t.velocity = pos.Sub(t.pos).Flat().Scale(1 / since.Seconds())
	t.pos = pos
	t.distance = pos.Dist(f.Eye)
	if isNew {
		t.since = now
		t.velocity = geom.Vec3{}
	}
	if t.ally {
		b.slot, _ = b.findWeapon(f, (*weapons.Spec).Heals)
	} else {
		b.armAgainst(now, f, t.distance, isNew)
	}
	b.planThrow(now, f, seen.body)
}

// look returns what of a body is in plain sight of an eye, with nothing to stop a shot, and top-down, level with the gun.
func (b *Brain) look(f *core.Frame, eye geom.Vec3, other *history.Body) sighting {
	chest := b.pointOn(other, false)
	topDown := b.game.Physics.Perspective == sim.TopDown
	if topDown {
		eye = b.game.Kinds[f.Self.Kind].Shape.Chest(f.Self.Pose)
	}
	if (!topDown || math.Abs(chest.Z-eye.Z) <= 0.7) && b.canShoot(eye, chest) {
		return sighting{body: other}
	}
	if head := b.pointOn(other, true); !topDown && head != chest && b.canShoot(eye, head) {
		return sighting{body: other, head: true}
	}
	return sighting{}
}

// pointOn returns the point to aim at for a body's chest or head. On one that stands in fixed
// hitboxes, that is always the chest. On any other it is the middle of a hitbox as it is drawn.
func (b *Brain) pointOn(body *history.Body, head bool) geom.Vec3 {
	shape := &b.game.Kinds[body.Kind].Shape
	if len(shape.Hitboxes) == 0 || shape.Character == nil && body.Pose.Prone == 0 && body.Pose.Lean == 0 {
		return shape.Chest(body.Pose)
	}
	i := slices.IndexFunc(shape.Hitboxes, isHead)
	if !head || i < 0 {
		i = chestOf(shape.Hitboxes)
	}
	b.hitboxes = shape.Place(b.hitboxes[:0], body.Pose)
	return b.hitboxes[i].A.Lerp(b.hitboxes[i].B, 0.5)
}

func isHead(h sim.Hitbox) bool { return h.Part == "head" }

// chestOf returns the index of the thickest hitbox that is no head, or else 0.
func chestOf(hitboxes []sim.Hitbox) (index int) {
	thickest := 0.0
	for i, h := range hitboxes {
		if !isHead(h) && h.Radius > thickest {
			index = i
			thickest = h.Radius
		}
	}
	return index
}

func (b *Brain) canShoot(from, to geom.Vec3) bool {
	return b.isClear(from, to, level.Sight) && b.isClear(from, to, level.Shots)
}

// isClear reports whether neither the level nor an entity blocks one thing between two points.
func (b *Brain) isClear(from, to geom.Vec3, what level.Blocks) bool {
	ray := geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}
	_, blocked := b.level.For(what).Cast(ray, from.Dist(to))
	return !blocked && !b.props.blocks(ray, from.Dist(to), what)
}
