// Package playtest tests a game's rules against real clients. A real server and its
// players speak QUIC over a network in memory, in virtual time, so a minute of play
// takes a fraction of a second and a busy machine adds no lag.
//
//	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
//		ann, bob := s.Join(), s.Join()
//		ann.WalkTo(summit)
//		s.Until("ann is king", func() bool { return bob.State("king") == "0" })
//	})
//
// Players draw frames only while the test is in a call that plays, such as
// [Session.Run] or [Session.Until], and on the test's own goroutine. So between those
// calls the test may read and change a [Player] freely.
//
// Over QUIC, two runs of a test can differ by a tick here and there. With [TestExact] they cannot.
package playtest

import (
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
)

// MainRoom is the name of the room that [Test] serves.
const MainRoom = "main"

// Test serves one room while a test runs. As in [synctest.Test], the test must use the
// T that it is given, cannot call its Run or Parallel, and must open no real socket.
func Test(t *testing.T, cfg room.Config, test func(t *testing.T, s *Session)) {
	t.Helper()
	TestServer(t, server.Config{Rooms: map[string]room.Config{MainRoom: cfg}}, test)
}

// TestServer is [Test] for a whole server, such as one with several rooms or with tickets.
func TestServer(t *testing.T, cfg server.Config, test func(t *testing.T, s *Session)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := Start(t, cfg)
		defer s.Close()
		test(t, s)
	})
}
