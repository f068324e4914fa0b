package weapons_test

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

func TestDamageIsRoundedAndAtLeastOne(t *testing.T) {
	rifle := weapontest.Rifle()
	rifle.Multipliers = append(rifle.Multipliers, weapons.Multiplier{Part: "shield"})
	for part, want := range map[string]int{"head": 55, "torso": 22, "legs": 17, "shield": 1} {
		if got := rifle.DamageTo(&sim.Hitbox{Part: part}, 400); got != want {
			t.Errorf("%s: %d damage, want %d", part, got, want)
		}
	}
}

func TestDamageFallsOffEvenly(t *testing.T) {
	spec := weapons.Spec{Damage: 40, Falloff: weapons.Falloff{From: 10, To: 30, Factor: 0.25}}
	for distance, want := range map[float64]int{0: 40, 10: 40, 20: 25, 30: 10, 900: 10} {
		if got := spec.DamageTo(nil, distance); got != want {
			t.Errorf("at %v m: %d damage, want %d", distance, got, want)
		}
	}
}

func TestAHitboxsMultiplierCountsBesideTheWeapons(t *testing.T) {
	rifle := weapontest.Rifle()
	for hitbox, want := range map[sim.Hitbox]int{
		{Part: "torso"}: 22, {Part: "torso", Multiplier: 1}: 22, {Part: "torso", Multiplier: 0.5}: 11,
		{Part: "head", Multiplier: 2}: 110, {Part: "legs", Multiplier: 0.001}: 1,
	} {
		if got := rifle.DamageTo(&hitbox, 10); got != want {
			t.Errorf("%s times %v: %d damage, want %d", hitbox.Part, hitbox.Multiplier, got, want)
		}
	}
}
