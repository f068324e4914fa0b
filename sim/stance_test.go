package sim

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// soldier steps a default person who can lean and lie down.
type soldier struct {
	Body
	kind  Kind
	mover Mover
	env   *Env
}

func soldierKind(proneHeight float64, states ...State) Kind {
	walker := DefaultWalker()
	walker.Prone = DefaultLying(&walker)
	walker.Prone.Height = proneHeight
	kind := Kind{Mover: walker.Spec(), Shape: Humanoid(), States: states, Leaning: Leaning{Time: 0.2, Slowdown: 0.25}}
	kind.Shape.LeanReach = 0.4
	kind.Shape.LieDown(proneHeight, proneHeight/2)
	return kind
}

func startSoldier(t testing.TB, l *level.Level, rate Rate, pos geom.Vec3, kind Kind) *soldier {
	t.Helper()
	s := &soldier{Body: Body{Pos: pos}, kind: kind, env: NewEnv(l, rate)}
	mover, err := Movers{"wrapper": func([]float64) (Mover, error) { return wrapper{}, nil }}.ForKind(&s.kind)
	if err != nil {
		t.Fatal(err)
	}
	s.mover = mover
	s.hold(Input{}, 0.5)
	return s
}

func soldierOn(t testing.TB, c course, states ...State) *soldier {
	t.Helper()
	return startSoldier(t, c.build(t), 64, v(0, 0, 0), soldierKind(0.7, states...))
}

type wrapper struct{}

func (wrapper) Step(b Body, in Input, env *Env) Body { return env.Walk(b, in) }

func (s *soldier) step(in Input) {
	s.env.Tick++
	s.Body = s.env.Step(s.mover, s.Body, in)
}

func (s *soldier) hold(in Input, seconds float64) {
	for range int(seconds * float64(s.env.Rate)) {
		s.step(in)
	}
}

// secondsUntil returns for how long an input must be held until something is so, up to 10 s.
func (s *soldier) secondsUntil(in Input, done func() bool) (seconds float64) {
	for ; !done() && seconds < 10; seconds += s.env.Dt {
		s.step(in)
	}
	return seconds
}

func (s *soldier) eye() geom.Vec3 { return s.kind.Shape.EyeOf(s.Body) }

// hidden returns how deep the deepest hitbox of a part is in the level.
func (s *soldier) hidden(part string) (depth float64) {
	for i, box := range s.kind.Shape.Place(nil, s.Pose()) {
		for _, t := range s.env.Level.Near(nil, box.Bounds()) {
			if s.kind.Shape.Hitboxes[i].Part == part {
				depth = max(depth, -box.Gap(t))
			}
		}
	}
	return depth
}

func crawl(degrees float64) Input {
	in := toward(degrees)
	in.Buttons = Prone
	return in
}

func TestGoingProneKeepsItsTimesAtEveryTickRate(t *testing.T) {
	for _, rate := range []Rate{20, 64, 128} {
		s := startSoldier(t, floor().build(t), rate, v(0, 0, 0), soldierKind(0.7))
		near(t, "to a crouch", s.secondsUntil(Input{Buttons: Prone}, func() bool { return s.Crouch == 1 }), 0.125, s.env.Dt)
		near(t, "from there to prone", s.secondsUntil(Input{Buttons: Prone}, func() bool { return s.Prone == 1 }), 0.4, 1.1*s.env.Dt)
		nearPoint(t, "the eye", s.eye(), v(0, 0, 0.35))
		s.hold(crawl(0), 1)
		near(t, "the crawl", s.Vel.Len(), 1.125, 0.01)
		near(t, "back to a crouch", s.secondsUntil(Input{}, func() bool { return s.Prone == 0 }), 0.4, 1.1*s.env.Dt)
		near(t, "the crouch then", s.Crouch, 1, 0)
	}
}

func TestStancesNeedAsking(t *testing.T) {
	s := startSoldier(t, floor().build(t), 64, v(0, 0, 0), Kind{Mover: DefaultWalker().Spec(), Shape: Humanoid()})
	s.hold(Input{Buttons: Prone | LeanLeft}, 1)
	near(t, "lowered", s.Lowered(), 0, 0)
	near(t, "lean", s.Lean, 0, 0)
}

