package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

// heldUp is the least delay of a shot that is put down to a lost packet.
const heldUp = 40 * time.Millisecond

// farFuture is a tick that no room reaches, and that a time can hold.
const farFuture = 1 << 36

// lagSlack is how far a shot may exceed the estimate of lag, besides jitter. With what
// the estimate can rise by while a view is frozen for 10 ticks, that is under 3 ticks.
const lagSlack = 2*sim.OneTick + sim.OneTick/2

// usualSyncs is how many syncs behind a client is taken to draw until it has shown otherwise.
const usualSyncs = 2

// shotDrift is the most by which a shot can raise the estimate of lag, unless the shot before it had as much.
// So one lie of a client that says what it draws only when it fires gains nothing by the time between its shots.
const shotDrift = sim.OneTick / 4

// boundView returns the moment that a shooter was looking at, and how it drew that. A client
// that has never named a view is taken to ease toward each sync as it arrives.
func (c *client) boundView(view jsonwire.View, rec *verdict.Record) (past *match.SceneCache, seen sim.Time) {
	m := c.match
	c.namesViews = c.namesViews || len(view) > 0
	past = m.Interpolated()
	latest := (m.Now() - m.Now()%m.Game.PublishEvery).Time()
	usual := c.arrival() - c.estimatedLag()
	switch {
	case len(view) > 0:
		seen = momentOf(view)
	case c.namesViews:
		seen = min(usual, latest)
	default:
		past = c.smoothedScenes
		latest = c.arrival()
		// Easing by whole frames gives a new sync the whole of its first frame.
		lag := c.conn.Link().Time.RTT - m.Rate().Time(c.game.Frame)/3
		usual = c.arrival() - lag
		seen = min(rec.Fired-lag, latest)
	}
	rec.Asked = viewOf(seen)

	clamp := history.Unclamped
	raise := func(to sim.Time, why history.Clamp) {
		if seen < min(to, latest) {
			seen = min(to, latest)
			clamp = why
		}
	}
	if seen > latest {
		seen = latest
		clamp = history.ClampedFuture
	}
	c.observeShot(len(view) > 0, seen)
	if c.namesViews {
		raise(c.latestView, history.ClampedBackwards)
	}
	raise(m.Now().Time()-m.Rate().Time(m.Game.MaxRewind), history.ClampedRewind)
	oldest := min(usual-lagSlack-c.conn.Link().Time.Jitter, latest)
	if len(view) > 0 && c.posesSay() && !c.seat.Inputs.Bounds.HasEstimate() { // its poses have only waited at the first sync so far
		oldest = 0
	}
	if c.onSync(seen) && c.namesViews { // a client may always be drawing the newest sync that can have reached it
		oldest = min(oldest, c.arrival()-c.conn.Link().Time.RTT-m.Game.PublishEvery.Time()-m.Rate().Time(c.game.Frame))
	}
	raise(oldest-c.allow(oldest-seen, seen, rec), history.ClampedLag)
	if c.namesViews {
		c.latestView = seen
	}

	rec.SetClamp(clamp)
	rec.Used = m.History.ViewAt(seen, m.Game.MaxSpan())
	rec.Rewind = max(m.Now().Time()-seen, 0)
	if clamp == history.Unclamped {
		rec.Asked = rec.Used
	}
	return past, seen
}

// estimatedLag returns the usual time from the moment that the client draws to the arrival of a shot at that.
func (c *client) estimatedLag() sim.Time {
	if bounds := c.seat.Inputs.Bounds; bounds.HasEstimate() {
		return bounds.Lag()
	}
	return c.conn.Link().Time.RTT + (usualSyncs * c.match.Game.PublishEvery).Time()
}

