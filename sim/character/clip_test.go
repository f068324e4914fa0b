package character

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestClipsAreGuessedByName(t *testing.T) {
	for _, c := range []struct {
		names string
		want  map[string]string
	}{
		{"Sitting_Idle,Jump_Idle,Lie_Idle,Crouch_Fwd,Run_Start,Turn Left", map[string]string{"jump": "Jump_Idle", "crouch_walk": "Crouch_Fwd"}},
		{"Armature|Idle_Talking,Armature|Idle,Armature|Run|Base Layer", map[string]string{"idle": "Armature|Idle", "run": "Armature|Run|Base Layer"}},
		{"Walking Backwards,Run Backward,Left Strafe Walking,Left Strafe,Run Forward Right,Rifle Run",
			map[string]string{"back": "Run Backward", "left": "Left Strafe", "run": "Rifle Run"}},
		{"Crouch To Stand,Crouching Idle,CrouchWalk,Crouch Walk Back,Prone Idle,Prone Forward,Prone Death",
			map[string]string{"crouch": "Crouching Idle", "crouch_walk": "CrouchWalk", "prone": "Prone Idle", "crawl": "Prone Forward"}},
		{"Jump_Start,Jump_Land,Jump_Loop,Falling Idle,Falling Back Death,Death_Pose,Dying",
			map[string]string{"jump": "Jump_Loop", "fall": "Falling Idle", "death": "Dying"}},
		{"Pistol_Aim_Up,Pistol_Aim_Neutral,Rifle Aiming Idle,Aim_Down", map[string]string{"aim": "Rifle Aiming Idle"}},
		{"MM_Idle,MF_Run_Fwd,MF_Walk_Fwd,MM_Fall_Loop", map[string]string{"idle": "MM_Idle", "run": "MF_Run_Fwd", "walk": "MF_Walk_Fwd", "fall": "MM_Fall_Loop"}},
		{"idleloop,jogfwdloop,crouchidleloop,runningbackwards,aimrifle,jumpland,runestone",
			map[string]string{"idle": "idleloop", "run": "jogfwdloop", "crouch": "crouchidleloop", "back": "runningbackwards", "aim": "aimrifle"}},
		{"IDLE01,runforward,Run_RM,swimming,ladder-climb", map[string]string{"idle": "IDLE01", "run": "runforward", "swim": "swimming", "climb": "ladder-climb"}},
	} {
		var clips []*clip
		for name := range strings.SplitSeq(c.names, ",") {
			clips = append(clips, &clip{name: name, words: clipWords(name)})
		}
		got := map[string]string{}
		for _, rule := range clipRules {
			if best := rule.best(clips); best != nil {
				got[rule.key] = best.name
			}
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v", c.names, got)
		}
	}
}

func TestSamplersInterpolateAsGLTFSays(t *testing.T) {
	c := channel{times: []float64{1, 3}, values: [][4]float64{{10}, {20}}}
	near(t, "before the first key", c.at(0)[0], 10, 0)
	near(t, "after the last", c.at(9)[0], 20, 0)
	near(t, "linear", c.at(1.5)[0], 12.5, 0)
	c.interpolation = stepped
	near(t, "a step", c.at(2.9)[0], 10, 0)

	// t³ from 1 to 3, which a cubic spline follows exactly.
	c = channel{interpolation: cubicSpline, times: []float64{1, 3}, values: [][4]float64{{99}, {1}, {3}, {27}, {27}, {99}}}
	near(t, "a spline", c.at(1.5)[0], 3.375, 1e-12)

	far := about(up, 160)
	c = channel{property: rotation, times: []float64{0, 1}, values: [][4]float64{{0, 0, 0, 1}, {0, 0, -far.Z, -far.W}}}
	near(t, "a quarter of a turn the short way", quatOf(c.at(0.25)).Euler().Yaw.Degrees(), 40, 1e-4)
}

