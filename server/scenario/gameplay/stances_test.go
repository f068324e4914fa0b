package gameplay

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const tactical = `name = "tactical"
[[body]]
name = "soldier"
prone = true
lean = true

[[body.state]]
name = "sights"
while = "aim"
raise = "250ms"
scale = { speed = 0.6, spread = 0.2 }

[[weapon]]
name = "carbine"
interval = "70ms"
magazine = 20
reload = "500ms"
damage = 1
spread = 1
bloom = { per_shot = 0.3, per_speed = 0.2, in_air = 2, max = 5, recover = 4, crouch = 0.7, prone = 0.5 }

[[weapon]]
name = "marksman"
mode = "burst"
burst = 3
interval = "50ms"
burst_pause = "200ms"
draw = "300ms"
damage = 1
spread = 2
sights = { spread = 0.1, speed = 0.4, raise = "400ms", zoom = 4 }
bloom = { per_shot = 0.5, recover = 2 }

[[weapon]]
name = "laser"
interval = "50ms"
damage = 1
sights = false
`

// tacticalYard is a yard with the game above, which keeps its verdicts.
type tacticalYard struct {
	*yard
	verdicts []verdict.Verdict
}

func newTacticalYard(t *testing.T) *tacticalYard {
	path := filepath.Join(t.TempDir(), "tactical.toml")
	if err := os.WriteFile(path, []byte(tactical), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := game.Load(game.Options{Game: path})
	if err != nil {
		t.Fatal(err)
	}
	y := &tacticalYard{yard: newYard()}
	y.Game = cfg.Game
	y.Hooks.Judged = func(v *verdict.Verdict) {
		if v.Claim == nil && !v.Refusal.Refused() {
			kept := verdict.Verdict{Shot: v.Shot, Cone: v.Cone, Line: v.Line, Origin: v.Origin}
			kept.Bullets = append(kept.Bullets, verdict.Bullet{Aim: v.Bullets[0].Aim})
			y.verdicts = append(y.verdicts, kept)
		}
	}
	return y
}

// verdictsBy returns the verdicts so far, by their shots' numbers.
func (y *tacticalYard) verdictsBy(s *playtest.Session) map[weapons.ShotID]verdict.Verdict {
	byShot := map[weapons.ShotID]verdict.Verdict{}
	s.Do(func(*room.Room) {
		for _, v := range y.verdicts {
			byShot[weapons.ShotID(v.Shot)] = v
		}
	})
	return byShot
}

// fidget has a player change what it does several times a second. With moves unset, it only works its trigger.
func fidget(p *playtest.Player, seed uint64, moves bool) (each func()) {
	r := rand.New(rand.NewPCG(seed, 0))
	aim := p.Welcome().Game.Button("aim")
	return func() {
		if r.IntN(20) == 0 {
			p.Trigger = !p.Trigger
		}
		if !moves {
			return
		}
		p.Aim.Yaw += geom.Degrees(r.Float64() * 4)
		if r.IntN(25) == 0 {
			p.Forward = int8(127 * (r.IntN(3) - 1))
			p.Buttons = []sim.Buttons{0, sim.Jump, sim.Crouch, sim.Prone, sim.Prone, sim.LeanLeft, sim.LeanRight, sim.Reload}[r.IntN(8)]
			p.Buttons |= aim * sim.Buttons(min(r.IntN(3), 1))
		}
		if r.IntN(150) == 0 {
			p.Slot = uint8(r.IntN(3))
		}
	}
}

// expectCrosshairs plays for a while, and checks each shot against the crosshair of the frame that it was fired into.
func (y *tacticalYard) expectCrosshairs(t *testing.T, s *playtest.Session, p *playtest.Player, each func()) {
	t.Helper()
	drawn := map[weapons.ShotID]core.Frame{}
	last := *p.Frame
	p.EachFrame = func() {
		if len(p.Frame.Fired) > 0 && p.Frame.Fired[0].Weapon == last.Self.Weapon {
			drawn[p.Frame.Fired[0].ID] = last
		}
		last = *p.Frame
		each()
	}
	s.Run(25 * time.Second)
	p.EachFrame = nil
	p.Trigger = false
	s.Run(2 * time.Second)

	verdicts := y.verdictsBy(s)
	cones := map[geom.Angle]bool{}
	for _, shot := range p.Settled {
		v, fired := verdicts[shot.ID]
		if !fired {
			continue
		}
		cones[v.Cone.Angle] = true
		if frame, ok := drawn[shot.ID]; v.Cone != shot.Cone || ok && frame.Spread != v.Cone.Angle {
			t.Fatalf("shot %d: the crosshair had %v, the client %+v and the server %+v", shot.ID, frame.Spread, shot.Cone, v.Cone)
		}
		if stray := v.Line.Dir().Angle(v.Bullets[0].Aim.Dir()); stray > v.Cone.Angle+geom.Degrees(0.001) {
			t.Fatalf("shot %d strays by %v°, from a cone of %v°", shot.ID, stray.Degrees(), v.Cone.Angle.Degrees())
		}
		if knew := shot.Aim.Apart(v.Bullets[0].Aim) < 100; v.Cone.Angle > 0 && knew != shot.Claimed {
			t.Fatalf("shot %d: the client knew its draw: %v", shot.ID, knew)
		}
	}
	if len(cones) < 15 {
		t.Errorf("%d shots had only %d different cones", len(verdicts), len(cones))
	}
}

func TestSightsBloomAndStancesArePredicted(t *testing.T) {
	for _, judge := range []message.Judge{message.ServerJudge, message.ShadowJudge} {
		for _, frameRate := range []int{30, 144} {
			y := newTacticalYard(t)
			y.Judge = judge
			if judge == message.ShadowJudge {
				y.Game.Physics.Perspective = sim.ThirdPerson
				y.Game.Camera = weapons.Camera{Boom: v(-3, -0.6, 0.3), MaxBack: 4, MaxSide: 1}
			}
			for x := -6.0; x < 6; x += 2.5 {
				y.addBlock(box(x, 1, 0, x+0.3, 2, 3))
				y.addBlock(box(x, -3, 0.8, x+1.5, -1, 1))
			}
			playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
				s.FrameRate = frameRate
				p := s.Join()
				s.Run(time.Second)
				y.expectCrosshairs(t, s, p, fidget(p, uint64(frameRate)+uint64(judge), true))
				for _, shot := range p.Settled {
					if shot.Ack.Result.Refused() || shot.Ack.Origin.Dist(shot.Origin) > 1e-4 {
						t.Fatalf("shot %d left %v, and the server has %v from %v", shot.ID, shot.Origin, shot.Ack.Result, shot.Ack.Origin)
					}
				}
				expectNoCorrection(t, s, p)
			})
		}
	}
}

