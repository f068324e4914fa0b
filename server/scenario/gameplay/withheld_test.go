package gameplay

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

const (
	gunKeys    = "interval = '100ms'\ndamage = 10\nmagazine = 1000\n"
	rocketKeys = gunKeys + "projectile = { speed = 25, lifetime = '4s' }\nsplash = { radius = 3, damage = 20 }\n"
	lobKeys    = "interval = '100ms'\nmagazine = 1000\nprojectile = { speed = 20, gravity = 10, bounce = 0.5, fuse = '3s' }\n" +
		"splash = { radius = 3, damage = 20 }\n"
	beamKeys = "mode = 'beam'\ninterval = '50ms'\ndamage = 1\nrange = 80\n"
)

// walledYard has a wall at x = 10 from end to end. What is at x < 10 cannot see what is at x > 11.
func walledYard(t *testing.T, weapon string) *armoury {
	a := newArmoury(t, weapon)
	a.addBlock(box(10, -200, 0, 11, 200, 60))
	return a
}

// cornerYard has that wall only at y < 0, and another all along y = 30.
func cornerYard(t *testing.T, weapon string) *armoury {
	a := newArmoury(t, weapon)
	a.addBlock(box(10, -200, 0, 11, 0, 60))
	a.addBlock(box(-200, 30, 0, 200, 31, 60))
	return a
}

// plywoodYard has a wall at x = 10 that bullets go through, and one at x = 60 that stops them.
func plywoodYard(t *testing.T, weapon string) *armoury {
	a := newArmoury(t, weapon)
	a.addPlywood(box(10, -200, 0, 10.1, 200, 60))
	a.addBlock(box(60, -200, 0, 61, 200, 60))
	return a
}

func TestAClientGetsTheSameBytesWhereverASilentEnemyGoes(t *testing.T) {
	t.Parallel()
	var viewers, enemies []*tappedClient
	// It creeps along the wall, or takes a pickup and opens a door on its way.
	for _, yaw := range []float64{90, 0, -60} {
		a := walledYard(t, gunKeys)
		a.addPickup("stim", v(24, 0, 0), entity.Gift{Overheal: 10, Speed: 1, SpeedFor: time.Second}, 2*time.Second)
		a.addDoor(t, 30, entity.Door{Travel: v(0, 0, 3), Move: 200 * time.Millisecond, Wait: time.Second, Near: true})
		a.Game.Entities = append(a.Game.Entities, sim.EntityKind{Name: "bag"})
		r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
		viewer, enemy := r.clients[0], r.clients[1]
		bag, _ := r.Create("bag", v(0, 5, 0))
		must(t, r.Attach(bag, enemy.id))
		enemy.Input = sim.Input{Forward: sim.FullAxis, Buttons: sim.Crouch, Aim: geom.Aim{Yaw: geom.Degrees(yaw)}}
		viewer.Input = sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(100)}}
		viewer.Trigger = true
		r.run(6 * time.Second)
		must(t, r.Detach(bag))
		mine, _ := r.Create("bag", enemy.frame.Body.Pos)
		must(t, r.SetOwner(mine, enemy.id))
		viewer.Input = sim.Input{} // and it shoots at the wall, with the enemy in line in one run
		r.run(4 * time.Second)

		if took := len(heard[*message.Pickup](enemy)) > 0; took != (yaw == 0) || len(heard[*message.Explanation](viewer)) < 50 {
			t.Fatalf("at a yaw of %v the enemy took the pickup: %v", yaw, took)
		}
		viewers = append(viewers, viewer)
		enemies = append(enemies, enemy)
	}
	expectSameBytes(t, viewers...)
	if slices.EqualFunc(enemies[0].got, enemies[1].got, bytes.Equal) {
		t.Error("the runs did not differ")
	}
}

