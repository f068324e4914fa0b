package match

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/internal/inputs"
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
	speed float64 // m/s, of them all
}

func (p *recentPushes) add(now sim.Tick, speed float64, rate sim.Rate) {
	if now-p.last > rate.Ticks(pushesAddUp) {
		p.speed = 0
	}
	p.last = now
	p.speed += speed
}

// eyeError returns how far the pushes can have put a client's eye out at a tick, if its shots are rewound by some time.
func (p *recentPushes) eyeError(tick sim.Tick, rewind sim.Time, rate sim.Rate) float64 {
	since := (tick - p.last).Time()
	if p.speed == 0 || since > rate.Time(eyeErrorLasts) {
		return 0
	}
	greatest := min(float64((p.speed+lostSteering)*rate.Duration(rewind).Seconds()), maxEyeError)
	halvings := max(since-rewind, 0) / rate.Time(eyeErrorHalfLife)
	return math.Ldexp(greatest, -int(halvings))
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

// eyeAsDrawn returns the eye that a request names, if a push explains why that is not the
// server's and nothing in m.scratch.shot is between the two. Otherwise it returns the server's.
func (m *Match) eyeAsDrawn(u *Unit, request *inputs.Request, eye geom.Vec3, rewind sim.Time) geom.Vec3 {
	drawn := request.Eye
	if drawn == (geom.Vec3{}) || drawn == eye.Float32() {
		return eye
	}
	explained := drawn.Dist(eye) <= u.pushes.eyeError(request.Tick, rewind, m.Rate())
	if explained && m.tracer.Clear(eye, drawn, &m.scratch.shot) {
		return drawn
	}
	return eye
}