func TestClipsAreMendedIntoTheSameRun(t *testing.T) {
	const stride = 2.6
	moved := func(move func(p *testPose, phase float64)) func(float64) testPose {
		return func(phase float64) testPose {
			p := runAt(phase)
			move(&p, phase)
			return p
		}
	}
	for name, change := range map[string]func(*testClip){
		"root motion":      func(c *testClip) { c.at = moved(func(p *testPose, phase float64) { p.root.X = stride * phase }) },
		"root motion, hip": func(c *testClip) { c.at = moved(func(p *testPose, phase float64) { p.hips.X = 5 + stride*phase }) },
		"a late start":     func(c *testClip) { c.start = 3 },
		"three cycles": func(c *testClip) {
			c.seconds = 2.4
			c.keys = 72
			c.at = func(phase float64) testPose { return runAt(3 * phase) }
		},
		"a spline":   func(c *testClip) { c.interpolation, c.keys = "CUBICSPLINE", 64 },
		"mixamo.com": func(c *testClip) { c.name = "Armature|mixamo.com|Layer0" },
		"no name":    func(c *testClip) { c.name = "" },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBuilder()
			change(&b.clips[1])
			r := b.bake(t, standingOnly)
			wantPerson(t, b, r, false)
			run := clipOf(r, sim.Jogging)
			near(t, "the duration", run.Duration, 0.8, 1e-6)
			near(t, "the source's time", run.SourceTime(0), b.clips[1].start+0.2, 0.04)
			if strings.HasPrefix(name, "root") {
				near(t, "the stride", run.Stride, stride, 1e-3)
			}
			near(t, "the error", r.Report().Error, 0, 0.005)
		})
	}
}

func TestTheStrideKeepsAPlantedFootStill(t *testing.T) {
	r := newBuilder().bake(t, standingOnly)
	foot := func(phase float64) geom.Vec3 {
		return jointOf(r, "left_foot", poseOf(r, sim.Standing, sim.Jogging, phase))
	}
	pace := (foot(0.2).X - foot(0.3).X) / 0.1 // as it passes under the hips
	near(t, "the stride", clipOf(r, sim.Jogging).Stride, pace, 0.1*pace)
}

func TestGaitsShareTheirPhase(t *testing.T) {
	b := newBuilder()
	b.clips = append(b.clips, testClip{name: "Walk", seconds: 1.2, keys: 30, at: func(phase float64) testPose { return runAt(phase + 0.6) }})
	r := b.bake(t, Options{})
	for stance := range sim.Stances {
		for _, motion := range []sim.Motion{sim.Walking, sim.Jogging, sim.Backing} {
			pose := poseOf(r, stance, motion, 0)
			if lead := jointOf(r, "left_foot", pose).X - jointOf(r, "right_foot", pose).X; lead < 0.2 {
				t.Errorf("in stance %d and motion %d the left foot leads by %.2f m", stance, motion, lead)
			}
		}
	}
	forward, back := poseOf(r, sim.Standing, sim.Jogging, 0.3), poseOf(r, sim.Standing, sim.Backing, 0.7)
	near(t, "the reversed run from the run", jointOf(r, "left_foot", forward).Dist(jointOf(r, "left_foot", back)), 0, 0.008)
}

func TestALoopThatLacksItsLastFrameIsClosed(t *testing.T) {
	b := newBuilder()
	b.clips[1].at = func(phase float64) testPose { return runAt(phase * 0.94) }
	r := b.bake(t, standingOnly)
	last := capsulesOf(r, sim.Standing, sim.Jogging, 0)
	for i := 1; i <= 400; i++ {
		next := capsulesOf(r, sim.Standing, sim.Jogging, math.Mod(float64(i)/400, 1))
		for k := range next {
			near(t, "a step of a hitbox", next[k].A.Dist(last[k].A), 0, 0.02)
		}
		last = next
	}
}

