package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
)

// warren is a closed 12 m room full of what an eye or a leg could get into: poles, thin walls,
// low roofs, sloping roofs, a ramp and stairs. It is built from whole numbers.
func warren(t testing.TB) *level.Level {
	r := rand.New(rand.NewPCG(5, 5))
	cm := func(lo, hi int) float64 { return float64(lo+r.IntN(hi-lo)) / 100 }
	c := course{}.block(v(-6, -6, 0), v(6, 6, 6)).stairs(4, 0.25, 0.25).quad(v(-6, -3, 0), v(-3, -3, 0), v(-3, -6, 1.5), v(-6, -6, 1.5))
	for range 5 {
		at := v(cm(-550, 300), cm(100, 550), 0)
		c = c.block(at, at.Add(v(cm(2, 30), cm(2, 30), 3)))
		at = v(cm(-550, 300), cm(-550, -150), cm(50, 170))
		c = c.quad(at, at.Add(v(1.5, 0, 0)), at.Add(v(1.5, 1, 0.5)), at.Add(v(0, 1, 0.5)))
		at = v(cm(-550, 200), cm(150, 500), cm(50, 110))
		c = c.block(at, at.Add(v(cm(50, 150), cm(50, 100), 0.1)))
		at = v(cm(-550, 300), cm(-550, -150), 0)
		c = c.wall(at, at.Add(v(cm(-100, 100), cm(-100, 100), 0)), 3)
	}
	return c.build(t)
}

// shutters are a fast door and a fast lift that go through the middle of the warren.
func shutters() []Cover {
	return []Cover{
		{Box: geom.Box{Min: v(1, -3, 0), Max: v(1.05, -1, 2.5)}, Travel: v(0, 3, 0), Move: 300 * time.Millisecond, Wait: time.Second},
		{Box: geom.Box{Min: v(-3, -1, 0), Max: v(-1, 1, 0.2)}, Travel: v(0, 0, 3), Move: time.Second, Wait: time.Second},
	}
}

// fidget is roam for a player who also leans, lies down and flicks.
func fidget(seed uint64) func() Input {
	r := rand.New(rand.NewPCG(seed, 1))
	next := roam(seed)
	var stance Buttons
	return func() Input {
		if r.IntN(150) == 0 {
			stance = [...]Buttons{LeanLeft, LeanRight, LeanLeft | GameButton, LeanRight | GameButton, Prone, Prone, Prone | LeanLeft}[r.IntN(7)]
		}
		in := next()
		in.Buttons = in.Buttons&^Sprint | stance
		if r.IntN(12) == 0 {
			in.Aim.Yaw = geom.Angle(r.Uint32())
		}
		return in
	}
}

// hurried is a soldier whom the first game button makes three times as fast.
func hurried(proneHeight float64) Kind {
	return soldierKind(proneHeight, State{Button: GameButton, Held: true, Raise: time.Second / 4, Scales: []Scale{{Of: Speed, By: 3}}})
}

// gapAround returns the distance from a segment to the level, up to half a metre.
func gapAround(l *level.Level, from, to geom.Vec3) float64 {
	line := geom.Capsule{Segment: geom.Segment{A: from, B: to}}
	gap := 0.5
	for _, t := range l.Near(nil, line.Bounds().Grow(gap)) {
		gap = min(gap, line.Gap(t))
	}
	return gap
}

// eyeWatch checks the eyes that a client would draw between two steps, and counts how hard that was.
type eyeWatch struct {
	*soldier
	stopped, drawnBack, prone int
	caught                    bool // it has crawled off a ledge with no room to get up, and its legs are not clear yet
}

