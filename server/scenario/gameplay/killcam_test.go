package gameplay

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

const sniperKeys = "interval = '200ms'\ndamage = 200\n"

// victim is a player who has asked for killcams, and keeps their frames.
type victim struct {
	*playtest.Player
	replayed []core.Frame
}

func joinVictim(s *playtest.Session, place geom.Vec3) *victim {
	p := &victim{Player: joinAt(s, core.Config{Name: "Bob", Killcam: true}, place)}
	p.EachFrame = func() {
		if f := *p.Frame; f.Killcam.Playing {
			f.Others = slices.Clone(f.Others)
			f.Entities = slices.Clone(f.Entities)
			f.Projectiles = slices.Clone(f.Projectiles)
			f.Beams = slices.Clone(f.Beams)
			f.Events = slices.Clone(f.Events)
			p.replayed = append(p.replayed, f)
		}
	}
	return p
}

func joinAt(s *playtest.Session, cfg core.Config, place geom.Vec3) *playtest.Player {
	p := s.JoinAs(playtest.MainRoom, cfg)
	s.Do(func(r *room.Room) { r.Teleport(p.ID, place) })
	return p
}

// watch plays until a killcam has begun and ended, and returns its last frame.
func (p *victim) watch(s *playtest.Session) *core.Frame {
	s.Until("a killcam has played", func() bool { return len(p.replayed) > 0 && !p.Frame.Killcam.Playing })
	return &p.replayed[len(p.replayed)-1]
}

func (p *victim) expectNoKillcam(t *testing.T, s *playtest.Session) {
	t.Helper()
	s.Run(1500 * time.Millisecond)
	if p.Frame.Self.Alive() || len(p.replayed) > 0 {
		t.Errorf("the victim has %d health, and has had %d frames of a killcam", p.Frame.Self.Health, len(p.replayed))
	}
}

func bodyIn(bodies []history.Body, id sim.BodyID) *history.Body {
	if i := slices.IndexFunc(bodies, func(b history.Body) bool { return b.ID == id }); i >= 0 {
		return &bodies[i]
	}
	return nil
}

// duel runs a test with sight on, Ada at the origin and Bob at some place, who have been there for as long as a killcam lasts.
func (a *armoury) duel(t *testing.T, place geom.Vec3, test func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim)) {
	t.Helper()
	a.Sight = room.SightOn
	a.playAt(t, nil, func(t *testing.T, s *playtest.Session, _ ...*watcher) {
		ada := joinAt(s, core.Config{Name: "Ada"}, geom.Vec3{})
		bob := joinVictim(s, place)
		s.Run(room.DefaultKillcam + 500*time.Millisecond)
		test(t, s, ada, bob)
	})
}