func TestSteppedKeysAreNamedInAWarning(t *testing.T) {
	b := newBuilder()
	b.clips[1].interpolation = "STEP"
	r := b.bake(t, standingOnly)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], `"Run" is too jerky`) || r.Report().Error < 0.02 {
		t.Errorf("warnings %q, and an error of %v", r.Warnings, r.Report().Error)
	}
	run := slices.IndexFunc(r.motions, func(m *motion) bool { return m.clip != nil && m.clip.name == "Run" })
	if atSteps := newBaker(r.rig, r.Hitboxes).errorBeforeKeys(&r.Character.Clips[run], r.motions[run], 24); r.Report().Error < atSteps {
		t.Errorf("the error is %v, but it is %v just before a step", r.Report().Error, atSteps)
	}
}

func TestTheErrorShowsAWrongBake(t *testing.T) {
	r := newBuilder().bake(t, standingOnly)
	near(t, "the error", r.Report().Error, 0.002, 0.003)
	track := &clipOf(r, sim.Jogging).Tracks[r.rig.legs[0].upper]
	track.Rotations[3] = track.Rotations[7]
	if got := r.Report().Error; got < 0.05 {
		t.Errorf("with one wrong sample it is %v", got)
	}
}

func TestAJumpThatLeavesTheGroundIsHeldAtItsTop(t *testing.T) {
	b := newBuilder()
	b.clips = append(b.clips, testClip{name: "Jump", seconds: 1, keys: 16, at: func(phase float64) testPose {
		p := runAt(0.25)
		p.hips = vec(2*phase, 0, 0.6*math.Sin(math.Pi*phase))
		return p
	}})
	r := b.bake(t, standingOnly)
	near(t, "the hips from their place", jointOf(r, "hips", poseOf(r, sim.Standing, sim.Rising, 0.7)).Dist(vec(0, 0, 0.98)), 0, 0.01)
	near(t, "the source's time", clipOf(r, sim.Rising).SourceTime(0.7), 0.5, 0.01)
}

func aimAt(float64) testPose {
	return testPose{turns: map[string]geom.Quat{"upperarm.L": about(up, -100), "upperarm.R": about(up, 100)}}
}

func TestTheAimClipHoldsTheArmsOverOtherMotions(t *testing.T) {
	b := newBuilder()
	b.clips = append(b.clips, testClip{name: "Aim", at: aimAt})
	reachOf := func(r *Result, pose sim.Pose) geom.Vec3 {
		return jointOf(r, "right_hand", pose).Sub(jointOf(r, "right_upper_arm", pose))
	}
	r := b.bake(t, Options{})
	for _, stance := range []sim.Stance{sim.Standing, sim.Crouching} {
		pose := poseOf(r, stance, sim.Jogging, 0.4)
		near(t, "the hand ahead", reachOf(r, pose).X, 0.53, 0.01)
		pose.Aim.Pitch = geom.Degrees(30)
		near(t, "the hand raised by the aim", reachOf(r, pose).Z, 0.53/2, 0.01)
	}
	if name := r.Character.Joints[r.Character.RightHand].Name; name != "hand.R" {
		t.Errorf("the right hand is %s", name)
	}
	r = b.bake(t, Options{Clips: map[string]string{"aim": ""}})
	near(t, "the hand without it", reachOf(r, poseOf(r, sim.Standing, sim.Idle, 0)).Z, -0.52, 0.02)
}

