package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// heldUp is the least delay of a shot that is put down to a lost packet.
const heldUp = 40 * time.Millisecond

// farFuture is a tick that no room reaches, and that a time can hold.
const farFuture = 1 << 36

// boundView returns the moment that a shooter was looking at, and how it drew that.
// A client that sends no view is taken to ease toward each sync as it arrives.
func (c *client) boundView(view []float64, rec *verdict.Record) (past *match.SceneCache, seen sim.Time) {
	m := c.match
	var latest sim.Time
	if len(view) > 0 {
		past = m.Interpolated()
		latest = (m.Now() - m.Now()%m.Game.PublishEvery).Time()
		seen = momentOf(view)
	} else {
		past = c.smoothedScenes
		latest = c.arrival()
		// Easing by whole frames gives a new sync the whole of its first frame.
		seen = min(rec.Fired-c.conn.Link().Time.RTT+m.Rate().Time(c.game.Frame)/3, latest)
	}
	rec.Asked = history.View{From: seen.Tick(), To: seen.Tick() + 1, Fraction: sim.Fraction(seen)}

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
	if len(view) > 0 {
		raise(c.latestView, history.ClampedBackwards)
		c.latestView = seen
	}
	raise(m.Now().Time()-m.Rate().Time(m.Game.MaxRewind), history.ClampedRewind)

	rec.SetClamp(clamp)
	rec.Used = m.History.ViewAt(seen, m.Game.MaxSpan())
	rec.Rewind = max(m.Now().Time()-seen, 0)
	if clamp == history.Unclamped {
		rec.Asked = rec.Used
	}
	return past, seen
}

// momentOf returns the time of a view, which is a tick with its fraction, or two ticks and a share.
func momentOf(view []float64) sim.Time {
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
		if next == 0 || length < reach/4 || along < 0 {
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
