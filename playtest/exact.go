package playtest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

// TestExact is [Test] for a test that repeats exactly: with the same seed, every client gets the same
// bytes at the same moments. The seed decides the room's chance, the fate of packets and the choices of bots.
//
// The server and the clients are the real ones, but a simulated link takes the place of QUIC. It has
// the delay, loss and stalls of [Session.Link], and no congestion control.
func TestExact(t *testing.T, cfg room.Config, seed uint64, test func(t *testing.T, s *Session)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := StartExact(t, server.Config{Rooms: map[string]room.Config{MainRoom: cfg}}, seed)
		defer s.Close()
		test(t, s)
	})
}

// StartExact is [Start] for a session that repeats exactly, as those of [TestExact] do. It must be called in a
// synctest bubble. Only the rooms of cfg.Rooms repeat: one that is opened later draws a secret of its own.
func StartExact(t T, cfg server.Config, seed uint64) *Session {
	t.Helper()
	cfg.Rooms = maps.Clone(cfg.Rooms)
	for name, served := range cfg.Rooms {
		if served.Secret == (weapons.Secret{}) {
			sum := sha256.Sum256(fmt.Append(nil, seed, " ", name))
			copy(served.Secret[:], sum[:])
			cfg.Rooms[name] = served
		}
	}
	s := Start(t, cfg)
	s.exact = &exactPlay{start: time.Now(), seed: seed}
	s.settle()
	return s
}

// exactPlay is what only a session that repeats exactly has.
//
// The goroutines of the rooms, the bots and the test may be due at the same moment, and then run in any order. That order
// never shows. Whatever crosses a link takes time, and the test, which also reaches into rooms, always goes last.
type exactPlay struct {
	start   time.Time
	seed    uint64
	clients []*linkEnd // in the order of their joining
}

// Digest returns a hash of all that the players and bots have received so far, and of when they did.
// Only a session that repeats exactly has one.
func (s *Session) Digest() string {
	s.t.Helper()
	if s.exact == nil {
		s.t.Fatalf("only a session of TestExact or StartExact has a digest")
	}
	all := sha256.New()
	for _, end := range s.exact.clients {
		all.Write(end.digest())
	}
	return fmt.Sprintf("%.8x", all.Sum(nil))
}

// settle lets every other goroutine of an exact session finish what is due at this moment.
func (s *Session) settle() {
	if s.exact != nil {
		synctest.Wait()
	}
}

// dialExact is dial for an exact session.
func (s *Session) dialExact(roomName string) (transport.Session, error) {
	var conditions link.Conditions
	if !s.InProcess {
		conditions = s.Link
	}
	conditions.Seed = s.connectionSeed()
	clientEnd, serverEnd := newLink(conditions, s.exact.start, s.connections)
	if err := s.Server.Accept(roomName, serverEnd); err != nil {
		return nil, err
	}
	s.exact.clients = append(s.exact.clients, clientEnd)
	s.settle() // a room that slept ticks at once
	return clientEnd, nil
}

// connectionSeed returns a seed that differs for each count of connections, and for each seed of an exact session.
func (s *Session) connectionSeed() uint64 {
	const stride = 1 << 20 // more than there are connections

	seed := s.Link.Seed + s.connections
	if s.exact != nil {
		seed += s.exact.seed * stride
	}
	return seed
}
