// Package playtest plays a real server against real clients, over QUIC on a
// network in memory. Use it inside [testing/synctest.Test], where time is virtual.
package playtest

import (
	"context"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	rtt       = 100 * time.Millisecond
	frameTime = time.Second / 60
	patience  = time.Minute
)

// Session is a server and its players, who all draw 60 frames a second.
type Session struct {
	t       *testing.T
	rooms   map[string]room.Config
	server  *server.Server
	network transport.Network
	address string
	players []*Player
}

// Player is a client, with all that it has been told.
type Player struct {
	*client.Client
	ID       sim.BodyID
	Controls core.Controls
	// EachFrame, if set, runs after each frame and may change the controls.
	EachFrame func()

	Frame   *core.Frame // the latest
	Events  []message.Event
	Settled []core.Shot
	Lost    error // why the connection ended
}

// Serve serves some rooms until the test ends.
func Serve(t *testing.T, rooms map[string]room.Config) *Session {
	t.Helper()
	srv, err := server.New(server.Config{Rooms: rooms})
	if err != nil {
		t.Fatal(err)
	}
	s := &Session{t: t, rooms: rooms, server: srv}
	socket := s.network.Listen()
	s.address = socket.LocalAddr().String()

	serving, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- srv.Serve(serving, server.Sockets{UDP: socket}) }()
	t.Cleanup(func() {
		stop()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return s
}

// Join adds a player at a round trip of 100 ms, and plays until it has a frame to draw.
func (s *Session) Join(roomName string, cfg core.Config) *Player {
	s.t.Helper()
	var session transport.Session
	var err error
	dialled := make(chan struct{}, 1)
	go func() { // the others play on meanwhile
		session, err = transport.Dial(s.t.Context(), "https://"+s.address+"/play/"+roomName, transport.DialConfig{
			CertHashes: s.server.Status().CertHashes, Conn: s.network.Listen(), Link: link.Conditions{RTT: rtt},
		})
		dialled <- struct{}{}
	}()
	s.Until("the dial ends", func() bool { return len(dialled) > 0 })
	<-dialled
	if err != nil {
		s.t.Fatal(err)
	}

	p := &Player{Frame: &core.Frame{}}
	cfg.Level = s.rooms[roomName].Level
	p.Client, err = client.Join(session, cfg)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(p.Close)
	s.players = append(s.players, p)
	s.Until("the player has a frame", func() bool { return p.Frame.Ready })
	p.ID = p.Welcome().You
	return p
}

// Run plays for a while.
func (s *Session) Run(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		s.frame()
	}
}

// Until plays until something is so, and fails the test if that takes a minute.
func (s *Session) Until(what string, done func() bool) {
	s.t.Helper()
	for start := time.Now(); !done(); s.frame() {
		if time.Since(start) > patience {
			s.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (s *Session) frame() {
	time.Sleep(frameTime)
	for _, p := range s.players {
		if p.Lost != nil {
			continue
		}
		p.Frame, p.Lost = p.Step(p.Controls)
		p.Events = append(p.Events, p.Frame.Events...)
		p.Settled = append(p.Settled, p.Frame.Settled...)
		if p.EachFrame != nil {
			p.EachFrame()
		}
	}
}

// Got returns the events of one type that a player has had.
func Got[E message.Event](p *Player) (events []E) {
	for _, event := range p.Events {
		if e, ok := event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}
