package scenario

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// A runner crosses 10 m ahead of the shooter, and there is a wall 2 m behind its way.
func TestAShooterSeesItsRocketEndWhereTheServerEndsIt(t *testing.T) {
	t.Parallel()
	const speed = 35
	results := map[weapons.Result]int{}
	for lead := 0.0; lead < 4; lead += 0.25 { // metres, from where the runner is drawn
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal, walls(at(12, -20), at(12, 20)), gun(func(w *weapons.Spec) {
			w.Projectile = weapons.Projectile{Speed: speed, Lifetime: 2 * time.Second}
		}))
		a, b := s.join(at(0, 0), 0), s.join(at(10, -6), 90)
		s.run(time.Second)
		b.Forward = sim.FullAxis
		s.run(700 * ms)

		var path []geom.Vec3
		var ends []core.ProjectileEnd
		gaps := 0
		a.EachFrame = func() {
			ends = append(ends, a.Frame.Ended...)
			for _, p := range a.Frame.Projectiles {
				path = append(path, p.Pos)
			}
			if len(path) > 0 && len(ends)+len(a.Frame.Projectiles) == 0 {
				gaps++
			}
		}
		a.fireAlong(geom.AimAlong(a.hitbox(b, torso).A.Add(geom.Vec3{Y: lead}).Sub(a.Frame.Eye)))
		s.run(1500 * ms)

		landed := received[*message.Landed](a)[0]
		results[landed.Result]++
		s.expect(len(ends) == 1 && ends[0].Target == landed.Target && ends[0].Point.Dist(landed.Point) < 0.001,
			"with a lead of %v m the client ended it as %+v, and the server as %+v", lead, ends, landed)
		last := path[len(path)-1]
		s.expect(gaps == 0 && last.X <= landed.Point.X && last.Dist(landed.Point) < 1.5,
			"with a lead of %v m it was missing from %d frames, and last drawn at %v for an end at %v", lead, gaps, last, landed.Point)
		s.expect(path[0].X < 1 && path[2].X > path[0].X+0.5, "it did not leave at once: %v", path[:3])
	}
	if results[weapons.Hit] == 0 || results[weapons.Wall] == 0 {
		t.Errorf("the rockets ended as %v", results)
	}
}
