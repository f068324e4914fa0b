package gameplay

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

// course is the extremes of a predicted body since it was first watched.
type course struct {
	highest, fastest float64
	longestStep      float64 // of the drawn body, in one frame
}

func watch(p *playtest.Player) *course {
	c := &course{}
	last := p.Frame.Self.Pose.Pos
	p.EachFrame = func() {
		c.highest = max(c.highest, p.Frame.Body.Pos.Z)
		c.fastest = max(c.fastest, p.Frame.Body.Vel.Flat().Len())
		c.longestStep = max(c.longestStep, p.Frame.Self.Pose.Pos.Dist(last))
		last = p.Frame.Self.Pose.Pos
	}
	return c
}

func tap(s *playtest.Session, p *playtest.Player, button sim.Buttons) {
	p.Buttons |= button
	s.Run(50 * time.Millisecond)
	p.Buttons &^= button
}

// expectNoCorrection lets a player come to rest, where the server must then have it too.
func expectNoCorrection(t *testing.T, s *playtest.Session, p *playtest.Player) {
	t.Helper()
	p.Input = sim.Input{Aim: p.Aim, Slot: p.Slot}
	s.Run(3 * time.Second)
	if c := p.Stats().Correction; c.Count > 0 {
		t.Errorf("%d corrections, of up to %.4f m", c.Count, c.Max)
	}
	predicted := p.Frame.Body.Pos
	s.Do(func(r *room.Room) {
		if pos := r.Body(p.ID).Pos; pos != predicted {
			t.Errorf("the server has it at %v, and the client at %v", pos, predicted)
		}
	})
}

var (
	dash = sim.State{
		Name: "dash", Button: dashButton, Lasts: 200 * time.Millisecond, Cooldown: 2 * time.Second,
		Impulse: v(18, 0, 0), Scales: []sim.Scale{{Of: sim.Friction}},
	}
	doubleJump = sim.State{Name: "double jump", Button: sim.Jump, When: sim.InAir, AirUses: 1, Impulse: v(0, 0, 7)}
	slide      = sim.State{
		Name: "slide", Button: sim.Crouch, Held: true, When: sim.Running, Lasts: time.Second,
		Impulse: v(11, 0, 0), Scales: []sim.Scale{{Of: sim.Friction, By: 0.1}},
	}
)

func TestADashIsPredictedAndWaitsForItsCooldown(t *testing.T) {
	y := newYard()
	y.addState(dash)
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, other := players[0], players[1]
		othersSawIt := false
		other.EachFrame = func() { othersSawIt = othersSawIt || other.Sees(p.ID).States.Has(0) }
		for _, c := range []struct {
			after  time.Duration
			dashes bool
		}{{0, true}, {time.Second, false}, {time.Second, true}} {
			s.Run(c.after)
			course := watch(p)
			tap(s, p, dashButton)
			if dashed := course.fastest > 17; dashed != c.dashes {
				t.Errorf("%+v: it reached %.1f m/s within 50 ms", c, course.fastest)
			}
		}
		expectNoCorrection(t, s, p)
		if !othersSawIt {
			t.Error("the other player never saw the state")
		}
	})
}

func TestADoubleJumpIsPredictedAndWorksOnce(t *testing.T) {
	y := newYard()
	y.addState(doubleJump)
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		var heights [3]float64
		for i := range heights {
			course := watch(p)
			for range i + 1 {
				tap(s, p, sim.Jump)
				s.Run(200 * time.Millisecond)
			}
			s.Run(2 * time.Second)
			heights[i] = course.highest
		}
		if heights[1] < heights[0]+0.8 || math.Abs(heights[2]-heights[1]) > 0.05 {
			t.Errorf("one, two and three presses reach %.2f m", heights)
		}
		expectNoCorrection(t, s, p)
	})
}

func TestAnInputThatMissesItsTickIsNoNewPressOfJump(t *testing.T) {
	y := newYard()
	y.addState(doubleJump)
	playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
		s.Link = link.Conditions{RTT: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1, Seed: 1}
		s.Link.LossRun = link.Run{Min: 8, Max: 10} // longer than any input buffer
		p := s.Join()
		s.Run(time.Second)
		before := p.Stats().Missed
		p.Buttons = sim.Jump
		course := watch(p)
		for range 1000 {
			p.Right = 1 - p.Right // so that every input is sent
			s.Run(20 * time.Millisecond)
		}
		if missed := p.Stats().Missed - before; missed == 0 || course.highest > 1.2 {
			t.Errorf("it held jump while %d inputs missed their ticks, and rose to %.2f m", missed, course.highest)
		}
	})
}

