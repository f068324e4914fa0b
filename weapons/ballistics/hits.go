package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// Hit is a body that a bullet has met, or that its blast has reached.
type Hit struct {
	Body   *history.Body
	Direct bool  // the bullet met it
	Hitbox uint8 // weapons.NoHitbox unless it is direct and met one
	// Of a direct hit: the metres that the bullet had flown, and the share of its damage that walls and bodies had taken.
	Distance, Lost float64

	DirectDamage int
	BlastDamage  int
	Push         geom.Vec3 // m/s that the blast adds
	Heal         int       // the greater of what the bullet and its blast give. A hit that heals does no damage.
}

// EntityHit is damage to an entity that can be broken: the greater of a bullet's and its blast's.
type EntityHit struct {
	Entity sim.EntityID
	Damage int
}

// Hurts reports whether a hit is more than a push, and does not heal.
func (h *Hit) Hurts() bool { return h.Heal == 0 && (h.Direct || h.BlastDamage > 0) }

// Damage returns what a hit is worth: the greater of its two damages, not both.
func (h *Hit) Damage() int { return max(h.DirectDamage, h.BlastDamage) }

// addDirectHit notes the body that a segment ends on. The bullet has a share of its damage left.
func (t *Tracer) addDirectHit(shot *Shot, body *history.Body, s *weapons.Segment, left float64) {
	spec := shot.Weapon
	hit := Hit{Body: body, Direct: true, Hitbox: s.Hitbox, Distance: s.Distance, Lost: float64(float32(1 - left))}
	if spec.Heal > 0 && spec.Mends(shot.Team, body.Team) {
		hit.Heal = spec.HealLeft(hit.Distance, 1-hit.Lost)
	} else {
		hit.DirectDamage = spec.DamageLeft(Hitbox(t.kinds, body.Kind, hit.Hitbox), hit.Distance, 1-hit.Lost)
	}
	t.hits = append(t.hits, hit)
}

// collectHits fills in the hits of an outcome that has its segments. t.hits has the direct ones.
func (t *Tracer) collectHits(shot *Shot, o *Outcome, scene *Scene) {
	if o.WentOff && shot.Splash.Radius > 0 {
		t.addBlast(shot, o, scene)
	}
	if len(t.hits) > 0 {
		o.Hits = t.hits
	}
	if scene.Entities.Table != nil {
		o.EntityHits = t.collectEntityHits(shot, o, scene)
	}
}

// addBlast adds a bullet's blast to t.hits, and puts those in the order of the scene.
func (t *Tracer) addBlast(shot *Shot, o *Outcome, scene *Scene) {
	splash := shot.Splash
	centre := o.BlastCentre()
	reached := scene.Near(geom.Segment{A: centre, B: centre}, splash.Radius)
	direct := len(t.hits)
	for i := range direct {
		reached.add(scene.Find(t.hits[i].Body.ID))
	}
	for i := range reached.All {
		body := &scene.Bodies[i]
		hit := Hit{Body: body, Hitbox: weapons.NoHitbox}
		for _, met := range t.hits[:direct] {
			if met.Body == body {
				hit = met
			}
		}
		var heal int
		hit.BlastDamage, heal, hit.Push = t.BlastOrHeal(splash, centre, body, scene)
		if body.ID == shot.Shooter && splash.SelfRelief > 0 {
			hit.BlastDamage = Relieved(hit.BlastDamage, splash)
		}
		if body.ID == shot.Shooter || shot.Weapon.Mends(shot.Team, body.Team) {
			hit.Heal = max(hit.Heal, heal)
		}
		if hit.Heal > 0 {
			hit.DirectDamage = 0
			hit.BlastDamage = 0
		}
		if hit.Hurts() || hit.Heal > 0 || hit.Push != (geom.Vec3{}) {
			t.hits = append(t.hits, hit)
		}
	}
	t.hits = append(t.hits[:0], t.hits[direct:]...)
}

// Relieved returns the damage that a blast does to its own shooter. A lethal one counts as its centre does.
func Relieved(damage int, splash *weapons.Splash) int {
	return int(math.Round(float64(min(damage, splash.Damage)) * (1 - splash.SelfRelief)))
}

// AppendBlasted appends the damage that a blast with no bullet does to the entities that can be broken.
func (t *Tracer) AppendBlasted(dst []EntityHit, splash *weapons.Splash, centre geom.Vec3, scene *Scene) []EntityHit {
	entities := &scene.Entities
	t.blasted = entities.AppendNear(t.blasted[:0], geom.BoxAt(centre).Grow(splash.Radius), level.Shots)
	for i := range t.blasted {
		p := &t.blasted[i]
		if !breakable(entities, p.Entity) {
			continue
		}
		if damage := t.blastOnEntity(splash, centre, p, scene); damage > 0 {
			dst = append(dst, EntityHit{p.Entity, damage})
		}
	}
	return dst
}

func breakable(entities *sim.EntityView, id sim.EntityID) bool {
	e, _ := entities.At(id.Slot())
	return entities.Table.Kinds()[e.Kind].Health > 0
}

// collectEntityHits returns the damage to the entities that a bullet has gone through or ended in, and that of its blast.
func (t *Tracer) collectEntityHits(shot *Shot, o *Outcome, scene *Scene) []EntityHit {
	hits := t.entityHits[:0]
	left := 1.0
	if shot.From != nil {
		left = shot.From.Wear.left()
	}
	for i := range o.Segments {
		s := &o.Segments[i]
		if s.Entity != sim.NoEntity && s.Effect != weapons.Bounced && breakable(&scene.Entities, s.Entity) {
			hits = append(hits, EntityHit{s.Entity, shot.Weapon.DamageLeft(nil, s.Distance, left)})
		}
		left = s.Left
	}
	if o.WentOff && shot.Splash.Radius > 0 {
		hits = t.AppendBlasted(hits, shot.Splash, o.BlastCentre(), scene)
	}
	t.entityHits = hits[:0]
	for _, hit := range hits {
		t.addEntityHit(hit)
	}
	return t.entityHits
}

// addEntityHit adds to t.entityHits, which has the greatest damage to each entity.
func (t *Tracer) addEntityHit(hit EntityHit) {
	for i := range t.entityHits {
		if same := &t.entityHits[i]; same.Entity == hit.Entity {
			same.Damage = max(same.Damage, hit.Damage)
			return
		}
	}
	t.entityHits = append(t.entityHits, hit)
}
