package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// rubble is a closed 16 m room with stairs, a ledge, thin walls and triangles
// strewn at every angle. It is built from whole numbers, so it is the same
// level on every platform.
func rubble(t testing.TB) *level.Level {
	r := rand.New(rand.NewPCG(7, 7))
	cm := func(lo, hi int) float64 { return float64(lo+r.IntN(hi-lo)) / 100 }
	c := course{}.block(v(-8, -8, 0), v(8, 8, 9)).stairs(4, 0.25, 0.25).block(v(-8, 5, 0), v(-3, 8, 1))
	for range 6 {
		c = c.wall(v(cm(-800, 300), cm(200, 800), 0), v(cm(-800, 300), cm(200, 800), 0), cm(20, 130))
	}
	for range 60 {
		at := v(cm(-700, 300), cm(-800, -300), 0)
		corner := func() geom.Vec3 { return at.Add(v(cm(-120, 120), cm(-120, 120), cm(-30, 90))) }
		c = append(c, geom.Triangle{A: corner(), B: corner(), C: corner()})
	}
	return c.build(t)
}

// roam returns a player who changes its mind about twice a second.
func roam(seed uint64) func() Input {
	r := rand.New(rand.NewPCG(seed, 0))
	var in Input
	var turn geom.Angle
	return func() Input {
		in = in.Held()
		if r.IntN(32) == 0 {
			in = Input{Forward: int8(r.IntN(4)*85 - 128), Right: int8(r.IntN(3)*127 - 127), Buttons: Buttons(r.IntN(8) & r.IntN(8))}
			in.Aim = geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2}
			turn = geom.Angle(r.Uint32()) / 64 * geom.Angle(r.IntN(2))
		}
		in.Aim.Yaw += turn
		return in
	}
}

// canLeave reports whether some way of running and jumping gets the body 1 m away.
func canLeave(from runner) bool {
	for heading := 0.0; heading < 360; heading += 15 {
		for _, buttons := range []Buttons{0, Jump, Crouch, Jump | Crouch} {
			r := from
			in := toward(heading)
			in.Buttons = buttons
			r.hold(in, 1.5)
			if r.Pos.Dist(from.Pos) > 1 {
				return true
			}
		}
	}
	return false
}

func TestRoamingNeverSticksJittersOrLeaves(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	arena := level.Arena()
	for name, c := range map[string]struct {
		level *level.Level
		from  geom.Vec3
	}{"rubble": {rubble(t), v(0, 0, 0)}, "arena": {arena, arena.Spawns()[0].Pos}} {
		for _, rate := range []Rate{20, 64} {
			t.Run(fmt.Sprint(name, "/", rate), func(t *testing.T) {
				r := start(c.level, rate, c.from)
				next := roam(uint64(rate))
				for second := range 300 {
					for range rate {
						r.step(next())
						if depth := r.overlap(); depth > 0.005 || !c.level.Bounds().Grow(0.01).Overlaps(geom.BoxAt(r.Pos)) {
							t.Fatalf("second %d: at %v, %v m into the level", second, r.Pos, depth)
						}
					}
					if second%5 != 0 {
						continue
					}
					if !canLeave(*r) {
						t.Fatalf("second %d: stuck at %v", second, r.Pos)
					}
					idle := *r
					idle.hold(Input{}, 2.5)
					rest := idle.Body
					idle.hold(Input{}, 0.25)
					if idle.Body != rest || !rest.Grounded {
						t.Fatalf("second %d: left alone, %+v became %+v", second, rest, idle.Body)
					}
				}
			})
		}
	}
}

// TestGoldenTrace also runs under GOAMD64=v3 and WebAssembly. If a change to
// movement is meant, raise Revision and pin the new digest.
func TestGoldenTrace(t *testing.T) {
	const revision, want = 2, "da7168d549bb743ec1c419283e8359bb4eaa995908bb00210083f5ec6ccd6800"

	r := start(rubble(t), 64, v(0, 0, 0))
	next := roam(1)
	digest := sha256.New()
	r.env.Physics = Physics{TurnRate: 20, Covers: testCovers()}
	r.env.Solids = []Solid{{ID: 1, Capsule: geom.Upright(v(1, 1, 0), 0.35, 1.8)}}
	shape := Humanoid()
	precision := Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}
	for i := range 20000 {
		before := precision.Unpack(precision.Pack(r.Body))
		r.step(next())
		drawn := before.Lerp(precision.Unpack(precision.Pack(r.Body)), Fraction(i).Float())
		hitboxes := shape.Place(nil, drawn)
		ray := geom.Ray{Origin: v(0, 0, 5), Dir: geom.AimAlong(hitboxes[i%len(hitboxes)].A.Up(-5)).Dir()}
		toBody, _ := ray.Capsule(hitboxes[i%len(hitboxes)])
		toWall, _ := r.env.Level.Cast(ray, 100)
		b := r.Body
		for _, part := range []any{b.Pos, b.Vel, b.Facing, b.Aim, b.Crouch, b.Grounded, uint8(b.Riding), b.Own, hitboxes, toBody, toWall.Distance, toWall.Normal} {
			if err := binary.Write(digest, binary.LittleEndian, part); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want || Revision != revision {
		t.Errorf("revision %d gives %s; revision %d gave %s", Revision, got, revision, want)
	}
}

func BenchmarkWalkerStep(b *testing.B) {
	arena := level.Arena()
	r := start(arena, 64, arena.Spawns()[0].Pos)
	next := roam(1)
	for b.Loop() {
		r.step(next())
	}
}
