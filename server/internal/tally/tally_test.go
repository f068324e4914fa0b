package tally_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/internal/tally"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

const (
	deathmatch  = `{ mode = "deathmatch", kill_limit = 3, intermission = "1s" }`
	elimination = `{ mode = "elimination", rounds_to_win = 1, countdown = "1s", intermission = "1s" }`
)

func load(t *testing.T, rules string) room.Config {
	path := filepath.Join(t.TempDir(), "game.toml")
	text := `name = "duel"
players.fields.money = { type = "0..100", seen_by = "owner" }
weapon = [{ name = "rifle", interval = "100ms", damage = 10 }]
rules = ` + rules
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := game.Load(game.Options{Game: path})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Params = room.Params{"ranked": true}
	return cfg
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

// results plays, stops the server, and returns every result that it has made.
func results(t *testing.T, cfg server.Config, play func(s *playtest.Session)) (got []result.Result) {
	cfg.OnResult = func(r result.Result) { got = append(got, r) }
	synctest.Test(t, func(t *testing.T) {
		s := playtest.Start(t, cfg)
		defer s.Close()
		play(s)
	})
	return got
}

func serving(cfg room.Config) server.Config {
	return server.Config{Rooms: map[string]room.Config{playtest.MainRoom: cfg}}
}

func join(s *playtest.Session, name string) *playtest.Player {
	return s.JoinAs(playtest.MainRoom, core.Config{Name: name})
}

func leave(s *playtest.Session, p *playtest.Player) {
	p.Close()
	s.Until("the player has left", func() (gone bool) {
		s.Do(func(r *room.Room) { gone = !r.Everyone().Has(p.ID) })
		return gone
	})
}

func kill(s *playtest.Session, killer, victim *playtest.Player) {
	s.Do(func(r *room.Room) {
		r.Spawn(victim.ID)
		r.Damage(killer.ID, victim.ID, weapons.Fatal)
	})
	s.Run(100 * time.Millisecond)
}

// want compares results with a line for each.
func want(t *testing.T, got []result.Result, lines ...string) {
	t.Helper()
	var summaries []string
	for _, r := range got {
		summary := string(r.Outcome)
		if r.Winner != nil {
			summary += fmt.Sprint(" ", *r.Winner)
		}
		for _, p := range r.Players {
			summary += fmt.Sprintf(", %s %s %d-%d", p.ID, p.Name, p.Kills, p.Deaths)
			summary += strings.Repeat(" back", p.Rejoins)
			if p.LeftAt != nil {
				summary += " left"
			}
		}
		summaries = append(summaries, summary)
	}
	if !slices.Equal(summaries, lines) {
		t.Fatalf("got\n%s\nwant\n%s", strings.Join(summaries, "\n"), strings.Join(lines, "\n"))
	}
}

func TestAResultHasLeaversAndCountsOneWhoCameBackOnce(t *testing.T) {
	private, public, _ := ticket.NewKeys()
	key, _ := ticket.ParsePrivateKey(private)
	keys, _ := ticket.ParsePublicKeys(public)
	cfg := serving(load(t, deathmatch))
	cfg.Tickets, _ = ticket.NewVerifier("eu1", keys...)
	got := results(t, cfg, func(s *playtest.Session) {
		joinAs := func(id, name string, spectator bool) *playtest.Player {
			signed, _ := ticket.Sign(key, ticket.Ticket{Server: "eu1", Room: "main", Player: id, Name: name, Spectator: spectator}, time.Minute)
			return s.JoinAs(playtest.MainRoom, core.Config{Ticket: signed})
		}
		ann := joinAs("0", "ann", false)
		bob := joinAs("b", "bob", false)
		cat := joinAs("c", "cat", false)
		joinAs("w", "watcher", true)
		kill(s, bob, ann)
		kill(s, cat, bob)
		s.Do(func(r *room.Room) {
			r.SetPlayerField(cat.ID, "money", 70)
			noError(t, r.SetState("weather", "rain"))
		})
		leave(s, bob)
		leave(s, cat)
		joinAs("d", "cat", false) // who has bob's number and cat's name
		s.Run(2 * time.Second)
		bob = joinAs("b", "robert", false)
		kill(s, bob, ann)
		for range 3 {
			kill(s, ann, bob)
		}
	})
	want(t, got, "finished {0 0}, 0 ann 3-2, b robert 2-4 back, c cat 1-0 left, d cat 0-0")
	r := got[0]
	if r.Server != "eu1" || r.Room != "main" || r.Game != "duel" || r.Params["ranked"] != true || r.State["weather"] != "rain" {
		t.Errorf("got %+v", r)
	}
	ann := r.Players[0]
	bob := r.Players[1]
	cat := r.Players[2]
	if cat.Fields["money"] != 70 || !ann.Verified || ann.Bot || ann.Seconds != r.EndedAt.Sub(r.StartedAt).Seconds() || bob.Seconds > ann.Seconds-2 {
		t.Errorf("got %+v", r)
	}
}

func TestGuestsOfOneNameAreNotTakenForEachOther(t *testing.T) {
	got := results(t, serving(load(t, deathmatch)), func(s *playtest.Session) {
		ann := join(s, "ann")
		first := join(s, "Player")
		kill(s, first, ann)
		kill(s, first, ann)
		leave(s, first)
		second := join(s, "Player") // who also gets the number of the first
		s.InProcess = true
		leave(s, join(s, "house"))
		join(s, "house")
		kill(s, ann, second)
		s.Do(func(r *room.Room) { r.EndMatch(sim.NoTeam, second.ID) })
	})
	want(t, got, "finished {0 guest-3}, guest-1 ann 1-2, guest-2 Player 2-0 left, guest-3 Player 0-1, bot-4 house 0-0 back")
}

func TestAPlayerWhoIsAwayOrHasChangedTeamKeepsItsRow(t *testing.T) {
	got := results(t, serving(load(t, `{ mode = "deathmatch", resume = "3s" }`)), func(s *playtest.Session) {
		ann := join(s, "ann")
		bob := s.JoinAs(playtest.MainRoom, core.Config{Name: "bob", Resumable: true})
		cat := join(s, "cat")
		kill(s, bob, ann)
		s.Do(func(r *room.Room) {
			r.SetTeam(ann.ID, 1)
			r.SetTeam(cat.ID, 1)
		})
		s.Run(time.Second)
		s.Do(func(r *room.Room) { r.SetTeam(cat.ID, 2) })
		leave(s, cat)
		bob.Disconnect()
		s.Until("bob is away", func() (away bool) {
			s.Do(func(r *room.Room) { away = r.Away().Has(bob.ID) })
			return away
		})
		s.Do(func(r *room.Room) {
			r.SetTeam(ann.ID, 2)
			r.EndMatch(2, sim.Nobody)
			r.NextMatch()
		})
		s.Run(4 * time.Second)
		s.Do(func(r *room.Room) { r.EndMatch(sim.NoTeam, sim.Nobody) })
	})
	want(t, got,
		"finished {2 }, guest-1 ann 0-1, guest-2 bob 1-0, guest-3 cat 0-0 left",
		"finished, guest-1 ann 0-0, guest-2 bob 0-0 left")
	players := got[0].Players
	if players[0].Team != 2 || players[0].Away || !players[1].Away || players[2].Team != 2 || got[1].Players[1].Away {
		t.Errorf("got %+v", got)
	}
}

// watch opens a room without a server, and adds its results to a list.
func watch(t *testing.T, cfg room.Config, got *[]result.Result) (*room.Room, *tally.Tally) {
	r, err := room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return r, tally.Watch(r, tally.Config{
		Identify: func(sim.BodyID) tally.Identity { return tally.Identity{} },
		Report:   func(r result.Result) { *got = append(*got, r) },
	})
}

// visit joins such a room, and runs a tick.
func visit(r *room.Room, name string) *room.Conn {
	conn := r.Connect(silentPeer{})
	conn.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name}))
	r.Tick()
	return conn
}

