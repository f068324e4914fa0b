package room

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// request is a firing whose tick is known. It has two moments, which its Delay parts.
// Its origin and view are those of the moment at which it was aimed. Its ammo, its
// rate of fire and its landing follow the moment at which it was fired.
type request struct {
	message.Fire
	shooter *unit
	tick    sim.Tick // of the input that it belongs to, in which it was aimed
	held    bool
}

func (s *request) aimedAt() sim.Time { return wire.FiredAt(s.tick, s.Moment) }

func (s *request) firedAt() sim.Time { return s.aimedAt() + s.Delay }

// firingTick returns the first tick that can judge the shot.
func (s *request) firingTick() sim.Tick { return s.firedAt().Tick() + 1 }

// dropDelay makes a shot one that was aimed as it was fired. A delay stands for one long
// frame, so it is void if the client has drawn another meanwhile.
func (s *request) dropDelay() {
	fired := s.firedAt()
	s.tick = s.firingTick()
	s.Moment = sim.Fraction(fired - wire.FiredAt(s.tick, 0))
	s.Delay = 0
}

// firstFired orders shots by when they were fired, a tie going to the fresher view.
func firstFired(a, b request) int {
	return cmp.Or(cmp.Compare(a.firedAt(), b.firedAt()), cmp.Compare(b.View.Time(), a.View.Time()))
}
