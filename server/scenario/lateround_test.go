package scenario

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/wire"
)

// With the round back for a moment, a client would fire one more than its magazine has.
func TestAShotThatIsStillOnItsWayKeepsItsRoundSpent(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal)
	a, _ := s.duel()
	want := a.Frame.Arms.Rounds() - 1
	lost := true
	a.tamper(func(*wire.Upd) bool { return !lost })
	settled := a.fireAlong(aim(0, 0))
	a.EachFrame = func() {
		s.expect(a.Frame.Arms.Rounds() == want, "it has %d rounds, want %d", a.Frame.Arms.Rounds(), want)
	}
	s.run(90 * ms)
	lost = false
	s.expect(!settled().Ack.Result.Refused(), "the shot was refused")
	s.run(time.Second)
}
