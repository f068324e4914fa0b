package server_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/failover"
	"github.com/hindsight/hindsight/transport/link"
)

// A blockable is a socket whose packets can be dropped both ways.
type blockable struct {
	net.PacketConn
	blocked *atomic.Bool
}

func (b blockable) WriteTo(packet []byte, to net.Addr) (int, error) {
	if b.blocked.Load() {
		return len(packet), nil
	}
	return b.PacketConn.WriteTo(packet, to)
}

func (b blockable) ReadFrom(packet []byte) (int, net.Addr, error) {
	for {
		n, from, err := b.PacketConn.ReadFrom(packet)
		if err != nil || !b.blocked.Load() {
			return n, from, err
		}
	}
}

// A failoverClient has joined with a ticket, and may use either transport.
type failoverClient struct {
	*client.Client
	udpBlocked atomic.Bool
	udpDials   atomic.Int32
	nextSocket net.PacketConn // for the next dial of WebTransport, if set
}

func (s *testServer) joinWithFailover(keys ...string) *failoverClient {
	m := new(failoverClient)
	var dialers []failover.Dialer
	for _, key := range keys {
		url := s.call("GET /rooms/main", "")[key].(string)
		dialers = append(dialers, func(ctx context.Context) (transport.Session, error) {
			cfg := transport.DialConfig{CertHashes: s.Status().CertHashes, DialTCP: s.tcp.dial, Link: link.Conditions{RTT: 60 * time.Millisecond}}
			if key == "url" {
				m.udpDials.Add(1)
				cfg.Conn = m.nextSocket
			}
			if cfg.Conn == nil {
				cfg.Conn = blockable{s.network.Listen(), &m.udpBlocked}
			}
			return transport.Dial(ctx, url, cfg)
		})
	}
	session, err := failover.Dial(s.t.Context(), dialers...)
	check(s.t, err)
	m.Client, err = client.Join(session, core.Config{Level: gametest.Deathmatch().Level, Ticket: s.sign(ticket.Ticket{Player: "p7"})})
	check(s.t, err)
	s.t.Cleanup(m.Close)
	return m
}

// play steps the client for a while, and returns how many snapshots it got.
func (m *failoverClient) play(d time.Duration) (snapshots int, err error) {
	before := m.Stats().Snapshots
	for end := time.Now().Add(d); time.Now().Before(end) && err == nil; {
		time.Sleep(time.Second / 64)
		_, err = m.Step(core.Controls{})
	}
	return m.Stats().Snapshots - before, err
}

func (m *failoverClient) wantPlayAfter(t *testing.T, d time.Duration) {
	t.Helper()
	_, err := m.play(d)
	check(t, err)
	missed := m.Stats().Missed
	snapshots, err := m.play(time.Second)
	check(t, err)
	if snapshots < 60 || m.Stats().Missed > missed {
		t.Fatalf("a second had %d snapshots, and %d inputs missed their ticks", snapshots, m.Stats().Missed-missed)
	}
}

// newFailoverServer wants tickets, and its game holds no seats.
func newFailoverServer(t *testing.T) *testServer {
	cfg := gametest.Deathmatch()
	cfg.Resume = 0
	return newTicketServer(t, cfg)
}

func TestAPlayerKeepsItsSeatWhenUDPStopsAndStartsAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFailoverServer(t)
		m := s.joinWithFailover("url", "wsUrl")
		m.wantPlayAfter(t, time.Second)
		m.udpBlocked.Store(true)
		m.wantPlayAfter(t, 5500*time.Millisecond)
		m.udpBlocked.Store(false)
		m.wantPlayAfter(t, 20*time.Second)
		dials := m.udpDials.Load()
		joins := len(s.logged("joined"))
		leaves := len(s.logged("left"))
		if dials != 2 || joins != 1 || leaves != 0 {
			t.Errorf("WebTransport was dialled %d times, and there were %d joins and %d leaves", dials, joins, leaves)
		}
	})
}

func TestAShortOutageLeavesAPlayerOnWebTransport(t *testing.T) {
	for _, outage := range []time.Duration{time.Second, 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			m := newFailoverServer(t).joinWithFailover("url", "wsUrl")
			m.wantPlayAfter(t, time.Second)
			m.udpBlocked.Store(true)
			_, err := m.play(outage)
			check(t, err)
			m.udpBlocked.Store(false)
			m.wantPlayAfter(t, 20*time.Second)
			if m.udpDials.Load() != 1 {
				t.Errorf("an outage of %v moved the session", outage)
			}
		})
	}
}

func TestAMovingClientSurvivesTheWorstLinkAllowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFailoverServer(t)
		m := s.joinWithFailover("url", "wsUrl")
		m.wantPlayAfter(t, time.Second)
		s.call("PUT /admin/rooms/main/players/p7/link", `{"rtt_ms":1000,"jitter_ms":250,"loss_percent":50}`)
		_, err := m.play(20 * time.Second)
		check(t, err)
		s.call("PUT /admin/rooms/main/players/p7/link", `{}`)
		m.wantPlayAfter(t, 20*time.Second)
	})
}

func TestASessionCannotMoveToABannedAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newFailoverServer(t)
		m := s.joinWithFailover("url")
		m.wantPlayAfter(t, time.Second)
		m.nextSocket = s.network.Listen()
		address, _, _ := net.SplitHostPort(m.nextSocket.LocalAddr().String())
		s.call("POST /admin/bans", fmt.Sprintf(`{"address":%q}`, address))
		m.udpBlocked.Store(true)
		if _, err := m.play(6 * time.Second); err == nil || !strings.Contains(err.Error(), "banned") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAPlayerOutlastsARoomThatStandsStill(t *testing.T) {
	for _, key := range []string{"url", "wsUrl"} {
		for _, outcome := range []string{"wakes", "deleted"} {
			t.Run(key+"/"+outcome, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					inEvent := newBlocker()
					s := newTicketServer(t, withBlockingRules(gametest.Deathmatch(), blocker{}, inEvent))
					m := s.joinWithFailover(key)
					m.wantPlayAfter(t, time.Second)
					wake := sync.OnceFunc(func() { close(inEvent.wake) })
					defer wake()
					inEvent.set <- struct{}{}
					for range 90 { // more events than the server holds for one poll
						check(t, m.Send("chat", "anybody there?"))
						_, err := m.play(time.Second)
						check(t, err)
					}
					if outcome == "wakes" {
						wake()
						m.wantPlayAfter(t, 2*time.Second)
						return
					}
					s.call("DELETE /admin/rooms/main", "")
					if _, err := m.play(time.Second); err == nil || !strings.Contains(err.Error(), "the room has closed") {
						t.Errorf("got %v", err)
					}
				})
			})
		}
	}
}