func TestTheBloomOfFiringIsPredictedOnABadLink(t *testing.T) {
	for slot := range uint8(2) {
		y := newTacticalYard(t)
		playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
			s.Link = link.Conditions{RTT: 150 * time.Millisecond, Jitter: 80 * time.Millisecond, Loss: 0.15, Seed: 4}
			p := s.Join()
			p.Slot = slot
			s.Run(2 * time.Second)
			y.expectCrosshairs(t, s, p, fidget(p, 9, false))
		})
	}
}

func TestAHeldFireButtonBloomsAsItsCrosshairSaid(t *testing.T) {
	y := newTacticalYard(t)
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Input = forward
		p.Press("aim")
		s.Run(time.Second)
		drawn := map[geom.Angle]bool{p.Frame.Spread: true}
		p.EachFrame = func() { drawn[p.Frame.Spread] = true }
		p.Buttons |= sim.Fire
		s.Run(1700 * time.Millisecond) // into the reload, which lowers the sights
		verdicts := y.verdictsBy(s)
		for id, v := range verdicts {
			if !drawn[v.Cone.Angle] {
				t.Errorf("shot %d had %+v, which no frame showed", id, v.Cone)
			}
		}
		if len(verdicts) != 20 || verdicts[20].Cone.Firing == 0 || p.Frame.Sights > 0.5 {
			t.Errorf("%d shots, the last with %+v, and the sights at %v", len(verdicts), verdicts[20].Cone, p.Frame.Sights)
		}
		expectNoCorrection(t, s, p)
	})
}

func TestAnNPCAimsAndBlooms(t *testing.T) {
	y := newTacticalYard(t)
	r, npc := y.bare(t)
	aim := sim.Input{Buttons: y.Game.Button("aim") | sim.Prone}
	r.Drive(npc, aim)
	runTicks(r, time.Second)
	aim.Buttons |= sim.Fire
	r.Drive(npc, aim)
	runTicks(r, 500*time.Millisecond)
	if len(y.verdicts) < 7 {
		t.Fatalf("it fired %d shots", len(y.verdicts))
	}
	for i, v := range y.verdicts {
		if want := (1 + 0.3*float64(i)) * 0.2 * 0.5; math.Abs(v.Cone.Angle.Degrees()-want) > 1e-4 || v.Origin.Z > 0.36 {
			t.Errorf("shot %d has %.4f° from %v, want %.4f°", i, v.Cone.Angle.Degrees(), v.Origin, want)
		}
	}
}

