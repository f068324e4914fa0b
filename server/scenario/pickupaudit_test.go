package scenario

import (
	"slices"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// takenPickup is the last taking of one pickup.
type takenPickup struct {
	*message.Pickup
	backAt sim.Tick
}

// onPickup checks that a pickup was there to take, and credits its gift to the taker alone.
// The audit's health, armour and ammo then show a gift that anyone else got.
func (a *audit) onPickup(e *message.Pickup) {
	behaviour := a.behaviourOf(e.Kind)
	if last := a.taken[e.Entity]; e.Tick < last.backAt {
		a.Fatalf("a pickup was taken twice: %+v, and %+v", last.Pickup, e)
	}
	a.taken[e.Entity] = takenPickup{Pickup: e, backAt: e.Tick + a.Rate().Ticks(behaviour.Respawn)}
	a.pickups = append(a.pickups, e)

	kind := &a.cfg.Game.Kinds[a.Status(e.Body).Kind]
	add := func(to *int, amount, most int) { *to = max(*to, min(*to+amount, most)) }
	add(&a.health[e.Body], behaviour.Gives.Health, kind.Health)
	add(&a.health[e.Body], behaviour.Gives.Overheal, kind.MaxOverheal())
	add(&a.armour[e.Body], behaviour.Gives.Armour, kind.MaxArmour())
}

func (a *audit) behaviourOf(kind uint8) entity.Behaviour {
	all := a.cfg.Entities.Behaviours
	return all[slices.IndexFunc(all, func(b entity.Behaviour) bool { return b.Kind == a.cfg.Game.Entities[kind].Name })]
}

// pickupsNow returns those of the latest tick.
func (a *audit) pickupsNow() []*message.Pickup {
	first := len(a.pickups)
	for first > 0 && a.pickups[first-1].Tick == a.Now() {
		first--
	}
	return a.pickups[first:]
}

// roundsGiven returns the most rounds for a weapon that a body's pickups gave it in the latest tick.
func (a *audit) roundsGiven(body sim.BodyID, spec *weapons.Spec) (rounds int) {
	for _, e := range a.pickupsNow() {
		if e.Body != body {
			continue
		}
		gift := a.behaviourOf(e.Kind).Gives
		if slices.Contains(gift.Weapons, spec.Name) {
			rounds += spec.Magazine + spec.Reserve
		}
		for _, ammo := range gift.Ammo {
			if ammo.Weapon == spec.Name {
				rounds += ammo.Rounds
			}
		}
	}
	return rounds
}

// race is two players who have been put on one pickup, which both have a use for.
type race struct {
	pickup  sim.EntityID
	players [2]sim.BodyID
}

// checkRace checks, in the tick after a race began, that the pickup went to one body.
func (a *audit) checkRace() {
	r := a.race
	a.race = nil
	if r == nil || !a.Alive().Has(r.players[0]) || !a.Alive().Has(r.players[1]) {
		return
	}
	takers := 0
	for _, e := range a.pickupsNow() {
		if e.Entity == r.pickup {
			takers++
		}
	}
	a.expect(takers == 1 || a.roundBegan == a.Now(), "%d took the pickup of %+v", takers, r)
	a.races += takers
}