// wantStances checks what every character's stances should be, whether they are the file's or made.
func wantStances(t *testing.T, r *Result) {
	t.Helper()
	const sunk = 0.06 // metres, since the capsule of a foot on tiptoe does not bend with the toes
	for _, motion := range []sim.Motion{sim.Idle, sim.Jogging, sim.Backing} {
		for phase := 0.0; phase < 1; phase += 0.125 {
			crouched := boundsOf(capsulesOf(r, sim.Crouching, motion, phase))
			if crouched.Max.Z > 1.23 || crouched.Min.Z < -sunk || crouched.Min.Z > 0.1 {
				t.Errorf("motion %d at %v crouches within %v", motion, phase, crouched)
			}
			capsules := capsulesOf(r, sim.LyingProne, motion, phase)
			if prone := boundsOf(capsules); prone.Min.Z < -0.02 || prone.Min.Z > 0.05 || prone.Min.X > -0.5 || prone.Max.Z > crouched.Max.Z {
				t.Errorf("motion %d at %v lies within %v", motion, phase, prone)
			}
			near(t, "a prone head from the origin", capsules[0].A.Lerp(capsules[0].B, 0.5).Flat().Len(), 0, 0.15)
		}
	}
	for stance := range sim.Stances {
		head := capsulesOf(r, stance, sim.Idle, 0)[0]
		near(t, "the eye from the head's axis", head.Nearest(vec(head.A.X, head.A.Y, r.Eye[stance])).Z, r.Eye[stance], head.Radius/2)
		if dead := boundsOf(capsulesOf(r, stance, sim.Dying, 1)); dead.Max.Z > 0.5*r.Height {
			t.Errorf("from stance %d it dies within %v", stance, dead)
		}
	}
}

func TestAFileWithNoClipsGetsThemAll(t *testing.T) {
	b := newBuilder()
	b.clips = nil
	r := b.bake(t, Options{})
	wantStances(t, r)
	if hand := jointOf(r, "left_hand", poseOf(r, sim.Standing, sim.Idle, 0)); hand.Z > 1 || hand.Y < 0.2 {
		t.Errorf("a hand is at %v", hand)
	}
	if run := clipOf(r, sim.Jogging); run.Timing != sim.ByDistance || len(r.Warnings) > 0 {
		t.Errorf("the run's timing is %v, with warnings %q", run.Timing, r.Warnings)
	}
	near(t, "the error", r.Report().Error, 0, 0.005)
}

func TestMadeStancesFitTheBody(t *testing.T) {
	b := newBuilder()
	wantStances(t, b.bake(t, Options{}))
	b.clips = append(b.clips, testClip{name: "Aim", at: aimAt})
	wantStances(t, b.bake(t, Options{}))
	near(t, "a shallow crouch", b.bake(t, Options{CrouchHeight: 1.5}).Top[sim.Crouching], 1.48, 0.02)
}

func TestOnlyTheStancesThatAreTakenAreBaked(t *testing.T) {
	b := newBuilder()
	all, standing := b.bake(t, Options{}).Character, b.bake(t, standingOnly).Character
	if standing.Plays[sim.LyingProne] != standing.Plays[sim.Standing] || len(standing.Clips) > len(all.Clips)-8 {
		t.Errorf("%d clips of %d play %v", len(standing.Clips), len(all.Clips), standing.Plays)
	}
}

func TestStatesPlayTheirClips(t *testing.T) {
	b := newBuilder()
	lunge := func(phase float64) testPose {
		return testPose{root: vec(3*phase*phase, 0, 0), turns: runAt(phase / 4).turns}
	}
	b.clips = append(b.clips, testClip{name: "Roll", seconds: 1, keys: 16, at: lunge}, testClip{name: "Slide_Loop", at: aimAt})
	r := b.bake(t, Options{States: []string{"boost", "dash", "slide"}, Clips: map[string]string{"dash": "Roll"}})
	dash, slide := clipOf(r, sim.FirstStateMotion+1), clipOf(r, sim.FirstStateMotion+2)
	if r.Character.StateClips != 0b110 || dash.Source.Name != "Roll" || dash.Timing != sim.Once || slide.Source.Name != "Slide_Loop" {
		t.Errorf("states %b play %+v and %+v", r.Character.StateClips, dash.Source, slide.Source)
	}
	near(t, "the hips from the origin", jointOf(r, "hips", poseOf(r, sim.Standing, sim.FirstStateMotion+1, 0.5)).Flat().Len(), 0, 0.005)
}

