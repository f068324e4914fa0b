package weapons

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestDamageIsRoundedAndAtLeastOne(t *testing.T) {
	rifle := Rifle()
	rifle.Multipliers = append(rifle.Multipliers, Multiplier{"shield", 0})
	for part, want := range map[string]int{"head": 55, "torso": 22, "legs": 17, "shield": 1} {
		if got := rifle.DamageTo(&sim.Hitbox{Part: part}, 400); got != want {
			t.Errorf("%s: %d damage, want %d", part, got, want)
		}
	}
}

func TestDamageFallsOffEvenly(t *testing.T) {
	spec := Spec{Damage: 40, Falloff: Falloff{From: 10, To: 30, Factor: 0.25}}
	for distance, want := range map[float64]int{0: 40, 10: 40, 20: 25, 30: 10, 900: 10} {
		if got := spec.DamageTo(nil, distance); got != want {
			t.Errorf("at %v m: %d damage, want %d", distance, got, want)
		}
	}
}