func TestAClientGetsTheSameBytesWhereverInItsCellAnEnemyShootsFrom(t *testing.T) {
	t.Parallel()
	for name, weapon := range map[string]string{"gun": gunKeys, "pellets": gunKeys + "pellets = 6\nspread = 3", "beam": beamKeys} {
		t.Run(name, func(t *testing.T) {
			var viewers []*tappedClient
			for i, pos := range []geom.Vec3{v(25, 1, 0), v(31, 7, 0), v(27.3, 4.1, 0)} {
				r := walledYard(t, weapon).tap(t, v(0, 0, 0), pos)
				r.clients[1].Aim = geom.Aim{Yaw: geom.Degrees(100 * float64(i))}
				r.clients[1].Trigger = true
				r.run(3 * time.Second)
				viewers = append(viewers, r.clients[0])
			}
			expectSameBytes(t, viewers...)
			if shots := sounds(viewers[0], message.ShotSound); len(shots) < 15 || shots[0].Place != v(28, 4, 2) {
				t.Errorf("it heard %d shots", len(shots))
			}
		})
	}
}

func TestAClientGetsTheSameBytesWhereverAnEnemyOutOfEarshotFiresRockets(t *testing.T) {
	t.Parallel()
	var viewers []*tappedClient
	for _, pos := range []geom.Vec3{v(120, 0, 0), v(150, 70, 0)} {
		r := walledYard(t, rocketKeys).tap(t, v(0, 0, 0), pos)
		r.fire(r.clients[1], pos.Add(v(30, 0, 0)))
		r.run(100 * time.Millisecond)
		viewers = append(viewers, r.clients[0], r.join(v(0, 5, 0)))
		r.run(3 * time.Second)
		if len(heard[*message.Landed](r.clients[1])) != 1 {
			t.Fatal("no rocket landed")
		}
	}
	expectSameBytes(t, viewers[0], viewers[2])
	expectSameBytes(t, viewers[1], viewers[3]) // who joined while it flew
}

func TestSoundsCannotBeAveragedOrProbed(t *testing.T) {
	t.Parallel()
	// The listener runs out of earshot and back, so that the edge of that is probed too.
	var listeners []*tappedClient
	for _, pos := range []geom.Vec3{v(40.5, 0.5, 0), v(47.5, 7.5, 0)} {
		r := walledYard(t, gunKeys).tap(t, v(0, 0, 0), pos)
		listener := r.clients[0]
		r.clients[1].Trigger = true
		for _, yaw := range []float64{180, 0, 90, -90, 160, -20} {
			listener.Input = sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(yaw)}}
			r.run(5 * time.Second)
		}
		shots := sounds(listener, message.ShotSound)
		elsewhere := slices.ContainsFunc(shots, func(s *message.Sound) bool { return s.Place != v(44, 4, 2) })
		if len(shots) < 100 || len(shots) > len(heard[*message.FireAck](r.clients[1]))-20 || elsewhere {
			t.Errorf("it heard %d shots, and some elsewhere: %v", len(shots), elsewhere)
		}
		listeners = append(listeners, listener)
	}
	expectSameBytes(t, listeners...)
}

func TestTheChangeOfACellDoesNotPutAShooterOnItsEdge(t *testing.T) {
	t.Parallel()
	r := walledYard(t, gunKeys).tap(t, v(0, 0, 0), v(20, -45, 0))
	listener, runner := r.clients[0], r.clients[1]
	runner.Input = sim.Input{Forward: sim.FullAxis, Buttons: sim.Crouch, Aim: geom.Aim{Yaw: geom.Degrees(90)}}
	runner.Trigger = true
	var beyond []float64 // the edge of the cell that it has left, at each change
	var last geom.Vec3
	for range r.Rate().Ticks(35 * time.Second) {
		listener.events = nil
		r.step()
		for _, s := range heard[*message.Sound](listener) {
			if last != (geom.Vec3{}) && s.Place != last {
				beyond = append(beyond, r.Body(runner.id).Pos.Y-last.Y-4)
			}
			last = s.Place
		}
	}
	if len(beyond) < 8 || slices.Max(beyond)-slices.Min(beyond) < 2 || slices.Max(beyond) > 4.5 {
		t.Errorf("cells changed %.1f m beyond their edges", beyond)
	}
}