func TestASlideIsPredictedAndNeedsARun(t *testing.T) {
	y := newYard()
	y.addState(slide)
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		course := watch(p)
		tap(s, p, sim.Crouch)
		if course.fastest > 0 {
			t.Errorf("from a standstill it slid at %.1f m/s", course.fastest)
		}
		p.Input = forward
		s.Run(time.Second)
		p.Buttons = sim.Crouch
		s.Run(300 * time.Millisecond)
		if body := p.Frame.Body; body.Vel.X < 8 || body.Crouch < 1 {
			t.Errorf("300 ms into a slide it is %+v", body)
		}
		s.Run(2 * time.Second)
		if speed := p.Frame.Body.Vel.X; speed > 3 {
			t.Errorf("with the button still down it goes on at %.1f m/s", speed)
		}
		expectNoCorrection(t, s, p)
	})
}

func TestVolumesArePredicted(t *testing.T) {
	for name, c := range map[string]struct {
		build        func(*yard)
		input        sim.Input
		height, past float64
	}{
		"a pad": {func(y *yard) { y.addVolume(box(3, -1, 0, 4, 1, 0.2), level.Volume{Launch: v(6, 0, 14)}) }, forward, 4, 10},
		"a ladder": {func(y *yard) {
			y.addBlock(box(3, -2, 0, 60, 2, 5))
			y.addVolume(box(2.7, -0.5, 0, 3, 0.5, 5), level.Volume{Climb: 3})
		}, forward, 5, 5},
		"water": {
			func(y *yard) { y.addVolume(box(3, -9, 0, 90, 9, 6), level.Volume{Swim: 3}) },
			sim.Input{Forward: sim.FullAxis, Buttons: sim.Jump}, 4, 8,
		},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard()
			c.build(y)
			y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
				p := players[0]
				course := watch(p)
				p.Input = c.input
				s.Run(4 * time.Second)
				if x := p.Frame.Body.Pos.X; course.highest < c.height-0.01 || x < c.past {
					t.Errorf("it rose to %.2f m and came %.2f m", course.highest, x)
				}
				p.Input = sim.Input{}
				s.Run(2 * time.Second)
				expectNoCorrection(t, s, p)
			})
		})
	}
}

func TestADoorThatIsAlreadyMovingIsPredicted(t *testing.T) {
	for name, travel := range map[string]geom.Vec3{"up": v(0, 0, 3), "aside": v(0, 3, 0), "down": v(0, 0, -3.1), "at the player": v(-4, 0, 0)} {
		t.Run(name, func(t *testing.T) {
			y := newYard()
			y.addDoor(t, 3, entity.Door{Travel: travel, Move: 3 * time.Second, Wait: time.Second})
			y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
				p := players[0]
				s.Do(func(r *room.Room) { r.OpenDoor(first(r, "door").ID) })
				s.Run(200 * time.Millisecond)
				p.Input = forward
				s.Run(1200 * time.Millisecond)
				if x := p.Frame.Body.Pos.X; x > 2.9 {
					t.Errorf("the door, half open, let it come to %.2f m", x)
				}
				s.Run(2300 * time.Millisecond)
				if x := p.Frame.Body.Pos.X; x > 4 != (travel.X == 0) {
					t.Errorf("with the door open it has come to %.2f m", x)
				}
				s.Run(4 * time.Second)
				expectNoCorrection(t, s, p)
			})
		})
	}
}

func TestWalkingThroughADoorThatOpensByItselfIsPredicted(t *testing.T) {
	y := newYard()
	y.addDoor(t, 8, entity.Door{Travel: v(0, 0, 3), Move: time.Second, Wait: time.Second, Near: true})
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Input = forward
		s.Until("it is through", func() bool { return p.Frame.Body.Pos.X > 14 })
		expectNoCorrection(t, s, p)
		if pos := seen(p, "door").Pos; pos != v(8, 0, 0) {
			t.Errorf("the door has not shut again: it is at %v", pos)
		}
	})
}

func TestALiftCarriesItsRider(t *testing.T) {
	y := newYard()
	lift := sim.EntityKind{Name: "lift", Box: box(-2, -2, -0.3, 2, 2, 0.2), Blocks: level.Everything}
	door := entity.Door{Travel: v(3, 0, 6), Move: 2 * time.Second, Wait: time.Second, Ridden: true}
	y.place(lift, entity.Placement{Pos: v(5, 0, 0), Door: &door})
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Input = forward
		s.Until("it is on the lift", func() bool { return p.Frame.Body.Pos.X > 4 })
		p.Input = sim.Input{}
		s.Run(500 * time.Millisecond)
		atTheStart := p.Stats().Correction
		s.Run(3 * time.Second)
		if pos := p.Frame.Body.Pos; math.Abs(pos.Z-6.2) > 0.01 || pos.X < 7 {
			t.Errorf("it has come to %v", pos)
		}
		// That it has started can only be known a round trip later.
		if c := p.Stats().Correction; c.Count != atTheStart.Count || c.Count > 1 {
			t.Errorf("%d corrections as it started, and %d in all", atTheStart.Count, c.Count)
		}
	})
}

