package housebot_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

func filled(t *testing.T, name string, fill int) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: name, Sight: room.SightOff})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Fill = fill
	return cfg
}

func serving(cfg room.Config) server.Config {
	return server.Config{Rooms: map[string]room.Config{playtest.MainRoom: cfg}}
}

func untilRoom(s *playtest.Session, roomName, what string, done func(r *room.Room) bool) {
	s.Until(what, func() (isDone bool) {
		s.DoIn(roomName, func(r *room.Room) { isDone = done(r) })
		return isDone
	})
}

func untilBots(s *playtest.Session, roomName string, bots, players int) {
	untilRoom(s, roomName, "the room has its bots", func(r *room.Room) bool { return r.Bots().Len() == bots && r.Players().Len() == players })
}

// untilABotMoves waits until one has gone a metre in one life.
func untilABotMoves(s *playtest.Session) {
	seen := map[sim.BodyID]sim.Body{}
	untilRoom(s, playtest.MainRoom, "a bot moves", func(r *room.Room) bool {
		for id := range r.Bots().And(r.Alive()).All() {
			if first, found := seen[id]; !found {
				seen[id] = r.Body(id)
			} else if r.Body(id).Pos.Sub(first.Pos).Len() > 1 {
				return true
			}
		}
		return false
	})
}

// counted plays bots, and counts those that have started and those that are playing.
type counted struct {
	housebot.Bots
	started, playing atomic.Int32
}

func (c *counted) play(ctx context.Context, bot server.Bot) error {
	c.started.Add(1)
	c.playing.Add(1)
	defer c.playing.Add(-1)
	return c.Play(ctx, bot)
}

func TestBotsFillARoomThatIsOpenedLaterAndLetItClose(t *testing.T) {
	var bots counted
	played := filled(t, "deathmatch", 4)
	cfg := server.Config{Games: []room.Config{played}, PlayBot: bots.play, Limits: server.Limits{RoomIdle: 20 * time.Second}}
	playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
		name, err := s.Server.OpenRoom(server.RoomOptions{Capacity: 3})
		if err != nil {
			t.Fatal(err)
		}
		s.Run(time.Second)
		if bots.started.Load() != 0 {
			t.Error("a bot was started for an empty room")
		}
		ann := s.JoinAs(name, core.Config{Level: played.Level})
		untilBots(s, name, 2, 3)
		bob := s.JoinAs(name, core.Config{Level: played.Level})
		untilBots(s, name, 1, 3)
		bob.Close()
		untilBots(s, name, 2, 3)
		s.Run(time.Second)
		if self, _ := ann.Player(ann.ID); self.Bot {
			t.Error("a person is marked as a bot")
		}
		if other, _ := ann.Player(1); !other.Bot {
			t.Errorf("the roster has %+v", other)
		}

		ann.Close()
		s.Until("the bots have ended", func() bool { return bots.playing.Load() == 0 })
		s.Until("the room has closed", func() bool { return s.Server.Status().Rooms == 0 })
		if started := bots.started.Load(); started != 3 {
			t.Errorf("%d bots were started, want 3", started)
		}
	})
}

func TestOnePersonCanStartAMatchOfEliminationAmongBots(t *testing.T) {
	playtest.Test(t, filled(t, "teams", 4), func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		untilBots(s, playtest.MainRoom, 3, 4)
		if err := ann.Send("ready", ""); err != nil {
			t.Fatal(err)
		}
		s.Until("the match has begun", func() bool { return ann.State("phase") == "playing" })
		untilABotMoves(s)
	})
}

func TestBotsFollowAChangeOfLevelInTheirSeats(t *testing.T) {
	var bots counted
	cfg := serving(filled(t, "deathmatch", 3))
	cfg.PlayBot = bots.play
	forts := filled(t, "ctf", 3)
	playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.Join()
		untilBots(s, playtest.MainRoom, 2, 3)
		s.Do(func(r *room.Room) {
			if err := r.Replace(forts); err != nil {
				t.Error(err)
			}
		})
		untilBots(s, playtest.MainRoom, 2, 3)
		untilABotMoves(s)
		if started := bots.started.Load(); started != 2 {
			t.Errorf("%d bots were started, want 2", started)
		}
	})
}