func TestSightsFollowReloadsAndSwitchesAndOthersSeeThem(t *testing.T) {
	newTacticalYard(t).play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, other := players[0], players[1]
		expect := func(when string, after time.Duration, up, zoom float64) {
			t.Helper()
			s.Run(after)
			if f := p.Frame; math.Abs(f.Sights-up) > 0.15 || math.Abs(f.Zoom-zoom) > 0.45 {
				t.Errorf("%s: the sights are at %.2f with a zoom of %.2f, want %v and %v", when, f.Sights, f.Zoom, up, zoom)
			}
		}
		p.Press("aim")
		expect("rising", 140*time.Millisecond, 0.5, 1)
		expect("up", 400*time.Millisecond, 1, 1)
		if !other.Aims(other.Sees(p.ID)) || other.Aims(&other.Frame.Self) {
			t.Error("the other player is wrong about who aims")
		}
		p.Fire(p.Aim)
		p.Tap("reload")
		expect("reloading", 250*time.Millisecond, 0, 1)
		expect("reloaded", 500*time.Millisecond, 1, 1)
		p.Slot = 1
		expect("switching", 50*time.Millisecond, 0, 1)
		expect("drawn", 480*time.Millisecond, 0.5, 2.5)
		expect("through the scope", 300*time.Millisecond, 1, 4)
		p.Slot = 2
		expect("with none", time.Second, 0, 1)
		expectNoCorrection(t, s, p)
	})
}

func TestWhoLeansRoundACornerCanShootAndBeShot(t *testing.T) {
	y := newTacticalYard(t)
	y.addBlock(box(-3, 1, 0, 0.25, 1.2, 3))
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		peeker, other := players[0], players[1]
		peeker.Slot = 2
		other.Slot = 2
		peeker.Aim.Yaw = geom.QuarterTurn
		for _, want := range []weapons.Result{weapons.Wall, weapons.Hit} {
			s.Run(time.Second)
			out, back := peeker.Shoot(other.ID, "head"), other.Shoot(peeker.ID, "head")
			if out.Ack.Result != want || back.Ack.Result != want {
				t.Errorf("leaning by %v, its shot is %v and the answer %v", peeker.Frame.Body.Lean, out.Ack.Result, back.Ack.Result)
			}
			peeker.Press("lean_right")
		}
		if legs := other.Shoot(peeker.ID, "legs"); legs.Ack.Result != weapons.Wall {
			t.Errorf("a shot at its legs is %v", legs.Ack.Result)
		}
	})
}

func TestAProneBodyIsHitWhereItLies(t *testing.T) {
	newTacticalYard(t).play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, other := players[0], players[1]
		other.Slot = 2
		p.Press("prone")
		s.Run(time.Second)
		for point, want := range map[geom.Vec3]weapons.Result{v(0, 0, 0.35): weapons.Hit, v(-1.4, 0.1, 0.1): weapons.Hit, v(0, 0, 0.8): weapons.Wall} {
			if shot := other.ShootAt(point); shot.Ack.Result != want || shot.Predicted.Result != want {
				t.Errorf("a shot at %v is %v, and was predicted as %v", point, shot.Ack.Result, shot.Predicted.Result)
			}
		}
	})
}

func TestALeanStopsAtGlassAndAtADoorThatShuts(t *testing.T) {
	y := newTacticalYard(t)
	pane, err := level.NewWith(level.Content{Triangles: faces(box(-2, -0.01, 0, 2, 0.01, 3))})
	if err != nil {
		t.Fatal(err)
	}
	y.content.Parts = append(y.content.Parts, level.Part{Name: "pane", Origin: v(0, 2, 0), Mesh: pane})
	y.place(sim.EntityKind{Name: "pane", Blocks: level.Bodies}, entity.Placement{Pos: v(0, 2, 0), Part: 1})
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Press("lean_left")
		s.Run(time.Second)
		p.EachFrame = func() {
			if gap := seen(p, "pane").Pos.Y - p.Frame.Eye.Y; gap < 0.1 {
				t.Fatalf("the eye is %.3f m from the pane", gap)
			}
		}
		s.Do(func(r *room.Room) { _ = r.MoveTo(first(r, "pane").ID, v(0, 0.38, 0), 200*time.Millisecond) })
		s.Run(time.Second)
		if lean := p.Frame.Body.Lean; lean < -0.6 || lean > -0.4 {
			t.Errorf("it leans by %v", lean)
		}
	})
}
