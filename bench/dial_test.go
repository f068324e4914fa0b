package bench

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

func TestABenchmarksClientPingsAsAPlayersDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := serveMatch(gametest.Deathmatch(), nil, link.Conditions{}, 1, func(session transport.Session, _ int, _ uint64) error {
			defer session.Close()
			for range 200 {
				time.Sleep(10 * time.Millisecond)
				_ = session.Poll(func(transport.Channel, []byte) {})
			}
			// It has said no hello, so nothing but a ping brings it an event.
			if quiet := time.Since(session.Stats().LastEvent); quiet > time.Second {
				t.Errorf("the server has answered nothing for %v", quiet)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}
