package playtest

import (
	"context"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
)

// Join adds a player to the room [MainRoom], and plays until it has a frame to draw.
// A player who is turned away has the reason in Lost.
func (s *Session) Join() *Player {
	s.t.Helper()
	return s.JoinAs(MainRoom, core.Config{})
}

// JoinAs is [Session.Join] for any room and any client, such as one with a name, a ticket
// or no body. A nil Level or Movers stands for the room's.
func (s *Session) JoinAs(roomName string, cfg core.Config) *Player {
	s.t.Helper()
	cfg = s.complete(roomName, cfg)
	frameTime := s.frameTime()
	conn, carrier := s.connect(roomName, cfg)
	p := &Player{
		Client:    conn.Client,
		ID:        sim.Nobody,
		Frame:     &core.Frame{},
		session:   s,
		conn:      conn,
		carrier:   carrier,
		frameTime: frameTime,
		nextFrame: time.Now(),
	}
	s.players = append(s.players, p)
	s.Until("the player has a frame", func() bool { return p.Frame.Ready || p.Lost != nil })
	if welcome := p.Welcome(); welcome != nil {
		p.ID = welcome.You
	}
	return p
}

// complete fills in what a client must share with its room.
func (s *Session) complete(roomName string, cfg core.Config) core.Config {
	s.t.Helper()
	served, known := s.rooms[roomName]
	if !known && cfg.Level == nil {
		s.t.Fatalf("the server's Config has no room %q; for one that was opened later, give the client its Level", roomName)
	}
	if served.Legacy != nil {
		s.t.Fatalf("the room %q speaks the legacy dialect, and these players the binary one", roomName)
	}
	if cfg.Level == nil {
		cfg.Level = served.Level
	}
	if cfg.Movers == nil {
		cfg.Movers = served.Movers
	}
	return cfg
}

func (s *Session) frameTime() time.Duration {
	s.t.Helper()
	if s.FrameRate < 1 || s.FrameRate > 1000 {
		s.t.Fatalf("FrameRate is %d, and must be from 1 to 1000", s.FrameRate)
	}
	return time.Second / time.Duration(s.FrameRate)
}

// connect returns a client that has said hello, and the transport session that carries it.
func (s *Session) connect(roomName string, cfg core.Config) (*client.Client, transport.Session) {
	s.t.Helper()
	s.connections++
	session, err := s.dial(roomName)
	if err != nil {
		s.t.Fatalf("connecting to the room %q: %v", roomName, err)
	}
	conn, err := client.Join(session, cfg)
	if err != nil {
		s.t.Fatalf("joining the room %q: %v", roomName, err)
	}
	conn.Levels = s.Server
	return conn, session
}

// dial opens a transport session, while the players who are there play on.
func (s *Session) dial(roomName string) (session transport.Session, err error) {
	if s.exact != nil {
		return s.dialExact(roomName)
	}
	if s.InProcess {
		return s.Server.Connect(roomName)
	}
	cfg := transport.DialConfig{CertHashes: s.Server.Status().CertHashes, Conn: s.network.Listen(), Link: s.Link}
	cfg.Link.Seed += s.connections // so that no two lose the same packets

	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout)
	defer cancel()
	dialled := make(chan struct{})
	go func() {
		defer close(dialled)
		session, err = transport.Dial(ctx, "https://"+s.address+"/play/"+roomName, cfg)
	}()
	s.playUntilClosed(dialled)
	return session, err
}