// observeShot has the estimate of lag follow a shot. If the client's poses say what it draws, a shot can only
// lower it: otherwise poses that name an old view would leave the client a choice of all the newer ones.
func (c *client) observeShot(named bool, seen sim.Time) {
	m := c.match
	bounds := c.seat.Inputs.Bounds
	now := m.Now().Time()
	switch {
	case c.namesViews && !named:
		return
	case c.posesSay():
		if now-seen >= bounds.Lag() {
			return
		}
	case !named: // as far behind as easing draws, so that to name a view once gains nothing
		seen = now - c.conn.Link().Time.RTT - (m.Game.PublishEvery.Time()-m.Rate().Time(c.game.Frame))/2
		if c.game.Easing > 0 {
			seen -= m.Rate().Time(time.Duration(float64(time.Second) / max(c.game.Easing, 1)))
		}
	case seen.Tick() <= c.seat.Born+m.Game.MaxSpan(): // a client may wait at a round's first sync
		return
	case bounds.HasEstimate() && !m.Recovering(c.seat.Player):
		most := max(bounds.Lag()+shotDrift, c.lastShotLag)
		c.lastShotLag = c.arrival() - seen
		seen = now - min(c.lastShotLag, most)
	default:
		seen -= c.arrival() - now
	}
	bounds.Observe(m.Now(), 0, viewOf(seen))
}

// posesSay reports whether the client's poses say what it draws.
func (c *client) posesSay() bool {
	drawn := c.evidence.drawn
	return drawn != 0 && c.match.Now().Time()-drawn < c.match.Rate().Time(longestStall)
}

// onSync reports whether a moment is that of a sync, where the view of a client stands that has no later one.
func (c *client) onSync(moment sim.Time) bool { return moment%c.match.Game.PublishEvery.Time() == 0 }

// viewOf returns the view of a moment between two ticks.
func viewOf(moment sim.Time) history.View {
	return history.View{From: moment.Tick(), To: moment.Tick() + 1, Fraction: sim.Fraction(moment)}
}

// momentOf returns the time of a view, which is a tick with its fraction, or two ticks and a share.
func momentOf(view jsonwire.View) sim.Time {
	ticks := view[0]
	if len(view) == 3 {
		ticks = geom.Lerp(view[0], view[1], view[2])
	}
	return sim.Time(math.Round(min(max(ticks, 0), farFuture) * float64(sim.OneTick)))
}

// arrival returns when the event in hand reached the server.
func (c *client) arrival() sim.Time {
	return (c.match.Now() + 1).Time() - c.match.Rate().Time(c.conn.Waited())
}

// dueArrival returns when a shot would have arrived had no lost packet held it up.
// Poses are never held up, so a shot from a place that its body has since left was
// due when the poses passed there. That tells only for a body that moves too fast to
// double back, and it is coarser than an arrival, so it corrects only a clear delay.
func (c *client) dueArrival(origin geom.Vec3) sim.Time {
	stint := c.status().Stint
	arrived := c.arrival()
	reach := c.reach()
	var way geom.Segment // from one pose to the next
	var next sim.Tick    // when that came
	for tick := c.match.Now(); ; tick-- {
		at, before := c.seat.Stances.Get(tick), c.seat.Stances.Get(tick-1)
		if at == nil || before == nil || before.Stint != stint {
			return arrived
		}
		if at.Eye == before.Eye {
			continue
		}
		way = geom.Segment{A: at.Eye, B: way.A}
		length := way.A.Dist(way.B)
		along := origin.Sub(way.A).Dot(way.B.Sub(way.A).Unit())
		if next != 0 && length < reach/4 {
			return arrived
		}
		if next == 0 || along < 0 {
			next = tick
			continue
		}
		due := tick.Time() - sim.OneTick/2 + sim.Time(float64((next-tick).Time())*along/length)
		offWay := along > length+float64(reach/4) || way.Nearest(origin).Dist(origin) > reach
		if offWay || arrived-due < c.match.Rate().Time(heldUp)+c.conn.Link().Time.Jitter {
			return arrived
		}
		return due
	}
}
