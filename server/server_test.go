package server_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func TestMain(m *testing.M) {
	// The clock that limits the regular expressions of scripts runs for as long as the process does.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock"))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve runs a server until stop is called or the test ends.
func serve(t *testing.T, cfg server.Config, sockets server.Sockets) (srv *server.Server, stop func()) {
	t.Helper()
	srv, stop, _ = serveUntil(t, cfg, sockets)
	return srv, stop
}

// serveUntil is serve, with a channel that is closed once Serve has returned.
func serveUntil(t *testing.T, cfg server.Config, sockets server.Sockets) (srv *server.Server, stop func(), served chan struct{}) {
	t.Helper()
	srv, err := server.New(cfg)
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served = make(chan struct{})
	go func() {
		defer close(served)
		err = srv.Serve(ctx, sockets)
	}()
	stop = sync.OnceFunc(func() {
		cancel()
		<-served
		check(t, err)
	})
	t.Cleanup(stop)
	return srv, stop, served
}

func mainRoom() map[string]room.Config { return map[string]room.Config{"main": gametest.Deathmatch()} }

func sayHello(t *testing.T, session transport.Session, name string) transport.Session {
	t.Helper()
	check(t, session.Send(transport.Event, wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name})))
	return session
}

// listen polls a session each tick for a while.
func listen(session transport.Session, d time.Duration) (snapshots int, last message.Event, err error) {
	for end := time.Now().Add(d); time.Now().Before(end) && err == nil; {
		time.Sleep(time.Second / 64)
		err = session.Poll(func(ch transport.Channel, payload []byte) {
			if ch == transport.Datagram {
				snapshots++
			} else {
				last, _ = wire.ParseEvent(payload, 0)
			}
		})
	}
	return snapshots, last, err
}

func TestRoutes(t *testing.T) {
	sockets, err := server.Listen("127.0.0.1:0")
	check(t, err)
	srv, _ := serve(t, server.Config{Rooms: mainRoom()}, sockets)
	get := func(path, origin string) (status int, header http.Header, body []byte) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+sockets.TCP.Addr().String()+path, nil)
		check(t, err)
		request.Close = true
		request.Header.Set("Origin", origin)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		body, err = io.ReadAll(response.Body)
		check(t, err)
		check(t, response.Body.Close())
		return response.StatusCode, response.Header, body
	}

	_, _, one := get("/rooms/main", "")
	_, _, all := get("/rooms", "")
	hash := level.Arena().Hash().String()
	want, err := json.Marshal(map[string]any{
		"name": "main", "gm": "deathmatch", "dialect": "binary", "judge": "server", "players": 0, "maxPlayers": 128,
		"url": "https://" + sockets.TCP.Addr().String() + "/play/main", "wsUrl": "ws://" + sockets.TCP.Addr().String() + "/play/main",
		"certHashes": srv.Status().CertHashes, "level": hash, "tickets": false, "bots": 0, "spectators": 0, "free": 128,
	})
	check(t, err)
	var fields map[string]any
	check(t, json.Unmarshal(one, &fields))
	if got, _ := json.Marshal(fields); string(got) != string(want) || string(all) != "["+strings.TrimSpace(string(one))+"]\n" {
		t.Errorf("the room is %s, want %s; the list is %s", got, want, all)
	}

	_, header, baked := get("/levels/"+hash, "")
	fetched, err := level.Parse(baked)
	check(t, err)
	if fetched.Hash().String() != hash || !strings.Contains(header.Get("Cache-Control"), "immutable") {
		t.Errorf("fetched the level %v with %v", fetched.Hash(), header)
	}
	for path, want := range map[string]int{"/": 200, "/healthz": 200, "/rooms/other": 404, "/levels/00": 404, "/other": 404} {
		if status, _, _ := get(path, ""); status != want {
			t.Errorf("%s answered %d, want %d", path, status, want)
		}
	}
	for origin, allowed := range map[string]bool{
		"http://localhost:5173": true, "http://127.0.0.1:8080": true, "https://[::1]": true,
		"https://example.com": false, "http://localhost.example.com": false, "null": false,
	} {
		if _, header, _ := get("/rooms", origin); (header.Get("Access-Control-Allow-Origin") == origin) != allowed {
			t.Errorf("origin %s got %v", origin, header)
		}
	}
}

