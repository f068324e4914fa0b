package scenario

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

func TestNoPatternOfInputsMovesOrFiresFaster(t *testing.T) {
	t.Parallel()
	for name, cheat := range map[string]func(a *client){
		"ten times the inputs": func(a *client) {
			var next message.Seq
			a.tamper(func(u *wire.Upd) bool {
				last := u.Inputs[len(u.Inputs)-1]
				next = max(next, u.First)
				u.First = next
				u.Inputs = nil
				for range 10 {
					u.Inputs = append(u.Inputs, last)
					next++
				}
				return true
			})
		},
		"ten times the shots": func(a *client) {
			var last weapons.ShotID
			a.tamper(func(u *wire.Upd) bool {
				newest := len(u.Inputs) - 1
				for range 2 {
					last++
					u.Shots = append(u.Shots, message.Fire{
						Shot: last, Life: u.Life, Round: u.Round, Seq: u.First + message.Seq(newest),
						Moment: sim.Fraction(last * 97), View: u.Inputs[newest].View,
					})
				}
				for i := range u.Inputs {
					u.Inputs[i].Shots = last
				}
				return true
			})
		},
		"oversized axes and pitch": func(a *client) {
			a.tamper(func(u *wire.Upd) bool {
				for i := range u.Inputs {
					in := &u.Inputs[i]
					in.Forward = math.MinInt8
					in.Right = math.MinInt8
					in.Up = math.MaxInt8
					in.Aim.Pitch = geom.Degrees(170)
				}
				return true
			})
		},
		"hoarding and bursting": func(a *client) {
			count := 0
			a.tamper(func(*wire.Upd) bool { count++; return count%25 == 0 })
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, _ := s.duel()
				a.Input = sim.Input{Forward: sim.FullAxis, Aim: aim(90, 0), Buttons: sim.Fire}
				cheat(a)
				last := s.Body(a.ID).Pos
				s.eachTick = func() {
					body := s.Body(a.ID)
					s.expect(body.Pos.Dist(last)*64 < 5.52 && body.Pos.Z == 0, "moved from %v to %v in a tick", last, body.Pos)
					s.expect(body.Aim.Pitch <= geom.QuarterTurn, "pitched to %v°", body.Aim.Pitch.Degrees())
					last = body.Pos
				}
				s.run(5 * time.Second)
				shots := s.shotsOf(a)
				s.expect(len(shots) > 5 && len(shots) <= 50 && last.Len() > 3, "%d shots and %v m in 5 s", len(shots), last.Len())
				for _, v := range shots {
					s.expect(v.Bullets[0].Aim.Pitch <= geom.QuarterTurn, "fired at a pitch of %v°", v.Bullets[0].Aim.Pitch.Degrees())
				}
			}, immortal)
		})
	}
}

