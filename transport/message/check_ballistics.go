package message

import (
	"cmp"

	"github.com/hindsight/hindsight/weapons"
)

// checkDelivery checks a weapon that is melee or a beam.
func checkDelivery(w *weapons.Spec) error {
	switch {
	case w.IsMelee():
		return cmp.Or(
			inRange("the arc of a swing, in degrees,", &w.Melee.Arc, 0, 360),
			inRange("the radius of a swing", &w.Melee.Radius, weapons.MinRadius, weapons.MaxRadius),
			inRange("the range of a swing", &w.Range, 0.01, weapons.MaxMeleeRange),
			require(w.Hitscan(), &w.Projectile.Speed, "a melee weapon has no projectile"),
			require(!w.Beam, &w.Beam, "a weapon is melee or a beam, and not both"),
			require(w.Bullets() == 1, &w.Pellets, "a swing has no pellets"),
			require(w.Penetration.Surfaces == 0, &w.Penetration.Surfaces, "a swing never goes through a wall"),
			require(w.Penetration.Bodies == 0, &w.Penetration.Bodies, "a swing ends in the one body that it hits"),
		)
	case w.Beam:
		return cmp.Or(
			require(w.Mode == weapons.Automatic, &w.Mode, "a beam fires for as long as it is held, so its mode is automatic"),
			require(w.Hitscan(), &w.Projectile.Speed, "a beam has no projectile"),
			require(w.Bullets() == 1, &w.Pellets, "a beam has no pellets"),
			require(w.Interval >= weapons.MinBeamInterval, &w.Interval,
				"a beam's interval is at least 50ms. It is drawn unbroken at any interval, so raise that and the damage together"),
		)
	}
	return nil
}

// checkImpacts checks how a weapon's bullets pierce, bounce and heal.
func checkImpacts(w *weapons.Spec) error {
	p := &w.Projectile
	err := cmp.Or(
		inRange("heal", &w.Heal, 0, 1_000_000),
		inRange("splash heal", &w.Splash.Heal, 0, 1_000_000),
		inRange("penetration", &w.Penetration.Surfaces, 0, 1000),
		inRange("body penetration", &w.Penetration.Bodies, 0, 1000),
		require(p.Fuse == 0 || w.Penetration.Bodies == 0, &w.Penetration.Bodies,
			"a projectile with a fuse goes off before it touches a body, so it cannot go through one"),
		require(w.Hitscan() || w.Splash.Radius == 0 || w.Penetration.Bodies == 0, &w.Penetration.Bodies,
			"a projectile with splash goes off on the first body that it meets, so it cannot go through one"),
		require(!w.Hitscan() || !p.GoesOff(), &p.Speed, "only a projectile can bounce, or have a timed fuse"),
	)
	if err != nil || !p.Bounces {
		return err
	}
	return cmp.Or(
		inRange("bounce", &p.Bounce, 0, 1),
		inRange("friction", &p.Friction, 0, 10),
		inRange("the radius of a projectile", &p.Radius, weapons.MinRadius, weapons.MaxRadius),
		inRange("the speed of a projectile that bounces", &p.Speed, 0, weapons.MaxBounceSpeed),
		require(w.Penetration.Surfaces == 0, &w.Penetration.Surfaces, "a projectile that bounces off walls does not go through them"),
		require(w.Penetration.Bodies == 0, &w.Penetration.Bodies, "a projectile that bounces does not pierce bodies"),
	)
}