// Bob runs along +Y behind a wall whose shadow, from Ada's eye, begins at the plane y = x/10.
func TestAKillcamSaysHowLongItsVictimHadBeenBehindTheWall(t *testing.T) {
	for _, rtt := range []time.Duration{100 * time.Millisecond, 200 * time.Millisecond} {
		t.Run(rtt.String(), func(t *testing.T) {
			a := newArmoury(t, sniperKeys)
			a.link.RTT = rtt
			a.addBlock(box(9, 1, 0, 10, 60, 5))
			shape := &a.Game.Kinds[0].Shape
			depth := map[sim.Tick]float64{} // by how many metres all of Bob is in the shadow
			a.Hooks.Published = func(f *history.Frame) {
				if !f.Present.Has(1) {
					return
				}
				depth[f.Tick] = math.Inf(1)
				for _, hitbox := range shape.Place(nil, f.Pose(1, a.Game.Precision)) {
					past := min(hitbox.A.Y-hitbox.A.X/10, hitbox.B.Y-hitbox.B.X/10) / math.Hypot(1, 0.1)
					depth[f.Tick] = min(depth[f.Tick], past-hitbox.Radius)
				}
			}
			a.duel(t, v(12, -6, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
				bob.Input = sim.Input{Forward: sim.FullAxis, Aim: geom.AimAlong(v(0, 1, 0))}
				s.Until("Ada sees Bob at the edge", func() bool { return ada.AimAt(bob.ID, "head") && ada.Sees(bob.ID).Pose.Pos.Y > 1 })
				shot := ada.Shoot(bob.ID, "head")
				got := bob.watch(s).Killcam

				var covered time.Duration
				s.Do(func(r *room.Room) {
					tick := shot.Ack.Tick
					for depth[tick-1] > 0 {
						tick--
					}
					ticks := float64(shot.Ack.Tick-tick) + depth[tick]/(depth[tick]-depth[tick-1])
					covered = time.Duration(ticks / float64(r.Rate()) * float64(time.Second))
				})
				rewind := a.Game.TickRate.Duration(shot.Ack.Tick.Time() - shot.View.Time()).Round(time.Millisecond)
				if got.Rewind != rewind || (got.Covered-covered).Abs() > 2*time.Millisecond || covered < 20*time.Millisecond {
					t.Errorf("the killcam has %v and %v, want %v and %v", got.Rewind, got.Covered, rewind, covered)
				}
				want := fmt.Sprintf("Ada saw you %d ms in the past; you had been behind the wall for %d ms of that",
					rewind.Milliseconds(), got.Covered.Milliseconds())
				if got.Sentence != want {
					t.Errorf("the sentence is %q, want %q", got.Sentence, want)
				}
			})
		})
	}
}

func TestAKillcamShowsWhatItsKillerDrew(t *testing.T) {
	for name, tune := range map[string]func(*armoury){
		"plain":     func(*armoury) {},
		"poor link": func(a *armoury) { a.link = poorLink },
		"claimed":   func(a *armoury) { a.Judge = message.ClientJudge },
		"third person": func(a *armoury) {
			a.Game.Physics.Perspective = sim.ThirdPerson
			a.Game.Camera = weapons.Camera{Boom: v(-3, -0.1, 0.1), MaxBack: 4, MaxSide: 1}
		},
		"128 ticks": func(a *armoury) { a.Game.TickRate, a.Game.PublishEvery = 128, 4 },
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, sniperKeys)
			tune(a)
			a.duel(t, v(15, -8, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
				// Ada's eye moves along +Y, so that says which of her frames is meant.
				type drawn struct{ eye, bob geom.Vec3 }
				var frames []drawn
				ada.EachFrame = func() {
					if body := ada.Sees(bob.ID); body != nil && body.Alive() {
						frames = append(frames, drawn{ada.Frame.Eye, body.Pose.Pos})
					}
				}
				ada.Input = sim.Input{Forward: sim.FullAxis, Aim: geom.AimAlong(v(0, 1, 0))}
				bob.Input = sim.Input{Forward: sim.FullAxis, Aim: geom.AimAlong(v(0, 1, 0))}
				s.Run(2 * time.Second)
				ada.Input = sim.Input{}
				s.Run(500 * time.Millisecond)
				ada.Fire(geom.AimAlong(v(-1, 0, 0)))
				s.Run(130 * time.Millisecond)
				for range 10 { // a camera on a boom moves as it turns
					ada.AimAt(bob.ID, "head")
					s.Run(17 * time.Millisecond)
				}
				ada.Shoot(bob.ID, "head")
				fatal := bob.watch(s)

				compared, fired := 0, 0
				for i, f := range bob.replayed {
					if f.Self.ID != ada.ID || f.Following != ada.ID || i > 0 && f.Killcam.Progress < bob.replayed[i-1].Killcam.Progress {
						t.Fatalf("frame %d is of %d, at %v", i, f.Self.ID, f.Killcam.Progress)
					}
					for _, event := range f.Events {
						if e, ok := event.(*message.Fired); ok && e.Shooter == ada.ID {
							fired++
						}
					}
					if f.Eye.Y < 2 || f.Eye.Y > 8 {
						continue
					}
					same := slices.MinFunc(frames, func(x, y drawn) int { return cmp.Compare(x.eye.Dist(f.Eye), y.eye.Dist(f.Eye)) })
					// At this speed the lag is worth about a metre.
					if off := bodyIn(f.Others, bob.ID).Pose.Pos.Dist(same.bob); off > 0.35 {
						t.Fatalf("from %v, Bob is drawn %.2f m from where Ada drew him", f.Eye, off)
					}
					compared++
				}
				if length := fatal.Killcam.Length; compared < 30 || fired != 2 || (length-room.DefaultKillcam).Abs() > 50*time.Millisecond {
					t.Errorf("in %v, %d frames were compared, and %d shots were fired", length, compared, fired)
				}

				judged := a.shot(t, 1)
				got, want := bodyIn(fatal.Others, bob.ID), bodyIn(judged.Bodies, bob.ID)
				if *got != *want {
					t.Errorf("the fatal frame has %+v, and the server tested %+v", got, want)
				}
				k := fatal.Killcam
				if !k.Fatal || k.Progress != 1 || fatal.Camera != judged.Camera || fatal.Look != judged.Aim || fatal.View != judged.Used {
					t.Errorf("the last frame is %+v, from %v along %v", k, fatal.Camera, fatal.Look)
				}
				if want := "; you were still in sight when the shot counted"; !strings.HasSuffix(k.Sentence, want) || k.Covered != 0 {
					t.Errorf("the sentence is %q", k.Sentence)
				}
				if len(playtest.Got[*message.Kill](bob.Player)) != 1 || bob.Frame.Self.ID != bob.ID || bob.Stats().Skipped > 0 {
					t.Errorf("afterwards Bob's frame is of %d, and he has had %v", bob.Frame.Self.ID, bob.Events)
				}
			})
		})
	}
}