func TestAMoverThatWrapsTheWalkerHasItsStances(t *testing.T) {
	kind := soldierKind(0.7)
	kind.Movement = kind.Mover.Numbers
	kind.Mover = MoverSpec{Name: "wrapper"}
	s := startSoldier(t, floor().build(t), 64, v(0, 0, 0), kind)
	s.hold(Input{Buttons: LeanRight}, 0.25)
	nearPoint(t, "the leaning eye", s.eye(), v(0, -0.4, 1.66))
	s.hold(Input{Buttons: Prone | LeanRight}, 1)
	nearPoint(t, "the prone eye", s.eye(), v(0, 0, 0.35))
}

func TestAProneBodyCannotJumpOrSpin(t *testing.T) {
	s := soldierOn(t, floor())
	s.hold(Input{Buttons: Prone}, 1)
	s.hold(Input{Buttons: Prone | Jump, Aim: geom.Aim{Yaw: geom.Degrees(170)}}, 0.5)
	near(t, "its height", s.Pos.Z, 0, 0.002)
	near(t, "its aim", s.Aim.Yaw.Degrees(), 170, 0.01)
	near(t, "its facing", s.Facing.Yaw.Degrees(), 60, 0.1)
}

func TestAProneBodyCrawlsUnderACeilingAndStaysDownThere(t *testing.T) {
	for _, height := range []float64{0.7, 0.45} {
		l := floor().block(v(2, -5, height+0.05), v(5, 5, 3)).build(t)
		s := startSoldier(t, l, 64, v(0, 0, 0), soldierKind(height))
		s.secondsUntil(crawl(0), func() bool { return s.Pos.X > 3.5 })
		s.hold(Input{Buttons: Jump}, 1)
		if s.Pos.X < 3.5 || s.Prone < 0.8 || s.eye().Z > height-0.1 {
			t.Errorf("%v m high: at %v, prone by %v", height, s.Pos, s.Prone)
		}
		s.hold(toward(0), 3)
		near(t, "lowered, once it is out", s.Lowered(), 0, 0)
	}
}

func TestANarrowProneBodyGetsUpBesideAWallButNotInASlot(t *testing.T) {
	l := floor().block(v(2, 0.28, 0), v(9, 5, 3)).block(v(2, -5, 0), v(5, -0.28, 3)).build(t)
	s := startSoldier(t, l, 64, v(0, 0, 0), soldierKind(0.5))
	s.secondsUntil(crawl(0), func() bool { return s.Pos.X > 3.5 })
	s.hold(Input{}, 1)
	if s.Pos.X < 3.5 || s.Prone == 0 {
		t.Errorf("in the slot it is at %v, prone by %v", s.Pos, s.Prone)
	}
	s.secondsUntil(crawl(0), func() bool { return s.Pos.X > 7 })
	s.hold(Input{}, 1)
	near(t, "lowered", s.Lowered(), 0, 0)
	near(t, "its side", s.Pos.Y+0.35, 0.28, 0.005)
}

func TestLegsStayOutOfWalls(t *testing.T) {
	behind := floor().wall(v(-2.5, -9, 0), v(-2.5, 9, 0), 3)
	s := soldierOn(t, behind)
	s.hold(Input{Buttons: Prone, Forward: -FullAxis}, 4)
	near(t, "where backing stops", s.Pos.X, -2.5+1.656, 0.06)

	s = soldierOn(t, floor().wall(v(-9, 0.8, 0), v(9, 0.8, 0), 3))
	s.hold(Input{Buttons: Prone}, 1)
	s.hold(Input{Buttons: Prone, Aim: geom.Aim{Yaw: -geom.QuarterTurn}}, 2)
	near(t, "where turning stops", s.Facing.Yaw.Degrees(), -25, 2)
	near(t, "the legs in the wall", s.hidden("legs"), 0, 0.07)

	s = soldierOn(t, floor().wall(v(-0.4, -9, 0), v(-0.4, 9, 0), 3))
	s.hold(Input{Buttons: Prone}, 2)
	if s.Prone != 1 || s.Facing.Yaw.Abs().Degrees() < 75 {
		t.Errorf("with its back to a wall it is prone by %v, and faces %v°", s.Prone, s.Facing.Yaw.Degrees())
	}

	s = soldierOn(t, course{}.block(v(-0.7, -0.7, 0), v(0.7, 0.7, 3)))
	s.hold(Input{Buttons: Prone}, 2)
	near(t, "lowered, in a closet", s.Lowered(), 1, 0)
}

