package bench

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// picture is a copy of the frame that a shot was fired into. It has only what the client had then.
type picture struct {
	scene    ballistics.Scene
	shooter  history.Body
	hitboxes []geom.Capsule // of the body that it aimed at
}

func takePicture(drawn *ballistics.Scene, l *level.Level, shooter *history.Body, target []geom.Capsule) picture {
	p := picture{shooter: *shooter, hitboxes: slices.Clone(target)}
	p.scene.Copy(drawn)
	p.scene.Covers = slices.Clone(drawn.Covers)
	// The client's own table goes on to learn of changes that this frame did not show.
	if table := drawn.Entities.Table; table != nil {
		p.scene.Entities.Table = sim.NewEntities(table.Kinds(), l, 0)
		for slot := range table.Slots() {
			if e, _ := drawn.Entities.At(slot); e != nil && table.Blocks(slot, level.Everything) {
				p.scene.Entities.Table.Put(e)
			}
		}
	}
	return p
}

// shotResult is what one end found of a hitscan shot.
type shotResult struct {
	contacts []contact                 // bullet by bullet, in the order in which each met them
	wounds   map[sim.BodyID]woundWorth // of others than the shooter

	// Only the client's has these.
	edge, throughWall, throughBody bool
}

// contact is a hitbox or an entity that a bullet met.
type contact struct {
	bullet int
	body   sim.BodyID // Nobody for an entity
	hitbox uint8
	entity sim.EntityID
}

// woundWorth is what a shot is worth to one body.
type woundWorth struct {
	damage, heal int
	spared       bool // it is an ally, and takes none of that
}

// addContact notes what a segment of a bullet ended on, unless that is the level or nothing.
func (r *shotResult) addContact(bullet int, met weapons.Impact) {
	switch {
	case met.Result == weapons.Hit:
		r.contacts = append(r.contacts, contact{bullet: bullet, body: met.Target, hitbox: met.Hitbox})
	case met.Entity != sim.NoEntity:
		r.contacts = append(r.contacts, contact{bullet: bullet, body: sim.Nobody, entity: met.Entity})
	}
}

func (r *shotResult) addWound(victim sim.BodyID, w woundWorth) {
	if w.damage == 0 && w.heal == 0 {
		return
	}
	if r.wounds == nil {
		r.wounds = map[sim.BodyID]woundWorth{}
	}
	before := r.wounds[victim]
	r.wounds[victim] = woundWorth{damage: min(before.damage+w.damage, weapons.Fatal), heal: before.heal + w.heal, spared: w.spared}
}

// hitsBody reports whether any bullet met a body.
func (r *shotResult) hitsBody() bool {
	return slices.ContainsFunc(r.contacts, func(c contact) bool { return c.body != sim.Nobody })
}

// hitsBodyMissedBy reports whether any bullet met a body that none of another result's did.
func (r *shotResult) hitsBodyMissedBy(other *shotResult) bool {
	return slices.ContainsFunc(r.contacts, func(c contact) bool {
		return c.body != sim.Nobody && !slices.ContainsFunc(other.contacts, func(o contact) bool { return o.body == c.body })
	})
}

// resolve traces a settled shot in the picture, from where the client drew it, along each bullet's acked direction.
func (p *picture) resolve(tracer *ballistics.Tracer, spec *weapons.Spec, shot *core.Shot) (seen shotResult) {
	dirs := []geom.Vec3{shot.Ack.Aim.Dir()}
	if spec.Bullets() > 1 {
		dirs = shot.Bullets
	}
	for i, dir := range dirs {
		ray := geom.Ray{Origin: shot.Origin, Dir: dir.Unit()}
		outcome := tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: p.shooter.ID, Team: p.shooter.Team, Ray: ray}, &p.scene)
		pierced := map[weapons.Result]bool{}
		for _, segment := range outcome.Segments {
			seen.addContact(i, segment.Impact)
			seen.throughWall = seen.throughWall || segment.Result == weapons.Hit && pierced[weapons.Wall]
			seen.throughBody = seen.throughBody || segment.Result == weapons.Hit && pierced[weapons.Hit]
			pierced[segment.Result] = true
		}
		for _, hit := range outcome.Hits {
			spared := hit.Heal == 0 && p.shooter.Team.Allied(hit.Body.Team)
			seen.addWound(hit.Body.ID, woundWorth{damage: hit.Damage(), heal: hit.Heal, spared: spared})
		}
		way := geom.Segment{A: ray.Origin, B: outcome.End()}
		seen.edge = seen.edge || p.grazes(way, spec.Melee.Radius)
	}
	return seen
}

// grazes reports whether the line of a bullet's way passes within edgeBand of the outline of one of the
// target's hitboxes, and the way gets that far. Hitboxes count as wider by a swing's radius.
func (p *picture) grazes(way geom.Segment, radius float64) bool {
	for _, box := range p.hitboxes {
		outline := box.Radius + radius
		extended := geom.Segment{A: way.A, B: way.B.AddScaled(way.B.Sub(way.A).Unit(), outline)}
		onWay, onAxis := extended.Closest(box.Segment)
		if math.Abs(onWay.Dist(onAxis)-outline) <= edgeBand {
			return true
		}
	}
	return false
}

// resultOf returns what the server found of a hitscan shot.
func resultOf(v *verdict.Verdict) (judged shotResult) {
	for i := range v.Bullets {
		b := &v.Bullets[i]
		if len(b.Segments) == 0 {
			judged.addContact(i, weapons.Impact{Result: b.Met, Target: b.Body, Hitbox: b.Hitbox, Entity: b.Entity})
		}
		for _, segment := range b.Segments {
			judged.addContact(i, segment.Impact)
		}
	}
	for _, wound := range v.Wounds {
		switch {
		case wound.Own: // a frame does not show where the shooter's own body was at the view
		case wound.Mending: // what it then gives depends on health that the shooter cannot know
			judged.addWound(wound.Victim.Body, woundWorth{heal: wound.Worth})
		case wound.Result == weapons.Hit && wound.Worth < weapons.Fatal:
			judged.addWound(wound.Victim.Body, woundWorth{damage: wound.Damage})
		default:
			judged.addWound(wound.Victim.Body, woundWorth{damage: wound.Worth, spared: wound.Result == weapons.Spared})
		}
	}
	return judged
}

// difference returns how what the client saw differs from what the server judged, as a cause, or else "".
func (r *shotResult) difference(judged *shotResult, gone sim.BodySet, friendlyFire bool) string {
	entities := func(contacts []contact) []contact {
		return slices.DeleteFunc(slices.Clone(contacts), func(c contact) bool { return c.body != sim.Nobody })
	}
	switch {
	case !slices.Equal(entities(r.contacts), entities(judged.contacts)):
		return causeEntity
	case !slices.Equal(r.contacts, judged.contacts):
		return causeOther
	case len(r.wounds) != len(judged.wounds):
		return causeDamage
	}
	for victim, seen := range r.wounds {
		seen.spared = seen.spared && !friendlyFire && !gone.Has(victim)
		if seen != judged.wounds[victim] {
			return causeDamage
		}
	}
	return ""
}