func TestAViewThatTheClientCannotHaveDrawnIsClamped(t *testing.T) {
	t.Parallel()
	back := func(v history.View, ticks sim.Tick) history.View {
		return history.View{From: v.From - ticks, To: v.To - ticks, Fraction: v.Fraction}
	}
	shotView := func(change func(history.View) history.View) func(s *simulation, a *client) {
		return func(_ *simulation, a *client) {
			a.tamper(func(u *wire.Upd) bool {
				for i := range u.Shots {
					u.Shots[i].View = change(u.Shots[i].View)
				}
				return true
			})
		}
	}
	for name, c := range map[string]struct {
		cheat func(s *simulation, a *client)
		want  history.Clamp
	}{
		"honest":         {shotView(func(v history.View) history.View { return v }), history.Unclamped},
		"in the future":  {shotView(func(v history.View) history.View { return back(v, -100) }), history.ClampedFuture},
		"before history": {shotView(func(v history.View) history.View { return back(v, 100) }), history.ClampedBackwards},
		"150 ms older":   {shotView(func(v history.View) history.View { return back(v, 10) }), history.ClampedBackwards},
		"between two distant snapshots": {shotView(func(v history.View) history.View {
			return history.View{From: v.To - 30, To: v.To + 2, Fraction: 250}
		}), history.ClampedSpan},
		"from snapshots never sent": {func(s *simulation, a *client) {
			a.down.congested = func() bool { return s.Now()%2 == 1 }
			s.run(6 * time.Second)
			shotView(func(v history.View) history.View { return history.View{From: v.To + 1, To: v.To + 1} })(s, a)
		}, history.ClampedUnsent},
		"frozen for 10 ticks": {func(s *simulation, a *client) {
			a.freezeView()
			s.run(10 * tick)
		}, history.ClampedLag},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, _ := s.duel()
				c.cheat(s, a)
				shot := a.fireAlong(a.Aim)()
				s.expect(shot.Ack.Clamp == c.want, "the ack says %v, want %v", shot.Ack.Clamp, c.want)
				gained := shot.View.Time() - s.verdicts[0].Used.Time()
				s.expect(gained <= 3*sim.OneTick+s.Rate().Time(a.jitter()), "the lie reached %v further back", s.Rate().Duration(gained))
			})
		})
	}
}

func TestAShotCannotJoinAnInputThatHasArrived(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Seq -= 8
			}
			return true
		})
		ack := a.fireAlong(a.aimAt(b, torso))().Ack
		s.expect(ack.Result == weapons.Uncounted && s.Status(b.ID).Health == 100, "got %+v", ack)
	})
}

func TestShotsAnnouncedAndNotFiredForfeitLateness(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		// Every input announces a shot, so that one can be fired in hindsight.
		var recent wire.Upd
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Inputs {
				u.Inputs[i].Shots = weapons.ShotID(u.First) + weapons.ShotID(i)
			}
			recent = *u
			return true
		})
		s.run(time.Second)
		old := recent
		s.run(s.link.RTT/2 + 150*ms)
		newest := len(old.Inputs) - 1
		a.conn.Event(wire.AppendEvent(nil, &message.Fire{
			Shot: old.Inputs[newest].Shots, Life: old.Life, Round: old.Round, Seq: old.First + message.Seq(newest),
			Sight: weapons.Sight{Aim: a.aimAt(b, torso)}, View: old.Inputs[newest].View,
		}))
		s.run(time.Second)
		s.expect(len(s.verdicts) == 1 && s.verdicts[0].Refusal == weapons.TooLate, "got %+v", s.verdicts)
	})
}

// forge sends a request for a tick, as a cheat would that builds its own.
func (a *client) forge(id weapons.ShotID, tick, born sim.Tick, toward geom.Aim) {
	a.conn.Event(wire.AppendEvent(nil, &message.Fire{
		Shot: id, Life: a.simulation.Status(a.ID).Life, Round: 1, Seq: message.Seq(tick - born), Sight: weapons.Sight{Aim: toward}, View: a.Frame.View,
	}))
}

func TestAnInflatedShotCountBuysNoLateShot(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Inputs {
				u.Inputs[i].Shots = 20_000
			}
			return true
		})
		born := s.Now()
		a.spawn(at(0, 0), 0)
		s.run(3 * time.Second)
		a.forge(1, s.Now()-8, born, a.aimAt(b, head))
		s.run(time.Second)
		s.expect(len(s.verdicts) == 1 && s.verdicts[0].Refusal == weapons.Uncounted, "got %+v", s.verdicts)
	})
}

func TestSavedUpShotsDoNotLandTogetherOrSeeTheFuture(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.up.filter = dropAll // a camper, who loses nothing by sending no input
		born := s.Now()
		a.spawn(at(0, 0), 0)
		s.run(time.Second)
		now := s.Now()
		a.forge(1, now-12, born, a.aimAt(b, head))
		a.forge(2, now-5, born, a.aimAt(b, head))
		s.run(time.Second)
		first, second := s.verdicts[0], s.verdicts[1]
		s.expect(second.Wounds[0].Fatal && second.Tick-first.Tick >= 5, "judged at %d and %d", first.Tick, second.Tick)
		s.expect(first.Clamp == history.ClampedFuture && first.Used.To < now-12, "a shot of tick %d was judged at the view %+v", now-12, first.Used)
	})
}

