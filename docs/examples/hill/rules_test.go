package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// foot is where the tests' players spawn: below a ramp up the hill.
var foot = geom.Vec3{X: 11}

// load returns the game, played to 5 points.
func load(t *testing.T) room.Config {
	cfg, err := game.Load(game.Options{Game: "hill.toml"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Rules = func() room.Rules { return newHill(5) }
	cfg.Spawns = []level.Spawn{{Pos: foot}}
	return cfg
}

// loadScript returns the same game with the rules of rules.ts.
func loadScript(t *testing.T) room.Config {
	cfg, err := game.Load(game.Options{Game: "script.toml"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Params["points"] = 5
	cfg.Spawns = []level.Spawn{{Pos: foot}}
	return cfg
}

// duel runs a test with two players at the foot of the hill, against the rules in Go and those in TypeScript.
// Under either, the players must get the same bytes at the same moments.
func duel(t *testing.T, test func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player)) {
	play := func(language string, cfg room.Config) (digest string) {
		t.Run(language, func(t *testing.T) {
			cfg.Hooks.Failed = func(err error) { t.Error(err) }
			playtest.TestExact(t, cfg, 1, func(t *testing.T, s *playtest.Session) {
				test(t, s, s.Join(), s.Join())
				digest = s.Digest()
			})
		})
		return digest
	}
	inGo := play("Go", load(t))
	inScript := play("TypeScript", loadScript(t))
	if inGo != inScript && inGo != "" && inScript != "" { // -run may have left one out
		t.Errorf("the players' digest is %s in Go and %s in TypeScript", inGo, inScript)
	}
}

func await(t *testing.T, s *playtest.Session, p *playtest.Player, key, value string) {
	t.Helper()
	s.Until(fmt.Sprintf("%s is %q", key, value), func() bool { return p.State(key) == value })
}

func expect(t *testing.T, p *playtest.Player, key, value string) {
	t.Helper()
	if got := p.State(key); got != value {
		t.Errorf("%s is %q, want %q", key, got, value)
	}
}

func TestHoldingTheHillAloneScoresAndWins(t *testing.T) {
	duel(t, func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		bob.WalkTo(summit)
		await(t, s, ann, "king", "1")
		s.Run(2500 * time.Millisecond)
		expect(t, ann, "points", "1:2")

		s.Run(3 * time.Second)
		if ends := playtest.Got[*message.MatchEnd](ann); len(ends) != 1 || ends[0].Player != bob.ID {
			t.Fatalf("the match ended with %+v, want one win for player %d", ends, bob.ID)
		}
		expect(t, ann, "points", "1:5")
		expect(t, ann, "phase", "over")

		await(t, s, ann, "phase", "playing")
		s.Run(100 * time.Millisecond)
		expect(t, ann, "points", "")
	})
}

func TestAContestedHillScoresForNobody(t *testing.T) {
	duel(t, func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.WalkTo(summit)
		bob.WalkTo(summit)
		s.Run(10 * time.Second)
		expect(t, ann, "king", "contested")
		expect(t, ann, "points", "")

		bob.WalkTo(foot)
		await(t, s, bob, "points", "0:1")
	})
}

func TestALateJoinerGetsTheState(t *testing.T) {
	duel(t, func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.WalkTo(summit)
		await(t, s, ann, "points", "0:1")
		bob.WalkTo(summit)
		await(t, s, ann, "king", "contested") // so the state changes no more

		late := s.Join()
		expect(t, late, "king", "contested")
		expect(t, late, "points", ann.State("points"))
	})
}

func TestAKingWhoLeavesTakesThePointsAlong(t *testing.T) {
	duel(t, func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.WalkTo(summit)
		await(t, s, bob, "points", "0:2")
		ann.Close()
		await(t, s, bob, "king", "")

		next := s.Join()
		next.WalkTo(summit)
		await(t, s, bob, "king", "0")
		s.Run(1500 * time.Millisecond)
		expect(t, bob, "points", "0:1")
	})
}

func TestOnlyTheKingMayTaunt(t *testing.T) {
	duel(t, func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.WalkTo(summit)
		await(t, s, ann, "king", "0")
		must(bob.Send("taunt", "not for long"))
		must(ann.Send("taunt", "mine"))
		s.Run(time.Second)
		if got := playtest.Got[*message.Custom](bob); len(got) != 1 || *got[0] != (message.Custom{Name: "taunt", Data: "mine"}) {
			t.Errorf("got %+v, want only the king's taunt", got)
		}
	})
}

// buggy is rules that panic at any event.
type buggy struct{ *hill }

func (buggy) Event(*room.Room, sim.BodyID, string, string) { panic("a bug in the rules") }

func TestAPanicEndsOnlyItsOwnRoom(t *testing.T) {
	doomed := load(t)
	doomed.Rules = func() room.Rules { return buggy{newHill(5)} }
	rooms := map[string]room.Config{playtest.MainRoom: load(t), "doomed": doomed}
	playtest.TestServer(t, server.Config{Rooms: rooms}, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		bob := s.JoinAs("doomed", core.Config{})

		must(bob.Send("taunt", "oops"))
		s.Until("the doomed room drops its player", func() bool { return bob.Lost != nil })

		late := s.Join()
		ann.WalkTo(summit)
		await(t, s, late, "points", "0:5")
	})
}
