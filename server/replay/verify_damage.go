package replay

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// worth is what a shot's bullets and blasts do to each body and entity, before the rules.
type worth struct {
	bodies   []bodyWorth
	entities []ballistics.EntityHit
}

type bodyWorth struct {
	id           sim.BodyID
	damage, heal int
	hitboxes     []uint8 // that were met
}

func (w *worth) add(outcome *ballistics.Outcome) {
	for i := range outcome.Hits {
		if hit := &outcome.Hits[i]; touches(hit) {
			body := w.body(hit.Body.ID)
			body.damage = verdict.AddDamage(body.damage, hit.Damage())
			body.heal += hit.Heal
			body.hitboxes = append(body.hitboxes, hit.Hitbox)
		}
	}
	w.entities = append(w.entities, outcome.EntityHits...)
}

// body returns a body's entry, which it adds if there is none.
func (w *worth) body(id sim.BodyID) *bodyWorth {
	i := slices.IndexFunc(w.bodies, func(b bodyWorth) bool { return b.id == id })
	if i < 0 {
		i = len(w.bodies)
		w.bodies = append(w.bodies, bodyWorth{id: id})
	}
	return &w.bodies[i]
}

func (w *worth) entity(id sim.EntityID) (damage int) {
	for _, hit := range w.entities {
		if hit.Entity == id {
			damage = verdict.AddDamage(damage, hit.Damage)
		}
	}
	return damage
}

// damage checks a shot's wounds against what its bullets are worth.
func (c *shotCheck) damage() error {
	for i := range c.Wounds {
		w := &c.Wounds[i]
		if !slices.Contains(c.worth.body(w.Victim.Body).hitboxes, w.Hitbox) {
			return fmt.Errorf("it was recorded as wounding hitbox %d of body %d, and now does not", w.Hitbox, w.Victim.Body)
		}
	}
	for i := range c.worth.bodies {
		if err := c.bodyDamage(&c.worth.bodies[i]); err != nil {
			return err
		}
	}
	for _, w := range c.EntityWounds {
		if err := c.entityDamage(w); err != nil {
			return err
		}
	}
	return nil
}

// bodyDamage checks the wounds of one body. It has several if it was gone before the last bullet came.
func (c *shotCheck) bodyDamage(body *bodyWorth) error {
	var wounds []verdict.Wound
	var damage, heal int
	for _, w := range c.Wounds {
		if w.Victim.Body != body.id {
			continue
		}
		wounds = append(wounds, w)
		if w.Mending {
			heal += w.Worth
		} else {
			damage = verdict.AddDamage(damage, w.Worth)
		}
	}
	switch {
	case len(wounds) == 0:
		return fmt.Errorf("it now reaches body %d, and was recorded with no wound to that", body.id)
	case c.file.format == 1:
		c.format1Damage(wounds, body.damage)
		return nil
	case damage != body.damage:
		return fmt.Errorf("it was recorded as worth %d to body %d, and now is worth %d", damage, body.id, body.damage)
	case heal != body.heal:
		return fmt.Errorf("it was recorded as worth %d of health to body %d, and now is worth %d", heal, body.id, body.heal)
	}
	for i := range wounds {
		if wounds[i].Adjusted {
			c.leave(uncheckedAdjusted)
		} else if err := checkAmounts(&wounds[i]); err != nil {
			return err
		}
	}
	c.wounds += len(wounds)
	return nil
}

// checkAmounts checks that a wound which the rules left alone did what it was worth. Healing stops at full
// health, and a lethal blast takes what there is.
func checkAmounts(w *verdict.Wound) error {
	var damage, heal int
	switch {
	case w.Result == weapons.Gone || w.Result == weapons.Spared:
	case w.Mending:
		heal = w.Worth
	case w.Worth >= weapons.Fatal && w.Fatal:
		damage = w.Damage
	default:
		damage = w.Worth
	}
	const unchanged = "and the rules changed nothing"
	switch id := w.Victim.Body; {
	case w.Damage != damage:
		return fmt.Errorf("it was recorded as doing %d to body %d where its weapon does %d, %s", w.Damage, id, damage, unchanged)
	case w.Healed > heal:
		return fmt.Errorf("it was recorded as healing body %d by %d where its weapon gives %d, %s", id, w.Healed, heal, unchanged)
	}
	return nil
}

// format1Damage counts the wounds that did what the weapon does. Any other may be the rules' doing.
func (c *shotCheck) format1Damage(wounds []verdict.Wound, damage int) {
	for _, w := range wounds {
		switch {
		case w.Result == weapons.Gone || w.Result == weapons.Spared:
		case w.Damage == damage || damage >= weapons.Fatal && w.Fatal:
			c.wounds++
		default:
			c.leave(uncheckedFormat1Damage)
		}
	}
}

func (c *shotCheck) entityDamage(w verdict.EntityWound) error {
	now := c.worth.entity(w.Entity)
	// Projectiles land one by one, and those that come after an entity has broken make no wound.
	partly := len(c.Bullets) > 1 && !c.spec.Hitscan()
	switch {
	case now == 0:
		return fmt.Errorf("it was recorded as damaging entity %d, and now does not", w.Entity)
	case w.Worth > now || w.Worth < now && !partly:
		return fmt.Errorf("it was recorded as worth %d to entity %d, and now is worth %d", w.Worth, w.Entity, now)
	case w.Adjusted:
		c.leave(uncheckedAdjusted)
	case w.Damage > w.Worth || w.Damage < w.Worth && !w.Broken:
		return fmt.Errorf("it was recorded as doing %d to entity %d where its weapon does %d, and the rules changed nothing",
			w.Damage, w.Entity, w.Worth)
	}
	c.wounds++
	return nil
}
