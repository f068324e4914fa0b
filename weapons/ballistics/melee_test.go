package ballistics

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func knife() weapons.Spec {
	return weapons.Spec{Range: 2, Damage: 50, Melee: weapons.Melee{Arc: 70, Radius: 0.15}}
}

// around returns a body at a distance from the origin, some degrees to the left of +X.
func around(id sim.BodyID, distance, degrees float64) history.Body {
	body := standing(id, 0)
	body.Pose.Pos = geom.Aim{Yaw: geom.Degrees(degrees)}.Dir().Scale(distance)
	return body
}

func TestWhomASwingHits(t *testing.T) {
	type bodies = []history.Body
	tracer := tracerOf(t, concrete(floor()))
	for name, c := range map[string]struct {
		arc    float64
		height float64
		bodies bodies
		want   sim.BodyID
	}{
		"ahead":                  {70, 1.2, bodies{around(1, 1.5, 0)}, 1},
		"at the left end":        {70, 1.2, bodies{around(1, 1.5, 40)}, 1},
		"at the right end":       {70, 1.2, bodies{around(1, 1.5, -40)}, 1},
		"outside the arc":        {70, 1.2, bodies{around(1, 1.5, 60)}, sim.Nobody},
		"close behind":           {70, 1.2, bodies{around(1, 0.5, 180)}, sim.Nobody},
		"behind a full turn":     {360, 1.2, bodies{around(1, 1.5, 180)}, 1},
		"just in range":          {70, 1.2, bodies{around(1, 2.15, 20)}, 1},
		"just out of it":         {70, 1.2, bodies{around(1, 2.25, 0)}, sim.Nobody},
		"just over the head":     {70, 1.9, bodies{around(1, 1.5, 20)}, 1},
		"well over it":           {70, 2, bodies{around(1, 1.5, 20)}, sim.Nobody},
		"beside a stab":          {0, 1.2, bodies{around(1, 1.5, 10)}, 1},
		"wide of a stab":         {0, 1.2, bodies{around(1, 1.5, 20)}, sim.Nobody},
		"the one nearer the aim": {70, 1.2, bodies{around(1, 1, 38), around(2, 1.8, -15)}, 2},
		"not the one who swings": {70, 1.2, bodies{around(shooter, 0, 0)}, sim.Nobody},
	} {
		spec := knife()
		spec.Melee.Arc = c.arc
		outcome := tracer.Resolve(Shot{Weapon: &spec, Shooter: shooter, Ray: alongX(c.height)}, &Scene{Bodies: c.bodies})
		if outcome.Target != c.want || (len(outcome.Hits) == 1) != (c.want != sim.Nobody) {
			t.Errorf("%s: got %+v", name, outcome)
		}
	}
}

func TestASwingNeverHitsThroughAWall(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 3))
	walled := tracerOf(t, plywood(block(at(0.4, -9, 0), at(1, 9, 3))[:2]))
	open := tracerOf(t, concrete(floor()))
	inReach := 0
	for range 2000 {
		spec := knife()
		spec.Melee = weapons.Melee{Arc: 360 * rng.Float64(), Radius: 0.01 + rng.Float64()}
		body := standing(1, 0.76+rng.Float64())
		body.Pose.Pos.Y = 2*rng.Float64() - 1
		shot := Shot{Weapon: &spec, Shooter: shooter, Ray: geom.Ray{Origin: at(0, 0, 1.66), Dir: randomVec(rng, 1).Unit()}}
		scene := &Scene{Bodies: []history.Body{body}}
		inReach += len(open.Resolve(shot, scene).Hits)
		if outcome := walled.Resolve(shot, scene); len(outcome.Hits) > 0 {
			t.Fatalf("%+v along %v hits: %+v", spec.Melee, shot.Ray, outcome)
		}
	}
	if inReach < 500 {
		t.Errorf("only %d swings would have hit without the wall", inReach)
	}
}

func TestASwingHitsWhatShowsOverALowWall(t *testing.T) {
	spec := knife()
	tracer := tracerOf(t, concrete(block(at(0.5, -2, 0), at(0.6, 2, 1.55))))
	outcome := tracer.Resolve(Shot{Weapon: &spec, Ray: alongX(1.6)}, &Scene{Bodies: []history.Body{around(1, 1.5, 25)}})
	if outcome.Target != 1 || outcome.Hitbox != head {
		t.Errorf("got %+v", outcome)
	}
}

func TestASwingTakesWhomItIsMeantForFirst(t *testing.T) {
	const ally, enemy = 1, 2
	tracer := tracerOf(t, concrete(floor()))
	for name, c := range map[string]struct {
		damage, heal    int
		allyAt, enemyAt float64 // degrees
		want            sim.BodyID
	}{
		"an enemy before a nearer teammate":    {50, 0, -20, 35, enemy},
		"a teammate under the crosshair":       {50, 0, 0, 35, ally},
		"a teammate, with no enemy in the arc": {50, 0, -20, 90, ally},
		"healing, before a nearer enemy":       {0, 50, -35, 20, ally},
		"hurting and healing: the nearer":      {50, 50, -20, 35, ally},
	} {
		spec := knife()
		spec.Damage = c.damage
		spec.Heal = c.heal
		bodies := []history.Body{around(ally, 1.5, c.allyAt), around(enemy, 1.5, c.enemyAt)}
		bodies[0].Team = 1
		bodies[1].Team = 2
		if o := tracer.Resolve(Shot{Weapon: &spec, Shooter: shooter, Team: 1, Ray: alongX(1.2)}, &Scene{Bodies: bodies}); o.Target != c.want {
			t.Errorf("%s: it hit %d", name, o.Target)
		}
	}
}
