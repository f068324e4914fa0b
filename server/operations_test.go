package server_test

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// metric returns the value of a series, or -1.
func (s *testServer) metric(series string) float64 {
	s.t.Helper()
	_, _, text := s.request("GET /metrics", "Bearer "+adminToken, "")
	match := regexp.MustCompile(`(?m)^hindsight_` + regexp.QuoteMeta(series) + ` (.*)$`).FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	value, err := strconv.ParseFloat(match[1], 64)
	check(s.t, err)
	return value
}

func (s *testServer) isOpen(roomName string) bool {
	status, _, _ := s.request("GET /rooms/"+roomName, "", "")
	return status == http.StatusOK
}

func TestRoomsOpenCloseAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), Games: []room.Config{load(t, "teams")}, AdminToken: adminToken, Limits: server.Limits{Rooms: 3, RoomIdle: time.Minute}})
		wantFields(t, s.call("POST /admin/rooms", `{"name":"a","game":"teams","judge":"shadow"}`), `{"name":"a","gm":"teams","judge":"shadow"}`)
		s.wantRefused("POST /admin/rooms", `{"name":"a"}`, http.StatusConflict, "is open")
		s.wantRefused("POST /admin/rooms", `{"name":"../a"}`, http.StatusBadRequest, "a name is")
		s.wantRefused("POST /admin/rooms", `{"game":"air"}`, http.StatusBadRequest, `it has ["deathmatch" "teams"]`)
		unused := s.call("POST /admin/rooms", `{}`)["name"].(string)
		used := s.call("POST /admin/rooms", `{}`)["name"].(string)
		s.wantRefused("POST /admin/rooms", `{}`, http.StatusServiceUnavailable, "limit of 3")
		if _, _, list := s.request("GET /admin/rooms", "Bearer "+adminToken, ""); strings.Count(list, `"name"`) != 4 {
			t.Errorf("the rooms are %s", list)
		}

		inA := s.connect("a", message.Hello{})
		player := s.connect(used, message.Hello{})
		s.call("DELETE /admin/rooms/a", "")
		s.wantOutcome(inA, "room_closed")
		s.wantRefused("DELETE /admin/rooms/a", "", http.StatusNotFound, "no room")
		s.wantRefused("DELETE /admin/rooms/main", "", http.StatusConflict, "as long as the server")

		time.Sleep(50 * time.Second)
		s.wantOutcome(s.connect(unused, message.Hello{Game: "other"}), "wrong_game") // which keeps no room open
		time.Sleep(11 * time.Second)
		if s.isOpen("a") || s.isOpen(unused) || !s.isOpen(used) || s.Status().Rooms != 1 {
			t.Errorf("after a minute: %+v", s.Status())
		}
		player.Close() // its seat is held for 30 s
		time.Sleep(85 * time.Second)
		if !s.isOpen(used) {
			t.Error("the room closed too soon")
		}
		time.Sleep(10 * time.Second)
		if s.isOpen(used) || !s.isOpen("main") {
			t.Error("the wrong rooms are open")
		}
	})
}

// costlyRules is rules whose ticks each take some time.
type costlyRules struct {
	room.BaseRules
	cost, ticks *atomic.Int64
}

func (l costlyRules) Tick(*room.Room) {
	l.ticks.Add(1)
	time.Sleep(time.Duration(l.cost.Load()))
}

func newCostlyServer(t *testing.T) (s *testServer, cost, ticks *atomic.Int64) {
	cfg := gametest.Deathmatch()
	rules := costlyRules{cost: new(atomic.Int64), ticks: new(atomic.Int64)}
	cfg.Rules = func() room.Rules { return rules }
	return newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken}), rules.cost, rules.ticks
}

func TestAnEmptyRoomDoesNotTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _, ticks := newCostlyServer(t)
		time.Sleep(10 * time.Second)
		asleep := ticks.Load()
		time.Sleep(time.Hour)
		s.players()
		if ticks.Load() != asleep {
			t.Errorf("an hour added %d ticks", ticks.Load()-asleep)
		}
		v := s.connect("main", message.Hello{})
		time.Sleep(time.Second)
		v.outcome()
		if v.snapshots < 64 || ticks.Load() > asleep+80 || s.metric("late_ticks_total") != 0 {
			t.Errorf("in a second awake: %d snapshots of %d ticks", v.snapshots, ticks.Load()-asleep)
		}
	})
}

