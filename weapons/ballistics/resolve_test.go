package ballistics

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// hurt is a Hit without its pointer.
type hurt struct {
	body          sim.BodyID
	hitbox        uint8
	direct, blast int
}

func hurtBy(outcome Outcome) (all []hurt) {
	for _, hit := range outcome.Hits {
		all = append(all, hurt{hit.Body.ID, hit.Hitbox, hit.DirectDamage, hit.BlastDamage})
	}
	return all
}

func TestResolveGivesEachBodyItsDirectAndBlastDamage(t *testing.T) {
	scene := &Scene{Bodies: []history.Body{standing(shooter, 0), standing(1, 10), standing(2, 11.95), standing(3, 19)}}
	rifle := &weapons.Spec{Damage: 20, Range: 100}
	explosive := &weapons.Spec{Damage: 20, Range: 100, Splash: weapons.Splash{Radius: 4, Damage: 40}}
	const whole = weapons.NoHitbox
	for _, c := range []struct {
		name string
		shot Shot
		want []hurt
	}{
		{"a bullet", Shot{Weapon: rifle, Ray: alongX(1.1)}, []hurt{{1, torso, 20, 0}}},
		{"a bullet in a wall", Shot{Weapon: rifle, Ray: alongX(3)}, nil},
		{"a blast on a body", Shot{Weapon: explosive, Ray: alongX(1.1)}, []hurt{{1, torso, 20, 40}, {2, whole, 0, 20}}},
		{"a blast on a wall", Shot{Weapon: explosive, Ray: alongX(3)}, []hurt{{3, whole, 0, 25}}},
		{"a shot with a smaller blast of its own", Shot{Weapon: explosive, Splash: &weapons.Splash{}, Ray: alongX(1.1)}, []hurt{{1, torso, 20, 0}}},
	} {
		if got := hurtBy(newRange(t).Resolve(c.shot, scene)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestResolveCountsAProjectilesWholeFlightTowardFalloff(t *testing.T) {
	spec := &weapons.Spec{Damage: 100, Falloff: weapons.Falloff{To: 20}, Projectile: weapons.Projectile{Speed: 64, Lifetime: time.Second}}
	scene := &Scene{Bodies: []history.Body{standing(1, 10.18)}}
	tracer := newRange(t)
	start := Launch(&spec.Projectile, geom.Vec3{X: 0.4, Z: 1.1}, geom.Vec3{X: 64}, 0, 64)
	for from, to := range Flight(&spec.Projectile, start, 64, math.MaxInt64) {
		outcome := tracer.Resolve(Shot{Weapon: spec, From: &from, To: &to}, scene)
		if outcome.Result == weapons.Miss {
			continue
		}
		if outcome.Flown != 9 || math.Abs(outcome.End().X-10) > 0.01 || outcome.Hits[0].Damage() != 52 {
			t.Fatalf("it ended at %v after %v m, and did %v", outcome.End(), outcome.Flown, hurtBy(outcome))
		}
		return
	}
	t.Fatal("it met nothing")
}
