package playtest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// lane is a deathmatch whose first two players start 8 m apart, in plain sight.
func lane() room.Config {
	cfg := gametest.Deathmatch()
	cfg.Spawns = []level.Spawn{{Pos: geom.Vec3{X: -25, Y: 7}}, {Pos: geom.Vec3{X: -17, Y: 7}}}
	return cfg
}

func TestTwoShotsToTheHeadKill(t *testing.T) {
	playtest.Test(t, lane(), func(t *testing.T, s *playtest.Session) {
		ann, bob := s.Join(), s.Join()
		first := ann.Shoot(bob.ID, "head")
		second := ann.Shoot(bob.ID, "head")
		if first.Ack.Result != weapons.Hit || first.Ack.Fatal || !second.Ack.Fatal {
			t.Errorf("the acks are %+v and %+v", first.Ack, second.Ack)
		}
		s.Until("bob hears of it", func() bool { return len(playtest.Got[*message.Kill](bob)) == 1 })
		if ann.AimAt(bob.ID, "tail") || ann.AimAt(sim.Nobody, "head") {
			t.Error("ann aimed at what is not there")
		}
	})
}

func TestAPlayerWalksToEverySpawnOfTheArena(t *testing.T) {
	cfg := gametest.Deathmatch()
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		ann := s.Join()
		for _, spawn := range cfg.Spawns {
			ann.WalkTo(spawn.Pos)
			s.Until(fmt.Sprint("ann is at ", spawn.Pos), ann.Arrived)
			s.Run(time.Second)
			s.Do(func(r *room.Room) {
				if pos := r.Body(ann.ID).Pos; pos.Dist(spawn.Pos) > 0.5 {
					t.Errorf("ann stopped at %v, and was sent to %v", pos, spawn.Pos)
				}
			})
		}
	})
}

func TestAPlayerShootsTheNearestEntityOfAKind(t *testing.T) {
	cfg := lane()
	box := geom.Box{Min: geom.Vec3{X: -0.5, Y: -0.5}, Max: geom.Vec3{X: 0.5, Y: 0.5, Z: 1}}
	cfg.Game.Entities = []sim.EntityKind{{Name: "crate", Box: box, Blocks: level.Everything, Health: 1}}
	cfg.Spawns = cfg.Spawns[:1]
	near, far := geom.Vec3{X: -22, Y: 7}, geom.Vec3{X: -18, Y: 7}
	cfg.Entities.Placed = []entity.Placement{{Kind: "crate", Pos: far}, {Kind: "crate", Pos: near}}
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		s.Until("ann sees a crate", func() bool { return ann.Nearest("crate") != nil })
		crate := *ann.Nearest("crate")
		if shot := ann.ShootAt(crate.Pos.Up(0.5)); crate.Pos != near || shot.Ack.Entity != crate.ID || ann.Nearest("barrel") != nil {
			t.Errorf("the crate at %v is %d, and the ack %+v", crate.Pos, crate.ID, shot.Ack)
		}
		s.Until("the far one is the nearest", func() bool { return ann.Nearest("crate").Pos == far })
	})
}

func TestEveryTapCountsOnceAtAnyFrameRate(t *testing.T) {
	cfg := lane()
	cfg.Game.Buttons = []string{"flap"}
	cfg.Game.Kinds[0].States = []sim.State{{Name: "flapping", Button: sim.GameButton, When: sim.InAir, AirUses: 99, Impulse: geom.Vec3{Z: 5}}}
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		for _, s.FrameRate = range []int{10, 60, 500} {
			ann := s.Join()
			s.Run(time.Second)
			ann.Tap("jump")
			for range 3 {
				ann.Tap("flap")
			}
			if timers := ann.Timers("flapping"); timers.AirUses != 3 || ann.Timers("swimming") != (core.StateTimers{}) {
				t.Errorf("at %d frames a second, three taps gave %+v", s.FrameRate, timers)
			}
			ann.Close()
		}
	})
}

func TestEachPlayerHasItsOwnLinkAndFrameRate(t *testing.T) {
	playtest.Test(t, lane(), func(t *testing.T, s *playtest.Session) {
		near := s.Join()
		s.Link = link.Conditions{RTT: 250 * time.Millisecond}
		s.FrameRate = 20
		far := s.Join()

		var nearFrames, farFrames int
		near.EachFrame = func() { nearFrames++ }
		far.EachFrame = func() { farFrames++ }
		s.Run(5 * time.Second)
		if nearFrames != 300 || farFrames != 100 {
			t.Errorf("in 5 s they drew %d and %d frames", nearFrames, farFrames)
		}
		nearRTT := near.Stats().RTT.Mean()
		farRTT := far.Stats().RTT.Mean()
		if nearRTT < 0.1 || nearRTT > 0.15 || farRTT < 0.25 || farRTT > 0.35 {
			t.Errorf("their round trips are %.3f and %.3f s", nearRTT, farRTT)
		}
	})
}

