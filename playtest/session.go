package playtest

import (
	"context"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// longestSleep is how often [Session.Until] checks when no player draws a frame.
const longestSleep = 20 * time.Millisecond

// T is told of failures. A *testing.T is one.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	// Fatalf must not return.
	Fatalf(format string, args ...any)
}

// Session is a server and its players.
type Session struct {
	Server *server.Server
	// Timeout is how long a wait may take before it fails the test. It starts as a minute.
	Timeout time.Duration

	// These are for the players and bots that join from now on.
	Link      link.Conditions // starts as a round trip of 100 ms
	FrameRate int             // starts as 60 frames a second
	InProcess bool            // skip QUIC and the link, as with [server.Server.Connect]

	t           T
	rooms       map[string]room.Config
	network     transport.Network
	address     string
	stopServer  func() error
	connections uint64 // how many have been opened
	players     []*Player
	bots        []*runningBot
	graphs      map[*level.Level]*nav.Graph
	exact       *exactPlay // or nil
}

// Start starts a server, for a program that has no *testing.T for [Test]. The session runs
// on the caller's clock, which is virtual only in a synctest bubble. The caller must close it.
func Start(t T, cfg server.Config) *Session {
	t.Helper()
	if cfg.PlayBot == nil {
		cfg.PlayBot = housebot.New().Play
	}
	srv, err := server.New(cfg)
	if err != nil {
		t.Fatalf("starting the server: %v", err)
	}
	s := &Session{
		Server:    srv,
		Timeout:   time.Minute,
		Link:      link.Conditions{RTT: 100 * time.Millisecond},
		FrameRate: 60,
		t:         t,
		rooms:     cfg.Rooms,
		graphs:    map[*level.Level]*nav.Graph{},
	}
	socket := s.network.Listen()
	s.address = socket.LocalAddr().String()

	serving, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- srv.Serve(serving, server.Sockets{UDP: socket}) }()
	s.stopServer = func() error {
		stop()
		return <-served
	}
	return s
}

// Close ends a session that [Start] began.
func (s *Session) Close() {
	for _, p := range s.players {
		p.Close()
	}
	s.StopBots()
	if err := s.stopServer(); err != nil {
		s.t.Errorf("the server failed: %v", err)
	}
}

// Run plays for a while.
func (s *Session) Run(d time.Duration) {
	end := time.Now().Add(d)
	for time.Now().Before(end) {
		s.step(end)
	}
}

// Until plays until something is so. If that takes longer than the Timeout, it fails the
// test with "gave up waiting until", followed by what.
func (s *Session) Until(what string, done func() bool) {
	s.t.Helper()
	deadline := time.Now().Add(s.Timeout)
	for !done() {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting until %s%s%s", what, s.lostPlayers(), s.walkers())
		}
		s.step(time.Now().Add(longestSleep))
	}
}

// Do calls f with the room [MainRoom], between two of its ticks. It runs on the room's
// goroutine, where a test may call Errorf but not Fatalf.
func (s *Session) Do(f func(r *room.Room)) {
	s.t.Helper()
	s.DoIn(MainRoom, f)
}

// DoIn is [Session.Do] for any room.
func (s *Session) DoIn(roomName string, f func(r *room.Room)) {
	s.t.Helper()
	if err := s.Server.Do(context.Background(), roomName, f); err != nil {
		s.t.Fatalf("in the room %q: %v", roomName, err)
	}
}

// step sleeps until a frame is due, but not past a limit, and draws the frames that are.
func (s *Session) step(limit time.Time) {
	wake := limit
	for _, p := range s.players {
		if p.Lost == nil && p.nextFrame.Before(wake) {
			wake = p.nextFrame
		}
	}
	time.Sleep(time.Until(wake))
	s.settle()
	for _, p := range s.players {
		if p.Lost == nil && !p.nextFrame.After(time.Now()) {
			p.drawFrame()
		}
	}
}

// playUntilClosed plays while another goroutine finishes something that bounds its own time.
func (s *Session) playUntilClosed(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
			s.step(time.Now().Add(longestSleep))
		}
	}
}

// lostPlayers lists the connections that have ended, which often explain a vain wait.
func (s *Session) lostPlayers() (list string) {
	for _, p := range s.players {
		if p.Lost != nil {
			list += fmt.Sprintf("\nplayer %d: %v", p.ID, p.Lost)
		}
	}
	return list
}

// walkers lists the walks that have not ended, which may be stuck.
func (s *Session) walkers() (list string) {
	for _, p := range s.players {
		if p.walk != nil && p.Lost == nil {
			list += fmt.Sprintf("\nplayer %d is at %.1f, on its way to %.1f", p.ID, p.Frame.Self.Pose.Pos, p.walk.to)
		}
	}
	return list
}

// graph returns a level's walkable graph, which is built once and only if it is needed.
func (s *Session) graph(of *level.Level) *nav.Graph {
	if s.graphs[of] == nil {
		s.graphs[of] = nav.Build(of, nav.Agent{})
	}
	return s.graphs[of]
}