func TestACheatCannotPickBetweenAStaleViewAndAFreshOne(t *testing.T) {
	stale := func(v *history.View) {
		v.From = max(v.From-11, 1)
		v.To = max(v.To-11, 1)
	}
	for name, inputsToo := range map[string]bool{"in shots": false, "in inputs too": true} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t, link.Conditions{RTT: 20 * ms}, immortal)
			a := s.join(at(0, 0), 0)
			a.tamper(func(u *wire.Upd) bool {
				fresh := len(u.Shots) > 0 && u.Shots[0].Shot%2 == 1
				for i := range u.Inputs {
					if !fresh || !inputsToo {
						stale(&u.Inputs[i].View)
					}
				}
				if len(u.Shots) > 0 && !fresh {
					stale(&u.Shots[0].View)
				}
				return true
			})
			s.run(12 * time.Second)
			var last sim.Time
			for i := range 8 {
				rewind := a.fireAlong(a.Aim)().Ack.Rewind
				s.expect(i == 0 || rewind-last < 6*sim.OneTick, "rewound %v, and then %v", s.Rate().Duration(last), s.Rate().Duration(rewind))
				last = rewind
				s.run(200 * ms)
			}
		})
	}
}

func TestUnevenAnswersEarnOnlySoMuchRewind(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.conn.Measure(s.link.RTT, 10*time.Second)
		a.freezeView()
		s.run(8 * tick)
		ack := a.fireAlong(a.Aim)().Ack
		s.expect(ack.Clamp == history.ClampedLag, "got %+v", ack)
	}, func(c *room.Config) { c.Game.MaxRewind = 800 * ms })
}

func TestAClientCannotChooseItsSpread(t *testing.T) {
	var aims []geom.Aim
	for _, id := range []weapons.ShotID{1, 777} {
		s := newSimulation(t, link.Conditions{}, func(c *room.Config) { c.Game.Weapons[0].Spread = geom.Degrees(5) })
		a := s.join(at(0, 0), 0)
		a.up.filter = dropAll
		born := s.Now()
		a.spawn(at(0, 0), 0)
		s.run(time.Second)
		a.forge(id, s.Now()+1, born, geom.Aim{})
		s.run(time.Second)
		aims = append(aims, s.verdicts[0].Bullets[0].Aim)
	}
	if aims[0] != aims[1] || aims[0] == (geom.Aim{}) {
		t.Errorf("the first shot of a room went along %v, depending on its id", aims)
	}
}

func TestATurnRateCapHoldsBodiesAndShots(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.Aim = aim(170, 0)
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Aim = a.Aim
			}
			return true
		})
		last := s.Body(a.ID).Aim
		s.eachTick = func() {
			now := s.Body(a.ID).Aim
			s.expect(now.Apart(last) < geom.Degrees(2.82), "turned from %v to %v in a tick", last, now)
			last = now
		}
		s.run(500 * ms)
		shot := a.fireAlong(a.Aim)()
		s.expect(shot.Ack.Aim == shot.Aim && shot.Aim.Apart(aim(90, 0)) < geom.Degrees(6), "half a second into the turn, fired along %v°", shot.Ack.Aim.Yaw.Degrees())
		s.run(time.Second)
		s.expect(s.Body(a.ID).Aim.Apart(a.Aim) < geom.Degrees(0.01) && a.Stats().Correction.Count == 0, "ended at %v", s.Body(a.ID).Aim)
	}, func(c *room.Config) { c.Game.Physics.TurnRate = math.Pi })
}
