package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// animated steps a body whose kind has stickShape and a roll on the first game button.
type animated struct {
	Body
	kind  Kind
	mover Mover
	env   *Env
}

func startAnimated(t *testing.T, l *level.Level, pos geom.Vec3, shape Shape) *animated {
	t.Helper()
	a := &animated{Body: Body{Pos: pos}, env: NewEnv(l, 64)}
	a.kind = Kind{Mover: DefaultWalker().Spec(), Shape: shape, States: []State{{Button: GameButton, Lasts: time.Second / 2}}}
	mover, err := Movers(nil).ForKind(&a.kind)
	if err != nil {
		t.Fatal(err)
	}
	a.mover = mover
	a.hold(Input{}, 64)
	return a
}

func onFlatGround(t *testing.T, shape Shape) *animated {
	t.Helper()
	floor, err := level.New([]geom.Triangle{{A: v(-300, -300, 0), B: v(300, -300, 0), C: v(0, 300, 0)}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return startAnimated(t, floor, v(0, 0, 0), shape)
}

func (a *animated) hold(in Input, ticks int) {
	for range ticks {
		a.env.Tick++
		a.Body = a.env.Step(a.mover, a.Body, in)
	}
}

func TestAStepPicksTheMotion(t *testing.T) {
	// Each motion has a clip of its own here, since a body stays in one that plays the same.
	shape := stickShape()
	c := shape.Character
	for motion, clip := range c.Plays[Standing] {
		c.Plays[Standing][motion] = uint8(len(c.Clips))
		c.Clips = append(c.Clips, c.Clips[clip])
	}
	for name, test := range map[string]struct {
		in    Input
		ticks int
		want  Motion
	}{
		"standing":            {Input{}, 20, Idle},
		"half a stick":        {Input{Forward: 60}, 20, Walking},
		"running":             {Input{Forward: FullAxis}, 20, Jogging},
		"diagonally":          {Input{Forward: FullAxis, Right: -FullAxis}, 20, Jogging},
		"sprinting":           {Input{Forward: FullAxis, Buttons: Sprint}, 20, Sprinting},
		"backwards":           {Input{Forward: -FullAxis}, 20, Backing},
		"left":                {Input{Right: -FullAxis}, 20, StrafingLeft},
		"right, with no clip": {Input{Right: FullAxis}, 20, Jogging},
		"jumping":             {Input{Buttons: Jump}, 10, Rising},
		"coming down":         {Input{Buttons: Jump}, 35, Falling},
		"in a state":          {Input{Forward: FullAxis, Buttons: GameButton}, 20, FirstStateMotion},
		"after the state":     {Input{Forward: FullAxis, Buttons: GameButton}, 40, Jogging},
	} {
		a := onFlatGround(t, shape)
		test.in.Aim.Yaw = geom.Degrees(130)
		a.hold(test.in, test.ticks)
		if a.Animation.Motion != test.want {
			t.Errorf("%s: the motion is %d, want %d", name, a.Animation.Motion, test.want)
		}
	}
}

// rail is a game's own mover that knows nothing of the ground.
type rail struct{}

func (rail) Step(b Body, in Input, env *Env) Body {
	b.Vel = v(5*float64(in.Forward)/FullAxis, 0, float64(in.Up)/FullAxis)
	b.Pos = b.Pos.AddScaled(b.Vel, env.Dt)
	return b
}

func TestABodyThatItsOwnMoverKeepsLevelDoesNotFall(t *testing.T) {
	for want, in := range map[Motion]Input{Idle: {}, Jogging: {Forward: FullAxis}, Falling: {Up: -FullAxis}} {
		a := onFlatGround(t, stickShape())
		a.Body = Body{}
		a.kind.Mover = MoverSpec{Name: "rail"}
		mover, err := Movers{"rail": func([]float64) (Mover, error) { return rail{}, nil }}.ForKind(&a.kind)
		if err != nil {
			t.Fatal(err)
		}
		a.mover = mover
		a.hold(in, 20)
		if a.Animation.Motion != want {
			t.Errorf("with %+v the motion is %d, want %d", in, a.Animation.Motion, want)
		}
	}
}

func TestTheStrideAdvancesByDistance(t *testing.T) {
	for _, axis := range []int8{40, FullAxis} {
		a := onFlatGround(t, stickShape())
		a.hold(Input{Forward: axis}, 32)
		before := a.Body
		a.hold(Input{Forward: axis}, 32)
		cycles := float64((a.Animation.Stride-before.Animation.Stride)%StrideSteps) / StrideSteps
		near(t, "the metres of a cycle", a.Pos.Dist(before.Pos)/cycles, 4, 0.15)
	}
}

func TestABodyWithoutACharacterHasNoAnimation(t *testing.T) {
	a := onFlatGround(t, Humanoid())
	a.hold(Input{Forward: FullAxis}, 20)
	if dead := a.kind.Shape.StepDead(a.Body); dead != a.Body || a.Animation != (Animation{}) {
		t.Errorf("it has %+v, and dead %+v", a.Animation, dead.Animation)
	}
}

func TestADeathFadesInAndPlaysOnce(t *testing.T) {
	a := onFlatGround(t, stickShape())
	a.hold(Input{Forward: FullAxis}, 20)
	layersAfter := func(ticks int) []Layer {
		for range ticks {
			a.Body = a.kind.Shape.StepDead(a.Body)
		}
		return a.kind.Shape.Character.AppendLayers(nil, new(a.Pose()))
	}
	if got := layersAfter(5); len(got) != 2 || got[0] != (Layer{deathClip, 4.0 / 64, 0.5}) || got[1].Clip != runClip {
		t.Errorf("halfway through the fade it plays %v", got)
	}
	if got := layersAfter(200); !slices.Equal(got, []Layer{{deathClip, 1, 1}}) {
		t.Errorf("in the end it plays %v", got)
	}
}

// drawnBetween returns the pose between two published ticks, as history blends them.
func drawnBetween(from, to Body, first, last Tick, fraction float64) Pose {
	precision := Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}
	pose := precision.Unpack(precision.Pack(from)).Lerp(precision.Unpack(precision.Pack(to)), fraction)
	new(from.Animation.Published(first)).Between(&pose.Animation, new(to.Animation.Published(last)), first, last, fraction)
	return pose
}

func TestJointsNeverJumpAtAnyPublishRate(t *testing.T) {
	for _, every := range []Tick{1, 2, 6} {
		a := onFlatGround(t, stickShape())
		next := roam(3)
		var foot geom.Vec3
		for frame := range 600 {
			from := a.Body
			for range every {
				in := next()
				in.Aim = geom.Aim{}
				a.hold(in, 1)
			}
			for i := range 8 * every {
				pose := drawnBetween(from, a.Body, a.env.Tick-every, a.env.Tick, float64(i)/float64(8*every))
				now := a.kind.Shape.Place(nil, pose)[1].B.Sub(pose.Pos)
				if frame > 0 && now.Dist(foot) > 0.08 {
					t.Fatalf("every %d ticks: the foot moves %.2f m in an eighth of a tick, at %+v", every, now.Dist(foot), pose.Animation)
				}
				foot = now
			}
		}
	}
}

// It runs wherever TestGoldenTrace does.
func TestGoldenTraceOfACharacter(t *testing.T) {
	const want = "4b99924b675897782d4e723304670a8c82781974062e993c4f3da05cc92eadaf"

	a := startAnimated(t, rubble(t), v(0, 0, 0), stickShape())
	next := roam(2)
	digest := sha256.New()
	var seen [Motions]bool
	for i := range 6000 {
		from := a.Body
		in := next()
		if i%500 == 0 {
			in.Buttons |= GameButton
		}
		a.hold(in, 1)
		seen[a.Animation.Motion] = true
		pose := drawnBetween(from, a.Body, a.env.Tick-1, a.env.Tick, Fraction(i).Float())
		pose.Lean = float64(i%3) - 1
		pose.Prone = float64(pose.Crouch * float64(float64(i%4)/3))
		shape := &a.kind.Shape
		for _, part := range []any{a.Animation, pose.Animation, shape.AppendJoints(nil, &pose), shape.Place(nil, pose)} {
			if err := binary.Write(digest, binary.LittleEndian, part); err != nil {
				t.Fatal(err)
			}
		}
	}
	if !seen[Jogging] || !seen[StrafingLeft] || !seen[Rising] || !seen[FirstStateMotion] {
		t.Errorf("the trace has only the motions %v", seen)
	}
	if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
