package history

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/sim"
)

// ViewBounds knows what one client can have seen, and holds its shots to that.
//
// A client's lag is the tick that runs an input, minus that input's view. An
// honest client's lag hardly changes, so the estimate of it goes down at once and
// up slowly, and a shot that reaches back much further is clamped: a cheater cannot
// pick, shot by shot, the past moment that suits it.
type ViewBounds struct {
	buffer *Buffer
	limits ViewLimits

	sent       Ring[struct{}]
	newestSent sim.Tick

	shares                  Ring[Share] // of the paced snapshots among those
	newestPaced, newestFull sim.Tick
	lost                    Ring[struct{}] // the full ones that the client is known to lack
	acknowledged            sim.Tick

	latestSeen  sim.Time         // the latest view that the client has reported
	windows     Ring[viewWindow] // for the shots of each input
	spareWindow viewWindow       // for those of an input that has none

	link     Link
	lag      sim.Time // the estimate
	observed sim.Tick // when lag was last moved; 0 before the first input
	trusted  sim.Tick // up to which it may move at any speed
	headroom headroom
	trouble  trouble

	stint  sim.Stint // of the client's own body
	placed sim.Tick  // the first snapshot that had it
}

// viewWindow is the moments that the shots of one input may show: from the view of
// the input before it to its own.
type viewWindow struct{ earliest, latest sim.Time }

// ViewLimits are a game's bounds on rewind.
type ViewLimits struct {
	MaxRewind sim.Time // from the tick that judges a shot back to its view
	MaxSpan   sim.Tick // between the two snapshots of a view
	MaxDelay  sim.Time // of the lag that the link and the input buffer do not explain
	Far       FarTiming
}

// Link is what the transport has measured of a client's connection.
type Link struct{ RTT, Jitter sim.Time }

const (
	lagDrift = sim.OneTick / 32 // how far the estimate may rise in a tick: 3% of elapsed time

	// lagSlack is how far a shot may exceed the estimate, besides jitter. It is the most
	// that keeps the gain of a view frozen for 10 ticks within 3. The estimate can be
	// a tick above the true lag, because frames fall between ticks, and in those 10 the
	// one can rise and the other fall.
	lagSlack = 3*sim.OneTick - sim.OneTick - 2*10*lagDrift
)

// NewViewBounds returns the bounds of a client that has seen nothing yet. The
// buffer must span the rewind and the span of limits together.
func NewViewBounds(b *Buffer, limits ViewLimits) *ViewBounds {
	return &ViewBounds{
		buffer:  b,
		limits:  limits,
		sent:    NewRing[struct{}](b.Span()),
		shares:  NewRing[Share](1), // until it is paced, which most clients never are
		lost:    NewRing[struct{}](b.Span()),
		windows: NewRing[viewWindow](b.Span()),
	}
}

// Sent notes that the whole snapshot of tick went to the client.
func (v *ViewBounds) Sent(tick sim.Tick) {
	v.sent.Put(tick)
	v.newestSent = tick
}

// SentStint notes the stint of the client's own body in the snapshot of a tick. After a spawn or a teleport
// a client skips to the first snapshot that it gets, and waits there. Such views say nothing of its lag.
func (v *ViewBounds) SentStint(tick sim.Tick, stint sim.Stint) {
	if stint != v.stint {
		v.stint = stint
		v.placed = tick
	}
}

// Begin starts a tick. It comes before that tick's Observe and Bound.
func (v *ViewBounds) Begin(tick sim.Tick, link Link) {
	*v.windows.Put(tick) = viewWindow{v.latestSeen, math.MaxInt64}
	if v.observed != 0 {
		v.headroom.add(link.RTT - v.link.RTT - headroomDecay)
	}
	v.trouble.measure(tick, link)
	v.link = link
}

// ClampToSent returns a view that has just arrived, or the newest snapshot sent if
// the view is later than that.
func (v *ViewBounds) ClampToSent(view View) View {
	if view.Time() > v.newestSent.Time() {
		return View{From: v.newestSent, To: v.newestSent}
	}
	return view
}

// Observe takes in the view of the input for tick, which arrived early ticks
// before it was needed.
func (v *ViewBounds) Observe(tick, early sim.Tick, view View) {
	seen := v.ClampToSent(view).Time()
	if w := v.windows.Get(tick); w != nil {
		w.latest = seen
	}
	v.latestSeen = max(v.latestSeen, seen)

	lag := tick.Time() - seen
	if v.waitsAt(view) {
		if v.observed == 0 {
			return
		}
		lag = max(lag, v.lag)
	}
	lag = min(lag, v.ceiling(early))
	if v.observed != 0 && tick > v.trusted {
		// An input's view is older than a shot's by up to a frame, so the least lag is the true one.
		lag = min(lag, v.lag+sim.Time(tick-v.observed)*lagDrift)
	}
	v.trouble.arrived(early)
	v.headroom.follow(lag-v.lag, view, v.limits.MaxSpan)
	v.lag = lag
	v.observed = tick
}

