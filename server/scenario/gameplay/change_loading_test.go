package gameplay

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// joinIdle seats a client that loads no level until the test steps it. The caller closes it.
func joinIdle(t *testing.T, s *playtest.Session, cfg *room.Config) (*client.Client, sim.BodyID) {
	t.Helper()
	session, err := s.Server.Connect(playtest.MainRoom)
	if err != nil {
		t.Fatal(err)
	}
	c, err := client.Join(session, core.Config{Level: cfg.Level})
	if err != nil {
		t.Fatal(err)
	}
	stepUntilReady(t, s, c)
	return c, c.Welcome().You
}

func stepUntilReady(t *testing.T, s *playtest.Session, c *client.Client) {
	t.Helper()
	s.Until("the idle client has a frame", func() bool {
		frame, err := c.Step(core.Controls{})
		if err != nil {
			t.Fatal(err)
		}
		return frame.Ready
	})
}

func TestEliminationGivesAwayThePlaceOfOneWhoGoesWhileLoading(t *testing.T) {
	cfg := rotating(t, "mode = \"elimination\"\nteam_size = 1")
	playtest.TestExact(t, cfg, 9, func(t *testing.T, s *playtest.Session) {
		s.Join()
		idle, id := joinIdle(t, s, &cfg)
		defer idle.Close()
		waiting := s.Join()
		changeLevel(t, s, "high")
		s.Run(time.Second)
		s.Do(func(r *room.Room) {
			var teams [2]sim.BodySet
			teams[1].Put(waiting.ID, true)
			if err := r.Rules().(*modes.Elimination).SetTeams(r, teams); err == nil {
				t.Error("the operator gave away the place of one who is loading")
			}
			r.Kick(id, "too slow")
		})
		s.Run(time.Second)
		s.Do(func(r *room.Room) {
			if r.Everyone().Has(id) || r.Team(waiting.ID) != 2 {
				t.Errorf("%d are seated, and the one who waited is on team %d", r.Everyone().Len(), r.Team(waiting.ID))
			}
		})
	})
}

func TestEliminationSplitsATeamWhoseOpponentsGoWhileLoading(t *testing.T) {
	cfg := rotating(t, `mode = "elimination"`)
	playtest.TestExact(t, cfg, 10, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		idle, _ := joinIdle(t, s, &cfg)
		defer idle.Close()
		bob := s.Join()
		wantAllies := func(want bool) {
			t.Helper()
			s.Run(time.Second)
			s.Do(func(r *room.Room) {
				if allies := r.Team(ann.ID) == r.Team(bob.ID); allies != want {
					t.Errorf("the teams are %d and %d", r.Team(ann.ID), r.Team(bob.ID))
				}
			})
		}
		changeLevel(t, s, "high")
		wantAllies(true)
		idle.Close()
		wantAllies(false)
	})
}

func TestTheFirstWaveWaitsForOneWhoIsLoading(t *testing.T) {
	cfg := rotating(t, "mode = \"coop\"\nwave_delay = \"500ms\"")
	playtest.TestExact(t, cfg, 11, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		idle, _ := joinIdle(t, s, &cfg)
		defer idle.Close()
		changeLevel(t, s, "high")
		s.Run(3 * time.Second)
		if phase := ann.State("phase"); phase != "between" {
			t.Errorf("the phase is %s, at wave %s", phase, ann.State("wave"))
		}
		stepUntilReady(t, s, idle)
		s.Until("the first wave comes", func() bool { return ann.State("phase") == "playing" })
	})
}

func TestTheShadowReportOutlastsAChange(t *testing.T) {
	cfg := rotating(t, "")
	cfg.Judge = message.ShadowJudge
	playtest.TestExact(t, cfg, 12, func(t *testing.T, s *playtest.Session) {
		ann, bob := s.Join(), s.Join()
		s.Run(time.Second)
		ann.Shoot(bob.ID, "head")
		bob.Shoot(ann.ID, "head")
		s.Run(time.Second)
		bob.Close()
		s.Run(time.Second)
		report := func() (got room.Report) {
			s.Do(func(r *room.Room) { got = r.Report() })
			return got
		}
		before := report()
		if before.Confirmed != 2 {
			t.Fatalf("the report is %+v", before)
		}
		changeLevel(t, s, "high")
		loading := report()
		untilEntered(s, ann)
		for _, after := range []room.Report{loading, report()} {
			if after.Tally != before.Tally || !slices.Equal(after.Players, before.Players) {
				t.Errorf("the report is %+v, and was %+v", after, before)
			}
		}

		unjudged := cfg
		unjudged.Judge = message.ClientJudge
		replaceGame(t, s, unjudged)
		replaceGame(t, s, cfg)
		if fresh := report(); fresh.Weighed() != 0 {
			t.Errorf("after a switch to the shadow judge, the report is %+v", fresh)
		}
	})
}

func TestAPartyIsNoTeamInAGameWithoutTeams(t *testing.T) {
	next := rotating(t, "")
	playtest.TestExact(t, rotating(t, `mode = "elimination"`), 13, func(t *testing.T, s *playtest.Session) {
		var held room.Held
		var err error
		s.Do(func(r *room.Room) { held, err = r.HoldSeats(room.Hold{Seats: 2}) })
		if err != nil {
			t.Fatal(err)
		}
		early := s.JoinAs(playtest.MainRoom, core.Config{Seat: held.Keys[0]})
		replaceGame(t, s, next)
		late := s.JoinAs(playtest.MainRoom, core.Config{Seat: held.Keys[1]})
		untilEntered(s, early, late)
		s.Do(func(r *room.Room) {
			if r.Team(early.ID) != sim.NoTeam || r.Team(late.ID) != sim.NoTeam || r.HeldSeats() != 0 {
				t.Errorf("the teams are %d and %d, and %d seats are held", r.Team(early.ID), r.Team(late.ID), r.HeldSeats())
			}
		})
	})
}