func TestAKillcamExplainsEachWayToDie(t *testing.T) {
	for name, c := range map[string]struct {
		keys     string
		aim      geom.Vec3
		plywood  bool
		sentence string
	}{
		"through a wall": {sniperKeys, v(10, 0, 1.3), true, `^Ada could not see you, and shot through the wall at where you had been \d+ ms before$`},
		"projectile": {
			sniperKeys + "projectile = { speed = 20, lifetime = '2s' }", v(10, 0, 1.3), false,
			`^Ada's it hit you (4[6-9]|5[01])\d ms after it was fired, with no rewind$`,
		},
		"compensated": {
			sniperKeys + "projectile = { speed = 300, lifetime = '1s', compensated = true }", v(10, 0, 1.3), false,
			`^Ada's it hit you \d+ ms after it was fired, at where you had been \d+ ms before$`,
		},
		"grenade": {
			"interval = '1s'\nprojectile = { speed = 8, gravity = 20, fuse = '4s', bounce = 0.3 }\nsplash = { radius = 12, damage = 1000 }",
			v(10, 0, 6), false, `^Ada's it went off \d\.\d m from you 40\d\d ms after it was fired, with no rewind$`,
		},
		"beam": {"interval = '50ms'\ndamage = 20\nbeam = true", v(10, 0, 1.3), false, `^Ada saw you \d+ ms in the past; you were still in sight`},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, c.keys)
			if c.plywood {
				a.addPlywood(box(5, -9, 0, 5.1, 9, 9))
			}
			a.duel(t, v(10, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
				ada.ShootAt(c.aim)
				ada.Trigger = name == "beam"
				if name == "grenade" {
					s.Do(func(r *room.Room) { r.Teleport(ada.ID, v(-20, 0, 0)) })
				}
				fatal := bob.watch(s)
				if !regexp.MustCompile(c.sentence).MatchString(fatal.Killcam.Sentence) {
					t.Errorf("the sentence is %q", fatal.Killcam.Sentence)
				}
				drawn := slices.ContainsFunc(bob.replayed, func(f core.Frame) bool { return len(f.Projectiles)+len(f.Beams) > 0 })
				if drawn == c.plywood {
					t.Errorf("a projectile or a beam was drawn: %v", drawn)
				}
				a.collect()
				judged := a.verdicts[slices.IndexFunc(a.verdicts, func(v *verdict.Verdict) bool { return len(v.Wounds) > 0 && v.Wounds[0].Fatal })]
				got, want := bodyIn(fatal.Others, bob.ID), bodyIn(judged.Bodies, bob.ID)
				if want == nil || got.Pose != want.Pose {
					t.Errorf("the fatal frame has %+v, and the server tested %+v", got, want)
				}
			})
		})
	}
}

