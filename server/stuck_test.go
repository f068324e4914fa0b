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

// A trap blocks the first goroutine that passes it once it is set, until wake is closed.
type trap struct{ set, wake chan struct{} }

func newTrap() trap { return trap{set: make(chan struct{}, 1), wake: make(chan struct{})} }

func (tr trap) pass() (caught bool) {
	select {
	case <-tr.set:
		<-tr.wake
		return true
	default:
		return false
	}
}

// trappedRules stick in Tick or Event. When they wake, they do all the harm that they can.
type trappedRules struct {
	room.Rules
	inTick, inEvent trap
}

func (tr trappedRules) Tick(r *room.Room) {
	if tr.inTick.pass() {
		for {
			r.EndMatch(sim.NoTeam, sim.Nobody)
		}
	}
	tr.Rules.Tick(r)
}

func (tr trappedRules) Event(*room.Room, sim.BodyID, string, string) { tr.inEvent.pass() }

func trapped(cfg room.Config, inTick, inEvent trap) room.Config {
	rules := cfg.Rules
	cfg.Rules = func() room.Rules { return trappedRules{Rules: rules(), inTick: inTick, inEvent: inEvent} }
	return cfg
}

func TestAStuckRoomIsDeletedAndItsNameUsedAgain(t *testing.T) {
	for _, place := range []string{"Tick", "Event", "Do", "Left"} {
		t.Run(place, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				traps := map[string]trap{place: newTrap()}
				cfg := trapped(gametest.Deathmatch(), traps["Tick"], traps["Event"])
				cfg.Hooks.Left = func(*room.Conn) { traps["Left"].pass() }
				dir := t.TempDir()
				folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
				check(t, err)
				s := newStageOf(t, server.Config{Games: []room.Config{cfg}, AdminToken: adminToken, Recordings: folder})
				s.call("POST /admin/rooms", `{"name":"match"}`)
				player := s.visit("match", message.Hello{})
				s.wantHeard(player, "seated")
				time.Sleep(20 * time.Second)

				traps[place].set <- struct{}{}
				check(t, player.Send(transport.Event, wire.AppendEvent(nil, &message.Custom{Name: "go"})))
				called := make(chan error, 1)
				go func() { called <- s.Do(t.Context(), "match", func(*room.Room) { traps["Do"].pass() }) }()
				time.Sleep(time.Second)
				s.call("DELETE /admin/rooms/match", "")
				s.wantHeard(player, "room_closed")
				if err := <-called; place == "Do" {
					wantClosed(t, err)
				}
				if logged := s.logged("the room is stuck, and has been abandoned"); len(logged) != 1 || !strings.Contains(string(encode(logged[0])), "trap.pass") {
					t.Errorf("the log does not say where it is stuck: %v", logged)
				}
				wantWholeRecordings(t, dir)

				s.call("POST /admin/rooms", `{"name":"match"}`)
				next := s.visit("match", message.Hello{})
				close(traps[place].wake)
				time.Sleep(10 * time.Second)
				s.wantHeard(next, "seated")
				wantFields(t, s.call("GET /admin/status", ""), `{"rooms":1,"players":1,"healthy":true}`)
				if over, closed := s.logged("match over"), s.logged("room closed"); len(over) != 0 || len(closed) != 1 {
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
		inTick := newTrap()
		defer close(inTick.wake)
		s := newStageOf(t, server.Config{Rooms: map[string]room.Config{"main": trapped(load(t, "air"), inTick, trap{})}, AdminToken: adminToken})
		a := s.join("a", "Ada")
		inTick.set <- struct{}{}
		time.Sleep(time.Second)

		if err := s.Do(t.Context(), "main", mustNotRun(t)); !errors.Is(err, server.ErrStuck) {
			t.Errorf("Do gives %v", err)
		}
		check(t, s.Ban(server.Ban{Address: netip.MustParseAddr("203.0.113.7")}))
		for route, body := range adminRoutes() {
			s.refuse(route, body, http.StatusServiceUnavailable, "stuck")
		}
		s.call("DELETE /admin/rooms/main", "")
		time.Sleep(6 * time.Second)
		wantFields(t, a.last("kick"), `{"reason":"closed"}`)
		s.refuse("GET /healthz", "", http.StatusOK, "ok")
		s.join("b", "Bo")
	})
}

func TestServeReturnsDespiteAStuckRoom(t *testing.T) {
	for name, c := range map[string]struct {
		stop   func(*stage)
		within time.Duration
	}{
		"stop":  {func(s *stage) { s.stop() }, 3 * time.Second},
		"drain": {func(s *stage) { s.Drain() }, 6 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			inTick := newTrap()
			defer close(inTick.wake)
			rooms := map[string]room.Config{"main": trapped(gametest.Deathmatch(), inTick, trap{})}
			s := newStageOf(t, server.Config{Rooms: rooms, AdminToken: adminToken, Limits: server.Limits{DrainTime: time.Hour}})
			player := s.visit("main", message.Hello{})
			s.wantHeard(player, "seated")
			inTick.set <- struct{}{}
			time.Sleep(100 * time.Millisecond)

			start := time.Now()
			c.stop(s)
			<-s.served
			if took := time.Since(start); took > c.within {
				t.Errorf("a %s took %v", name, took)
			}
			s.wantHeard(player, "room_closed")
		})
	}
}

func TestABanReachesARoomThatWasStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cost, _ := ladenStage(t)
		player := s.visit("main", message.Hello{})
		s.wantHeard(player, "seated")
		address := netip.MustParseAddr(s.call("GET /admin/rooms/main/players", "")["players"].([]any)[0].(map[string]any)["address"].(string))
		cost.Store(int64(8 * time.Second))
		time.Sleep(time.Second)
		cost.Store(0)
		check(t, s.Ban(server.Ban{Address: address}))
		time.Sleep(4 * time.Second)
		s.wantHeard(player, "kicked")
	})
}

// rematchTrap is rules that stick in Rematch.
type rematchTrap struct {
	room.BaseRules
	trap
}

func (tr rematchTrap) Rematch(*room.Room) error {
	tr.pass()
	return nil
}

func TestAnAdminRouteThatSetsOffEndlessRulesStillAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inRematch := newTrap()
		defer close(inRematch.wake)
		cfg := gametest.Deathmatch()
		cfg.Rules = func() room.Rules { return rematchTrap{trap: inRematch} }
		s := newStageOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		inRematch.set <- struct{}{}
		s.refuse("POST /admin/rooms/main/rematch", "", http.StatusServiceUnavailable, "stuck")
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
