package server_test

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

const (
	linkRoute = "PUT /admin/rooms/main/players/0/link"
	nearby    = 4 * time.Millisecond // the round trip of a link that is not shaped
)

// dial opens a session at the address that the room's descriptor has under a key.
func (s *testServer) dial(key string) transport.Session {
	s.t.Helper()
	cfg := transport.DialConfig{CertHashes: s.Status().CertHashes, Conn: s.network.Listen(), DialTCP: s.tcp.dial, Link: link.Conditions{RTT: nearby}}
	session, err := transport.Dial(s.t.Context(), s.call("GET /rooms/main", "")[key].(string), cfg)
	check(s.t, err)
	s.t.Cleanup(func() {
		session.Close()
		<-session.Done()
	})
	return session
}

// exchange keeps a session's round trip measured, and counts the snapshots that it gets.
func exchange(t *testing.T, session transport.Session, seconds int) (snapshots int) {
	t.Helper()
	for range 64 * seconds {
		_ = session.Send(transport.Datagram, nil)
		n, _, err := listen(session, time.Nanosecond)
		check(t, err)
		snapshots += n
	}
	return snapshots
}

func wantRTT(t *testing.T, who string, session transport.Session, want time.Duration) {
	t.Helper()
	exchange(t, session, 5)
	if (session.Stats().RTT - nearby - want).Abs() > 25*time.Millisecond {
		t.Errorf("%s has a round trip of %v, want %v", who, session.Stats().RTT, want)
	}
}

func TestTheLinkRouteShapesOneConnection(t *testing.T) {
	for _, key := range []string{"url", "wsUrl"} {
		t.Run(key, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServer(t, "deathmatch")
				shaped := sayHello(t, s.dial(key), "shaped")
				exchange(t, shaped, 1)
				other := sayHello(t, s.dial(key), "other")

				wantFields(t, s.call(linkRoute, `{"rtt_ms":200}`), `{"rtt_ms":200,"jitter_ms":0,"loss_percent":0}`)
				if n := exchange(t, shaped, 2); n < 90 {
					t.Errorf("got %d of 128 snapshots as the lag rose", n)
				}
				wantRTT(t, "the shaped player", shaped, 200*time.Millisecond)
				wantRTT(t, "the other player", other, 0)

				s.call(linkRoute, `{"loss_percent":20}`)
				exchange(t, shaped, 1)
				if n := exchange(t, shaped, 10); n < 430 || n > 580 {
					t.Errorf("got %d of 640 snapshots at 20%% loss", n)
				}
				s.call(linkRoute, `{"rtt_ms":0,"jitter_ms":0,"loss_percent":0}`)
				wantRTT(t, "the restored player", shaped, 0)

				s.call(linkRoute, `{"rtt_ms":200}`)
				shaped.Close()
				until(t, "the player has left", func() bool { return len(s.logged("left")) > 0 })
				s.wantRefused(linkRoute, `{}`, http.StatusNotFound, `no player has the id "0"`)
				wantRTT(t, "the next player", sayHello(t, s.dial(key), "next"), 0)
			})
		})
	}
}

func TestTheLinkRouteStallsAConnection(t *testing.T) {
	for _, key := range []string{"url", "wsUrl"} {
		t.Run(key, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServer(t, "deathmatch")
				session := sayHello(t, s.dial(key), "shaped")
				exchange(t, session, 1)
				wantFields(t, s.call(linkRoute, `{"link":"wifi","jitter_ms":0,"loss_percent":0,"stall_ms":[200],"stall_every_ms":1000}`),
					`{"link":"wifi","rtt_ms":30,"jitter_ms":0,"loss_percent":0,"stall_ms":[200,200],"stall_every_ms":1000}`)
				var total, burst int
				for range 64 * 5 {
					n, _, err := listen(session, time.Nanosecond)
					check(t, err)
					total += n
					burst = max(burst, n)
				}
				// A WebSocket whose pings go unanswered stops sending snapshots.
				if key == "url" && (total < 64*5-16 || burst < 12) || burst < 6 {
					t.Errorf("got %d of 320 snapshots, and at most %d at once", total, burst)
				}
			})
		})
	}
}

func TestAConnectionSurvivesTheWorstLinkAllowed(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	for _, key := range []string{"url", "wsUrl"} {
		t.Run(key, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServer(t, "deathmatch")
				session := sayHello(t, s.dial(key), "shaped")
				exchange(t, session, 1)
				s.call(linkRoute, `{"rtt_ms":1000,"jitter_ms":250,"loss_percent":50}`)
				exchange(t, session, 20)
				s.call(linkRoute, `{"rtt_ms":1000,"jitter_ms":250,"loss_percent":50,"loss_run":[16],
					"stall_ms":[500],"stall_every_ms":1000,"queue_ms":250,"reroute_ms":300}`)
				exchange(t, session, 20)
				s.call(linkRoute, `{}`)
				exchange(t, session, 10)
				if exchange(t, session, 1) < 60 {
					t.Error("snapshots do not flow again")
				}
			})
		})
	}
}

func TestTheLinkRouteRefusesBadRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		inMemory, err := s.Connect("main")
		check(t, err)
		exchange(t, sayHello(t, inMemory, "bot"), 1)
		for _, body := range []string{`{"rtt_ms":-1}`, `{"rtt_ms":1001}`, `{"jitter_ms":1e300}`, `{"loss_percent":51}`,
			`{"loss_run":[8,4]}`, `{"stall_ms":[1,2,3]}`, `{"stall_ms":[501]}`, `{"queue_ms":251}`, `{"link":"wifi","reroute_ms":-1}`} {
			s.wantRefused(linkRoute, body, http.StatusBadRequest, "must be from 0 to")
		}
		s.wantRefused(linkRoute, `{"link":"dsl"}`, http.StatusBadRequest, "the names are wifi, mobile, congested")
		s.wantRefused(linkRoute, `{"stall_every_ms":5}`, http.StatusBadRequest, "stall_every_ms must be from 1000")
		s.wantRefused(linkRoute, `{"rtt":200}`, http.StatusBadRequest, "JSON like")
		s.wantRefused(linkRoute, `{"rtt_ms":200}`, http.StatusConflict, "not connected over a network")
		s.wantRefused("PUT /admin/rooms/other/players/0/link", `{}`, http.StatusNotFound, "no room")
		if status, _, _ := s.request(linkRoute, "", `{}`); status != http.StatusUnauthorized {
			t.Errorf("without the token it answered %d", status)
		}
	})
}
