package ballistics

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

func TestAFlightFollowsTheClosedFormAtEveryRate(t *testing.T) {
	for name, c := range map[string]struct {
		projectile weapons.Projectile
		want       geom.Vec3
		tolerance  float64
	}{
		"gravity":        {weapons.Projectile{Gravity: 10}, geom.Vec3{X: 200, Z: -20}, 1e-9},
		"drag":           {weapons.Projectile{Drag: 0.5}, geom.Vec3{X: 200 * (1 - math.Exp(-1))}, 1},
		"straight first": {weapons.Projectile{Gravity: 10, Straight: 99}, geom.Vec3{X: 200, Z: -5}, 0.4},
	} {
		for _, rate := range []sim.Rate{20, 64, 128} {
			p := c.projectile
			p.Speed = 90
			p.Inherit = 0.5
			p.Lifetime = 2 * time.Second
			b := Launch(&p, geom.Vec3{}, Velocity(&p, geom.Aim{}, geom.Vec3{X: 20}), 1000*sim.OneTick+77, rate)
			for !b.Spent() {
				b = Step(&p, b, rate)
			}
			if b.Pos.Dist(c.want) > c.tolerance {
				t.Errorf("%s at %d ticks a second: ended at %v, want %v", name, rate, b.Pos, c.want)
			}
		}
	}
}

func TestSweep(t *testing.T) {
	tracer := newRange(t)
	aside, behindWall := standing(1, 10), standing(1, 20.5)
	aside.Pose.Pos.Y = 3
	for name, c := range map[string]struct {
		from, to, fuse float64 // the bullet's X
		scene          Scene
		want           weapons.Result
		distance       float64
	}{
		"a fast bullet":             {0, 50, 0, Scene{Bodies: []history.Body{standing(2, 15), standing(1, 10)}}, weapons.Hit, 9.82},
		"a fast target":             {9.9, 10.1, 0, Scene{Bodies: []history.Body{aside}, Moved: []geom.Vec3{{Y: 6}}}, weapons.Hit, 0.094},
		"a target that stood aside": {9.9, 10.1, 0, Scene{Bodies: []history.Body{aside}}, weapons.Miss, 0.2},
		"a fuse":                    {0, 50, 3, Scene{Bodies: []history.Body{aside}}, weapons.Hit, 8.7},
		"a fuse and a wall":         {0, 50, 3, Scene{Bodies: []history.Body{behindWall}}, weapons.Wall, 20},
		"cover":                     {0, 50, 0, Scene{Props: Props{Covers: []geom.Box{geom.BoxAt(geom.Vec3{X: 7}).Grow(2)}}}, weapons.Wall, 5},
	} {
		from := Bullet{Pos: geom.Vec3{X: c.from, Z: 1.1}}
		to := Bullet{Pos: geom.Vec3{X: c.to, Z: 1.1}, Time: sim.OneTick}
		if got := tracer.Sweep(&weapons.Projectile{Fuse: c.fuse}, from, to, &c.scene, shooter); got.Result != c.want || math.Abs(got.Distance/c.distance-1) > 0.02 {
			t.Errorf("%s: got %+v, want %v at %v", name, got, c.want, c.distance)
		}
	}
}

func TestBlast(t *testing.T) {
	tracer := newRange(t)
	splash := weapons.Splash{Radius: 10, Damage: 100, Lethal: 2}
	for x, want := range map[float64]int{19: weapons.Fatal, 15.9: weapons.Fatal, 12.82: 50, 7.9: 1, 7: 0, 20.5: 0} {
		body := standing(1, x)
		if got, _ := tracer.Blast(&splash, geom.Vec3{X: 18, Z: 1.1}, &body, &Scene{}); got != want && (got < want-1 || got > want+1 || want == 0) {
			t.Errorf("a body at %v takes %d, want %d", x, got, want)
		}
	}
}

