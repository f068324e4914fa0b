package match

import (
	"math"

	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// An input that misses its tick moves nothing, but its client has predicted with it. Until that client has been
// corrected, it draws its eye where the server does not have it. This file finds how far apart the two can honestly be.

const (
	// driftMargin is for the corrections that a client gets on the way, each of which starts its prediction from another body.
	driftMargin = 1.5
	// driftSlack is in metres.
	driftSlack = 0.02
)

// lateReplay is a copy of a body that takes every input, however late. Nobody sees it, and it touches nothing.
type lateReplay struct {
	body  sim.Body
	stint sim.Stint
	began sim.Tick // the last in which it was the real body; 0 while there is no copy
	tick  sim.Tick // of its last step
	input sim.Input
	drift eyeDrift
}

// eyeDrift is how far a lateReplay's eye has been from the real one.
type eyeDrift struct {
	distance    float64
	first, last sim.Tick // the ticks that ran other inputs than their own
	until       sim.Tick // after which the client eases the difference out of its picture
}

// at returns how much of the drift can be left in the picture at a tick.
func (d *eyeDrift) at(tick sim.Tick, rate sim.Rate) float64 {
	since := max(tick-d.until, 0).Time()
	if d.distance == 0 || tick <= d.first || since > rate.Time(eyeErrorLasts) {
		return 0
	}
	return math.Ldexp(float64(d.distance*driftMargin), -int(since/rate.Time(eyeErrorHalfLife))) + driftSlack
}

// replayLateInputs comes before a living player's step. It makes a copy of the body if this
// tick has no input of its own, and steps that with the inputs that have arrived since.
func (m *Match) replayLateInputs(u *Unit, body *sim.Body) {
	r := &u.replay
	stint := m.World.Status(u.Body).Stint
	if r.began != 0 && r.stint != stint {
		*r = lateReplay{}
	}
	if r.began != 0 {
		m.advanceReplay(u)
	}
	if r.began == 0 && u.player.Inputs.Arrival(m.now) == nil {
		*r = lateReplay{body: *body, stint: stint, began: m.now - 1, tick: m.now - 1, input: u.input}
	}
}

// advanceReplay brings the copy up to the last tick, as far as there are inputs, and drops it once the client has been corrected.
func (m *Match) advanceReplay(u *Unit) {
	r := &u.replay
	client := u.player.Inputs
	known := min(client.Newest(), m.now-1)
	r.drift.first, r.drift.last = client.Mispredicted(r.began+1, known)
	for r.drift.first != 0 && r.tick < known {
		m.stepReplay(u)
	}
	r.drift.until = m.now

	corrected := known == m.now-1 && (r.drift.first == 0 || client.Current().View.From > r.drift.last)
	if !corrected && m.now-r.began <= m.Rate().Ticks(eyeErrorLasts) {
		return
	}
	if r.drift.at(m.now, m.Rate()) > u.drift.at(m.now, m.Rate()) {
		u.drift = r.drift
	}
	*r = lateReplay{}
}

func (m *Match) stepReplay(u *Unit) {
	r := &u.replay
	r.tick++
	r.input = r.input.Held()
	if arrival := u.player.Inputs.Arrival(r.tick); arrival != nil {
		r.input = arrival.Input.Input
	}
	m.env.Tick = r.tick
	r.body = m.World.Try(u.Body, r.body, r.input)
	m.env.Tick = m.now
	if stance := u.Stances.Get(r.tick); stance != nil {
		r.drift.distance = max(r.drift.distance, m.Shape(u.Body).EyeOf(r.body).Dist(stance.Eye))
	}
}

// allowLateEye reports whether a request may be fired from the eye that it names,
// because late inputs explain why that is not the server's.
func (m *Match) allowLateEye(u *Unit, request *inputs.Request, eye geom.Vec3, rec *verdict.Record) bool {
	distance := request.Eye.Dist(eye)
	earlier := u.drift.at(request.Tick, m.Rate())
	current := u.replay.drift.at(request.Tick, m.Rate())
	explained := distance <= min(earlier+current, maxEyeError)
	if !explained || !m.tracer.Clear(eye, request.Eye, &m.scratch.shot) {
		return false
	}
	since := u.replay.drift.first
	if distance > current {
		since = u.drift.first
	}
	if m.firesFromCover(u, request, since-1) {
		rec.Allowance.Covered = true
		return false
	}
	client := u.player.Inputs
	if current > 0 && !client.Pay(u.replay.drift.first, u.replay.drift.last, &rec.Allowance) {
		return false
	}
	if distance > current && !client.Pay(u.drift.first, u.drift.last, &rec.Allowance) {
		return false
	}
	rec.Allowance.Eye = distance
	return true
}