func TestAProneBodyLiesAlongSlopesAndStairs(t *testing.T) {
	for name, c := range map[string]struct {
		course  course
		degrees float64
	}{"a ramp": {floor().ramp(1, 30), 30}, "a steep ramp": {floor().ramp(1, 44), 44}, "stairs": {floor().stairs(1, 0.18, 0.45), 22}} {
		s := soldierOn(t, c.course)
		s.secondsUntil(crawl(0), func() bool { return s.Pos.X > 3.5 })
		near(t, name+": the pitch uphill", s.Facing.Pitch.Degrees(), c.degrees, 9)
		s.hold(Input{}, 1)
		s.secondsUntil(toward(180), func() bool { return s.Pos.X < 2.4 })
		s.hold(Input{Buttons: Prone, Aim: toward(180).Aim}, 1.5)
		near(t, name+": prone", s.Prone, 1, 0)
		near(t, name+": the pitch downhill", s.Facing.Pitch.Degrees(), -c.degrees, 9)
		s.hold(crawl(180), 4)
		if s.Pos.X > -1 || s.Prone != 1 || s.Facing.Pitch.Abs().Degrees() > 3.1 {
			t.Errorf("%s: it has crawled down to %v, prone by %v and pitched by %v°", name, s.Pos, s.Prone, s.Facing.Pitch.Degrees())
		}
	}
}

func TestAProneBodyCrawlsOffAndOntoLedges(t *testing.T) {
	for _, height := range []float64{0.1, 0.3, 0.45, 0.8, 3} {
		s := startSoldier(t, floor().block(v(-5, -5, 0), v(2, 5, height)).build(t), 64, v(0, 0, height), soldierKind(0.7))
		s.hold(Input{Buttons: Prone}, 1)
		s.secondsUntil(crawl(0), func() bool { return s.Prone < 1 || s.Pos.X > 4 })
		if height == 0.1 && s.Prone < 1 {
			t.Errorf("a kerb makes it get up at %v", s.Pos)
		}
		s.hold(crawl(0), 4)
		if s.Pos.X < 5 || s.Prone != 1 {
			t.Errorf("off %v m: it is at %v, prone by %v", height, s.Pos, s.Prone)
		}
		s.hold(crawl(180), 9)
		if climbed := s.Pos.X < 0; climbed != (height <= 0.45) {
			t.Errorf("onto %v m: it is at %v", height, s.Pos)
		}
	}
}

func TestAProneBodyRidesALift(t *testing.T) {
	s := startSoldier(t, floor().build(t), 64, v(0, 0, 1), soldierKind(0.7))
	s.Pos.Z = 0.3
	s.Grounded = false
	s.env.Covers = []Cover{{Box: geom.Box{Min: v(-3, -3, 0), Max: v(3, 3, 0.2)}, Travel: v(2, 0, 3), Move: time.Second, Wait: 2 * time.Second}}
	s.hold(Input{Buttons: Prone}, 1)
	for range 6 * 64 {
		s.step(Input{Buttons: Prone})
		lift := s.env.Covers[0].At(64, s.env.Tick.Time())
		if s.Prone != 1 || s.Pos.Dist(lift.Max.Sub(v(3, 3, 0))) > 0.02 {
			t.Fatalf("tick %d: at %v, prone by %v, on a lift up to %v", s.env.Tick, s.Pos, s.Prone, lift.Max)
		}
	}
}

func TestWaterAndLaddersKeepABodyUp(t *testing.T) {
	in := func(volume level.Volume, top float64) *soldier {
		volume.Hull = level.BoxHull(geom.Box{Min: v(1, -5, 0), Max: v(20, 5, top)})
		l, err := level.NewWith(level.Content{Triangles: floor(), Volumes: []level.Volume{volume}})
		if err != nil {
			t.Fatal(err)
		}
		s := startSoldier(t, l, 64, v(0, 0, 0), soldierKind(0.7))
		s.hold(Input{Buttons: Prone}, 1)
		s.hold(crawl(0), 3)
		return s
	}
	near(t, "lowered in a puddle", in(level.Volume{Swim: 3}, 0.2).Lowered(), 2, 0)
	near(t, "lowered in a ford", in(level.Volume{Swim: 3}, 0.6).Lowered(), 0, 0)
	near(t, "the height of one that crawls at a ladder", in(level.Volume{Climb: 3}, 9).Pos.Z, 0, 0.002)
}

