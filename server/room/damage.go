package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Damage hurts a living body as a whole, if the rules allow it. The attacker may
// be sim.Nobody.
func (r *Room) Damage(attacker, victim sim.BodyID, amount int) {
	if r.world.Alive().Has(victim) {
		r.filterDamage(source{attacker: attacker, team: r.Team(attacker), weapon: message.NoWeapon}, r.wholly(victim, amount))
	}
}

// wholly returns a wound to a body as a whole.
func (r *Room) wholly(victim sim.BodyID, amount int) hit {
	return hit{victim: victim, kind: r.world.Status(victim).Kind, hitbox: weapons.NoHitbox, amount: amount, point: r.world.Body(victim).Pos}
}

// source is where damage comes from.
type source struct {
	attacker sim.BodyID
	team     sim.Team // as it was when it fired
	weapon   message.WeaponIndex
	shot     int64 // as a legacy client numbered it
}

// hit is all that one shot, or one landing, does to one body.
type hit struct {
	victim sim.BodyID
	stint  sim.Stint // of the body that was met, which may be in the past
	at     sim.Time  // of that body
	kind   uint8
	hitbox uint8 // that took the most
	most   int
	amount int

	// The legacy dialect also tells these.
	blast bool
	point geom.Vec3 // the centre of the blast, or else of the body
	part  string    // as a claim named it
}

// collectHits adds to r.wounds what a bullet does that has flown to an impact along a
// ray, in the scene of a moment. A body that it meets takes the greater of the hit and the blast, not both.
func (r *Room) collectHits(spec *weapons.Spec, splash *weapons.Splash, ray geom.Ray, impact weapons.Impact, flown float64, scene *ballistics.Scene, at sim.Time) {
	if impact.Result == weapons.Miss || impact.Result == weapons.Wall && splash.Radius == 0 {
		return
	}
	centre := ballistics.BlastPoint(ray, impact.Distance)
	for i := range scene.NearImpact(ray, impact, spec.Projectile.Fuse, splash).All {
		body := &scene.Bodies[i]
		amount := 0
		hitbox := uint8(weapons.NoHitbox)
		if body.ID == impact.Target {
			hitbox = impact.Hitbox
			amount = spec.DamageTo(r.hitbox(body.Kind, hitbox), flown+impact.Distance)
		}
		if splash.Radius > 0 {
			amount = max(amount, r.tracer.Blast(splash, centre, body, scene))
		}
		if amount > 0 || body.ID == impact.Target {
			r.addWound(body, hitbox, amount, centre, at)
		}
	}
}

func (r *Room) addWound(body *history.Body, hitbox uint8, amount int, centre geom.Vec3, at sim.Time) {
	for i := range r.wounds {
		if w := &r.wounds[i]; w.victim == body.ID {
			w.amount = min(w.amount, weapons.Fatal-amount) + amount
			if amount > w.most {
				w.hitbox = hitbox
				w.most = amount
			}
			return
		}
	}
	w := hit{victim: body.ID, stint: body.Stint, at: at, kind: body.Kind, hitbox: hitbox, most: amount, amount: amount, point: body.Pose.Pos}
	if hitbox == weapons.NoHitbox {
		w.blast = true
		w.point = centre
	}
	r.wounds = append(r.wounds, w)
}

// applyHits does and clears r.wounds. It returns the damage done, whether anyone
// died, and what became of the body that impact met.
func (r *Room) applyHits(rec *record, from source, impact weapons.Impact) (result weapons.Result, damage int, fatal bool) {
	result = impact.Result
	for _, w := range r.wounds {
		outcome, done, died := r.applyHit(rec, from, w)
		damage = damage + done
		fatal = fatal || died
		if w.victim == impact.Target {
			result = outcome
		}
	}
	r.wounds = r.wounds[:0]
	return result, damage, fatal
}

// applyHit does one wound of a shot or a claim, if its victim is still in the same stint.
func (r *Room) applyHit(rec *record, from source, w hit) (result weapons.Result, damage int, fatal bool) {
	result = weapons.Gone
	if status := r.world.Status(w.victim); status.Alive() && status.Stint == w.stint {
		result = weapons.Hit
		damage, fatal = r.filterDamage(from, w)
		if damage == 0 {
			result = weapons.Spared
		}
	}
	r.wounded(rec, &w, result, damage, fatal)
	return result, damage, fatal
}

// filterDamage is the one path by which a living body loses health.
func (r *Room) filterDamage(from source, w hit) (damage int, fatal bool) {
	status := r.world.Status(w.victim)
	friendly := from.attacker != w.victim && from.team.Allied(r.Team(w.victim))
	if w.amount >= weapons.Fatal {
		w.amount = status.Health
	}
	if w.amount <= 0 || friendly && !r.cfg.FriendlyFire {
		return 0, false
	}
	damage = r.rules.Damage(r, Damage{
		Attacker: from.attacker, Victim: w.victim, Amount: w.amount,
		Weapon: r.cfg.Game.WeaponName(from.weapon), Part: ballistics.Part(r.cfg.Game.Kinds, status.Kind, w.hitbox),
	})
	if damage <= 0 {
		return 0, false
	}
	w.amount = damage
	if damage >= weapons.Fatal {
		w.amount = status.Health
	}
	return w.amount, r.takeHealth(from, &w, friendly)
}

// takeHealth takes health from a living body, and reports whether it died.
func (r *Room) takeHealth(from source, w *hit, friendly bool) (fatal bool) {
	attacker := from.attacker
	victim := w.victim
	if w.amount >= r.world.Status(victim).Health {
		r.endStint(victim, verdict.Died)
	}
	hit := message.Hit{
		Tick: r.now, Attacker: attacker, Victim: victim, Life: r.world.Status(victim).Life,
		Hitbox: w.hitbox, Damage: w.amount, Health: r.world.Hurt(victim, w.amount), Weapon: from.weapon,
	}
	kill := message.Kill{
		Tick: r.now, Killer: attacker, Victim: victim, Weapon: from.weapon,
		Scored: attacker != sim.Nobody && attacker != victim && !friendly, Friendly: friendly,
	}
	if r.legacy != nil {
		r.announce(&hit)
		r.tellHit(&hit, &kill, from, w)
	} else {
		r.broadcast(r.witnesses(victim), &hit)
	}
	if hit.Health > 0 {
		return false
	}

	r.units[victim].died, r.units[victim].unaware = r.now, r.world.Body(victim)
	r.score(kill)
	r.broadcast(r.seated, &kill)
	if hook := r.cfg.Hooks.Killed; hook != nil {
		hook(kill)
	}
	r.rules.Kill(r, kill)
	return true
}

// killFallen kills what is below the kill plane, whatever the rules say of damage.
func (r *Room) killFallen() {
	for id := range r.world.Alive().All() {
		if status := r.world.Status(id); status.Alive() && r.world.Body(id).Pos.Z < r.Level().KillZ() {
			r.takeHealth(source{attacker: sim.Nobody, weapon: message.NoWeapon}, new(r.wholly(id, status.Health)), false)
		}
	}
}

// hitbox returns nil for a body as a whole.
func (r *Room) hitbox(kind, index uint8) *sim.Hitbox {
	if hitboxes := r.cfg.Game.Kinds[kind].Shape.Hitboxes; int(index) < len(hitboxes) {
		return &hitboxes[index]
	}
	return nil
}
