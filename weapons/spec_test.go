package weapons

import "testing"

func TestDamageIsRoundedAndAtLeastOne(t *testing.T) {
	rifle := Rifle()
	rifle.Multipliers = append(rifle.Multipliers, Multiplier{"shield", 0})
	for part, want := range map[string]int{"head": 55, "torso": 22, "legs": 17, "shield": 1} {
		if got := rifle.DamageTo(part); got != want {
			t.Errorf("%s: %d damage, want %d", part, got, want)
		}
	}
}
