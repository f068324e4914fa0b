package transport

import (
	"encoding/binary"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"

	"github.com/hindsight/hindsight/transport/link"
)

// publish sends a snapshot each tick, and returns how many arrived and the age of the oldest.
func publish(t *testing.T, from, to Session, d time.Duration) (arrived int, oldest time.Duration) {
	t.Helper()
	snapshot := make([]byte, 500)
	for range d / tick {
		binary.BigEndian.PutUint64(snapshot, uint64(time.Now().UnixNano()))
		if err := from.Send(Datagram, snapshot); err != nil {
			wantError(t, "Send", err, ErrCongested)
		}
		time.Sleep(tick)
		must(t, to.Poll(func(_ Channel, payload []byte) {
			arrived++
			oldest = max(oldest, time.Since(time.Unix(0, int64(binary.BigEndian.Uint64(payload)))))
		}))
	}
	return arrived, oldest
}

func TestWebSocketDropsSnapshotsBehindASlowReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWSRig(t)
		client, server := r.connect(link.Conditions{})
		r.readCost.Store(int64(tick / 250)) // half of what is offered
		arrived, oldest := publish(t, server, client, time.Minute)
		t.Logf("%d of %d arrived, the oldest after %v", arrived, 60*64, oldest)
		if arrived < 60*20 || oldest > 500*time.Millisecond {
			t.Error("want most of what the reader can take, and nothing older than half a second")
		}
		r.readCost.Store(0)
		publish(t, server, client, time.Second)
		if arrived, _ := publish(t, server, client, time.Second); arrived != 64 {
			t.Errorf("%d of 64 arrive once the reader keeps up", arrived)
		}
	})
}

func TestWebSocketTellsALongerPathFromAQueue(t *testing.T) {
	for _, c := range []link.Conditions{
		{RTT: 90 * time.Millisecond}, {RTT: 120 * time.Millisecond}, {RTT: 200 * time.Millisecond}, {RTT: time.Second},
		{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond}, {RTT: 200 * time.Millisecond, Jitter: 100 * time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, server := newWSRig(t).connect(link.Conditions{RTT: 2 * time.Millisecond})
			publish(t, server, client, time.Second)
			if !server.Shape(c) {
				t.Fatal("the session was not shaped")
			}
			rising, _ := publish(t, server, client, 3*time.Second)
			settled, _ := publish(t, server, client, 10*time.Second)
			stats := server.Stats()
			t.Logf("%+v: %d of 192, then %d of 640, with %v and %v", c, rising, settled, stats.RTT, stats.Jitter)
			if missed := time.Duration(192-rising) * tick; missed > 2*(c.RTT+2*c.Jitter)+100*time.Millisecond || settled < 600 {
				t.Errorf("%+v held snapshots back for too long", c)
			}
			if stats.RTT < c.RTT || stats.RTT > c.RTT+2*c.Jitter+5*time.Millisecond || (stats.Jitter > time.Millisecond) != (c.Jitter > 0) {
				t.Errorf("%+v is measured wrongly", c)
			}
		})
	}
}

func TestWebSocketIsAcceptedWithItsRoundTripKnown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rtt = 200 * time.Millisecond
		if _, server := newWSRig(t).connect(link.Conditions{RTT: rtt}); server.Stats().RTT != rtt {
			t.Errorf("RTT = %v, want %v", server.Stats().RTT, rtt)
		}
	})
}

func TestWebSocketOriginsAndRoutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWSRig(t)
		for _, c := range []struct {
			path, origin string
			own          bool
			want         int
		}{
			{"/play", allowedOrigin, false, http.StatusSwitchingProtocols},
			{"/play", "", false, http.StatusSwitchingProtocols},
			{"/play", "http://game.test", true, http.StatusSwitchingProtocols},
			{"/play", "http://game.test", false, http.StatusForbidden},
			{"/play", "http://game.test:8080", true, http.StatusForbidden},
			{"/play", "null", true, http.StatusForbidden},
			{"/other", allowedOrigin, false, http.StatusNotFound},
		} {
			r.listener.config.AllowOwnOrigin = c.own
			if status, _ := r.bare(c.path, c.origin); status != c.want {
				t.Errorf("%+v got status %d", c, status)
			}
		}
		time.Sleep(2 * idleTimeout)
		if len(r.accepted) != 0 {
			t.Error("a peer that answers no ping was accepted")
		}
	})
}