func TestAnNPCsKillHasAKillcam(t *testing.T) {
	a := newArmoury(t, sniperKeys)
	a.duel(t, v(10, 30, 0), func(t *testing.T, s *playtest.Session, _ *playtest.Player, bob *victim) {
		var npc sim.BodyID
		s.Do(func(r *room.Room) { npc, _ = r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(0, 30, 0)}}) })
		s.Run(time.Second)
		s.Do(func(r *room.Room) { r.Drive(npc, sim.Input{Buttons: sim.Fire}) })
		fatal := bob.watch(s)
		want := "The " + a.Game.Kinds[0].Name + " saw you where you were, with no lag"
		if k := fatal.Killcam; k.Sentence != want || fatal.Self.ID != npc || k.Length > time.Second+50*time.Millisecond {
			t.Errorf("the killcam is %+v", k)
		}
	})
}

func TestSomeDeathsHaveNoKillcam(t *testing.T) {
	type scene func(s *playtest.Session, ada *playtest.Player, bob *victim)
	do := func(f func(r *room.Room, ada, bob sim.BodyID)) scene {
		return func(s *playtest.Session, ada *playtest.Player, bob *victim) {
			s.Do(func(r *room.Room) { f(r, ada.ID, bob.ID) })
		}
	}
	for name, kill := range map[string]scene{
		"a fall":    do(func(r *room.Room, _, bob sim.BodyID) { r.Teleport(bob, v(0, 0, -500)) }),
		"a suicide": do(func(r *room.Room, _, bob sim.BodyID) { r.Damage(bob, bob, 1000) }),
		"a hidden killer": do(func(r *room.Room, ada, bob sim.BodyID) {
			r.Hide(ada, bob, true)
			r.Damage(ada, bob, 1000)
		}),
		"a killer who hides at once": do(func(r *room.Room, ada, bob sim.BodyID) {
			r.Damage(ada, bob, 1000)
			r.Hide(ada, bob, true)
		}),
		"a killer who left before": func(_ *playtest.Session, ada *playtest.Player, _ *victim) {
			ada.ShootAt(v(10, 0, 1.3))
			ada.Close()
		},
		"switched off": do(func(r *room.Room, ada, bob sim.BodyID) { r.Damage(ada, bob, 1000) }),
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, sniperKeys+"projectile = { speed = 10, lifetime = '2s' }")
			a.NoKillcam = name == "switched off"
			a.duel(t, v(10, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
				kill(s, ada, bob)
				bob.expectNoKillcam(t, s)
			})
		})
	}
}

func TestAKillcamOutlastsItsKillerAndShowsNothingAfterTheKill(t *testing.T) {
	a := newArmoury(t, sniperKeys)
	a.duel(t, v(10, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
		s.Do(func(r *room.Room) {
			r.Teleport(ada.ID, v(0, -50, 0))
			r.Hide(ada.ID, bob.ID, true)
		})
		s.Run(time.Second)
		s.Do(func(r *room.Room) {
			r.Teleport(ada.ID, geom.Vec3{})
			r.Hide(ada.ID, bob.ID, false)
		})
		s.Run(time.Second)
		s.Do(func(r *room.Room) {
			r.Damage(ada.ID, bob.ID, 1000)
			r.Teleport(ada.ID, v(0, 50, 0))
			r.Kick(ada.ID, "enough")
		})
		k := bob.watch(s).Killcam
		if k.Sentence != "Ada killed you" || k.Name != "Ada" || k.Length > time.Second || k.Length < 900*time.Millisecond {
			t.Errorf("the killcam is %+v", k)
		}
		for _, f := range bob.replayed {
			if f.Eye.Flat().Len() > 0.01 {
				t.Fatalf("a frame is from %v", f.Eye)
			}
		}
	})
}

