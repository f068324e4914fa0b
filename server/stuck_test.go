package server_test

import (
	"errors"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// A blocker blocks the first goroutine that passes it once it is set, until wake is closed.
type blocker struct{ set, wake chan struct{} }

func newBlocker() blocker { return blocker{set: make(chan struct{}, 1), wake: make(chan struct{})} }

func (tr blocker) blockIfSet() (caught bool) {
	select {
	case <-tr.set:
		<-tr.wake
		return true
	default:
		return false
	}
}

// blockingRules stick in Tick or Event. When they wake, they do all the harm that they can.
type blockingRules struct {
	room.Rules
	inTick, inEvent blocker
}

func (tr blockingRules) Tick(r *room.Room) {
	if tr.inTick.blockIfSet() {
		for {
			r.EndMatch(sim.NoTeam, sim.Nobody)
		}
	}
	tr.Rules.Tick(r)
}

func (tr blockingRules) Event(*room.Room, sim.BodyID, string, string) { tr.inEvent.blockIfSet() }

func withBlockingRules(cfg room.Config, inTick, inEvent blocker) room.Config {
	rules := cfg.Rules
	cfg.Rules = func() room.Rules { return blockingRules{Rules: rules(), inTick: inTick, inEvent: inEvent} }
	return cfg
}

func TestAStuckRoomIsDeletedAndItsNameUsedAgain(t *testing.T) {
	for _, place := range []string{"Tick", "Event", "Do", "Left"} {
		t.Run(place, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				traps := map[string]blocker{place: newBlocker()}
				cfg := withBlockingRules(gametest.Deathmatch(), traps["Tick"], traps["Event"])
				cfg.Hooks.Left = func(*room.Conn) { traps["Left"].blockIfSet() }
				dir := t.TempDir()
				folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
				check(t, err)
				s := newTestServerOf(t, server.Config{Games: []room.Config{cfg}, AdminToken: adminToken, Recordings: folder})
				s.call("POST /admin/rooms", `{"name":"match"}`)
				player := s.connect("match", message.Hello{})
				s.wantOutcome(player, "seated")
				time.Sleep(20 * time.Second)

				traps[place].set <- struct{}{}
				check(t, player.Send(transport.Event, wire.AppendEvent(nil, &message.Custom{Name: "go"})))
				called := make(chan error, 1)
				go func() { called <- s.Do(t.Context(), "match", func(*room.Room) { traps["Do"].blockIfSet() }) }()
				time.Sleep(time.Second)
				s.call("DELETE /admin/rooms/match", "")
				s.wantOutcome(player, "room_closed")
				if err := <-called; place == "Do" {
					wantClosed(t, err)
				}
				if logged := s.logged("the room is stuck, and has been abandoned"); len(logged) != 1 || !strings.Contains(string(encode(logged[0])), "blocker.blockIfSet") {
					t.Errorf("the log does not say where it is stuck: %v", logged)
				}
				wantWholeRecordings(t, dir)

				s.call("POST /admin/rooms", `{"name":"match"}`)
				next := s.connect("match", message.Hello{})
				close(traps[place].wake)
				time.Sleep(10 * time.Second)
				s.wantOutcome(next, "seated")
				wantFields(t, s.call("GET /admin/status", ""), `{"rooms":1,"players":1,"healthy":true}`)
				over := s.logged("match over")
				closed := s.logged("room closed")
				if len(over) != 0 || len(closed) != 1 {
					t.Errorf("the room that woke has logged %v and %v", over, closed)
				}
			})
		})
	}
}

func wantWholeRecordings(t *testing.T, dir string) {
	t.Helper()
	synctest.Wait()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.hsr"))
	if len(paths) == 0 {
		t.Error("nothing was recorded")
	}
	for _, path := range paths {
		file, err := replay.Open(path)
		check(t, err)
		if file.CutShort {
			t.Errorf("%s has no end", path)
		}
		check(t, file.Close())
	}
}

