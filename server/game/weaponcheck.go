package game

import (
	"github.com/hindsight/hindsight/weapons"
)

// checkProjectiles warns of a loadout whose rate of fire can put more projectiles in the air
// than a shooter may have. Each of its guns keeps a rate of its own, so they add up.
func (f *file) checkProjectiles() {
	game := &f.cfg.Game
	for _, loadout := range game.Loadouts {
		total := 0
		worst := &game.Weapons[loadout.Weapons[0]]
		for _, index := range loadout.Weapons {
			spec := &game.Weapons[index]
			total += spec.MostInFlight()
			if spec.MostInFlight() > worst.MostInFlight() {
				worst = spec
			}
		}
		if total > weapons.MaxInFlight {
			f.warnAtField(&worst.Projectile.Lifetime,
				"the loadout %q can have %d projectiles in the air, %d of them from %q, "+
					"and a shooter's shots are refused as crowded beyond %d: shorten the lifetime, or fire fewer",
				loadout.Name, total, worst.MostInFlight(), worst.Name, weapons.MaxInFlight)
		}
	}
}