// Ada looks down two corridors. Bob is in one with Dee, and Cy in the other.
func TestAKillcamRevealsNobodyWhoIsStillHidden(t *testing.T) {
	a := newArmoury(t, "interval = '200ms'\ndamage = 30\n")
	a.addBlock(box(3, -1, 0, 80, 1, 20))
	a.duel(t, v(40, -20, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
		cy := joinAt(s, core.Config{}, v(40, 20, 0))
		dee := joinAt(s, core.Config{}, v(30, -25, 0))
		s.Run(room.DefaultKillcam + time.Second)
		cy.ShootAt(v(0, 30, 0))
		dee.ShootAt(v(0, -30, 0))
		ada.ShootAt(v(40, 20, 1.2))
		s.Do(func(r *room.Room) { r.Damage(ada.ID, bob.ID, 1000) })
		if ada.Sees(cy.ID) == nil || bob.Sees(cy.ID) != nil || !ada.Settled[0].Ack.Result.Refused() && ada.Settled[0].Ack.Target != cy.ID {
			t.Fatal("Ada is to see and hit Cy, and Bob not to see him")
		}
		bob.watch(s)
		var shooters []sim.BodyID
		for _, f := range bob.replayed {
			if bodyIn(f.Others, cy.ID) != nil || bodyIn(f.Others, dee.ID) == nil {
				t.Fatalf("a frame has %+v", f.Others)
			}
			for _, event := range f.Events {
				if e, ok := event.(*message.Fired); ok {
					shooters = append(shooters, e.Shooter)
				}
			}
		}
		if !slices.Equal(shooters, []sim.BodyID{dee.ID}) {
			t.Errorf("the killcam has shots of %v", shooters)
		}
	})
}

func TestAKillcamMovesTheDoorsAndTheListOfEntitiesStaysTrue(t *testing.T) {
	a := newArmoury(t, sniperKeys)
	a.addDoor(t, 5, entity.Door{Travel: v(0, 0, 3), Move: time.Second})
	a.place(sim.EntityKind{Name: "token"}, entity.Placement{Pos: v(8, 1, 0)})
	a.duel(t, v(10, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
		known := map[sim.EntityID]geom.Vec3{}
		for _, e := range bob.Frame.Entities {
			known[e.ID] = e.Pos
		}
		keepFrame := bob.EachFrame
		bob.EachFrame = func() {
			keepFrame()
			for _, id := range bob.Frame.RemovedEntities {
				delete(known, id)
			}
			for _, id := range bob.Frame.ChangedEntities {
				known[id] = bob.Frame.Entity(id).Pos
			}
			if len(known) != len(bob.Frame.Entities) || slices.ContainsFunc(bob.Frame.Entities, func(e core.Entity) bool { return known[e.ID] != e.Pos }) {
				t.Fatalf("the changes add up to %v, and the frame has %+v", known, bob.Frame.Entities)
			}
		}
		s.Do(func(r *room.Room) { r.OpenDoor(first(r, "door").ID) })
		s.Run(1500 * time.Millisecond)
		s.Do(func(r *room.Room) { r.RemoveEntity(first(r, "token").ID) })
		ada.Shoot(bob.ID, "head")
		s.Do(func(r *room.Room) { r.CloseDoor(first(r, "door").ID) })
		fatal := bob.watch(s)
		begin := &bob.replayed[0]
		if len(begin.Entities) != 2 || begin.Entities[0].Pos.Z != 0 || fatal.Entities[0].Pos.Z != 3 || seen(bob.Player, "door").Pos.Z != 0 {
			t.Errorf("the entities go from %+v to %+v", begin.Entities, fatal.Entities)
		}
	})
}

