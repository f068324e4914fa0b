package scenario

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// withKnockback gives a game's first gun a blast that pushes, and is too small to reach anyone.
func withKnockback(w *weapons.Spec) { w.Splash = weapons.Splash{Radius: 0.01, Push: 1} }

func TestAShooterWhoWasJustPushedHitsWhatItSaw(t *testing.T) {
	t.Parallel()
	// The client has not heard of the push at the first two times, and is easing it out at the others.
	for _, after := range []time.Duration{0, 20 * ms, 100 * ms, 200 * ms, 350 * ms} {
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal, gun(withKnockback))
		a, b := s.duel()
		s.must(s.Push(a.ID, geom.Vec3{Y: 10, Z: 4}))
		s.run(after)
		shot := a.fireAlong(a.aimAt(b, head))()
		s.expect(shot.Ack.Origin.Dist(shot.Origin) < 1e-5, "%v after the push it left %v, and was drawn from %v", after, shot.Ack.Origin, shot.Origin)
		s.expect(shot.Ack.Target == b.ID && shot.Ack.Hitbox == head, "%v after the push it got %+v", after, shot.Ack)
	}
}

func TestAnEyeThatNoPushExplainsIsIgnored(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		push     float64 // m/s, toward the wall
		after    time.Duration
		aside    float64 // metres; there is a wall at -0.6
		believed bool
	}{
		"explained":         {push: 6, aside: 1.2, believed: true},
		"never pushed":      {aside: 0.05},
		"too far":           {push: 6, aside: 2.5},
		"too long ago":      {push: 6, after: 500 * ms, aside: 0.5},
		"over a second on":  {push: 6, after: 1200 * ms, aside: 0.001},
		"ahead of the push": {push: -6, aside: 1.5},
		"through a wall":    {push: -6, aside: -1.2},
	} {
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal, gun(withKnockback), walls(at(-5, -0.6), at(5, -0.6)))
		a, _ := s.duel()
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Eye.Y += c.aside
			}
			return true
		})
		if c.push != 0 {
			s.must(s.Push(a.ID, geom.Vec3{Y: -c.push}))
		}
		s.run(c.after)
		shot := a.fireAlong(aim(0, 0))()
		believed := math.Abs(shot.Ack.Origin.Y-shot.Origin.Y-c.aside) < 1e-5
		s.expect(!shot.Ack.Result.Refused() && believed == c.believed, "%s: got %+v", name, shot.Ack)
	}
}

func TestABlastThatItsShooterPredictsExplainsNoEye(t *testing.T) {
	t.Parallel()
	rocket := weapons.Projectile{Speed: 30, Lifetime: time.Second}
	for name, c := range map[string]struct {
		projectile weapons.Projectile
		spread     float64
		believed   bool
	}{
		"a rocket jump":   {projectile: rocket},
		"a hitscan blast": {},
		"a grenade":       {projectile: weapons.Projectile{Speed: 30, Lifetime: 60 * ms, Bounces: true, Radius: 0.05}, spread: 1},
		"with spread":     {projectile: rocket, spread: 1, believed: true},
	} {
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal, gun(func(w *weapons.Spec) {
			w.Projectile = c.projectile
			w.Spread = geom.Degrees(c.spread)
			w.Splash = weapons.Splash{Radius: 3, Push: 12}
		}))
		a, _ := s.duel()
		a.fireAlong(aim(0, -89))
		s.run(150 * ms)
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Eye.Y++
			}
			return true
		})
		ack := a.fireAlong(aim(0, 0))().Ack
		s.expect(!ack.Result.Refused() && ack.Origin.Z > 2, "%s: the blast did not lift its shooter: %+v", name, ack)
		s.expect((ack.Origin.Y > 0.5) == c.believed, "%s: got %+v", name, ack)
	}
}
