package ballistics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

const (
	shooter          = 0
	head, torso, arm = 0, 1, 2 // hitboxes of sim.Humanoid
)

// newRange returns a tracer for humanoids, in a level that is a wall at X = 20.
func newRange(t *testing.T) *Tracer {
	wall := geom.Triangle{A: geom.Vec3{X: 20, Y: -50, Z: -10}, B: geom.Vec3{X: 20, Y: 50, Z: -10}, C: geom.Vec3{X: 20, Z: 50}}
	l, err := level.New([]geom.Triangle{wall}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return NewTracer(l, []sim.Kind{{Shape: sim.Humanoid()}})
}

// standing returns a body in its seventh life that faces +X.
func standing(id sim.BodyID, x float64) history.Body {
	status := sim.Status{Health: 100, Stint: sim.Stint{Life: 7}}
	return history.Body{ID: id, Looks: history.Looks{Status: status}, Pose: sim.Body{Pos: geom.Vec3{X: x}}.Pose()}
}

func alongX(height float64) geom.Ray {
	return geom.Ray{Origin: geom.Vec3{Z: height}, Dir: geom.Vec3{X: 1}}
}

func TestARayMeetsTheNearestOfACrowd(t *testing.T) {
	tracer := newRange(t)
	random := rand.New(rand.NewPCG(1, 1))
	hits := 0
	for range 300 {
		scene := &Scene{}
		for id := range sim.BodyID(20) {
			body := standing(id, float64(random.IntN(12))/4) // so that some coincide
			body.Pose.Pos.Y = float64(random.IntN(5)-2) / 4
			scene.Bodies = append(scene.Bodies, body)
		}
		ray := alongX(2 * random.Float64())
		want := weapons.Impact{Result: weapons.Miss, Distance: 100, Target: sim.Nobody}
		for i := range scene.Bodies {
			if alone := tracer.TraceBodies(ray, 100, &Scene{Bodies: scene.Bodies[i : i+1]}, shooter); alone.Distance < want.Distance {
				want = alone
			}
		}
		if got := tracer.TraceBodies(ray, 100, scene, shooter); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if want.Result == weapons.Hit {
			hits++
		}
	}
	if hits < 100 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestTrace(t *testing.T) {
	type bodies = []history.Body
	dead, crouched := standing(1, 5), standing(1, 10)
	dead.Health = 0
	crouched.Pose.Crouch = 1
	hit := func(id sim.BodyID, hitbox uint8, distance float64) weapons.Impact {
		return weapons.Impact{Result: weapons.Hit, Distance: distance, Target: id, Life: 7, Hitbox: hitbox}
	}
	wall := weapons.Impact{Result: weapons.Wall, Distance: 20, Target: sim.Nobody}
	fromAbove := geom.Ray{Origin: geom.Vec3{X: 10.01, Z: 5}, Dir: geom.Vec3{Z: -1}}
	fromTheLeft := geom.Ray{Origin: geom.Vec3{X: 10, Y: 5, Z: 1.4}, Dir: geom.Vec3{Y: -1}}

	tracer := newRange(t)
	for _, c := range []struct {
		name   string
		ray    geom.Ray
		reach  float64
		bodies bodies
		want   weapons.Impact
	}{
		{"the head", alongX(1.65), 100, bodies{standing(1, 10)}, hit(1, head, 9.895)},
		{"the torso", alongX(1.1), 100, bodies{standing(1, 10)}, hit(1, torso, 9.82)},
		{"the head shields the torso", fromAbove, 100, bodies{standing(1, 10)}, hit(1, head, 3.205)},
		{"an arm shields the torso", fromTheLeft, 100, bodies{standing(1, 10)}, hit(1, arm, 4.71)},
		{"the nearest body, wherever it is listed", alongX(1.1), 100, bodies{standing(1, 15), standing(2, 5), standing(3, 10)}, hit(2, torso, 4.82)},
		{"of two that it starts in, the first listed", alongX(1.1), 100, bodies{standing(2, 0.1), standing(1, 0)}, hit(2, torso, 0)},
		{"of two at one distance, the first listed", fromTheLeft, 100, bodies{standing(2, 10), standing(1, 10)}, hit(2, arm, 4.71)},
		{"over a crouching body", alongX(1.65), 100, bodies{crouched}, wall},
		{"a wall shields a body", alongX(1.1), 100, bodies{standing(1, 20.19)}, wall},
		{"but not what sticks through it", alongX(1.1), 100, bodies{standing(1, 20.17)}, hit(1, torso, 19.99)},
		{"through a dead body", alongX(1.1), 100, bodies{dead, standing(2, 10)}, hit(2, torso, 9.82)},
		{"out of the shooter", alongX(1.65), 100, bodies{standing(shooter, 0)}, wall},
		{"from inside another body", alongX(1.1), 100, bodies{standing(1, 0)}, hit(1, torso, 0)},
		{"not a body behind the shooter", alongX(1.1), 100, bodies{standing(1, -1)}, wall},
		{"just in range", alongX(1.1), 9.83, bodies{standing(1, 10)}, hit(1, torso, 9.82)},
		{"just out of range", alongX(1.1), 9.81, bodies{standing(1, 10)}, weapons.Impact{Result: weapons.Miss, Distance: 9.81, Target: sim.Nobody}},
	} {
		if diff := cmp.Diff(c.want, tracer.Trace(c.ray, c.reach, &Scene{Bodies: c.bodies}, shooter), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestAShotAtAnyHitboxOfAnyPoseFindsTheNearest(t *testing.T) {
	tracer := newRange(t)
	shape := sim.Humanoid()
	rapid.Check(t, func(t *rapid.T) {
		angle := func(name string) geom.Angle { return geom.Angle(rapid.Int32().Draw(t, name)) }
		body := standing(1, 0)
		body.Pose = sim.Body{
			Facing: geom.Euler{Yaw: angle("facing"), Roll: angle("roll")},
			Aim:    sim.LegalAim(geom.Aim{Yaw: angle("yaw"), Pitch: angle("pitch")}),
			Crouch: rapid.Float64Range(0, 1).Draw(t, "crouch"),
		}.Pose()
		capsules := shape.Place(nil, body.Pose)
		dir := geom.Aim{Yaw: angle("shot yaw"), Pitch: angle("shot pitch")}.Dir()
		ray := geom.Ray{Origin: rapid.SampledFrom(capsules).Draw(t, "hitbox").B.AddScaled(dir, -10), Dir: dir}

		want := math.Inf(1)
		for _, capsule := range capsules {
			if d, ok := ray.Capsule(capsule); ok {
				want = min(want, d)
			}
		}
		if got := tracer.Trace(ray, 100, &Scene{Bodies: []history.Body{body}}, shooter); got.Result != weapons.Hit || got.Distance != want {
			t.Fatalf("got %+v, want a hit at %v", got, want)
		}
	})
}

func TestFirstListedNamesTheFirstHitboxInLineAtTheNearestOnesDistance(t *testing.T) {
	tracer := newRange(t)
	scene := &Scene{Bodies: []history.Body{standing(1, 10)}}
	tracer.FirstListed = true
	for height, want := range map[float64]uint8{1.4: torso, 1.65: head} { // the lower goes through an arm first
		ray := geom.Ray{Origin: geom.Vec3{X: 10, Y: 5, Z: height}, Dir: geom.Vec3{Y: -1}}
		got := tracer.Trace(ray, 100, scene, shooter)
		nearest := newRange(t).Trace(ray, 100, scene, shooter)
		if got.Result != weapons.Hit || got.Hitbox != want || got.Distance != nearest.Distance || want == torso && nearest.Hitbox != arm {
			t.Errorf("at a height of %v: got %+v, and the nearest is %+v", height, got, nearest)
		}
	}
}

func TestGap(t *testing.T) {
	tracer := newRange(t)
	body := standing(1, 10)
	for name, c := range map[string]struct {
		from, to geom.Vec3
		want     float64
	}{
		"through the torso": {geom.Vec3{Z: 1.1}, geom.Vec3{X: 15, Z: 1.1}, 0},
		"over the head":     {geom.Vec3{Z: 2}, geom.Vec3{X: 15, Z: 2}, 0.205},
		"beside an arm":     {geom.Vec3{Y: 1, Z: 1.4}, geom.Vec3{X: 15, Y: 1, Z: 1.4}, 0.71},
		"stopping short":    {geom.Vec3{Z: 1.1}, geom.Vec3{X: 9, Z: 1.1}, 0.82},
		"of no length":      {geom.Vec3{X: 9, Z: 1.1}, geom.Vec3{X: 9, Z: 1.1}, 0.82},
	} {
		if got := tracer.Gap(geom.Segment{A: c.from, B: c.to}, &body); !(math.Abs(got-c.want) < 1e-6) {
			t.Errorf("%s: the gap is %v, want %v", name, got, c.want)
		}
	}
}

func TestTraceAllocatesNothing(t *testing.T) {
	tracer := newRange(t)
	scene := &Scene{Bodies: []history.Body{standing(1, 10)}}
	if allocs := testing.AllocsPerRun(10, func() { tracer.Trace(alongX(1.1), 100, scene, shooter) }); allocs != 0 {
		t.Errorf("%v allocations a shot", allocs)
	}
}
