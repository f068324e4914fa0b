package server_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// reentrantRules tell a function of their calls.
type reentrantRules struct {
	room.Rules
	called func(callback string)
}

func (re reentrantRules) Kill(*room.Room, message.Kill) { re.called("Rules.Kill") }

func (re reentrantRules) Damage(_ *room.Room, damage room.Damage) int {
	re.called("Rules.Damage")
	return damage.Amount
}

func (re reentrantRules) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	re.called("Rules.Spawn")
	return room.BaseRules{}.Spawn(r, player)
}

func (re reentrantRules) Tick(r *room.Room) {
	re.called("Rules.Tick")
	re.Rules.Tick(r)
}

func reentrant(cfg room.Config, called func(callback string)) room.Config {
	rules := cfg.Rules
	cfg.Rules = func() room.Rules { return reentrantRules{Rules: rules(), called: called} }
	cfg.Hooks = room.Hooks{
		Killed:     func(message.Kill) { called("Hooks.Killed") },
		MatchEnded: func(message.MatchEnd) { called("Hooks.MatchEnded") },
		Failed:     func(error) { called("Hooks.Failed") },
		Announced:  func(room.Announcement) { called("Hooks.Announced") },
	}
	return cfg
}

func TestEndlessRecursionEndsOnlyItsRoom(t *testing.T) {
	respawnAndKill := func(r *room.Room) {
		_ = r.Spawn(0)
		r.Damage(sim.Nobody, 0, weapons.Fatal)
	}
	for callback, again := range map[string]func(*room.Room){
		"Rules.Kill":       respawnAndKill,
		"Rules.Damage":     respawnAndKill,
		"Rules.Spawn":      respawnAndKill,
		"Rules.Tick":       (*room.Room).Tick,
		"Hooks.Killed":     respawnAndKill,
		"Hooks.MatchEnded": func(r *room.Room) { r.EndMatch(sim.NoTeam, sim.Nobody) },
		"Hooks.Failed":     func(r *room.Room) { _ = r.Teleport(0, geom.Vec3{X: math.NaN()}) },
		"Hooks.Announced":  func(r *room.Room) { _ = r.Send(r.Everyone(), "again", "") },
	} {
		t.Run(callback, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var looping *room.Room
				cfg := reentrant(gametest.Deathmatch(), func(called string) {
					if looping != nil && called == callback {
						again(looping)
					}
				})
				s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg, "other": gametest.Deathmatch()}, AdminToken: adminToken})
				player := s.connect("main", message.Hello{})
				bystander := s.connect("other", message.Hello{})
				s.wantOutcome(player, "seated")
				wantClosed(t, s.Do(t.Context(), "main", func(r *room.Room) {
					looping = r
					again(r)
				}))
				s.wantOutcome(player, "room_closed")
				s.wantOutcome(bystander, "seated")
				if crashes := s.logged("the room crashed"); len(crashes) != 1 || !strings.Contains(fmt.Sprint(crashes[0]["panic"]), "endless recursion") {
					t.Errorf("the log has %v", crashes)
				}
			})
		})
	}
}

func TestLegacyPlayersAreToldOfEndlessRecursion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var again func()
		cfg := reentrant(load(t, "air"), func(called string) {
			if again != nil && called == "Rules.Kill" {
				again()
			}
		})
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		a := s.join("a", "Ada")
		wantClosed(t, s.Do(t.Context(), "main", func(r *room.Room) {
			again = func() {
				_ = r.Spawn(0)
				r.Damage(sim.Nobody, 0, weapons.Fatal)
			}
			again()
		}))
		time.Sleep(3 * time.Second)
		wantFields(t, a.last("kick"), `{"reason":"closed"}`)
	})
}

func TestAFullRoomMayDieInOneChain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var killNext func()
		cfg := reentrant(gametest.Deathmatch(), func(called string) {
			if killNext != nil && called == "Rules.Kill" {
				killNext()
			}
		})
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}})
		for range room.MaxPlayers {
			session, err := s.Connect("main")
			check(t, err)
			sayHello(t, session, "x")
		}
		time.Sleep(100 * time.Millisecond)
		check(t, s.Do(t.Context(), "main", func(r *room.Room) {
			for id := range r.Players().All() {
				_ = r.Spawn(id)
				r.Add(sim.NoTeam, room.Placement{Spawn: r.Spawns()[0]})
			}
			before := r.Alive().Len()
			next := sim.BodyID(0)
			killNext = func() {
				next++
				r.Damage(sim.Nobody, next-1, weapons.Fatal)
			}
			killNext()
			if before != sim.MaxBodies || r.Alive().Len() != 0 {
				t.Errorf("%d of %d bodies are alive", r.Alive().Len(), before)
			}
		}))
	})
}
