package inputs

import (
	"cmp"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Request is a firing whose tick is known. It has two moments, which are its Delay apart.
// Its origin and view are those of the moment at which it was aimed. Its ammo, its
// rate of fire and its landing follow the moment at which it was fired.
type Request struct {
	message.Fire
	Shooter sim.BodyID
	Tick    sim.Tick // of the input that it belongs to, in which it was aimed
	Held    bool     // the server made it, for a fire button that is held down

	Allowance verdict.Allowance // for its lateness
}

// AimedAt returns the moment that was on its shooter's screen.
func (r *Request) AimedAt() sim.Time { return message.FiredAt(r.Tick, r.Moment) }

// FiredAt returns the moment at which the gun goes off.
func (r *Request) FiredAt() sim.Time { return r.AimedAt() + r.Delay }

// FiringTick returns the first tick that can judge the shot.
func (r *Request) FiringTick() sim.Tick { return r.FiredAt().Tick() + 1 }

// dropDelay makes a shot one that was aimed as it was fired. A delay stands for one long
// frame, so it is void if the client has drawn another meanwhile.
func (r *Request) dropDelay() {
	fired := r.FiredAt()
	r.Tick = r.FiringTick()
	r.Moment = sim.Fraction(fired - message.FiredAt(r.Tick, 0))
	r.Delay = 0
}

// FirstFired orders requests by when they were fired, a tie going to the fresher view.
func FirstFired(a, b Request) int {
	return cmp.Or(cmp.Compare(a.FiredAt(), b.FiredAt()), cmp.Compare(b.View.Time(), a.View.Time()))
}