func TestASweptBodyIsMetAllAlongItsWay(t *testing.T) {
	tracer := newRange(t)
	scene := &Scene{Bodies: []history.Body{standing(1, 10)}, SweptBy: []geom.Vec3{{Y: 4}}}
	for y, want := range map[float64]weapons.Result{-0.5: weapons.Miss, 0: weapons.Hit, 1: weapons.Hit, 2.5: weapons.Hit, 4: weapons.Hit, 4.5: weapons.Miss} {
		from := Bullet{Pos: geom.Vec3{Y: y, Z: 1.1}}
		to := Bullet{Pos: geom.Vec3{X: 15, Y: y, Z: 1.1}, Time: sim.OneTick}
		if got := tracer.Sweep(&weapons.Projectile{}, from, to, scene, shooter); got.Result != want || want == weapons.Hit && got.Hitbox != torso {
			t.Errorf("%v m along: got %+v, want %v", y, got, want)
		}
	}
}

func TestASweptCapsuleHasNoHoleInItsMiddle(t *testing.T) {
	pole := geom.Capsule{Segment: geom.Segment{A: geom.Vec3{X: 10}, B: geom.Vec3{X: 10, Z: 4}}, Radius: 0.1}
	move := geom.Vec3{Y: 4}
	for y, want := range map[float64]bool{-0.2: false, 2: true, 4.2: false} {
		d, hit := traceSweptCapsule(geom.Ray{Origin: geom.Vec3{Y: y, Z: 2}, Dir: geom.Vec3{X: 1}}, pole, move)
		if hit != want || hit && math.Abs(d-9.9) > 1e-9 {
			t.Errorf("%v m along: got %v after %v m", y, hit, d)
		}
	}
}

func TestFromCentreMeasuresToABodysPosition(t *testing.T) {
	tracer := newRange(t)
	splash := weapons.Splash{Radius: 10, Damage: 100, Lethal: 2}
	tracer.FromCentre = true
	for x, want := range map[float64]int{18: 70, 14: 50, 8.3: 0, 20.5: 0} { // the last is behind the wall
		body := standing(1, x)
		if got, _ := tracer.Blast(&splash, geom.Vec3{X: 18, Z: 3}, &body, &Scene{}); got != want {
			t.Errorf("a body at %v takes %d, want %d", x, got, want)
		}
	}

	scene := &Scene{Bodies: []history.Body{standing(1, 10)}}
	for height, want := range map[float64]float64{0.6: 9.2, 1.1: 9.82, 2: 15} { // by the fuse, by a touch, and over the head
		from := Bullet{Pos: geom.Vec3{Z: height}}
		to := Bullet{Pos: geom.Vec3{X: 15, Z: height}, Time: sim.OneTick}
		if got := tracer.Sweep(&weapons.Projectile{Fuse: 1}, from, to, scene, shooter); math.Abs(got.Distance-want) > 1e-6 || (got.Result == weapons.Hit) != (want < 15) {
			t.Errorf("at a height of %v: got %+v, want it to end at %v", height, got, want)
		}
	}
}

func TestNoBulletFliesBeyondItsReach(t *testing.T) {
	if rifle := weapontest.Rifle(); rifle.Reach(9) != rifle.Range {
		t.Errorf("a hitscan weapon reaches %v m", rifle.Reach(9))
	}
	r := rand.New(rand.NewPCG(1, 1))
	closest := 0.0
	for range 2000 {
		spec := weapons.Spec{Projectile: weapons.Projectile{
			Speed: 1 + 100*r.Float64(), Inherit: r.Float64(), Gravity: 10 * r.NormFloat64(), Drag: max(r.NormFloat64(), 0),
			Straight: max(20*r.NormFloat64(), 0), Lifetime: time.Duration(1+r.IntN(3000)) * time.Millisecond,
		}}
		p := &spec.Projectile
		aim := geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2}
		carrier := geom.Vec3{X: 20 * r.NormFloat64(), Z: 20 * r.NormFloat64()}
		b := Launch(p, geom.Vec3{}, Velocity(p, aim, carrier), 77, 64)
		for !b.Spent() {
			b = Step(p, b, 64)
		}
		closest = max(closest, b.Flown/spec.Reach(carrier.Len()))
		if closest > 1 {
			t.Fatalf("%+v flew %v m, and its reach is %v", *p, b.Flown, spec.Reach(carrier.Len()))
		}
	}
	if closest < 0.98 {
		t.Errorf("no bullet flew more than %v of its reach", closest)
	}
}
