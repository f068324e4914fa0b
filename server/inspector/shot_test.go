package inspector

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func readFixture(t testing.TB) *match {
	t.Helper()
	m, err := readMatch(openFile(t, fixture))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func openShot(t *testing.T, m *match, number int64) *shot {
	t.Helper()
	s, err := m.shotOf(&m.shots[slices.IndexFunc(m.shots, func(e indexedVerdict) bool { return e.Number == number })])
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *scene) body(id sim.BodyID) *body {
	return &s.Bodies[slices.IndexFunc(s.Bodies, func(f body) bool { return f.ID == id })]
}

// drawnGap returns how far a target's line is from its marked hitbox.
func drawnGap(e *targetPoses) float64 {
	box := e.Rewound[*e.Hitbox]
	nearest := math.Inf(1)
	line := geom.Segment{A: geom.Vec3(e.Origin), B: geom.Vec3(e.End)}
	axis := geom.Segment{A: geom.Vec3(box.A), B: geom.Vec3(box.B)}
	for i := range 1001 {
		p := axis.A.Lerp(axis.B, float64(i)/1000)
		nearest = min(nearest, line.Nearest(p).Dist(p))
	}
	return nearest - box.Radius
}

func TestEachShotIsDrawnAsItWasJudged(t *testing.T) {
	m := readFixture(t)
	measured := 0
	for v, err := range m.Verdicts() {
		if err != nil {
			t.Fatal(err)
		}
		s := openShot(t, m, v.Number)
		for _, b := range v.Bodies {
			if b.ID != v.Shooter.Body && !slices.Equal(s.Scene.body(b.ID).Hitboxes, m.hitboxes(&b)) {
				t.Errorf("shot %d: body %d is not as it was tested", v.Number, b.ID)
			}
		}
		if off := geom.Vec3(s.Scene.body(v.Shooter.Body).Eye).Dist(geom.Vec3(s.Camera)); off > 0.02 || len(s.Scene.Bodies) != 3 {
			t.Errorf("shot %d: %d bodies, and the shooter's eye is %v m from its camera", v.Number, len(s.Scene.Bodies), off)
		}
		for i, b := range v.Bullets {
			if trail := s.Scene.Trails[i]; geom.Vec3(trail[0]).Dist(v.Origin) > 1e-6 || trail[len(trail)-1] != point(b.End) {
				t.Errorf("shot %d: the trail %v is not from %v to %v", v.Number, trail, v.Origin, b.End)
			}
		}
		if e := s.TargetPoses; e != nil && e.Close && e.Hitbox != nil {
			measured++
			if math.Abs(drawnGap(e)-v.Target.Gap) > 0.001 {
				t.Errorf("shot %d: the close-up has a gap of %v m, and the verdict %v", v.Number, drawnGap(e), v.Target.Gap)
			}
		}
	}
	if measured < 5 {
		t.Errorf("only %d shots have a close-up", measured)
	}
}

func TestWhatEachSortOfVerdictShows(t *testing.T) {
	m := readFixture(t)
	if s := openShot(t, m, 4); s.TargetPoses != nil && s.TargetPoses.Close {
		t.Error("a shot that passed 20 m off has a close-up")
	}
	if s := openShot(t, m, 5); s.TargetPoses.Close || len(s.Scene.Covers) != 1 || s.Scene.Covers[0] != boxOf(m.Props(&m.shots[4].Verdict, nil).Covers[0]) {
		t.Errorf("a shot into cover has %+v", s.Scene.Covers)
	}
	if s := openShot(t, m, 6); len(s.TargetPoses.Present) != 0 {
		t.Error("a body that was gone has a ghost")
	}
	if s := openShot(t, m, 8); len(s.Blasts) != 1 || s.Scene.body(*s.Victim).Name != hostile || s.Scene.Seconds <= s.Seconds {
		t.Errorf("a rocket has the blasts %v, at %v s", s.Blasts, s.Scene.Seconds)
	}
	if s := openShot(t, m, 11); s.Claimed == nil || !slices.Equal(s.Related, []int64{10}) || len(s.TargetPoses.Drawn) == 0 {
		t.Errorf("a claim is at %v, and related to %v", s.Claimed, s.Related)
	}
	if s := openShot(t, m, 13); s.Verdict.Result != verdict.Refused || s.TargetPoses != nil || s.Victim != nil || len(s.Scene.Aims) != 1 {
		t.Errorf("a refusal has %+v", s)
	}
}

func TestALegacyHitThatEndsOffItsHitboxIsMarked(t *testing.T) {
	m := readFixture(t)
	m.Legacy = true
	v, err := m.reread(&m.shots[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, swept := range []bool{false, true} {
		if e, err := m.targetPosesOf(v); err != nil || e.Swept != swept {
			t.Errorf("got %+v, %v", e, err)
		}
		v.TargetBody().Pose.Pos.X += 2
	}
}

func TestTheMatchHasTracersWhileBulletsFly(t *testing.T) {
	m := readFixture(t)
	trails := func(at sim.Time) []path {
		s, err := m.sceneAt(at)
		if err != nil || len(s.Bodies) != 3 {
			t.Fatalf("got %d bodies, %v", len(s.Bodies), err)
		}
		return s.Trails
	}
	fired := m.shots[0].Tick
	before := trails((fired - 1).Time())
	at := trails(fired.Time())
	after := trails((fired + 20).Time())
	if len(before) != 0 || len(at) != 1 || len(after) != 0 {
		t.Errorf("a rifle's tracers are %v, %v and %v", before, at, after)
	}

	rocket := &m.shots[7].Verdict
	b := rocket.Bullets[0]
	halfway := trails((rocket.Launched + b.Landed) / 2)[0]
	if flown := geom.Vec3(halfway[len(halfway)-1]).Dist(rocket.Origin) / b.Distance; math.Abs(flown-0.5) > 0.05 {
		t.Errorf("half way through its flight, a rocket has flown %v of its way", flown)
	}
}