func TestAKillcamStops(t *testing.T) {
	for name, stop := range map[string]func(*playtest.Session, *victim){
		"when told to": func(_ *playtest.Session, bob *victim) { bob.StopKillcam() },
		"on a respawn": func(s *playtest.Session, bob *victim) {
			s.Do(func(r *room.Room) { r.SpawnAs(bob.ID, room.Placement{Spawn: level.Spawn{Pos: v(10, 0, 0)}}) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArmoury(t, sniperKeys)
			a.duel(t, v(10, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
				ada.Shoot(bob.ID, "head")
				s.Until("it plays", func() bool { return bob.Frame.Killcam.Playing })
				s.Do(func(r *room.Room) { must(t, r.Send(r.Everyone(), "chat", "gg")) })
				s.Run(500 * time.Millisecond)
				if !bob.Frame.Killcam.Playing || len(playtest.Got[*message.Custom](bob.Player)) != 1 {
					t.Errorf("during the killcam Bob has had %v", bob.Events)
				}
				stop(s, bob)
				s.Run(120 * time.Millisecond)
				if bob.Frame.Killcam != (core.Killcam{}) || bob.Frame.Self.ID != bob.ID || bob.Frame.Following != sim.Nobody {
					t.Fatalf("the frame still has %+v", bob.Frame.Killcam)
				}

				// The next death has its own.
				s.Do(func(r *room.Room) { r.SpawnAs(bob.ID, room.Placement{Spawn: level.Spawn{Pos: v(10, 0, 0)}}) })
				s.Run(time.Second)
				bob.replayed = nil
				ada.Shoot(bob.ID, "head")
				if !bob.watch(s).Killcam.Fatal {
					t.Error("the second killcam did not reach its end")
				}
			})
		})
	}
}

func TestEachDeathInTheDefaultGameIsReplayedToItsEnd(t *testing.T) {
	cfg, err := game.Load(game.Options{})
	must(t, err)
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.Timeout = 5 * time.Minute
		bob := joinVictim(s, cfg.Spawns[0].Pos)
		s.AddBots(3)
		for life := range 3 {
			bob.replayed = nil
			fatal := bob.watch(s)
			if !fatal.Killcam.Fatal || bodyIn(fatal.Others, bob.ID) == nil || bob.Stats().Skipped > 0 {
				t.Errorf("life %d ends with %+v", life, fatal.Killcam)
			}
		}
	})
}

func TestARespawnWaitsForTheKillcam(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		delay         time.Duration // of the rules
		stopAt        time.Duration // after the kill, or 0
		unasked       bool
		length, waits time.Duration
	}{
		"to its end":            {delay: 2 * time.Second, length: 3 * time.Second, waits: 3850 * ms},
		"unless it is stopped":  {delay: 2 * time.Second, stopAt: time.Second, length: 3 * time.Second, waits: 2 * time.Second},
		"until it is stopped":   {delay: 2 * time.Second, stopAt: 2500 * ms, length: 3 * time.Second, waits: 2550 * ms},
		"stopped on its way":    {delay: 2 * time.Second, stopAt: 70 * ms, waits: 2 * time.Second},
		"if there is one":       {delay: 2 * time.Second, unasked: true, waits: 2 * time.Second},
		"for twice the delay":   {delay: time.Second, length: 1250 * ms, waits: 2 * time.Second},
		"and no less than that": {delay: 5 * time.Second, length: 3 * time.Second, waits: 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard()
			y.Rules = func() room.Rules { return &modes.Deathmatch{RespawnDelay: c.delay} }
			y.play(t, 1, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
				bob := joinAt(s, core.Config{Killcam: !c.unasked}, v(10, 0, 0))
				s.Run(4 * time.Second)
				s.Do(func(r *room.Room) { r.Damage(p[0].ID, bob.ID, 1000) })
				var waited time.Duration
				var last core.Killcam
				for alive := false; !alive && waited < 10*time.Second; {
					s.Run(10 * ms)
					waited += 10 * ms
					if waited == c.stopAt {
						bob.StopKillcam()
					}
					if bob.Frame.Killcam.Playing {
						last = bob.Frame.Killcam
					}
					s.Do(func(r *room.Room) { alive = r.Alive().Has(bob.ID) })
				}
				if (waited-c.waits).Abs() > 120*ms || c.stopAt != 70*ms && (last.Length-c.length).Abs() > 50*ms {
					t.Errorf("Bob waited %v, and his killcam had %v", waited, last.Length)
				}
				if last.Fatal != (c.stopAt == 0 && !c.unasked) {
					t.Errorf("the killcam ended at %+v", last)
				}
			})
		})
	}
}

