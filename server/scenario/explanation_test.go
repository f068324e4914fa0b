package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// joinWithEvidence adds a player who asks for evidence, at the origin.
func (s *simulation) joinWithEvidence() *client {
	a := s.joinUnspawned(s.link, core.Config{Evidence: true})
	a.spawn(at(0, 0), 0)
	return a
}

// explained fires a shot, and returns all that its shooter is told in the next 3 s.
func (a *client) explained(toward geom.Aim) (told []*message.Explanation, shown []*message.Evidence) {
	a.Events = nil
	a.fireAlong(toward)
	a.simulation.run(3 * time.Second)
	return received[*message.Explanation](a), received[*message.Evidence](a)
}

func TestAShooterIsToldTheVerdictsOwnSentenceForEachWeaponAndJudge(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"deathmatch", "teams", "coop"} {
		builtin, err := game.Load(game.Options{Game: name})
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range builtin.Game.Weapons {
			for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
				t.Run(fmt.Sprint(spec.Name, "/", judge), func(t *testing.T) {
					t.Parallel()
					s := newSimulation(t, link.Conditions{RTT: 200 * ms}, judgedBy(judge), func(c *room.Config) {
						c.Game.Weapons[0] = spec
						c.Game.Kinds[0].Health = 1_000_000
						c.Game.Weapons[0].FromMuzzle = false
					})
					checkExplanations(s, &spec)
				})
			}
		}
	}
}

// checkExplanations shoots at a target that stands, at one that runs, and at the sky.
func checkExplanations(s *simulation, spec *weapons.Spec) {
	a := s.joinWithEvidence()
	b := s.join(at(3, 0), 180)
	s.run(2 * time.Second)
	once := func(toward geom.Aim) {
		a.Aim = toward
		a.Trigger = true
		s.run(50 * ms)
		a.Trigger = false
	}
	once(a.aimAt(b, torso))
	s.run(4 * time.Second)
	b.Right = sim.FullAxis
	s.run(300 * ms)
	beside := a.aimAt(b, head)
	beside.Pitch += geom.Degrees(15)
	once(beside)
	s.run(4 * time.Second)
	once(aim(180, 45))
	s.run(8 * time.Second)

	told := received[*message.Explanation](a)
	s.expect(len(told) == len(s.verdicts), "%d verdicts got %d explanations", len(s.verdicts), len(told))
	shown := received[*message.Evidence](a)
	findings := map[string]bool{}
	for i, e := range told {
		v := &s.verdicts[i]
		want := v.Sentence(s.Game())
		s.expect(e.Sentence == want && e.Finding == string(v.Finding()), "told %q (%s), and the verdict is %q", e.Sentence, e.Finding, want)
		s.expect(int64(e.Shot) == v.Shot && e.Claim == (v.Claim != nil), "%+v is not about %+v", e, v)
		findings[e.Finding] = true
		if e.Claim {
			continue
		}
		rewinds := spec.Hitscan() || spec.Projectile.Compensated
		s.expect(strings.Contains(want, "; not rewound") != rewinds, "the sentence is %q", want)
		if v.TargetBody() != nil {
			checkDrawing(s, v, e, shown[0])
			shown = shown[1:]
		}
	}
	s.expect(len(shown) == 0, "there is evidence of no verdict: %+v", shown)
	s.expect(findings["hit"] && findings["miss"] && findings["settled"] == (s.Judge() != message.ServerJudge), "the findings are %v", findings)
	s.expect(len(received[*message.Explanation](b))+len(received[*message.Evidence](b)) == 0, "the target was told too")
}

// checkDrawing checks that the line and the pose that a page would draw are as far
// apart as the sentence says.
func checkDrawing(s *simulation, v *verdict.Verdict, e *message.Explanation, evidence *message.Evidence) {
	tested := history.Body{Pose: evidence.Rewound}
	gap := ballistics.NewTracer(s.Level(), s.Game().Kinds).Gap(e.Way, &tested)
	s.expect(evidence.Body == v.Target.Body && evidence.Gap == v.Target.Gap, "%+v is not the target %+v", evidence, v.Target)
	s.expect(math.Abs(gap-v.Target.Gap) < 0.002, "%q is drawn with a gap of %v m", e.Sentence, gap)
	s.expect((e.Hitbox != weapons.NoHitbox) == (v.Target.Relation == verdict.Met), "%q is drawn with the hitbox %d met", e.Sentence, e.Hitbox)
}

func TestAProjectileWhoseTargetDiesIsDrawnShortOfIt(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, gun(slowRocket))
	a := s.joinWithEvidence()
	b := s.join(at(20, 0), 180)
	s.run(2 * time.Second)
	a.fireAlong(a.aimAt(b, torso))()
	s.run(700 * ms)
	s.Damage(sim.Nobody, b.ID, weapons.Fatal)
	s.run(3 * time.Second)
	told := received[*message.Explanation](a)[0]
	v := &s.verdicts[0]
	s.expect(told.Finding == "gone" && told.Sentence == v.Sentence(s.Game()) && v.Target.Gap > 1, "got %+v", told)
	checkDrawing(s, v, told, received[*message.Evidence](a)[0])
}