func (w *eyeWatch) check(from Body) error {
	const margin = 0.1 // that the docs promise

	shape := &w.kind.Shape
	if gap := gapAround(w.env.Level, shape.AxisEyeOf(w.Body), w.eye()); gap < margin {
		return fmt.Errorf("after the step, the way from its axis to its eye passes %.3f m from the level", gap)
	}
	for eighth := 1; eighth <= 8; eighth++ {
		at := (w.env.Tick - 1).Time() + Time(eighth)*OneTick/8
		axis := shape.AxisEyeOf(from).Lerp(shape.AxisEyeOf(w.Body), float64(eighth)/8)
		straight := shape.EyeOf(from).Lerp(w.eye(), float64(eighth)/8)
		eye := w.env.ClearEye(shape, axis, straight, at, 0)
		if eye != straight {
			w.drawnBack++
		}
		// A fast body's axis may itself cut a corner between two ticks. A lean must add nothing to that.
		least := min(margin, gapAround(w.env.Level, axis, axis)-0.002)
		if gap := gapAround(w.env.Level, axis, eye); gap < least || gap == 0 {
			return fmt.Errorf("%d eighths through the tick, the way to its eye passes %.3f m from the level", eighth, gap)
		}
		for i := range w.env.Covers {
			cover := CoverProp(i, w.env.Covers[i].At(w.env.Rate, at))
			crushes := cover.Contains(axis)
			if gap := cover.Nearest(eye).Dist(eye); !crushes && gap < min(margin, cover.Nearest(axis).Dist(axis)-0.002) {
				return fmt.Errorf("%d eighths through the tick, its eye is %.3f m from cover %d", eighth, gap, i)
			}
		}
	}
	return nil
}

// checkBody checks that the head is where the eye is, that no hitbox is beyond the reach, and that the legs are in the open.
func (w *eyeWatch) checkBody(from Body) error {
	shape := &w.kind.Shape
	level := w.Pose()
	level.Aim.Pitch = 0 // which nods the head about its neck
	if head := shape.Place(nil, level)[0]; head.Nearest(w.eye()).Dist(w.eye()) > 0.03 {
		return fmt.Errorf("its eye is at %.3f, and its head at %.3f", w.eye(), head)
	}
	for _, box := range shape.Place(nil, w.Pose()) {
		if far := max(box.A.Dist(w.Pos), box.B.Dist(w.Pos)) + box.Radius; far > shape.Reach() {
			return fmt.Errorf("a hitbox reaches %.3f m", far)
		}
	}
	if w.Prone > 0 && w.Crouch != 1 {
		return fmt.Errorf("it is prone from a crouch of %v", w.Crouch)
	}
	heels := w.Pos.Up(0.57 * shape.Height.Prone / 2).Add(w.Facing.Quat().Rotate(v(-1.49, 0, 0)))
	gap := gapAround(w.env.Level, w.eye(), heels)
	thickness := legsRadius * shape.Height.Prone / 2
	dropped := !w.Grounded || w.Pos.Z < from.Pos.Z-geom.Slop
	w.caught = w.Prone > 0 && gap < thickness && (w.caught || dropped)
	if w.Prone == 1 && !w.caught && len(w.env.Covers) == 0 && gap < 0.85*thickness {
		return fmt.Errorf("its legs are %.3f m from the level", gap)
	}
	return nil
}

func roamInStances(t *testing.T, s *soldier, seed uint64, seconds int) *eyeWatch {
	w := &eyeWatch{soldier: s}
	next := fidget(seed)
	for range seconds * int(s.env.Rate) {
		from := s.Body
		in := next()
		s.step(in)
		for _, err := range []error{w.check(from), w.checkBody(from)} {
			if err != nil {
				t.Fatalf("seed %d, tick %d: %v\nfrom %+v\nto   %+v", seed, s.env.Tick, err, from.Pack(), s.Pack())
			}
		}
		if s.Prone == 0 && in.Buttons.Has(LeanLeft) && s.Lean > from.Lean {
			w.stopped++
		}
		if s.Prone == 1 {
			w.prone++
		}
		if s.Pos.Z < s.env.Level.KillZ() {
			break
		}
	}
	return w
}