func TestAStuckLastingRoomHoldsUpNobodyAndOpensAfresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inTick := newBlocker()
		defer close(inTick.wake)
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": withBlockingRules(load(t, "air"), inTick, blocker{})}, AdminToken: adminToken})
		a := s.join("a", "Ada")
		inTick.set <- struct{}{}
		time.Sleep(time.Second)

		if err := s.Do(t.Context(), "main", mustNotRun(t)); !errors.Is(err, server.ErrStuck) {
			t.Errorf("Do gives %v", err)
		}
		check(t, s.Ban(server.Ban{Address: netip.MustParseAddr("203.0.113.7")}))
		for route, body := range adminRoutes() {
			s.wantRefused(route, body, http.StatusServiceUnavailable, "stuck")
		}
		s.call("DELETE /admin/rooms/main", "")
		time.Sleep(6 * time.Second)
		wantFields(t, a.last("kick"), `{"reason":"closed"}`)
		s.wantRefused("GET /healthz", "", http.StatusOK, "ok")
		s.join("b", "Bo")
	})
}

func TestServeReturnsDespiteAStuckRoom(t *testing.T) {
	for name, c := range map[string]struct {
		stop   func(*testServer)
		within time.Duration
	}{
		"stop":  {func(s *testServer) { s.stop() }, 3 * time.Second},
		"drain": {func(s *testServer) { s.Drain() }, 6 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			inTick := newBlocker()
			defer close(inTick.wake)
			rooms := map[string]room.Config{"main": withBlockingRules(gametest.Deathmatch(), inTick, blocker{})}
			s := newTestServerOf(t, server.Config{Rooms: rooms, AdminToken: adminToken, Limits: server.Limits{DrainTime: time.Hour}})
			player := s.connect("main", message.Hello{})
			s.wantOutcome(player, "seated")
			inTick.set <- struct{}{}
			time.Sleep(100 * time.Millisecond)

			start := time.Now()
			c.stop(s)
			<-s.served
			if took := time.Since(start); took > c.within {
				t.Errorf("a %s took %v", name, took)
			}
			s.wantOutcome(player, "room_closed")
		})
	}
}

func TestABanReachesARoomThatWasStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cost, _ := newCostlyServer(t)
		player := s.connect("main", message.Hello{})
		s.wantOutcome(player, "seated")
		address := netip.MustParseAddr(s.call("GET /admin/rooms/main/players", "")["players"].([]any)[0].(map[string]any)["address"].(string))
		cost.Store(int64(8 * time.Second))
		time.Sleep(time.Second)
		cost.Store(0)
		check(t, s.Ban(server.Ban{Address: address}))
		time.Sleep(4 * time.Second)
		s.wantOutcome(player, "kicked")
	})
}

// blockingRematch is rules that stick in Rematch.
type blockingRematch struct {
	room.BaseRules
	blocker
}

func (tr blockingRematch) Rematch(*room.Room) error {
	tr.blockIfSet()
	return nil
}

func TestAnAdminRouteThatSetsOffEndlessRulesStillAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inRematch := newBlocker()
		defer close(inRematch.wake)
		cfg := gametest.Deathmatch()
		cfg.Rules = func() room.Rules { return blockingRematch{blocker: inRematch} }
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		inRematch.set <- struct{}{}
		s.wantRefused("POST /admin/rooms/main/rematch", "", http.StatusServiceUnavailable, "stuck")
	})
}

func TestAPanicIsPrintedWithoutALogger(t *testing.T) {
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	check(t, err)
	defer func(original *os.File) { os.Stderr = original }(os.Stderr)
	os.Stderr = stderr
	synctest.Test(t, func(t *testing.T) {
		cfg := gametest.Deathmatch()
		made := 0
		cfg.Rules = func() room.Rules {
			made++
			if made > 1 {
				panic("a bug in the constructor")
			}
			return room.BaseRules{}
		}
		srv, stop := serve(t, server.Config{Rooms: map[string]room.Config{"main": cfg}}, server.Sockets{UDP: new(transport.Network).Listen()})
		wantClosed(t, srv.Do(t.Context(), "main", func(*room.Room) { panic("a bug in the call") }))
		time.Sleep(6 * time.Second) // in which it is opened afresh
		stop()
	})
	check(t, stderr.Close())
	printed, err := os.ReadFile(stderr.Name())
	check(t, err)
	for _, want := range []string{`room "main"`, "panic: a bug in the call", "panic: a bug in the constructor", "stuck_test.go"} {
		if !strings.Contains(string(printed), want) {
			t.Errorf("stderr does not have %q: %s", want, printed)
		}
	}
}