func TestStandingBotsGiveWayInAFullRoomAndHoldUpNoDrain(t *testing.T) {
	played := filled(t, "deathmatch", 0)
	played.Capacity = 2
	cfg := serving(played)
	cfg.Bots = map[string]int{playtest.MainRoom: 2}
	playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
		untilBots(s, playtest.MainRoom, 2, 2)
		ann := s.Join()
		if ann.Lost != nil {
			t.Fatal(ann.Lost)
		}
		untilBots(s, playtest.MainRoom, 1, 2)
		ann.Close()
		untilBots(s, playtest.MainRoom, 2, 2)
		s.Server.Drain()
		s.Run(time.Second)
		if err := s.Server.Do(t.Context(), playtest.MainRoom, func(*room.Room) {}); err == nil {
			t.Error("the room is still open")
		}
	})
}

func TestABotOfTheLegacyDialectIsAnOpponentThroughAReload(t *testing.T) {
	var bots counted
	played := filled(t, "air", 2)
	played.MaxPing = 0
	edited := filled(t, "air", 2)
	edited.MaxPing = 0
	cfg := serving(played)
	cfg.PlayBot = bots.play
	playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
		person, err := s.Server.Connect(playtest.MainRoom)
		if err != nil {
			t.Fatal(err)
		}
		defer person.Close()
		if err := person.Send(transport.Event, jsonwire.Append(nil, jsonwire.Hello{ID: "ann"}, "ann", 1)); err != nil {
			t.Fatal(err)
		}
		untilPlaying := func(started int32) {
			untilRoom(s, playtest.MainRoom, "a round is on", func(r *room.Room) bool {
				lost := person.Poll(func(transport.Channel, []byte) {})
				return lost == nil && bots.started.Load() == started && r.Bots().Len() == 1 && r.State("phase") == "playing"
			})
		}
		untilPlaying(1)
		s.Do(func(r *room.Room) { _ = r.Replace(edited) })
		untilPlaying(2)
	})
}

type noBots struct{ modes.Deathmatch }

func (*noBots) Admit(_ *room.Room, who room.Candidate) string {
	if who.Bot {
		return "people only"
	}
	return ""
}

func TestBotsThatAreRefusedOrCrashAreNotStartedInALoop(t *testing.T) {
	for _, crash := range []bool{false, true} {
		var bots counted
		played := filled(t, "deathmatch", 2)
		played.Rules = func() room.Rules { return &noBots{} }
		cfg := serving(played)
		cfg.PlayBot = func(ctx context.Context, bot server.Bot) error {
			if crash {
				bots.started.Add(1)
				panic("a mover's bug")
			}
			return bots.play(ctx, bot)
		}
		playtest.TestServer(t, cfg, func(t *testing.T, s *playtest.Session) {
			s.InProcess = true
			ann := s.Join()
			s.Run(5 * time.Second)
			if started := bots.started.Load(); started != 3 || ann.Lost != nil {
				t.Errorf("%d bots were started in 5 s, want 3; the person: %v", started, ann.Lost)
			}
		})
	}
}

func TestASessionWithBotsRepeatsExactly(t *testing.T) {
	cfg := filled(t, "deathmatch", 4)
	digest := func(seed uint64) (digest string) {
		playtest.TestExact(t, cfg, seed, func(_ *testing.T, s *playtest.Session) {
			s.Join()
			s.Run(2 * time.Second)
			s.Join()
			s.Run(2 * time.Second)
			digest = s.Digest()
		})
		return digest
	}
	first := digest(1)
	if again := digest(1); first != again {
		t.Errorf("the digests are %s and %s", first, again)
	}
}

func TestAServerThatCannotPlayBotsRefusesAGameWithThem(t *testing.T) {
	played := filled(t, "deathmatch", 2)
	for _, cfg := range []server.Config{serving(played), {Games: []room.Config{played}}} {
		if _, err := server.New(cfg); !errors.Is(err, server.ErrNoBots) {
			t.Errorf("got %v", err)
		}
	}
}

func TestBotsMoveByTheGamesOwnMover(t *testing.T) {
	cfg := filled(t, "deathmatch", 2)
	walker := cfg.Game.Kinds[0].Mover.Name
	cfg.Game.Kinds[0].Mover.Name = "own"
	cfg.Movers = sim.Movers{"own": func(numbers []float64) (sim.Mover, error) {
		return sim.Movers{}.New(sim.MoverSpec{Name: walker, Numbers: numbers})
	}}
	playtest.Test(t, cfg, func(_ *testing.T, s *playtest.Session) {
		s.Join()
		untilABotMoves(s)
	})
}

func TestAReloadCannotAskForBotsThatTheServerCannotPlay(t *testing.T) {
	srv, err := server.New(serving(filled(t, "deathmatch", 0)))
	if err != nil {
		t.Fatal(err)
	}
	if err := srv.Reload(filled(t, "deathmatch", 2)); !errors.Is(err, server.ErrNoBots) {
		t.Errorf("got %v", err)
	}
}