func TestRoomsAreJoinedAndReachedByName(t *testing.T) {
	cfg := server.Config{Rooms: map[string]room.Config{"a": lane(), "b": lane()}}
	playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
		ann := s.JoinAs("a", core.Config{Name: "Ann"})
		bob := s.JoinAs("b", core.Config{Name: "Bob"})
		s.DoIn("b", func(r *room.Room) { r.Kick(bob.ID, r.Name(bob.ID)+" is out") })
		s.Until("bob is gone", func() bool { return bob.Lost != nil })
		if ann.Lost != nil || !strings.Contains(bob.Lost.Error(), "Bob is out") {
			t.Errorf("ann has %v, and bob %v", ann.Lost, bob.Lost)
		}

		refused := s.JoinAs("a", core.Config{Game: "chess"})
		goodbye, _ := errors.AsType[*core.GoodbyeError](refused.Lost)
		if goodbye == nil || goodbye.Reason != message.WrongGame || refused.ID != sim.Nobody {
			t.Errorf("a client of another game became player %d, with %v", refused.ID, refused.Lost)
		}
	})
}

// failure is a playtest.T that is no *testing.T. It panics with itself.
type failure struct{ text string }

func (f *failure) Helper()                           {}
func (f *failure) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func (f *failure) Fatalf(format string, args ...any) {
	f.Errorf(format, args...)
	panic(f)
}

func TestAFailureNamesItsCause(t *testing.T) {
	air, err := game.Load(game.Options{Game: "air"})
	if err != nil {
		t.Fatal(err)
	}
	cfg := server.Config{Rooms: map[string]room.Config{"main": lane(), "air": air}}
	for want, mistake := range map[string]func(s *playtest.Session){
		"gave up waiting until it snows\nplayer 0: it has left": func(s *playtest.Session) {
			s.Join().Close()
			s.Until("it snows", func() bool { return false })
		},
		`a body 1 with a part "tail"`: func(s *playtest.Session) { s.Join().Shoot(s.Join().ID, "tail") },
		`no button "dsah"`:            func(s *playtest.Session) { s.Join().Tap("dsah") },
		`no room "nowhere"`:           func(s *playtest.Session) { s.JoinAs("nowhere", core.Config{}) },
		"speaks the legacy dialect":   func(s *playtest.Session) { s.JoinAs("air", core.Config{}) },
		`in the room "nowhere"`:       func(s *playtest.Session) { s.DoIn("nowhere", func(*room.Room) {}) },
		"FrameRate is 0": func(s *playtest.Session) {
			s.FrameRate = 0
			s.Join()
		},
		`connecting to the room "main"`: func(s *playtest.Session) {
			s.Link.Loss = 1
			s.Join()
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			var f failure
			s := playtest.Start(&f, cfg)
			defer s.Close()
			defer func() {
				if recovered := recover(); recovered != &f || !strings.Contains(f.text, want) {
					t.Errorf("got %v, want a failure with %q", recovered, want)
				}
			}()
			s.Timeout = 2 * time.Second
			mistake(s)
		})
	}
}

func TestAPlayerWalksRoundASolidEntity(t *testing.T) {
	cfg := lane()
	box := geom.Box{Min: geom.Vec3{X: -0.5, Y: -1.5}, Max: geom.Vec3{X: 0.5, Y: 1.5, Z: 3}}
	cfg.Game.Entities = []sim.EntityKind{{Name: "crate", Box: box, Blocks: level.Everything, Health: 1}}
	cfg.Entities.Placed = []entity.Placement{{Kind: "crate", Pos: geom.Vec3{X: -21, Y: 7}}}
	goal := cfg.Spawns[1].Pos
	cfg.Spawns = cfg.Spawns[:1]
	playtest.Test(t, cfg, func(_ *testing.T, s *playtest.Session) {
		ann := s.Join()
		s.Until("ann sees the crate", func() bool { return ann.Nearest("crate") != nil })
		ann.WalkTo(goal)
		s.Timeout = 4 * time.Second
		s.Until("ann is behind it", ann.Arrived)
	})
}