func TestClipsWithTheSameNameCanBeToldApart(t *testing.T) {
	b := newBuilder()
	b.clips[0].name, b.clips[1].name = "Pose", "Pose"
	if r := b.bake(t, standingOnly); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], `["Pose" "Pose#2"]`) {
		t.Errorf("warnings: %q", r.Warnings)
	}
	wantPerson(t, b, b.bake(t, Options{Clips: map[string]string{"idle": "Pose", "run": "Pose#2"}}), false)
}

func TestClipsComeFromOtherFiles(t *testing.T) {
	save := func(name string, b *builder) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, b.bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	hero, running := newBuilder(), newBuilder()
	mixamo("mixamorig:")(hero)
	mixamo("mixamorig2:")(running)
	hero.clips, running.clips = hero.clips[:1], running.clips[1:]
	hero.clips[0].name, running.clips[0].name = "mixamo.com", "mixamo.com"
	r, err := Load(save("hero.gltf", hero), Options{ClipFiles: []string{save("Fast Run.gltf", running)}})
	if err != nil {
		t.Fatal(err)
	}
	wantPerson(t, hero, r, false)
	if report := r.Report(); !slices.Equal(report.Clips, []string{"mixamo.com", "Fast Run"}) || report.Guessed.Clips[0].By != byMovement {
		t.Errorf("got %q, and %+v", report.Clips, report.Guessed.Clips)
	}

	unreal(running)
	_, err = Load(save("hero.gltf", hero), Options{ClipFiles: []string{save("Run.gltf", running)}})
	wantError(t, err, "the same skeleton")
}

func TestNamelessClipsAreToldByHowTheyMove(t *testing.T) {
	b := newBuilder()
	b.clips = append([]testClip{{at: func(float64) testPose { return testPose{} }}, {at: aimAt}, {seconds: 3, keys: 24, at: runAt}}, b.clips...)
	for i := range b.clips {
		b.clips[i].name = ""
	}
	var got []string
	for _, guess := range b.bake(t, standingOnly).clipGuesses()[:3] {
		got = append(got, guess.Key+" "+guess.Clip)
	}
	if want := []string{"idle animation_3", "walk animation_2", "run animation_4"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestClipsNamedInAnotherLanguageAreToldByHowTheyMove(t *testing.T) {
	b := newBuilder()
	b.clips[0].name, b.clips[1].name = "Stehen", "Rennen"
	wantPerson(t, b, b.bake(t, standingOnly), false)
}

func TestALoopThatEndsFarFromItsStartGetsAWarning(t *testing.T) {
	b := newBuilder()
	b.clips[1].at = func(phase float64) testPose { return runAt(0.7 * phase) }
	warnings := b.bake(t, standingOnly).Warnings
	if !slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, `"Run" does not loop`) }) {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestTheBakeIsTheSameEachTime(t *testing.T) {
	b := newBuilder()
	unnamed(b)
	withProps(b)
	first, second := b.bake(t, Options{}), b.bake(t, Options{})
	if !reflect.DeepEqual(first.Shape(), second.Shape()) {
		t.Error("two bakes differ")
	}
}

// publicCharacters returns the public rigs that lie beside the checkout, if any do.
func publicCharacters(t testing.TB) []string {
	paths, _ := filepath.Glob("../../../shared/characters/*/*.gl[bt]*")
	if len(paths) == 0 {
		t.Skip("the public characters are not here")
	}
	return paths
}

func TestPublicCharacters(t *testing.T) {
	for _, path := range publicCharacters(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			r, err := Load(path, Options{Height: testHeight})
			if err != nil {
				t.Fatal(err)
			}
			wantStances(t, r)
			if report := r.Report(); report.Error > 0.005 || report.Fit.Covered < 0.94 || report.Fit.Excess > 0.12 || len(r.Warnings) > 0 {
				t.Errorf("an error of %v, a fit of %+v, and warnings %q", report.Error, report.Fit, r.Warnings)
			}
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, path := range append(publicCharacters(b), "../../server/game/builtin/figure.glb") {
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				if _, err := Load(path, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