func rocketYard() *yard {
	y := newYard()
	rocket := &y.Game.Weapons[launcher]
	rocket.Damage = 10
	rocket.Splash = weapons.Splash{Radius: 4, Damage: 20, Push: 14}
	return y
}

func TestARocketJumpIsPredicted(t *testing.T) {
	for name, c := range map[string]struct {
		hitscan bool
		input   sim.Input
	}{
		"standing":           {false, sim.Input{Aim: geom.AimAlong(v(0.1, 0, -1))}},
		"running and a jump": {false, sim.Input{Forward: -sim.FullAxis, Buttons: sim.Jump, Aim: geom.AimAlong(v(0.5, 0.2, -1))}},
		"with hitscan":       {true, sim.Input{Right: sim.FullAxis, Aim: geom.AimAlong(v(0.2, 0, -1))}},
	} {
		t.Run(name, func(t *testing.T) {
			y := rocketYard()
			if c.hitscan {
				y.Game.Weapons[launcher].Projectile = weapons.Projectile{}
				y.Game.Weapons[launcher].Range = 100
			}
			y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
				p := players[0]
				p.Slot = launcher
				s.Run(time.Second)
				for range 2 {
					course := watch(p)
					p.Input = c.input
					p.Slot = launcher
					s.Run(60 * time.Millisecond)
					p.Trigger = true
					s.Run(30 * time.Millisecond)
					p.Trigger = false
					p.Buttons = 0
					s.Run(2777 * time.Millisecond)
					if course.highest < 2 {
						t.Errorf("it rose to %.2f m", course.highest)
					}
				}
				expectNoCorrection(t, s, p)
			})
		})
	}
}

func TestSpreadNeitherDoublesNorLosesARocketJump(t *testing.T) {
	y := rocketYard()
	y.Game.Weapons[launcher].Spread = y.Game.Weapons[shotgun].Spread
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Slot = launcher
		s.Run(time.Second)
		for i := range 30 {
			p.Aim = geom.AimAlong(v(0.2+0.02*float64(i), 0, -1))
			s.Run(60 * time.Millisecond)
			p.Trigger = true
			s.Run(60 * time.Millisecond)
			p.Trigger = false
			s.Run(2077 * time.Millisecond)
			s.Do(func(r *room.Room) {
				r.Heal(p.ID, 100)
				r.Refill(p.ID)
			})
		}
		if c := p.Stats().Correction; c.Count == 0 || c.Max > 0.5 {
			t.Errorf("%d corrections, of up to %.2f m: want some, as the spread is secret, but only small ones", c.Count, c.Max)
		}
	})
}

func TestAnotherPlayersPushCostsOneReplayAndNoSnap(t *testing.T) {
	y := rocketYard()
	y.Game.Weapons[launcher].Splash.Push = 20
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		victim, shooter := players[0], players[1]
		shooter.Slot = launcher
		s.Run(time.Second)
		course := watch(victim)
		shooter.Fire(geom.AimAlong(v(0, 0.7, 0).Sub(shooter.Frame.Eye)))
		s.Run(4 * time.Second)

		c := victim.Stats().Correction
		if c.Count != 1 || c.Max < 1 {
			t.Fatalf("%d corrections of up to %.2f m, want one that is long enough to snap", c.Count, c.Max)
		}
		if course.longestStep > c.Max/2 {
			t.Errorf("of a correction of %.2f m, a frame showed %.2f m", c.Max, course.longestStep)
		}
	})
}

func TestSlowingAndStunningEndWithoutACorrection(t *testing.T) {
	newYard().play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		p.Input = forward
		s.Run(time.Second)
		usual := p.Frame.Body.Vel.X
		for share, impose := range map[float64]func(*room.Room){
			0.5: func(r *room.Room) { r.ScaleSpeed(p.ID, 0.5, 2*time.Second) },
			0:   func(r *room.Room) { r.Stun(p.ID, 2*time.Second) },
		} {
			before := p.Stats().Correction.Count
			s.Do(impose)
			s.Run(1500 * time.Millisecond)
			_, fired := p.Fire(geom.Aim{})
			if speed := p.Frame.Body.Vel.X; math.Abs(speed-share*usual) > 0.01 || fired != (share > 0) {
				t.Errorf("at a share of %v it moves at %.2f m/s; fired: %v", share, speed, fired)
			}
			s.Run(1500 * time.Millisecond)
			speed, corrections := p.Frame.Body.Vel.X, p.Stats().Correction.Count-before
			if speed != usual || corrections != 1 {
				t.Errorf("after a share of %v it moves at %.2f m/s, with %d corrections", share, speed, corrections)
			}
		}
	})
}