// waitsAt reports whether a view can be one that the client skipped to after a spawn or a teleport.
func (v *ViewBounds) waitsAt(view View) bool {
	return v.placed != 0 && view.Fraction == 0 && view.From >= v.placed && view.From <= v.placed+v.limits.MaxSpan
}

// Lag returns the estimate, which is 0 before the first input.
func (v *ViewBounds) Lag() sim.Time { return v.lag }

// HasEstimate reports whether a view has shown the client's lag, which can be 0.
func (v *ViewBounds) HasEstimate() bool { return v.observed != 0 }

// Trust lets the estimate follow the client's lag at any speed up to a tick,
// though never beyond what the link explains.
func (v *ViewBounds) Trust(until sim.Tick) { v.trusted = max(v.trusted, until) }

// Bound returns the view to judge a shot by: the one that it claims if the
// client can have drawn that, and otherwise the nearest that it can have. The
// shot belongs to the input for tick, was fired at a moment within it, and is
// judged now.
func (v *ViewBounds) Bound(view View, tick sim.Tick, fired sim.Time, now sim.Tick) (View, Clamp) {
	return v.BoundWith(0, view, tick, fired, now)
}

// BoundWith is Bound for a shot that is allowed some more lag than the estimate.
func (v *ViewBounds) BoundWith(extraLag sim.Time, view View, tick sim.Tick, fired sim.Time, now sim.Tick) (View, Clamp) {
	oldest := now.Time() - v.limits.MaxRewind
	if v.newestSent.Time() < oldest || v.newestSent == 0 {
		return v.buffer.ViewAt(now.Time(), 0), ClampedRewind
	}

	moment := view.Time()
	why := v.checkSnapshots(view)
	window := v.windowOf(tick)

	latest := window.latest
	if now > tick { // a late shot must not pair its old origin with what happened since
		latest = min(latest, fired-v.leastLag())
	}
	latest = max(latest, window.earliest)
	if moment > latest {
		moment = latest
		why = cmp.Or(why, ClampedFuture)
	}

	raise := func(to sim.Time, reason Clamp) {
		to = min(to, v.newestSent.Time()) // the client cannot have seen anything later
		if moment < to {
			moment = to
			why = reason
		}
	}
	raise(window.earliest, ClampedBackwards)
	raise(oldest, ClampedRewind)
	raise(v.oldestByLag(fired)-extraLag, ClampedLag)

	claimedFar := view.Far
	if why != Unclamped {
		view = v.viewFrom(moment)
	}
	view, farChanged := v.boundFar(view, claimedFar)
	if farChanged {
		why = cmp.Or(why, ClampedSpan)
	}
	window.earliest = max(window.earliest, view.Time())
	v.latestSeen = max(v.latestSeen, window.earliest)
	return view, why
}

// windowOf returns the window of the input for a tick.
func (v *ViewBounds) windowOf(tick sim.Tick) *viewWindow {
	if window := v.windows.Get(tick); window != nil {
		return window
	}
	v.spareWindow = viewWindow{v.latestSeen, math.MaxInt64}
	return &v.spareWindow
}

// oldestByLag returns the oldest moment that the estimate explains, for a shot fired at another.
func (v *ViewBounds) oldestByLag(fired sim.Time) sim.Time {
	return fired - v.estimatedLag() - lagSlack - v.link.Jitter
}

// leastLag returns the lag that a late shot must have had. A stall inflates the
// round trip that the transport measures, so that counts only as far as the estimate bears it out.
func (v *ViewBounds) leastLag() sim.Time { return min(v.link.RTT, v.estimatedLag()) * 3 / 4 }

// checkSnapshots returns why the client cannot have blended a view's two snapshots, or Unclamped.
func (v *ViewBounds) checkSnapshots(view View) Clamp {
	switch {
	case max(view.From, view.To) > v.newestSent:
		return ClampedFuture
	case !v.wasSent(view.From) || !v.wasSent(view.To):
		return ClampedUnsent
	case view.To < view.From || view.To-view.From > v.limits.MaxSpan:
		return ClampedSpan
	}
	return Unclamped
}

// estimatedLag returns the estimate or, before the first input, the most that the link explains.
func (v *ViewBounds) estimatedLag() sim.Time {
	if v.observed == 0 {
		return v.ceiling(0)
	}
	return v.lag
}

// viewFrom returns the first view at or after a moment. [ViewAt] rounds its
// fraction down, which would leave a clamped view just outside its bound.
func (v *ViewBounds) viewFrom(moment sim.Time) View {
	view := ViewAt(moment, v.newestSent, v.limits.MaxSpan, v.wasSent)
	if view.Time() < moment {
		view = ViewAt(view.Time()+sim.Time(view.To-view.From), v.newestSent, v.limits.MaxSpan, v.wasSent)
	}
	return view
}

// ceiling is the most lag that the link explains.
func (v *ViewBounds) ceiling(early sim.Tick) sim.Time {
	return v.link.RTT + v.link.Jitter + early.Time() + v.limits.MaxDelay
}

func (v *ViewBounds) wasSent(tick sim.Tick) bool {
	return v.sent.Get(tick) != nil && v.buffer.Frame(tick) != nil
}