// chattyRules is rules that send the third player 64 kB of events a second.
type chattyRules struct{ room.BaseRules }

func (chattyRules) Tick(r *room.Room) {
	_ = r.Send(sim.BodySet{1 << 2}, "chat", strings.Repeat("x", 1000))
}

func TestNoSlowOrSilentClientStallsATick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var network transport.Network
		var log strings.Builder
		socket := network.Listen()
		chatty := gametest.Deathmatch()
		chatty.Rules = func() room.Rules { return chattyRules{} }
		srv, stop := serve(t, server.Config{Rooms: map[string]room.Config{"main": chatty}, Log: zerolog.New(zerolog.SyncWriter(&log))}, server.Sockets{UDP: socket})
		dial := func(name string) (session transport.Session, vanish func() error) {
			conn := network.Listen()
			session, err := transport.Dial(t.Context(), "https://"+socket.LocalAddr().String()+"/play/main", transport.DialConfig{CertHashes: srv.Status().CertHashes, Conn: conn})
			check(t, err)
			sayHello(t, session, name)
			time.Sleep(100 * time.Millisecond) // so that they get their ids in this order
			return session, conn.Close
		}
		good, _ := dial("good")
		gone, vanish := dial("gone")
		deaf, _ := dial("deaf") // never reads
		_, _, err := listen(good, time.Second)
		check(t, err)
		check(t, vanish())

		snapshots := 0
		for range 20 * 64 {
			n, _, err := listen(good, time.Nanosecond)
			check(t, err)
			snapshots += n
		}
		stop()
		if _, last, _ := listen(good, time.Second); snapshots < 20*64-1 || *last.(*message.Goodbye) != (message.Goodbye{Text: "the room has closed"}) {
			t.Errorf("got %d snapshots in 20 s, and then %+v", snapshots, last)
		}
		for _, cause := range []error{transport.ErrTimeout, transport.ErrBacklog} {
			if !strings.Contains(log.String(), cause.Error()) {
				t.Errorf("the log does not say %q:\n%s", cause, &log)
			}
		}
		for _, session := range []transport.Session{good, gone, deaf} {
			session.Close()
			<-session.Done()
		}
	})
}

// crashingRules is rules with a bug.
type crashingRules struct{ room.BaseRules }

func (crashingRules) Join(*room.Room, sim.BodyID) { panic("a bug in the rules") }

func TestAPanicEndsOnlyItsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := mainRoom()
		buggy := gametest.Deathmatch()
		buggy.Rules = func() room.Rules { return crashingRules{} }
		rooms["buggy"] = buggy
		srv, _ := serve(t, server.Config{Rooms: rooms}, server.Sockets{UDP: new(transport.Network).Listen()})
		for _, c := range []struct {
			room  string
			lives bool
		}{{"buggy", false}, {"main", true}} {
			session, err := srv.Connect(c.room)
			check(t, err)
			snapshots, last, err := listen(sayHello(t, session, "x"), time.Second)
			if _, parted := last.(*message.Goodbye); (err == nil && snapshots > 60) != c.lives || parted == c.lives {
				t.Errorf("room %s gave %d snapshots, %+v and %v", c.room, snapshots, last, err)
			}
		}
	})
}

func TestARoomThatStallsCatchesUpOnlySoFar(t *testing.T) {
	for stall, want := range map[time.Duration]int{200 * time.Millisecond: 3 * 64, time.Second: 2 * 64} {
		synctest.Test(t, func(t *testing.T) {
			cfg := gametest.Deathmatch()
			cfg.Hooks.Joined = func(*room.Conn) { time.Sleep(stall) }
			srv, _ := serve(t, server.Config{Rooms: map[string]room.Config{"main": cfg}}, server.Sockets{UDP: new(transport.Network).Listen()})
			session, err := srv.Connect("main")
			check(t, err)
			_, _, _ = listen(sayHello(t, session, "x"), 3*time.Second)
			var ticks int
			check(t, srv.Do(t.Context(), "main", func(r *room.Room) { ticks = int(r.Now()) }))
			if ticks < want-2 || ticks > want+2 {
				t.Errorf("a stall of %v left %d ticks in 3 s, want %d", stall, ticks, want)
			}
		})
	}
}