func TestOnlyAShooterThatAsksIsExplainedTo(t *testing.T) {
	// With no hook, nobody else wants the verdicts.
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, func(c *room.Config) { c.Hooks.Judged = nil })
	a := s.joinWithEvidence()
	b := s.join(at(20, 0), 180)
	s.run(2 * time.Second)
	told, shown := a.explained(a.aimAt(b, torso))
	s.expect(len(told) == 1 && strings.HasPrefix(told[0].Sentence, "Hit client 1's torso for 22; rewound") && len(shown) == 1, "got %+v", told)
	told, shown = b.explained(b.aimAt(a, torso))
	s.expect(len(told)+len(shown) == 0, "one who did not ask got %+v and %+v", told, shown)
}

func TestAShootersSuccessorIsNotToldOfItsProjectile(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, gun(slowRocket))
	a := s.joinWithEvidence()
	s.run(2 * time.Second)
	a.fireAlong(aim(0, 45))()
	s.leave(a)
	next := s.joinWithEvidence()
	s.run(3 * time.Second)
	s.expect(next.ID == a.ID && len(s.verdicts) == 1 && len(received[*message.Explanation](next)) == 0, "it got %+v", next.Events)
}

func slowRocket(w *weapons.Spec) {
	w.Projectile = weapons.Projectile{Speed: 20, Lifetime: 2 * time.Second}
	w.Splash = weapons.Splash{Radius: 3, Damage: 10}
}

func TestAnExplanationIsTheSameWhereverAHiddenBodyIs(t *testing.T) {
	t.Parallel()
	for name, arm := range map[string]func(*weapons.Spec){"hitscan": func(*weapons.Spec) {}, "rocket": slowRocket} {
		t.Run(name, func(t *testing.T) {
			var sentences, truths []string
			// It is beside the line, behind the wall where the line ends, and far away.
			for _, pos := range []geom.Vec3{at(10, 0.6), at(21, 0), at(19, 1), at(-50, 50)} {
				s := newSimulation(t, link.Conditions{RTT: 100 * ms}, gun(arm), walls(at(20, -5), at(20, 5)))
				a := s.joinWithEvidence()
				visible := s.join(at(10, -2), 0)
				hidden := s.join(pos, 0)
				s.Hide(hidden.ID, a.ID, true)
				s.run(2 * time.Second)
				told, shown := a.explained(aim(0, 0))
				s.expect(len(told) == 1 && told[0].Finding == "miss", "got %+v", told)
				s.expect(!slices.ContainsFunc(shown, func(e *message.Evidence) bool { return e.Body != visible.ID }), "shown %+v", shown)
				sentences = append(sentences, fmt.Sprint(*told[0], len(shown)))
				truths = append(truths, s.verdicts[0].Sentence(s.Game()))
			}
			if len(slices.Compact(slices.Clone(sentences))) != 1 || len(slices.Compact(truths)) != 4 {
				t.Errorf("the shooter was told %q, of %q", sentences, truths)
			}
			if name == "hitscan" && !strings.Contains(sentences[0], "Missed client 1") {
				t.Errorf("the visible body is left out of %q", sentences[0])
			}
		})
	}
}

func TestABodyThatWasHiddenDuringAFlightIsNotPlacedAfterIt(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, gun(slowRocket))
	a := s.joinWithEvidence()
	b := s.join(at(5, 1), 0)
	s.Hide(b.ID, a.ID, true)
	s.run(2 * time.Second)
	a.fireAlong(aim(0, 0))
	s.run(time.Second)
	s.Hide(b.ID, a.ID, false)
	s.run(2 * time.Second)
	told := received[*message.Explanation](a)
	s.expect(s.verdicts[0].Target.Body == b.ID && strings.HasPrefix(told[0].Sentence, "Met nothing") && len(received[*message.Evidence](a)) == 0, "got %+v", told[0])
}

func TestAHitOrAClaimDoesNotPlaceAHiddenBody(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, judgedBy(message.ShadowJudge))
	a := s.joinWithEvidence()
	b := s.join(at(20, 0), 180)
	s.run(2 * time.Second)
	toward := a.aimAt(b, torso)
	claim := a.claimOn(b, 1, torso)
	s.Hide(b.ID, a.ID, true)
	s.run(time.Second)
	told, shown := a.explained(toward)
	s.expect(len(told) == 1 && told[0].Sentence == "Met a body that is hidden from you." && len(shown) == 0, "got %+v and %+v", told, shown)

	a.Events = nil
	claim.Pos = at(50, 50) // no answer may depend on how far off that is
	a.sendEvent(claim)
	s.run(3 * time.Second)
	s.expect(s.verdicts[1].Claim.Outcome == message.TargetDead && len(received[*message.Explanation](a)) == 0, "got %+v", a.Events)
}

func TestASentenceOfAnyLengthFitsAnEvent(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, func(c *room.Config) {
		c.Game.Kinds[0].Shape.Hitboxes = slices.Clone(c.Game.Kinds[0].Shape.Hitboxes)
		c.Game.Kinds[0].Shape.Hitboxes[torso].Part = strings.Repeat("胸", 2000)
	})
	a := s.joinWithEvidence()
	b := s.join(at(20, 0), 180)
	s.run(2 * time.Second)
	told, _ := a.explained(a.aimAt(b, torso))
	s.expect(len(told[0].Sentence) <= 4096 && strings.HasSuffix(told[0].Sentence, "胸…"), "got %d bytes", len(told[0].Sentence))
}
