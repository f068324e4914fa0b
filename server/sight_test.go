package server_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

func TestTheMetricsCountWhenSightFailsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), AdminToken: adminToken, Open: true})
		for range 2 {
			s.from("192.0.2.1").join()
		}
		time.Sleep(time.Second)
		tested := s.metric("sight_tests_total")
		if failed := s.metric("sight_failed_open_total"); tested <= 0 || failed != 0 {
			t.Errorf("two players make %v tests, and %v fail open", tested, failed)
		}

		// A crowd that spawns at once is over the budget.
		for range 62 {
			s.from("192.0.2.1").join()
		}
		var counted room.SightStats
		check(t, s.Do(t.Context(), "main", func(r *room.Room) {
			spawns := r.Level().Spawns()
			for i := range 64 {
				r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: spawns[i%len(spawns)].Pos}})
			}
			for id := range r.Players().All() {
				r.Spawn(id)
			}
		}))
		time.Sleep(100 * time.Millisecond)
		check(t, s.Do(t.Context(), "main", func(r *room.Room) { counted = r.SightStats() }))
		if failed := s.metric("sight_failed_open_total"); failed <= 0 || failed != float64(counted.FailedOpen) {
			t.Errorf("the metric is %v, and the room has counted %+v", failed, counted)
		}
	})
}
