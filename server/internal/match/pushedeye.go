package match

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// A client learns of a push a round trip late, and then eases the difference out of its picture.
// These bound how far its eye can honestly be from the server's meanwhile.
const (
	maxEyeError = 4 // metres
	// lostSteering is in m/s. A body that is thrown off the ground cannot start or stop as its client predicted.
	lostSteering = 4
	// eyeErrorHalfLife is well above the 46 ms of a client's default smoothing.
	eyeErrorHalfLife = 80 * time.Millisecond
	eyeErrorLasts    = time.Second
	// pushesAddUp is how soon after one push another adds to its error.
	pushesAddUp = 500 * time.Millisecond
)

// recentPushes is the last run of pushes that a body has had. The zero value has none.
type recentPushes struct {
	last  sim.Tick
	sum   geom.Vec3 // of their changes of velocity
	speed float64   // the sum of the lengths of those
}

func (p *recentPushes) add(now sim.Tick, change geom.Vec3, rate sim.Rate) {
	if now-p.last > rate.Ticks(pushesAddUp) {
		*p = recentPushes{}
	}
	p.last = now
	p.sum = p.sum.Add(change)
	p.speed += change.Len()
}

// explain reports whether the pushes can have put a client's eye at an offset from the server's
// at a tick, if its shots are rewound by some time.
//
// The client's eye lags behind the push. A wall or a floor leaves only a projection of that, and
// every projection of a vector lies in the ball that has the vector for its diameter.
func (p *recentPushes) explain(offset geom.Vec3, tick sim.Tick, rewind sim.Time, rate sim.Rate) bool {
	since := (tick - p.last).Time()
	if p.speed == 0 || since > rate.Time(eyeErrorLasts) {
		return false
	}
	halvings := max(since-rewind, 0) / rate.Time(eyeErrorHalfLife)
	left := math.Ldexp(1, -int(halvings))
	seconds := float64(rate.Duration(rewind).Seconds() * left)
	centre := p.sum.Scale(-seconds / 2)
	radius := float64((float64(p.speed/2) + lostSteering) * seconds)
	return offset.Dist(centre) <= radius && offset.Len() <= float64(maxEyeError*left)
}

// shooterPredicts reports whether a bullet's own shooter knew where and when it would go off. If such
// a push excused an eye, a cheater could shoot round a corner whenever it blasted the floor.
func (m *Match) shooterPredicts(from source, outcome *ballistics.Outcome) bool {
	if from.weapon == message.NoWeapon {
		return false
	}
	spec := &m.Game.Weapons[from.weapon]
	last := outcome.Last()
	if last.Result == weapons.Miss { // its fuse has ended, and its spread has long been told
		return true
	}
	spreads := spec.Spread > 0 || spec.Sights.Spread > 0 || spec.Bloom.Max > 0
	return !spreads && last.Result == weapons.Wall && last.Entity == sim.NoEntity
}

// eyeAsDrawn returns the eye that a request names, if a push or late inputs explain why that is not the
// server's and nothing in m.scratch.shot is between the two. Otherwise it returns the server's.
func (m *Match) eyeAsDrawn(u *Unit, request *inputs.Request, eye geom.Vec3, rec *verdict.Record) geom.Vec3 {
	drawn := request.Eye
	if drawn == (geom.Vec3{}) || drawn == eye.Float32() {
		return eye
	}
	explained := u.pushes.explain(drawn.Sub(eye), request.Tick, rec.Rewind, m.Rate())
	if explained && m.tracer.Clear(eye, drawn, &m.scratch.shot) {
		return drawn
	}
	if m.getsAllowance(u) && m.allowLateEye(u, request, eye, rec) {
		return drawn
	}
	return eye
}
