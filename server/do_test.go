package server_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

func mustNotRun(t *testing.T) func(*room.Room) {
	return func(*room.Room) { t.Error("a call ran that must not") }
}

func wantClosed(t *testing.T, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "has closed") {
		t.Errorf("got the error %v, want that the room has closed", err)
	}
}

func TestDoRunsCallsOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		calls := 0
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() {
				err := s.Do(t.Context(), "main", func(r *room.Room) {
					before := calls
					tick := r.Now()
					time.Sleep(5 * time.Millisecond)
					calls = before + 1
					if r.Now() != tick {
						t.Error("the room ticked during a call")
					}
					r.SetJudge(message.ShadowJudge)
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		if calls != 20 {
			t.Errorf("%d calls counted, want 20", calls)
		}
		wantFields(t, s.call("GET /rooms/main", ""), `{"judge":"shadow"}`)
		if err := s.Do(t.Context(), "other", mustNotRun(t)); err == nil {
			t.Error("a room that does not exist gave no error")
		}
	})
}

func TestDoGivesUpWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		idle, err := server.New(server.Config{Rooms: mainRoom()})
		check(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		running := newTestServer(t, "deathmatch").Server
		for range 50 {
			for _, srv := range []*server.Server{idle, running} {
				synctest.Wait()
				if err := srv.Do(ctx, "main", mustNotRun(t)); !errors.Is(err, context.DeadlineExceeded) {
					t.Fatalf("got the error %v", err)
				}
			}
		}
	})
}

func TestDoSucceedsIfTheRoomClosesJustAfterItsCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for range 50 {
			srv, err := server.New(server.Config{Rooms: mainRoom()})
			check(t, err)
			ctx, cancel := context.WithCancel(t.Context())
			served := make(chan error, 1)
			go func() { served <- srv.Serve(ctx, server.Sockets{UDP: new(transport.Network).Listen()}) }()
			check(t, srv.Do(t.Context(), "main", func(*room.Room) { cancel() }))
			check(t, <-served)
			wantClosed(t, srv.Do(t.Context(), "main", mustNotRun(t)))
		}
	})
}

func TestAPanicInDoEndsOnlyItsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, "air"), "other": gametest.Deathmatch()}, AdminToken: adminToken})
		a := s.join("a", "Ada")
		wantClosed(t, s.Do(t.Context(), "main", func(*room.Room) { panic(errors.New("a bug in the call")) }))
		wantClosed(t, s.Do(t.Context(), "main", mustNotRun(t)))
		for route, body := range adminRoutes() {
			s.wantRefused(route, body, http.StatusNotFound, "has closed")
		}
		s.wantRefused("GET /rooms/main", "", http.StatusNotFound, "no such room")
		wantFields(t, s.call("GET /admin/rooms/other/shadow", ""), `{"judge":"server"}`)

		time.Sleep(time.Second)
		wantFields(t, a.last("kick"), `{"reason":"closed"}`)
		wantFields(t, s.logged("the room crashed")[0], `{"room":"main","panic":"a bug in the call"}`)
	})
}

// brokenListener fails as soon as it is used.
type brokenListener struct{}

func (brokenListener) Addr() net.Addr            { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
func (brokenListener) Accept() (net.Conn, error) { return nil, errors.New("the socket is broken") }
func (brokenListener) Close() error              { return nil }

func TestDoReturnsAfterServeHasFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		srv, err := server.New(server.Config{Rooms: mainRoom()})
		check(t, err)
		if err := srv.Serve(t.Context(), server.Sockets{UDP: new(transport.Network).Listen(), TCP: brokenListener{}}); err == nil {
			t.Error("serving on a broken socket gave no error")
		}
		wantClosed(t, srv.Do(t.Context(), "main", mustNotRun(t)))
	})
}
