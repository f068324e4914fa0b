package core

import (
	"slices"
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

	far        history.FarTiming
	newestFull sim.Tick
	shares     history.Ring[history.Share] // of those that are paced

	delay  jitterBuffer // the interpolation delay: from the view to local time
	seen   sim.Tick     // newest at the last view
	behind sim.Time     // how far that was behind local time
	steady bool         // the link has shown that it needs no depth in reserve
	last   history.View
	// placed is the first snapshot that had the client's own body where it spawned or was teleported to.
	placed sim.Tick
}

func newInterpolator(game *message.Game, snapshots *wire.Snapshots) interpolator {
	return interpolator{
		snapshots: snapshots,
		maxSpan:   game.MaxSpan(),
		precision: game.Precision,
		far:       game.FarTiming(),
		shares:    history.NewRing[history.Share](2 * wire.MaxBaselineAge),
		delay: newJitterBuffer(game.TickRate, jitterSpec{
			memory:   5 * time.Second,
			maxDepth: game.MaxViewDelay(),
			warmUp:   game.PublishEvery.Time(),
		}),
	}
}

// arrived takes in a snapshot that is whole.
func (t *interpolator) arrived(s *wire.Snapshot) {
	t.newest = max(t.newest, s.Tick)
	if s.Detail.Paced {
		*t.shares.Put(s.Tick) = s.Share()
	}
	if s.Detail.Full {
		t.newestFull = max(t.newestFull, s.Tick)
	}
}

// baseline returns the snapshot to acknowledge. While far bodies are left out of some, only a full one serves for all that follow.
func (t *interpolator) baseline() sim.Tick {
	if t.shares.Get(t.newest) != nil && t.newest-t.newestFull <= t.far.MaxSpan() {
		return t.newestFull
	}
	return t.newest
}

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
	// The start of an outage is measured, to tell it from a delay. The rest says nothing of the link.
	if fresh || t.behind <= t.delay.offset()+t.delay.rate.Time(stallDelay) {
		t.delay.observe(local, behind)
	}
	enough := sim.Time(noLimit)
	if t.steady {
		enough = t.delay.worst
	}
	t.delay.adjust(local, noLimit, 0, enough)
	t.behind = behind
	t.seen = t.newest

	if !t.has(t.newest) { // pushed out by parts of later snapshots that never became whole
		return t.last
	}
	view := history.ViewAt(t.afterPlacing(local-t.delay.offset()), t.newest, t.maxSpan, t.has)
	if view.Time() >= t.last.Time() || !t.has(t.last.From) || !t.has(t.last.To) {
		t.last = view
	}
	t.last.Far = t.farView(t.last)
	return t.last
}

// place notes that the snapshot of a tick has the client's own body in a new place. The snapshots before
// it were culled for the old one, so they cannot be drawn from there if they withhold anybody.
func (t *interpolator) place(tick sim.Tick) {
	for earlier := max(t.last.From, tick-2*t.maxSpan); earlier < tick; earlier++ {
		if s := t.snapshots.Whole(earlier); s != nil && s.Hidden.Len() > 0 {
			t.placed = tick
		}
	}
}

// afterPlacing returns a moment, or the first whole snapshot since the body was placed if that is later.
// So the view skips to that snapshot, in a frame in which the camera jumps anyway, and waits there for its delay.
func (t *interpolator) afterPlacing(moment sim.Time) sim.Time {
	for tick := t.placed; tick <= min(t.newest, t.placed+t.maxSpan); tick++ {
		if t.has(tick) {
			return max(moment, tick.Time())
		}
	}
	return moment
}

func (t *interpolator) farView(view history.View) history.FarView {
	if t.shares.Get(view.From) == nil {
		return history.FarView{}
	}
	return t.far.FarViewAt(view, t.newestFull, t.hasFull)
}

func (t *interpolator) hasFull(tick sim.Tick) bool {
	share := t.shares.Get(tick)
	return share != nil && share.Full && t.has(tick)
}

// frame returns the bodies of a snapshot, or nil unless it is whole.
func (t *interpolator) frame(tick sim.Tick) *history.Frame {
	if s := t.snapshots.Whole(tick); s != nil {
		return &s.Frame
	}
	return nil
}

// bodiesIn appends the other bodies as a view draws them, or none if its snapshots are gone.
// It leaves out those that the later snapshot withholds: the server rewinds them toward a pose that the client lacks.
func (t *interpolator) bodiesIn(dst []history.Body, view history.View) []history.Body {
	mix := t.far.MixOf(view, t.shares.Get)
	first := len(dst)
	dst = mix.Blend(dst, t.precision, view, t.frame)
	to := t.snapshots.Whole(view.To)
	drawn := slices.DeleteFunc(dst[first:], func(b history.Body) bool { return to.Hidden.Has(b.ID) })
	return dst[:first+len(drawn)]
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
	view.Far = t.farView(view)
	return t.bodiesIn(dst, view)
}