func TestOnlyARunnerWithinEarshotHasFootsteps(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		x      float64
		input  sim.Input
		hidden bool
		steps  bool
	}{
		"running":   {x: 14, input: forward, steps: true},
		"crouching": {x: 14, input: sim.Input{Forward: sim.FullAxis, Buttons: sim.Crouch}},
		"walking":   {x: 14, input: sim.Input{Forward: sim.FullAxis / 2}},
		"far":       {x: 30, input: forward},
		"in sight":  {x: 5, input: forward},
		"hidden":    {x: 14, input: forward, hidden: true},
	} {
		r := walledYard(t, gunKeys).tap(t, v(0, 0, 0), v(c.x, -5, 0))
		r.Hide(1, 0, c.hidden)
		r.clients[1].Input = c.input
		r.clients[1].Aim.Yaw = geom.Degrees(90)
		r.run(2 * time.Second)
		if steps := len(sounds(r.clients[0], message.FootstepsSound)); steps >= 4 != c.steps || steps > 0 != c.steps || steps > 6 {
			t.Errorf("%s: %d steps were heard", name, steps)
		}
	}
}

func TestAWeaponCanHaveAnEarshotOfItsOwn(t *testing.T) {
	t.Parallel()
	for earshot, want := range map[float64]int{0: 1, 15: 0, 25: 1} {
		a := walledYard(t, gunKeys)
		a.Earshot.Weapons = map[string]float64{"it": earshot}
		r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
		r.fire(r.clients[1], v(50, 0, 1))
		r.run(time.Second)
		if got := len(heard[*message.Sound](r.clients[0])); got != want {
			t.Errorf("with an earshot of %v, %d sounds", earshot, got)
		}
	}
}

// The viewer at (0, -10) sees past the corner at (10, 0) what has y > x-10, so a shot along x = 25 from y = 15.
var (
	cornerViewer  = v(0, -10, 0)
	cornerShooter = v(25, -20, 0)
)

func TestATracerStartsWhereItComesIntoSight(t *testing.T) {
	t.Parallel()
	r := cornerYard(t, gunKeys).tap(t, cornerViewer, cornerShooter)
	r.fire(r.clients[1], v(25, 30, 1.5))
	r.fire(r.clients[1], v(25, -100, 0))
	r.run(time.Second)
	tracers := heard[*message.Fired](r.clients[0])
	if len(tracers) != 1 || len(sounds(r.clients[0], message.ShotSound)) != 2 {
		t.Fatalf("it got the tracers %+v", tracers)
	}
	start := tracers[0].Origin
	if end := start.Add(tracers[0].Bullets[0]); !tracers[0].Unseen || start.Y < 0 || start.Y > 19 || end.Dist(v(25, 30, 1.5)) > 0.05 {
		t.Errorf("the tracer is %+v", tracers[0])
	}
}

func TestABeamIsDrawnFromWhereItComesIntoSight(t *testing.T) {
	t.Parallel()
	r := cornerYard(t, beamKeys).tap(t, cornerViewer, cornerShooter)
	viewer, shooter := r.clients[0], r.clients[1]
	r.fire(shooter, v(25, 30, 1.5))
	shooter.Trigger = true
	r.run(500 * time.Millisecond)
	for range 40 {
		r.step()
		if beams := viewer.frame.Beams; len(beams) != 1 || !beams[0].Unseen || beams[0].From.Y < 0 || math.Abs(beams[0].To.Y-30) > 0.01 {
			t.Fatalf("the frame has %+v", beams)
		}
	}
	r.Reveal(shooter.id, viewer.id, true)
	r.run(250 * time.Millisecond)
	if beams := viewer.frame.Beams; len(beams) != 1 || beams[0].Unseen {
		t.Errorf("once its shooter is sent, the frame has %+v", beams)
	}
	shooter.Trigger = false
	r.run(500 * time.Millisecond)
	if len(viewer.frame.Beams) != 0 {
		t.Errorf("afterwards it has %+v", viewer.frame.Beams)
	}
}

