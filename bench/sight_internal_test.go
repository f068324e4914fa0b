package bench

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

func TestRememberedBlockersChangeNoAnswer(t *testing.T) {
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	graph := nav.Build(cfg.Level, nav.Agent{})
	random := rand.New(rand.NewPCG(1, 1))
	shape := &cfg.Game.Kinds[0].Shape
	rays := sightRays{level: cfg.Level.For(level.Sight)}
	seen := 0
	const pairs, steps = 60, 6
	for range pairs {
		var memory rayMemory
		camera := graph.Place(random.Uint64()).Up(1.6)
		pose := sim.Body{Pos: graph.Place(random.Uint64())}.Pose()
		for range steps {
			camera.Y += 0.2
			pose.Pos.X += 0.2
			rays.setScene(camera, nil, sim.EntityView{})
			_, visible := rays.look(shape, &pose, &memory)
			if exposed := rays.exposure(shape, &pose); visible != (exposed > 0) {
				t.Fatalf("from %v, %v of a body at %v shows, and look says %v", camera, exposed, pose.Pos, visible)
			}
			seen += count(visible)
		}
	}
	if seen < pairs/2 || seen > pairs*steps-pairs/2 {
		t.Errorf("%d looks saw a body, which tests little", seen)
	}
}

func TestRaysCoverTheSideOfACapsuleThatFacesTheCamera(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyWay := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
	}
	camera := geom.Vec3{X: 100}
	for _, end := range []geom.Vec3{{}, {Z: 0.6}, {X: 0.6}, {X: 0.3, Y: 0.3, Z: -0.2}} {
		capsule := geom.Capsule{Segment: geom.Segment{B: end}, Radius: 0.2}
		points := appendFacingPoints(nil, capsule, camera)
		for _, p := range points {
			if _, onAxis := (geom.Segment{A: p, B: p}).Closest(capsule.Segment); p.Dist(onAxis) > capsule.Radius+1e-9 {
				t.Fatalf("%v is outside the capsule to %v", p, end)
			}
		}
		for range 500 {
			within := end.Scale(random.Float64()).AddScaled(anyWay(), capsule.Radius)
			near := func(p geom.Vec3) bool { return math.Hypot(p.Y-within.Y, p.Z-within.Z) < 0.8*raySpacing }
			if !slices.ContainsFunc(points, near) {
				t.Fatalf("no ray passes near %v of the capsule to %v", within, end)
			}
		}
	}
}

func TestCoverHidesAndASliverShows(t *testing.T) {
	cfg := gametest.Deathmatch()
	shape := &cfg.Game.Kinds[0].Shape
	pose := sim.Body{Pos: geom.Vec3{X: 10, Z: 100}}.Pose() // above the level
	top := 0.0
	for _, hitbox := range shape.Place(nil, pose) {
		top = max(top, hitbox.Bounds().Max.Z)
	}
	rays := sightRays{level: cfg.Level.For(level.Sight)}
	for shows, want := range map[float64]bool{-0.01: false, 0.01: true} {
		cover := geom.Box{Min: geom.Vec3{X: 9, Y: -5}, Max: geom.Vec3{X: 9.2, Y: 5, Z: top - shows}}
		rays.setScene(geom.Vec3{Z: top}, []geom.Box{cover}, sim.EntityView{})
		if _, visible := rays.look(shape, &pose, new(rayMemory)); visible != want {
			t.Errorf("with %v m of it above the cover, visible is %v", shows, visible)
		}
	}
}

func TestAPhaseCostsRealTimeInVirtualTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const work = 2 * time.Millisecond
		cost := phaseCost{phase: room.SightPhase}
		spin := func() {
			for start := threadTime(); threadTime()-start < work; {
				continue
			}
		}
		cost.enter(room.RulesPhase)
		spin()
		if cost.spent != 0 {
			t.Errorf("another phase cost %v", cost.spent)
		}
		for range 5 {
			cost.enter(room.SightPhase)
			spin()
			cost.enter(room.PublishPhase)
		}
		if cost.spent < work {
			t.Errorf("five times %v of work cost %v", work, cost.spent)
		}
	})
}

func TestAHitOnAnUnsentBodyIsApartOnlyBehindAWall(t *testing.T) {
	const drawn, unsent = 1, 2
	wall := weapons.Segment{Impact: weapons.Impact{Result: weapons.Wall}}
	on := func(id sim.BodyID) weapons.Segment {
		return weapons.Segment{Impact: weapons.Impact{Result: weapons.Hit, Target: id}}
	}
	for name, c := range map[string]struct {
		bullet verdict.Bullet
		want   unsentHit
	}{
		"drawn, behind a wall":  {verdict.Bullet{Segments: []weapons.Segment{wall, on(drawn)}}, noUnsentHit},
		"unsent, behind a wall": {verdict.Bullet{Segments: []weapons.Segment{wall, on(unsent)}}, unsentBehindWall},
		"unsent, before a wall": {verdict.Bullet{Segments: []weapons.Segment{on(drawn), on(unsent), wall}}, unsentInTheOpen},
		"unsent, in the open":   {verdict.Bullet{Met: weapons.Hit, Body: unsent}, unsentInTheOpen},
	} {
		if got := findUnsentHit([]history.Body{{ID: drawn}}, &verdict.Verdict{Bullets: []verdict.Bullet{c.bullet}}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