// crowded puts a player among 64 NPCs.
type crowded struct{ room.BaseRules }

func (crowded) Join(r *room.Room, player sim.BodyID) {
	r.Spawn(player)
	for i := range 64 {
		_, _ = r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: float64(i%8*2 - 8), Y: float64(i/8*2 - 8), Z: 5}}})
	}
}

func TestSnapshotsBeyondTheirBudgetAreAMetric(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := gametest.Deathmatch()
		cfg.Rules = func() room.Rules { return crowded{} }
		cfg.Sight = room.SightOff
		cfg.SnapshotBudget = room.MinSnapshotBudget
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		before := s.metric("snapshot_excess_bytes_total")
		s.connect("main", message.Hello{})
		time.Sleep(time.Second)
		if after := s.metric("snapshot_excess_bytes_total"); before != 0 || after < 1000 {
			t.Errorf("it went from %v to %v", before, after)
		}
	})
}

func TestAnOverloadedServerShedsRefusesAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cost, ticks := newCostlyServer(t)
		player := s.connect("main", message.Hello{})
		dropped := s.connect("main", message.Hello{})
		watch := func(d time.Duration) (ran, snapshots int) {
			player.outcome()
			ran = int(ticks.Load())
			snapshots = player.snapshots
			for range d / frame {
				time.Sleep(frame)
				player.outcome()
			}
			return int(ticks.Load()) - ran, player.snapshots - snapshots
		}
		cost.Store(int64(25 * time.Millisecond))
		if ran, snapshots := watch(10 * time.Second); ran < 395 || snapshots > ran/2 || snapshots < ran/4 || s.metric("shed_snapshots_total") < 200 {
			t.Errorf("%d ticks sent %d snapshots", ran, snapshots)
		}
		s.wantOutcome(s.connect("main", message.Hello{}), "unavailable: the server is overloaded")
		s.wantOutcome(s.connect("main", message.Hello{Resume: dropped.welcome.Token}), "seated")
		s.wantRefused("POST /admin/rooms", `{}`, http.StatusServiceUnavailable, "overloaded")
		if warnings := s.logged("the room fell behind"); len(warnings) == 0 || len(warnings) > 2 || s.metric("overloaded") != 1 {
			t.Errorf("the log has %v", warnings)
		}

		cost.Store(0)
		if ran, _ := watch(time.Second); ran > 64+17 { // it owes at most 250 ms
			t.Errorf("the first second after ran %d ticks", ran)
		}
		if ran, snapshots := watch(8 * time.Second); snapshots < ran-1 {
			t.Errorf("%d ticks sent %d snapshots", ran, snapshots)
		}
		s.wantOutcome(s.connect("main", message.Hello{}), "seated")
	})
}

func TestAStuckRoomMakesTheServerUnhealthy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cost, _ := newCostlyServer(t)
		cost.Store(int64(10 * time.Second))
		time.Sleep(6 * time.Second)
		cost.Store(0)
		s.wantRefused("GET /healthz", "", http.StatusServiceUnavailable, "stuck")
		time.Sleep(6 * time.Second)
		s.wantRefused("GET /healthz", "", http.StatusOK, "ok")
	})
}

func TestADrainWaitsForMatchesButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), AdminToken: adminToken, Limits: server.Limits{DrainTime: time.Minute}})
		for _, name := range []string{"asleep", "ending", "endless"} {
			s.call("POST /admin/rooms", `{"name":"`+name+`"}`)
		}
		time.Sleep(10 * time.Second)
		ending := s.connect("ending", message.Hello{})
		endless := s.connect("endless", message.Hello{})
		house, err := s.Connect("main")
		check(t, err)
		sayHello(t, house, "house bot")
		time.Sleep(time.Second)

		start := time.Now()
		wantFields(t, s.call("POST /admin/drain", ""), `{"draining":true,"players":2}`)
		s.wantOutcome(s.connect("endless", message.Hello{}), "unavailable: the server is shutting down")
		if _, err := s.OpenRoom(server.RoomOptions{}); !errors.Is(err, server.ErrUnavailable) || s.isOpen("asleep") || s.isOpen("main") {
			t.Errorf("opening a room gives %v, and the server is %+v", err, s.Status())
		}
		s.wantOutcome(ending, "seated")
		check(t, s.Do(t.Context(), "ending", func(r *room.Room) { r.EndMatch(sim.NoTeam, sim.Nobody) }))
		s.wantOutcome(ending, "room_closed")
		until(t, "the last player is told", func() bool { return endless.outcome() != "seated" })
		if took := time.Since(start); took.Round(time.Second) != time.Minute || endless.goodbye.Reason != message.RoomClosed {
			t.Errorf("after %v it is %q", took, endless.outcome())
		}
		<-s.served
	})
}

func TestADrainOfAnEmptyServerIsOverAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		start := time.Now()
		s.call("POST /admin/drain", "")
		<-s.served
		if time.Since(start) > time.Second {
			t.Errorf("it took %v", time.Since(start))
		}
	})
}

func TestMetricsAndProfilesNeedTheTokenAndCountAMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, infantryFile)
		for _, route := range []string{"GET /metrics", "GET /debug/pprof/heap", "GET /debug/pprof/profile"} {
			if status, _, _ := s.request(route, "", ""); status != http.StatusUnauthorized {
				t.Errorf("%s answered %d", route, status)
			}
		}
		synctest.Wait() // until the room's goroutine has started
		s.wantRefused("GET /debug/pprof/goroutine?debug=1", "", http.StatusOK, "host.(*Host).run")
		s.wantRefused("GET /debug/pprof/profile?seconds=0", "", http.StatusBadRequest, "seconds")
		s.setJudge("server")
		a, b := s.joinSoldiers("Ada", "Bob")
		a.event(object{"t": "nonsense"})
		fight(t, a, b, "both have hit", func() bool { return len(a.claimed) >= 2 && len(b.claimed) >= 2 && len(a.claims)+len(b.claims) == 0 })
		time.Sleep(time.Second)

		shots := s.metric("rewind_seconds_count")
		for series, want := range map[string]float64{
			`verdicts_total{reason="",result="hit"}`: float64(len(a.claimed) + len(b.claimed)), `refusals_total{reason="unknown_type"}`: 1,
			`verdicts_total{reason="overruled",result="dropped"}`: float64(len(a.claimed) + len(b.claimed)),
			"players": 2, "sessions": 2, "late_ticks_total": 0, `rtt_seconds_bucket{le="0.05"}`: 0, "rewind_seconds_count": float64(a.fid + b.fid),
		} {
			if got := s.metric(series); got != want {
				t.Errorf("%s is %v, want %v, after %v shots", series, got, want, shots)
			}
		}
		for _, series := range []string{
			"tick_seconds_count", `rtt_seconds_bucket{le="0.1"}`, "loss_ratio_count",
			`bytes_total{channel="datagram",direction="out"}`, `bytes_total{channel="event",direction="in"}`,
		} {
			if got := s.metric(series); got < 2 {
				t.Errorf("%s is %v", series, got)
			}
		}
	})
}

func TestTheHeaviestOverloadIsOneAndALongStallIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, cost, _ := newCostlyServer(t)
		s.connect("main", message.Hello{})
		cost.Store(int64(3 * time.Second))
		time.Sleep(time.Second)
		cost.Store(0)
		for range 100 {
			time.Sleep(100 * time.Millisecond)
			if s.Status().Overloaded {
				t.Fatal("one stall is taken for overload")
			}
		}
		for _, each := range []time.Duration{100 * time.Millisecond, 400 * time.Millisecond} {
			cost.Store(int64(each))
			time.Sleep(8 * time.Second)
			for range 20 {
				time.Sleep(500 * time.Millisecond)
				if !s.Status().Overloaded {
					t.Fatalf("ticks of %v are no overload", each)
				}
			}
		}
	})
}

func TestALastingRoomThatCrashesComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		if err := s.Do(t.Context(), "main", func(*room.Room) { panic("a bug") }); err == nil || s.isOpen("main") {
			t.Errorf("got %v", err)
		}
		time.Sleep(6 * time.Second)
		s.wantOutcome(s.connect("main", message.Hello{}), "seated")
	})
}