func TestAProjectileIsDrawnExactlyFromWhereItComesIntoSight(t *testing.T) {
	t.Parallel()
	for name, weapon := range map[string]string{"rocket": rocketKeys, "grenade": lobKeys} {
		t.Run(name, func(t *testing.T) {
			r := cornerYard(t, weapon).tap(t, cornerViewer, cornerShooter, cornerViewer.Add(v(-2, 0, 0)))
			viewer, witness := r.clients[0], r.clients[2]
			r.Reveal(1, witness.id, true)
			r.fire(r.clients[1], v(20, 30, map[string]float64{"rocket": 2, "grenade": 25}[name]))
			drawn := 0
			for range r.Rate().Ticks(4 * time.Second) {
				r.step()
				if len(viewer.frame.Projectiles) == 0 || len(witness.frame.Projectiles) == 0 {
					continue
				}
				drawn++
				// Their clocks differ a little, so the one must be on the other's way.
				late, whole := viewer.frame.Projectiles[0], witness.frame.Projectiles[0]
				if off := late.Pos.Sub(whole.Pos); off.Len() > 0.5 {
					t.Fatalf("it is drawn at %v, and by a witness at %v", late.Pos, whole.Pos)
				}
			}
			fired := heard[*message.Fired](viewer)
			if drawn < 20 || len(fired) != 1 || !fired[0].Unseen || fired[0].Origin.Y < -2 {
				t.Fatalf("it was drawn in %d frames, after %+v", drawn, fired)
			}
			if course := heard[*message.Course](viewer); len(course) != 1 || course[0].Flown != 0 {
				t.Errorf("its course is %+v", course)
			}
			if landed := heard[*message.Landed](viewer); len(landed) != 1 || *landed[0] != *heard[*message.Landed](witness)[0] {
				t.Errorf("it landed as %+v", landed)
			}
		})
	}
}

func TestHideKeepsAProjectilesOriginBack(t *testing.T) {
	t.Parallel()
	a := newArmoury(t, rocketKeys)
	r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
	r.Hide(1, 0, true)
	r.fire(r.clients[1], v(20, 30, 0))
	r.run(2 * time.Second)
	fired := heard[*message.Fired](r.clients[0])
	if len(fired) != 1 || !fired[0].Unseen || fired[0].Origin.Y < 2 || len(heard[*message.Landed](r.clients[0])) != 1 {
		t.Errorf("it got %+v", fired)
	}
}

func TestNeitherATracerNorALandingEndsOnAWithheldBody(t *testing.T) {
	t.Parallel()
	for name, weapon := range map[string]string{"gun": gunKeys, "rocket": rocketKeys} {
		r := cornerYard(t, weapon).tap(t, cornerViewer, v(25, 25, 0), cornerShooter)
		viewer, victim := r.clients[0], r.clients[2]
		r.fire(r.clients[1], cornerShooter.Up(1.3))
		r.run(3 * time.Second)
		hits := heard[*message.Hit](victim)
		if len(hits) != 1 || hits[0].From != 3 || len(heard[*message.Hit](viewer)) != 0 {
			t.Fatalf("%s: the victim got %+v", name, hits)
		}
		fired := heard[*message.Fired](viewer)[0]
		if name == "gun" && fired.Origin.Add(fired.Bullets[0]).Y > -50 {
			t.Errorf("the tracer is %+v", fired)
		}
		landed := heard[*message.Landed](viewer)
		if name == "rocket" && (len(landed) != 1 || !landed[0].Unseen || landed[0].Point != geom.Vec3{} || landed[0].Target != sim.Nobody) {
			t.Errorf("the rocket landed as %+v", landed)
		}
		if blasts := sounds(viewer, message.BlastSound); name == "rocket" && len(blasts) != 1 || len(viewer.frame.Projectiles) != 0 {
			t.Errorf("%s: it heard %+v, and draws %+v", name, blasts, viewer.frame.Projectiles)
		}
	}
}

func TestAShotThroughAWallCountsUnderEveryJudge(t *testing.T) {
	t.Parallel()
	for name, weapon := range map[string]string{"gun": gunKeys, "projectile": gunKeys + "projectile = { speed = 60, lifetime = '2s' }"} {
		for _, judge := range judges {
			t.Run(name+" "+judge.String(), func(t *testing.T) {
				a := plywoodYard(t, weapon)
				a.Judge = judge
				r := a.tap(t, v(0, 0, 0), v(30, 0, 0))
				shooter, victim := r.clients[0], r.clients[1]
				r.fire(shooter, v(30, 0, 1.3))
				r.run(3 * time.Second)

				hits := heard[*message.Hit](victim)
				if shooter.sees(victim.id) || len(hits) != 1 || hits[0].Attacker != shooter.id || hits[0].From != 5 {
					t.Fatalf("the victim got %+v", hits)
				}
				if marker := heard[*message.Hit](shooter); len(marker) != 1 || marker[0].From != message.NoSide {
					t.Errorf("the shooter got %+v", marker)
				}
				var ledger verdict.Ledger
				ledger.Add(r.verdicts[0])
				if f := ledger.Players()[0]; f.Hits != 1 || f.UnseenHits != 1 || len(r.verdicts) != 1 {
					t.Errorf("the figures are %+v", f)
				}
				told := heard[*message.Explanation](shooter)[0]
				for _, sentence := range []string{told.Sentence, r.verdicts[0].Sentence(r.Game())} {
					if !strings.Contains(sentence, "the shooter could not see") {
						t.Errorf("the sentence is %q", sentence)
					}
				}
				if len(heard[*message.Evidence](shooter)) != 0 || len(told.Segments) != 0 || math.Abs(told.Way.B.X-30) < 10 {
					t.Errorf("the shooter was told %+v", told)
				}
			})
		}
	}
}