func TestALegacyClientIsKnownByItsOwnID(t *testing.T) {
	cfg, err := game.Load(game.Options{Game: "air"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.MaxPing = 0
	cfg.Rules = func() room.Rules { return &modes.Deathmatch{KillLimit: 1, Intermission: time.Minute} }
	var got []result.Result
	r, _ := watch(t, cfg, &got)
	visitAs := func(id string) *room.Conn {
		conn := r.Connect(silentPeer{})
		conn.Event(jsonwire.Append(nil, jsonwire.Hello{ID: id, Name: "Pilot"}, id, 1))
		r.Tick()
		return conn
	}
	visitAs("a")
	visitAs("b").Close()
	r.Tick()
	visitAs("c").Close()
	r.Tick()
	visitAs("b")
	r.Damage(r.FindPlayer("b"), r.FindPlayer("a"), weapons.Fatal)
	r.Tick()
	want(t, got, "finished {0 b}, a Pilot 0-1, b Pilot 1-0 back, c Pilot 0-0 left")
}

func TestWhoeverJoinsAsTheLastPlayerLeavesIsInANewMatch(t *testing.T) {
	var got []result.Result
	r, followed := watch(t, load(t, deathmatch), &got)
	visit(r, "ann").Close()
	visit(r, "bob")
	followed.Close(result.Closed)
	want(t, got, "abandoned, guest-1 ann 0-0 left", "closed, guest-1 bob 0-0")
}

func TestEachMatchHasItsOwnResultAndALobbyHasNone(t *testing.T) {
	got := results(t, serving(load(t, elimination)), func(s *playtest.Session) {
		leave(s, join(s, "early"))
		ann, bob := join(s, "ann"), join(s, "bob")
		start := func() {
			s.Until("the lobby", func() bool { return ann.State("phase") == "lobby" })
			leave(s, join(s, "visitor"))
			noError(t, ann.Send("ready", "1"))
			noError(t, bob.Send("ready", "1"))
			s.Until("the match", func() bool { return ann.State("phase") == "playing" })
		}
		over := func() bool { return ann.State("phase") == "over" }
		start()
		kill(s, bob, ann)
		s.Until("its end", over)
		start()
		s.Do(func(r *room.Room) { noError(t, r.Rules().(*modes.Elimination).Rematch(r)) })
		s.Run(time.Second)
		leave(s, bob)
		s.Until("the forfeit", over)
		s.Run(2 * time.Second)
	})
	want(t, got,
		"finished {2 }, guest-1 ann 0-1, guest-2 bob 1-0",
		"restarted, guest-1 ann 0-0, guest-2 bob 0-0",
		"finished {1 }, guest-1 ann 0-0, guest-2 bob 0-0 left")
}

func TestARotationGivesOneResultForEachLevel(t *testing.T) {
	cfg := load(t, deathmatch+"\nmap = [{ name = 'day', builtin = 'arena' }, { name = 'night', builtin = 'arena' }]")
	got := results(t, serving(cfg), func(s *playtest.Session) {
		ann, bob := join(s, "ann"), join(s, "bob")
		for range 3 {
			kill(s, ann, bob)
		}
		s.Run(3 * time.Second)
		kill(s, bob, ann)
		s.Do(func(r *room.Room) { noError(t, r.ChangeLevel("day")) })
		s.Run(time.Second)
		leave(s, ann)
		leave(s, bob)
		s.Run(time.Second)
	})
	want(t, got,
		"finished {0 guest-1}, guest-1 ann 3-0, guest-2 bob 0-3",
		"replaced, guest-1 ann 0-1, guest-2 bob 1-0",
		"abandoned, guest-1 ann 0-0 left, guest-2 bob 0-0 left")
	if got[0].Level != "day" || got[1].Level != "night" || got[0].ID == got[1].ID {
		t.Errorf("got %+v", got)
	}
}

func TestAHookThatPanicsOrHangsStopsNoRoom(t *testing.T) {
	var calls atomic.Int32
	cfg := serving(load(t, deathmatch))
	cfg.Log = zerolog.New(io.Discard)
	synctest.Test(t, func(t *testing.T) {
		hang := make(chan struct{})
		defer close(hang)
		cfg.OnResult = func(result.Result) {
			if calls.Add(1) == 1 {
				panic("on purpose")
			}
			<-hang
		}
		s := playtest.Start(t, cfg)
		defer s.Close()
		ann := join(s, "ann")
		for range 3 {
			s.Do(func(r *room.Room) { r.EndMatch(sim.NoTeam, ann.ID) })
			s.Run(time.Second)
		}
		if ann.Lost != nil || calls.Load() != 2 {
			t.Errorf("after %d calls the player has %v", calls.Load(), ann.Lost)
		}
	})
}

// faulty is a deathmatch that does something more in each tick, once it has been told what.
type faulty struct {
	modes.Deathmatch
	tick func(*room.Room)
}

func (f *faulty) Tick(r *room.Room) {
	if f.tick != nil {
		f.tick(r)
	}
}

func TestAMatchThatIsCutShortKeepsItsFigures(t *testing.T) {
	const players = ", guest-1 ann 1-0, guest-2 bob 0-1"
	cfg := load(t, deathmatch)
	cfg.Rules = func() room.Rules { return &faulty{} }
	inEachTick := func(s *playtest.Session, tick func(*room.Room)) {
		s.DoIn("match", func(r *room.Room) { r.Rules().(*faulty).tick = tick })
		time.Sleep(time.Second)
	}
	for name, c := range map[string]struct {
		end  func(s *playtest.Session, ann, bob *playtest.Player)
		want []string
	}{
		"closed": {func(s *playtest.Session, _, _ *playtest.Player) { noError(t, s.Server.CloseRoom("match")) }, []string{"closed" + players}},
		"a drain": {func(s *playtest.Session, ann, _ *playtest.Player) {
			s.Server.Drain()
			s.Until("it has run out", func() bool { return ann.Lost != nil })
		}, []string{"stopped" + players}},
		"a panic": {func(s *playtest.Session, _, _ *playtest.Player) {
			inEachTick(s, func(*room.Room) { panic("on purpose") })
		}, []string{"crashed" + players}},
		"rules that hang": {func(s *playtest.Session, _, _ *playtest.Player) {
			inEachTick(s, func(*room.Room) { time.Sleep(10 * time.Second) })
			noError(t, s.Server.CloseRoom("match"))
			time.Sleep(10 * time.Second)
		}, []string{"crashed" + players}},
		"rules that keep ending it": {func(s *playtest.Session, _, _ *playtest.Player) {
			inEachTick(s, func(r *room.Room) { r.EndMatch(sim.NoTeam, sim.Nobody) })
		}, []string{"finished" + players}},
		"another game": {func(s *playtest.Session, _, _ *playtest.Player) {
			s.DoIn("match", func(r *room.Room) { noError(t, r.Replace(cfg)) })
			s.Run(2 * time.Second)
			noError(t, s.Server.CloseRoom("match"))
		}, []string{"replaced" + players, "closed, guest-1 ann 0-0, guest-2 bob 0-0"}},
		"everyone leaving": {func(s *playtest.Session, ann, bob *playtest.Player) {
			ann.Close()
			bob.Close()
			s.Run(2 * time.Second)
		}, []string{"abandoned, guest-1 ann 1-0 left, guest-2 bob 0-1 left"}},
	} {
		t.Run(name, func(t *testing.T) {
			served := serving(cfg)
			served.Limits.DrainTime = time.Second
			served.Log = zerolog.New(io.Discard)
			got := results(t, served, func(s *playtest.Session) {
				_, err := s.Server.OpenRoom(server.RoomOptions{Name: "match"})
				noError(t, err)
				ann := s.JoinAs("match", core.Config{Name: "ann", Level: cfg.Level})
				bob := s.JoinAs("match", core.Config{Name: "bob", Level: cfg.Level})
				s.DoIn("match", func(r *room.Room) { r.Damage(ann.ID, bob.ID, weapons.Fatal) })
				s.Run(100 * time.Millisecond)
				c.end(s, ann, bob)
			})
			want(t, got, c.want...)
		})
	}
}

func TestManyVisitorsAreBoundedAndAWarmTickAllocatesNothing(t *testing.T) {
	var got []result.Result
	r, followed := watch(t, load(t, deathmatch), &got)
	visit(r, "ann")
	for i := range result.MaxPlayers + 9 {
		visit(r, fmt.Sprint("visitor ", i)).Close()
	}
	for range 500 {
		r.Tick()
	}
	if allocations := testing.AllocsPerRun(100, r.Tick); allocations > 0 {
		t.Errorf("a tick allocates %v times", allocations)
	}
	followed.Close(result.Closed)
	if len(got) != 1 || len(got[0].Players) != result.MaxPlayers || got[0].PlayersOmitted != 10 || got[0].Players[0].Name != "ann" {
		t.Errorf("got %d results, or the wrong players", len(got))
	}
}

type silentPeer struct{}

func (silentPeer) SendDatagram([]byte) bool { return true }
func (silentPeer) SendEvent([]byte)         {}
func (silentPeer) Close()                   {}