// Around Ada are more bodies than her budget pays for.
func TestAKillcamShowsFarBodiesWhereItsKillerDrewThem(t *testing.T) {
	a := newArmoury(t, sniperKeys)
	a.SnapshotBudget = 8000
	a.duel(t, v(-60, 0, 0), func(t *testing.T, s *playtest.Session, ada *playtest.Player, bob *victim) {
		var npcs []sim.BodyID
		s.Do(func(r *room.Room) {
			for i := range 64 {
				place := geom.Aim{Yaw: geom.Degrees(float64(i) * 137.5)}.Dir().Scale(25 + float64(i)/4)
				id, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: place}})
				npcs = append(npcs, id)
			}
		})
		run := func(d time.Duration) {
			for range d / (20 * time.Millisecond) {
				s.Do(func(r *room.Room) {
					for i, id := range npcs {
						r.Drive(id, sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(float64((int(r.Now()) + 40*i) % 360))}})
					}
				})
				s.Run(20 * time.Millisecond)
			}
		}
		run(3 * time.Second)
		var drawn []core.Frame
		ada.EachFrame = func() {
			drawn = append(drawn, core.Frame{View: ada.Frame.View, Others: slices.Clone(ada.Frame.Others)})
		}
		run(3500 * time.Millisecond)
		s.Do(func(r *room.Room) { r.Damage(ada.ID, bob.ID, 1000) })
		bob.watch(s)

		// A body runs 9 cm in a tick, and a far one is drawn 7 ticks before the rest.
		compared := 0
		for _, f := range bob.replayed {
			apart := func(other core.Frame) sim.Time {
				return max(other.View.Time()-f.View.Time(), f.View.Time()-other.View.Time())
			}
			same := slices.MinFunc(drawn, func(x, y core.Frame) int { return cmp.Compare(apart(x), apart(y)) })
			if f.Killcam.Progress > 0.85 || same.View.Far == (history.FarView{}) {
				continue
			}
			for _, body := range f.Others {
				if off := body.Pose.Pos.Dist(bodyIn(same.Others, body.ID).Pose.Pos); off > 0.15 {
					t.Fatalf("at %.2f, body %d is %.2f m from where Ada drew it", f.Killcam.Progress, body.ID, off)
				}
				compared++
			}
		}
		if compared < 1000 {
			t.Errorf("%d poses were compared", compared)
		}
	})
}

// silentPeer is a client that says hello and nothing else, and counts what it gets of killcams.
type silentPeer struct {
	parts      wire.KillcamJoiner
	killcams   [][]byte
	datagrams  int // of killcams
	eventBytes int
}

func (p *silentPeer) SendDatagram(payload []byte) bool {
	if wire.IsKillcam(payload) {
		p.datagrams++
		if whole, _ := p.parts.Add(payload); whole != nil {
			p.killcams = append(p.killcams, whole)
		}
	}
	return true
}

func (p *silentPeer) SendEvent(payload []byte) { p.eventBytes += len(payload) }
func (p *silentPeer) Close()                   {}

func joinSilently(r *room.Room, hello message.Hello) *silentPeer {
	p := &silentPeer{}
	hello.Version = wire.Version
	r.Connect(p).Event(wire.AppendEvent(nil, &hello))
	return p
}