func TestStatesForceNeedAndForbidStances(t *testing.T) {
	s := soldierOn(t, floor(),
		State{Button: GameButton, Lasts: time.Second, Prone: true},
		State{Button: GameButton << 1, Held: true, When: WhenProne},
		State{Button: GameButton << 2, Held: true, Disables: GoingProne | LeaningAside},
	)
	s.hold(Input{Buttons: GameButton << 1}, 0.1)
	near(t, "the states while standing", float64(s.Effects.States()), 0, 0)
	s.hold(Input{Buttons: GameButton | GameButton<<1}, 0.8)
	near(t, "the states once it is forced down", float64(s.Effects.States()), 3, 0)
	s.Effects.SetStun(64)
	s.hold(Input{Buttons: Prone}, 0.9)
	near(t, "prone while stunned", s.Prone, 1, 0)
	s.hold(Input{Buttons: Prone | LeanLeft | GameButton<<2}, 1)
	nearPoint(t, "the eye with both forbidden", s.eye(), v(0, 0, 1.66))
}

func TestALeanTakesItsTimeSlowsAndStopsAtAWall(t *testing.T) {
	s := soldierOn(t, floor().wall(v(-2, 0.4, 0), v(2, 0.4, 0), 3))
	near(t, "the time", s.secondsUntil(Input{Buttons: LeanRight}, func() bool { return s.Lean == 1 }), 0.2, s.env.Dt)
	s.hold(Input{Buttons: LeanLeft}, 1)
	near(t, "the eye at the wall", s.eye().Y, 0.4-0.1575, 0.007)
	s.hold(Input{Buttons: LeanLeft, Forward: FullAxis}, 2)
	nearPoint(t, "the eye past the wall", s.eye().Sub(s.Pos), v(0, 0.4, 1.66))
	near(t, "the speed", s.Vel.Len(), 5.5*0.75, 0.01)
	s.hold(Input{Buttons: LeanLeft | Sprint, Forward: FullAxis}, 0.3)
	near(t, "the lean in a sprint", s.Lean, 0, 0)
}

func TestAFlickDoesNotTakeTheEyeAcrossACorner(t *testing.T) {
	kind := soldierKind(0.7)
	kind.Shape.LeanReach = 0.8
	s := startSoldier(t, floor().block(v(0.26, 0.26, 0), v(3, 3, 3)).build(t), 64, v(0, 0, 0), kind)
	s.hold(Input{Buttons: LeanLeft}, 1)
	from := s.eye()
	s.step(Input{Buttons: LeanLeft, Aim: geom.Aim{Yaw: -geom.QuarterTurn}})
	between := from.Lerp(s.eye(), 0.5)
	nearPoint(t, "the straight way, which is inside the wall,", between, v(0.4, 0.4, 1.66))
	eye := s.env.ClearEye(&kind.Shape, v(0, 0, 1.66), between, s.env.Tick.Time(), 0)
	near(t, "the eye's distance from the corner", eye.Dist(v(0.26, 0.26, 1.66)), 0.105, 0.002)
	near(t, "its X", eye.X, 0.186, 0.002)
}

func TestStancesAllocateNothing(t *testing.T) {
	s := soldierOn(t, floor().ramp(0.5, 20))
	s.env.Covers = testCovers()
	play := func() {
		s.hold(Input{Buttons: LeanLeft}, 1)
		s.env.ClearEye(&s.kind.Shape, s.kind.Shape.AxisEyeOf(s.Body), s.eye(), s.env.Tick.Time(), 0)
		s.hold(Input{Buttons: Prone}, 0.7)
	}
	play()
	if allocs := testing.AllocsPerRun(10, play); allocs != 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}

func TestACharacterKeepsItsHeadOverItsPlaceWhenProne(t *testing.T) {
	shape := stickShape()
	for yaw := 0.0; yaw < 360; yaw += 20 {
		pose := Pose{Pos: v(1, 2, 3), Crouch: 1, Prone: 1, Aim: geom.Aim{Yaw: geom.Degrees(yaw), Pitch: geom.Degrees(40)}}
		pose.Facing = geom.Euler{Yaw: geom.Degrees(10), Pitch: geom.Degrees(-30)}.Quat()
		shape.Character.Clips[deathClip].Unbent = false
		head := shape.Place(nil, pose)[0].A
		near(t, "the head's distance", head.Sub(pose.Pos).Flat().Len(), 0, 1e-9)
		near(t, "its height", head.Z, 3.7, 0.02)
	}
	near(t, "a twist", math.Abs(proneTwist(geom.Degrees(-100)).Degrees()), 45, 1e-6)
}
