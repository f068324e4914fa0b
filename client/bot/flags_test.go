package bot_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

func playFlags(t *testing.T, test func(t *testing.T, s *playtest.Session)) {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Secret[0] = 1 // so that every run has the same spread
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		test(t, s)
	})
}

// untilRoom plays until something is so in the room.
func untilRoom(s *playtest.Session, what string, is func(r *room.Room) bool) {
	s.Until(what, func() (done bool) {
		s.Do(func(r *room.Room) { done = is(r) })
		return done
	})
}

func flagOf(r *room.Room, team sim.Team) (found room.Entity) {
	for flag := range r.Entities("flag") {
		if flag.Team == team {
			found = flag
		}
	}
	return found
}

func anyCapture(r *room.Room) bool {
	for id := range r.Players().All() {
		if r.PlayerField(id, "captures").Int() > 0 {
			return true
		}
	}
	return false
}

func TestALoneBotCaptures(t *testing.T) {
	playFlags(t, func(t *testing.T, s *playtest.Session) {
		s.AddBots(1)
		untilRoom(s, "it has captured", anyCapture)
		s.Run(time.Second)
		if report := s.StopBots(); report.Captures != 1 || report.Pickups == 0 || report.Deaths > 0 {
			t.Errorf("it reports %d captures, %d pickups and %d deaths", report.Captures, report.Pickups, report.Deaths)
		}
	})
}

// The thief stands still in the middle of the level.
func TestABotKillsTheCarrierAndReturnsItsFlag(t *testing.T) {
	playFlags(t, func(_ *testing.T, s *playtest.Session) {
		s.AddBots(1)
		s.Run(time.Second)
		const defender = 0
		thief := s.Join()
		var own sim.Team
		s.Do(func(r *room.Room) {
			own = r.Team(defender)
			_ = r.Teleport(thief.ID, flagOf(r, own).Pos)
		})
		untilRoom(s, "the flag is stolen", func(r *room.Room) bool { return r.Carried(thief.ID) != sim.NoEntity })
		s.Do(func(r *room.Room) { _ = r.Teleport(thief.ID, geom.Vec3{X: 3, Y: 12}) })
		untilRoom(s, "the thief is dead", func(r *room.Room) bool { return !r.Alive().Has(thief.ID) })
		s.Timeout = 15 * time.Second // which is less than the flag takes to go home by itself
		untilRoom(s, "the flag is home", func(r *room.Room) bool { return r.Field(flagOf(r, own).ID, "state").Choice() == "home" })
	})
}

func TestNobodyEscortsWhileBothFlagsAreCarried(t *testing.T) {
	const self, ally, enemy = 0, 1, 2
	entityOf := func(id sim.EntityID, kind string, team sim.Team, carrier sim.BodyID) core.Entity {
		return core.Entity{Entity: sim.Entity{ID: id, Team: team, Carrier: carrier}, KindName: kind}
	}
	f := &core.Frame{Entities: []core.Entity{entityOf(1, "base", 1, sim.Nobody), entityOf(2, "flag", 1, enemy), entityOf(3, "flag", 2, ally)}}
	f.Self.ID = self
	f.Self.Team = 1
	if goals := bot.Flags(nil, nil, f); len(goals) != 1 || goals[0].Entity != 2 {
		t.Errorf("its goals are %+v, and not just its own flag", goals)
	}
}

func TestFiveASideCaptureAndKillWithWhatTheyStartWith(t *testing.T) {
	playFlags(t, func(_ *testing.T, s *playtest.Session) {
		killedWith := map[string]bool{}
		captured := false // scores start again with each match
		s.Do(func(r *room.Room) {
			r.Watch(room.Hooks{Killed: func(kill message.Kill) {
				if kill.Scored {
					killedWith[r.Game().WeaponName(kill.Weapon)] = true
				}
			}})
		})
		s.AddBots(10)
		s.Timeout = 30 * time.Minute // it takes about two
		untilRoom(s, "bots have captured, and killed with each weapon", func(r *room.Room) bool {
			captured = captured || anyCapture(r)
			return captured && killedWith["rifle"] && killedWith["grenade"] && killedWith["knife"]
		})
	})
}