// bareWS returns a peer that answers pings until it has read one message, and its session.
func bareWS(t *testing.T) (*websocket.Conn, Session) {
	r := newWSRig(t)
	_, conn := r.bare("/play", allowedOrigin)
	go func() { _, _, _ = conn.Read(t.Context()) }()
	server := <-r.accepted
	time.Sleep(time.Second)
	return conn, server
}

func TestWebSocketFraming(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, server := bareWS(t)
		for _, message := range []string{"\x00fast", string(make([]byte, 2+maxWSDatagram)), "\x01sure"} {
			must(t, conn.Write(t.Context(), websocket.MessageBinary, []byte(message)))
		}
		must(t, conn.Close(websocket.StatusGoingAway, ""))
		got, err := pollFor(server, time.Second)
		wantMessages(t, got[Datagram], []string{"fast"})
		wantMessages(t, got[Event], []string{"sure"})
		wantError(t, "Poll", err, ErrClosed)
	})
}

func TestWebSocketEndsAtAMalformedMessage(t *testing.T) {
	for message, kind := range map[string]websocket.MessageType{
		"": websocket.MessageBinary, "\x02": websocket.MessageBinary, "\x01text": websocket.MessageText,
		"\x01" + string(make([]byte, MaxEvent+1)): websocket.MessageBinary,
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, server := bareWS(t)
			must(t, conn.Write(t.Context(), kind, []byte(message)))
			wantLost(t, server)
			wantDone(t, server, time.Second)
		})
	}
}

func TestWebSocketPeerThatVanishesTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, server := bareWS(t)
		sendAll(t, server, Event, "the last that it reads")
		_, err := pollFor(server, idleTimeout+time.Second)
		wantError(t, "Poll", err, ErrTimeout)
		wantDone(t, server, time.Second)
	})
}

func TestWebSocketCloseDoesNotWaitForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, server := bareWS(t)
		sendAll(t, server, Event, "the last that it reads", "unread")
		server.Close()
		wantDone(t, server, closeGrace+tick)
	})
}

func TestWebSocketOutlivesHTTPTimeoutsButNotTheListener(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWSRig(t)
		client, server := r.connect(link.Conditions{RTT: 100 * time.Millisecond})
		time.Sleep(time.Minute)
		sendAll(t, server, Event, "goodbye")
		must(t, r.listener.Close())
		got, err := pollFor(client, time.Second)
		wantMessages(t, got[Event], []string{"goodbye"})
		wantError(t, "Poll", err, ErrClosed)
		if status, _ := r.bare("/play", ""); status != http.StatusServiceUnavailable {
			t.Errorf("a closed listener answered %d", status)
		}
	})
}

func TestWebSocketClientThatReadsLateGetsTheGoodbye(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newWSRig(t)
		client, server := r.connect(link.Conditions{})
		time.Sleep(time.Second)
		r.readCost.Store(int64(closeGrace / 2)) // one ping then takes longer to read than the server waits
		time.Sleep(10 * pingPeriod)             // more of them queue up ahead of the goodbye
		r.readCost.Store(0)

		sendAll(t, server, Event, "goodbye")
		server.Close()
		wantDone(t, server, closeGrace+tick)

		got, err := pollFor(client, idleTimeout)
		wantError(t, "Poll", err, ErrClosed)
		wantMessages(t, got[Event], []string{"goodbye"})
	})
}

// A connection that is closed on a peer who still writes is reset, and some systems then discard what that peer has not read.
func TestWebSocketCloseWaitsForAPeerThatStillPings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, server := bareWS(t)
		sendAll(t, server, Event, "the last that it reads", "unread")
		server.Close()
		time.Sleep(pingPeriod)
		go func() { _ = conn.Ping(t.Context()) }()
		select {
		case <-server.Done():
			t.Fatal("a ping ended the wait for the peer's close frame")
		case <-time.After(closeGrace / 2):
		}
		wantDone(t, server, closeGrace)
	})
}