// For a longer search: go test ./sim -run TestTheEyeNeverEntersAWall -trials 2000
func TestTheEyeNeverEntersAWall(t *testing.T) {
	t.Parallel()
	arena := level.Arena()
	var total eyeWatch
	for name, c := range map[string]struct {
		level  *level.Level
		from   geom.Vec3
		covers []Cover
	}{
		"warren":            {warren(t), v(0, 0, 0), nil},
		"warren with props": {warren(t), v(0, 0, 0), shutters()},
		"rubble":            {rubble(t), v(0, 0, 0), nil},
		"arena":             {arena, arena.Spawns()[0].Pos, nil},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(max(*trials/20, 4)) {
				s := startSoldier(t, c.level, [...]Rate{20, 64}[seed%2], c.from, hurried([...]float64{0.7, 0.5}[seed/2%2]))
				s.env.Covers = c.covers
				w := roamInStances(t, s, seed, 45)
				total.stopped += w.stopped
				total.drawnBack += w.drawnBack
				total.prone += w.prone
			}
		})
	}
	t.Logf("a wall pushed a lean back in %d ticks, %d eyes were drawn back, and %d ticks were prone", total.stopped, total.drawnBack, total.prone)
	if total.stopped < 100 || total.drawnBack == 0 || total.prone < 1000 {
		t.Error("that is too few to show anything")
	}
}

func TestTheEyeNeverEntersAWallOfARealLevel(t *testing.T) {
	const path = "../../shared/levels/zdm2.glb"
	if _, err := os.Stat(path); err != nil || testing.Short() {
		t.Skip("the reference levels are absent, or too slow for a short run")
	}
	t.Parallel()
	l, err := importer.Load(path, 1)
	if err != nil {
		t.Fatal(err)
	}
	var floors []geom.Vec3
	for triangle := range l.Triangles() {
		pos := triangle.A.Add(triangle.B).Add(triangle.C).Scale(1.0 / 3)
		if triangle.Normal().Z > 0.9 && gapAround(l, pos.Up(0.45), pos.Up(1.6)) > 0.36 {
			floors = append(floors, pos.Up(0.05))
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(max(*trials/10, 4)) {
		roamInStances(t, startSoldier(t, l, 64, floors[r.IntN(len(floors))], hurried(0.7)), seed, 20)
	}
}

// It runs wherever TestGoldenTrace does.
func TestGoldenTraceOfStances(t *testing.T) {
	const want = "851db7debe95afaee689c3fe9a6f448513073791b3a7c9391125e924c489d6a9"

	kind := hurried(0.5)
	kind.States = append(kind.States, State{
		Button: Crouch, Held: true, Raise: time.Second / 3, Sights: AnyWeapon, Zoom: 2, Scales: []Scale{{Of: Speed, By: 0.6}, {Of: Spread, By: 0.3}},
	})
	s := startSoldier(t, warren(t), 64, v(0, 0, 0), kind)
	s.env.Covers = shutters()
	shape := &s.kind.Shape
	next := fidget(1)
	digest := sha256.New()
	for i := range 6000 {
		from := s.Body
		s.step(next())
		share := Fraction(i).Float()
		axis := shape.AxisEyeOf(from).Lerp(shape.AxisEyeOf(s.Body), share)
		eye := s.env.ClearEye(shape, axis, shape.EyeOf(from).Lerp(s.eye(), share), s.env.Tick.Time(), 0)
		spread, _ := kind.SpreadScales(&s.Effects)
		hitboxes := shape.Place(nil, from.Pose().Lerp(s.Pose(), share))
		for _, part := range []any{s.Pos, s.Vel, s.Facing, s.Crouch, s.Prone, s.Lean, s.Effects.Raised, eye, spread, hitboxes} {
			if err := binary.Write(digest, binary.LittleEndian, part); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkStances(b *testing.B) {
	for name, buttons := range map[string]Buttons{"upright": 0, "leaning": LeanLeft, "prone": Prone} {
		b.Run(name, func(b *testing.B) {
			arena := level.Arena()
			s := startSoldier(b, arena, 64, arena.Spawns()[0].Pos, soldierKind(0.7))
			next := roam(1)
			for b.Loop() {
				in := next()
				in.Buttons = buttons
				s.step(in)
			}
		})
	}
}