func TestAShooterGetsTheSameBytesHoweverFarBehindAWallItHits(t *testing.T) {
	t.Parallel()
	var shooters []*tappedClient
	for _, x := range []float64{25, 41.5} {
		r := plywoodYard(t, gunKeys).tap(t, v(0, 0, 0), v(x, 0, 0))
		r.fire(r.clients[0], r.clients[0].frame.Eye.Add(v(1, 0, 0)))
		r.run(time.Second)
		shooters = append(shooters, r.clients[0])
	}
	expectSameBytes(t, shooters...)
	if ack := heard[*message.FireAck](shooters[0])[0]; ack.Result != weapons.Hit || !ack.Unseen || ack.Target != 1 || ack.Damage == 0 {
		t.Errorf("the ack is %+v", ack)
	}
}

func TestABlastRoundACornerCountsOnceUnderEveryJudge(t *testing.T) {
	t.Parallel()
	for _, judge := range judges {
		a := cornerYard(t, gunKeys+"projectile = { speed = 25, lifetime = '4s' }\nsplash = { radius = 30, damage = 50 }")
		a.Judge = judge
		r := a.tap(t, v(-25, -25, 0), v(16, -12, 0))
		r.fire(r.clients[0], v(14, 6, 0))
		r.run(4 * time.Second)
		if hits := heard[*message.Hit](r.clients[1]); len(hits) != 1 || hits[0].From != 3 || !r.verdicts[0].HitUnseen() {
			t.Errorf("%v: the victim got %+v", judge, hits)
		}
	}
}

func TestWhatAnUnseenBodyDidToEntitiesShowsOnceTheyAreInSight(t *testing.T) {
	t.Parallel()
	a := walledYard(t, gunKeys)
	a.addPickup("stim", v(24, 0, 0), entity.Gift{Speed: 1, SpeedFor: time.Second}, 0)
	a.addDoor(t, 30, entity.Door{Travel: v(0, 0, 3), Move: 200 * time.Millisecond, Near: true})
	r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
	viewer, enemy := r.clients[0], r.clients[1]
	enemy.Input = forward
	r.run(3 * time.Second)
	if viewer.entity("stim") == nil || viewer.entity("door").Pos.Z != 0 || enemy.entity("stim") != nil || enemy.entity("door").Pos.Z != 3 {
		t.Fatalf("the viewer has %+v, and the enemy %+v", viewer.frame.Entities, enemy.frame.Entities)
	}
	r.Hide(enemy.id, viewer.id, true)
	must(t, r.Teleport(viewer.id, v(15, 40, 0)))
	r.run(300 * time.Millisecond)
	if viewer.entity("stim") != nil || viewer.entity("door").Pos.Z != 3 {
		t.Errorf("with them in sight, the viewer has %+v", viewer.frame.Entities)
	}
}

func TestASpawnDoesNotTellEnemiesWhichOneItIs(t *testing.T) {
	t.Parallel()
	r := walledYard(t, gunKeys).tap(t, v(0, 0, 0), v(5, 0, 0))
	placement := room.Placement{Spawn: level.Spawn{Pos: v(40, 0, 0), Yaw: geom.Degrees(70)}}
	must(t, r.SpawnAs(1, placement))
	r.step()
	for i, want := range []geom.Angle{0, placement.Yaw} {
		if spawns := heard[*message.Spawn](r.clients[i]); spawns[len(spawns)-1].Body != 1 || spawns[len(spawns)-1].Yaw != want {
			t.Errorf("client %d got %+v", i, spawns[len(spawns)-1])
		}
	}
}

