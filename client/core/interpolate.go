package core

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// maxExcessDelay is how far the interpolation delay may exceed the most that the link calls for, and
// still shrink gradually. Beyond that it starts over.
const maxExcessDelay = 80 * time.Millisecond

// interpolator says which past moment the others are drawn at: late enough that the
// next snapshot has nearly always arrived.
type interpolator struct {
	snapshots     *wire.Snapshots
	maxSpan       sim.Tick
	precision     sim.Precision
	first, newest sim.Tick // of the whole snapshots

	delay jitterBuffer // the interpolation delay: from the view to local time
	seen  sim.Tick     // newest at the last view
	last  history.View
}

func newInterpolator(game *message.Game, snapshots *wire.Snapshots) interpolator {
	return interpolator{
		snapshots: snapshots,
		maxSpan:   game.MaxSpan(),
		precision: game.Precision,
		delay: newJitterBuffer(game.TickRate, jitterSpec{
			memory:   5 * time.Second,
			maxDepth: game.MaxViewDelay(),
			warmUp:   game.PublishEvery.Time(),
		}),
	}
}

func (t *interpolator) arrived(tick sim.Tick) { t.newest = max(t.newest, tick) }

// restart has the delay measured afresh, from the next view on.
func (t *interpolator) restart() { t.seen = 0 }

// primed reports whether the view has reached the first snapshot. Until then it
// would stand still, and the lag of the first inputs would mislead the server.
func (t *interpolator) primed(local sim.Time) bool {
	if t.newest == 0 {
		return false
	}
	if t.first == 0 {
		t.first = t.view(local).From
	}
	return t.newest > t.first+t.maxSpan || local-t.delay.offset() >= t.first.Time()
}

// view returns the view for a local time. It never runs backwards.
func (t *interpolator) view(local sim.Time) history.View {
	behind := local - t.newest.Time()
	fresh := t.newest > t.seen
	// Snapshots come much sooner than before once a late server has caught up. To shed that
	// gently would leave the view further back than the server allows.
	excess := t.delay.offset() - behind - t.delay.maxDepth
	if t.seen == 0 || excess > t.delay.rate.Time(maxExcessDelay) {
		t.delay.start(local, behind+2*t.delay.warmUp)
	}
	if fresh || behind <= t.delay.offset()+t.delay.maxDepth { // an outage says nothing of the link
		t.delay.observe(local, behind)
	}
	const noCeiling = math.MaxInt64 / 2
	t.delay.adjust(local, noCeiling)
	t.seen = t.newest

	if !t.has(t.newest) { // pushed out by parts of later snapshots that never became whole
		return t.last
	}
	view := history.ViewAt(local-t.delay.offset(), t.newest, t.maxSpan, t.has)
	if view.Time() >= t.last.Time() || !t.has(t.last.From) || !t.has(t.last.To) {
		t.last = view
	}
	return t.last
}

func (t *interpolator) has(tick sim.Tick) bool { return t.snapshots.Whole(tick) != nil }

// lostSince reports whether any snapshot is missing from a tick to the newest, if one is published every so many ticks.
func (t *interpolator) lostSince(tick, every sim.Tick) bool {
	for at := t.newest; at >= max(tick, t.first); at -= every {
		if !t.has(at) {
			return true
		}
	}
	return false
}

// bodiesAt appends the other bodies as they would be drawn at a moment.
func (t *interpolator) bodiesAt(dst []history.Body, moment sim.Time) []history.Body {
	view := history.ViewAt(moment, t.newest, t.maxSpan, t.has)
	from := t.snapshots.Whole(view.From)
	to := t.snapshots.Whole(view.To)
	if from != nil && to != nil {
		return history.Blend(dst, t.precision, &from.Frame, &to.Frame, view.Fraction)
	}
	return dst
}
