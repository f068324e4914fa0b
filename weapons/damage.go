package weapons

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// DamageTo returns the damage of a bullet that has flown a distance to a hitbox,
// which is nil for a body as a whole. It is at least 1 for a weapon that does any.
func (s *Spec) DamageTo(hitbox *sim.Hitbox, distance float64) int {
	return s.DamageLeft(hitbox, distance, 1)
}

// DamageLeft is DamageTo for a bullet that walls and bodies have left a share of its damage.
func (s *Spec) DamageLeft(hitbox *sim.Hitbox, distance, left float64) int {
	damage := float64(s.Damage)
	if hitbox != nil {
		damage = float64(damage * cmp.Or(hitbox.Multiplier, 1))
		i := slices.IndexFunc(s.Multipliers, func(m Multiplier) bool { return m.Part == hitbox.Part })
		if i >= 0 {
			damage = float64(damage * s.Multipliers[i].Factor)
		}
	}
	return max(s.onArrival(damage, distance, left), min(s.Damage, 1))
}

// HealLeft is DamageLeft for the health that a bullet gives, which is the same on any part.
func (s *Spec) HealLeft(distance, left float64) int {
	return max(s.onArrival(float64(s.Heal), distance, left), min(s.Heal, 1))
}

// onArrival returns a share of what the falloff leaves of an amount at a distance.
func (s *Spec) onArrival(amount, distance, left float64) int {
	if f := s.Falloff; f.To > 0 && distance > f.From {
		amount = float64(amount * geom.Lerp(1, f.Factor, min((distance-f.From)/(f.To-f.From), 1)))
	}
	return int(math.Round(min(float64(amount*left), Fatal)))
}