func TestAClaimOnABodyThatWasNotSentGetsOneAnswerWhereverItIs(t *testing.T) {
	t.Parallel()
	var claimants []*tappedClient
	for _, pos := range []geom.Vec3{v(30, 0, 0), v(50, 40, 0)} {
		a := walledYard(t, gunKeys)
		a.Judge = message.ShadowJudge
		r := a.tap(t, v(0, 0, 0), pos)
		r.fire(r.clients[0], v(30, 0, 1.3))
		r.run(200 * time.Millisecond)
		claim := &message.Claim{Shot: 1, Target: 1, Life: r.Status(1).Life, Pos: v(30, 0, 0), Direct: true, Distance: 30}
		r.clients[0].conn.Event(wire.AppendEvent(nil, claim))
		r.run(3 * time.Second)
		if len(heard[*message.Rejected](r.clients[0])) != 1 || r.Status(1).Health != 100 {
			t.Errorf("the claim was not rejected: its target has %d", r.Status(1).Health)
		}
		claimants = append(claimants, r.clients[0])
	}
	expectSameBytes(t, claimants...)
}

// deaf is the far end of a connection that keeps nothing, so that it allocates nothing.
type deaf struct{}

func (deaf) SendDatagram([]byte) bool { return true }
func (deaf) SendEvent([]byte)         {}
func (deaf) Close()                   {}

func TestWithholdingAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	for name, weapon := range map[string]string{"pellets": gunKeys + "pellets = 4\nspread = 9", "rocket": rocketKeys, "beam": beamKeys} {
		a := cornerYard(t, weapon)
		a.Sight = room.SightOn
		a.Game.Kinds[0].Health = 1_000_000
		a.Rules = func() room.Rules { return room.BaseRules{} }
		a.addPickup("stim", cornerShooter, entity.Gift{Speed: 1, SpeedFor: time.Second}, 100*time.Millisecond)
		r, err := room.New(a.config(t))
		must(t, err)
		r.Connect(deaf{}).Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version}))
		must(t, r.SpawnAs(0, room.Placement{Spawn: level.Spawn{Pos: cornerViewer}}))
		r.Add(1, room.Placement{Spawn: level.Spawn{Pos: cornerShooter.Add(v(0, 6, 0))}})
		shooter, _ := r.Add(2, room.Placement{Spawn: level.Spawn{Pos: cornerShooter}})
		play := func() {
			for range 128 { // it runs in a circle, and fires all round
				yaw := geom.Degrees(float64(r.Now()%64) * 360 / 64)
				r.Drive(shooter, sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: yaw}, Buttons: sim.Fire})
				r.Tick()
			}
		}
		for range 8 {
			play()
		}
		before := r.EffectBytes()
		allocs := testing.AllocsPerRun(10, play)
		if effects := r.EffectBytes() - before; allocs != 0 || effects < 400 {
			t.Errorf("%s: %v allocations in 128 ticks, and %d bytes of effects", name, allocs, effects)
		}
	}
}

func TestAClientWithFarBodiesGetsTheSameBytesWhereverASilentEnemyIs(t *testing.T) {
	t.Parallel()
	var viewers []*tappedClient
	for _, pos := range []geom.Vec3{v(14, 70, 0), v(40, -30, 0)} { // in the line of fire, and not
		a := plywoodYard(t, gunKeys)
		a.SnapshotBudget = room.MinSnapshotBudget
		r := a.tap(t, v(0, 0, 0), pos)
		viewer := r.clients[0]
		for i := range 60 { // which use up the budget
			r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(-2*float64(i%10), -10-3*float64(i/10), 0)}})
		}
		r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(0, 50, 0)}}) // the nearest to the bullets, of those sent
		viewer.Aim = geom.AimAlong(v(14.8, 70, 0))
		viewer.Trigger = true
		for range r.Rate().Ticks(3 * time.Second) {
			for npc := range r.Alive().Without(r.Players()).All() {
				r.Drive(npc, sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(11 * float64(r.Now()))}})
			}
			r.step()
		}
		told := heard[*message.Explanation](viewer)
		if last := told[len(told)-1].Sentence; !strings.Contains(last, "sent less often") {
			t.Errorf("with the enemy at %v the sentence is %q", pos, last)
		}
		viewers = append(viewers, viewer)
	}
	expectSameBytes(t, viewers...)
}
