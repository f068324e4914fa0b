package weapons

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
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

func TestAHitboxsMultiplierCountsBesideTheWeapons(t *testing.T) {
	rifle := Rifle()
	for hitbox, want := range map[sim.Hitbox]int{
		{Part: "torso"}: 22, {Part: "torso", Multiplier: 1}: 22, {Part: "torso", Multiplier: 0.5}: 11,
		{Part: "head", Multiplier: 2}: 110, {Part: "legs", Multiplier: 0.001}: 1,
	} {
		if got := rifle.DamageTo(&hitbox, 10); got != want {
			t.Errorf("%s times %v: %d damage, want %d", hitbox.Part, hitbox.Multiplier, got, want)
		}
	}
}

func TestNoBulletFliesBeyondItsReach(t *testing.T) {
	if rifle := Rifle(); rifle.Reach(9) != rifle.Range {
		t.Errorf("a hitscan weapon reaches %v m", rifle.Reach(9))
	}
	r, closest := rand.New(rand.NewPCG(1, 1)), 0.0
	for range 2000 {
		spec := Spec{Projectile: Projectile{
			Speed: 1 + 100*r.Float64(), Inherit: r.Float64(), Gravity: 10 * r.NormFloat64(), Drag: max(r.NormFloat64(), 0),
			Straight: max(20*r.NormFloat64(), 0), Lifetime: time.Duration(1+r.IntN(3000)) * time.Millisecond,
		}}
		p, aim := &spec.Projectile, geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2}
		carrier := geom.Vec3{X: 20 * r.NormFloat64(), Z: 20 * r.NormFloat64()}
		b := p.Launch(geom.Vec3{}, p.Velocity(aim, carrier), 77, 64)
		for !b.Spent() {
			b = p.Step(b, 64)
		}
		if closest = max(closest, b.Flown/spec.Reach(carrier.Len())); closest > 1 {
			t.Fatalf("%+v flew %v m, and its reach is %v", *p, b.Flown, spec.Reach(carrier.Len()))
		}
	}
	if closest < 0.98 {
		t.Errorf("no bullet flew more than %v of its reach", closest)
	}
}