func TestManyKillcamsAreBoundedAndWaitTheirTurn(t *testing.T) {
	y := newYard()
	y.Sight = room.SightOff
	y.Killcam = message.MaxKillcam
	y.Game.Precision = sim.Precision{PosSteps: 4096, AimBits: 16, FacingBits: 16}
	r, killer := y.bare(t)
	unasked := joinSilently(r, message.Hello{})
	var peers []*silentPeer
	for range 19 {
		peers = append(peers, joinSilently(r, message.Hello{Features: message.WithKillcam}))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range r.Rate().Ticks(6 * time.Second) { // which no delta makes small
		for id := range r.Alive().All() {
			r.Teleport(id, v(random.Float64()*190, random.Float64()*190, random.Float64()*100))
			r.Push(id, v(random.Float64(), random.Float64(), 0))
		}
		r.Tick()
	}
	for id := range r.Players().All() {
		r.Damage(killer, id, 1000)
	}
	eventBytes := peers[0].eventBytes - unasked.eventBytes
	for tick := 1; tick <= 30; tick++ {
		before := peers[0].datagrams
		r.Tick()
		begun := 0
		for _, p := range peers {
			begun += min(p.datagrams, 1)
		}
		// Each is too large at first, and is made again.
		if begun > tick/4 || tick == 30 && begun < 3 || peers[0].datagrams > before+1 {
			t.Fatalf("after %d ticks %d killcams have begun, and the first has sent %d parts", tick, begun, peers[0].datagrams)
		}
	}
	runTicks(r, 4*time.Second)
	sent := peers[0].datagrams
	runTicks(r, time.Second)
	if unasked.datagrams > 0 || peers[0].datagrams != sent || peers[0].eventBytes-unasked.eventBytes != eventBytes {
		t.Errorf("one who did not ask got %d parts, and one who did %d after it was too late", unasked.datagrams, peers[0].datagrams-sent)
	}
	for _, p := range peers[:2] {
		if len(p.killcams) != 1 {
			t.Fatalf("a victim has %d killcams", len(p.killcams))
		}
		k, err := wire.ParseKillcam(p.killcams[0])
		must(t, err)
		if len(p.killcams[0]) > wire.MaxKillcamBytes || len(k.Fatal.Bodies) != 16 || len(k.Moments) > 100 {
			t.Errorf("a killcam has %d bytes, %d bodies and %d moments", len(p.killcams[0]), len(k.Fatal.Bodies), len(k.Moments))
		}
	}
}

func TestKeepingThePastAllocatesNothing(t *testing.T) {
	y := newYard()
	y.Sight = room.SightOn
	y.Spectators = room.SpectatorsDelayed
	y.SpectatorDelay = 2 * time.Second
	y.addDoor(t, 50, entity.Door{Travel: v(0, 0, 3), Move: 200 * time.Millisecond})
	r, npc := y.bare(t)
	must(t, r.Teleport(npc, v(0, -30, 0)))
	joinSilently(r, message.Hello{Features: message.WithKillcam})
	spectator := joinSilently(r, message.Hello{Spectator: true})
	door := first(r, "door").ID
	second := func() {
		r.Refill(npc)
		for tick := range r.Rate() {
			r.Drive(npc, sim.Input{Buttons: sim.Fire})
			if tick == 0 {
				r.OpenDoor(door)
			} else if tick == r.Rate()/2 {
				r.CloseDoor(door)
			}
			r.Tick()
		}
	}
	for range 7 {
		second()
	}
	before := spectator.eventBytes
	if allocs := testing.AllocsPerRun(10, second); allocs > 0 || spectator.eventBytes < before+1000 {
		t.Errorf("a second allocates %v times, and the spectator got %d bytes of events", allocs, spectator.eventBytes-before)
	}
}

// BenchmarkTickWithKillcams times a tick of 128 players that begins a killcam, which is its costliest, and one with none.
func BenchmarkTickWithKillcams(b *testing.B) {
	for _, kills := range []sim.BodyID{0, 1} {
		b.Run(fmt.Sprint(kills), func(b *testing.B) {
			y := newYard()
			y.Sight = room.SightOff
			r, killer := y.bare(b)
			for id := range sim.BodyID(room.MaxPlayers) {
				joinSilently(r, message.Hello{Features: message.WithKillcam})
				r.Teleport(id, v(float64(id), 3, 0))
			}
			runTicks(r, 4*time.Second)
			for b.Loop() {
				for id := range kills {
					r.Damage(killer, id, 1000)
				}
				r.Tick()
				for id := range kills {
					r.SpawnAs(id, room.Placement{})
				}
			}
		})
	}
}
