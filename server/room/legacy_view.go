package room

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// heldUp is the least delay of a shot that is put down to a lost packet.
const heldUp = 40 * time.Millisecond

// farFuture is a tick that no room reaches, and that a time can hold.
const farFuture = 1 << 36

// legacyView returns the moment that a shooter was looking at, and how it drew that.
// A client that sends no view is taken to ease toward each sync as it arrives.
func (r *Room) legacyView(p *player, view []float64, due sim.Time, v *record) (past *sceneCache, seen sim.Time) {
	c := p.conn
	game := &r.cfg.Game
	rate := r.Rate()
	arrived := r.arrival(c)
	// Easing by whole frames gives a new sync the whole of its first frame.
	past = &r.legacy.eased
	seen = min(due-c.link.RTT+r.legacy.eased.frame/3, arrived)
	latest := arrived
	if len(view) > 0 {
		moment := view[0]
		if len(view) == 3 {
			moment = geom.Lerp(view[0], view[1], view[2])
		}
		past = &r.interpolated
		seen = sim.Time(math.Round(min(max(moment, 0), farFuture) * float64(sim.OneTick)))
		latest = (r.now - r.now%game.PublishEvery).Time()
	}
	v.Asked = history.View{From: seen.Tick(), To: seen.Tick() + 1, Fraction: sim.Fraction(seen)}

	raise := func(to sim.Time, why history.Clamp) {
		if seen < min(to, latest) {
			seen = min(to, latest)
			v.Clamp = why
		}
	}
	if seen > latest {
		seen = latest
		v.Clamp = history.ClampedFuture
	}
	if len(view) > 0 {
		raise(c.legacy.latestView, history.ClampedBackwards)
		c.legacy.latestView = seen
	}
	raise(r.now.Time()-rate.Time(game.MaxRewind), history.ClampedRewind)
	v.Clamp = excuseClamp(&v.Verdict, v.Clamp)
	v.Used = r.history.ViewAt(seen, game.MaxSpan())
	v.Rewind = max(r.now.Time()-seen, 0)
	if v.Clamp == history.Unclamped {
		v.Asked = v.Used
	}
	return past, seen
}

// arrival returns when the event in hand reached the server.
func (r *Room) arrival(c *Conn) sim.Time { return (r.now + 1).Time() - r.Rate().Time(c.waited) }

// dueArrival returns when a shot would have arrived had no lost packet held it up.
// Poses are never held up, so a shot from a place that its unit has since left was
// due when the poses passed there. That tells only for a unit that moves too fast to
// double back, and it is coarser than an arrival, so it corrects only a clear delay.
func (r *Room) dueArrival(p *player, origin geom.Vec3) sim.Time {
	status := r.world.Status(p.id)
	arrived := r.arrival(p.conn)
	reach := r.reach[status.Kind]
	var way geom.Segment // from one pose to the next
	var next sim.Tick    // when that came
	for tick := r.now; ; tick-- {
		at, before := p.stances.Get(tick), p.stances.Get(tick-1)
		if at == nil || before == nil || before.stint != status.Stint {
			return arrived
		}
		if at.eye == before.eye {
			continue
		}
		way.A, way.B = at.eye, way.A
		length := way.A.Dist(way.B)
		along := origin.Sub(way.A).Dot(way.B.Sub(way.A).Unit())
		if next != 0 && length >= reach/4 && along >= 0 {
			due := tick.Time() - sim.OneTick/2 + sim.Time(float64((next-tick).Time())*along/length)
			if along > length+float64(reach/4) || way.Nearest(origin).Dist(origin) > reach || arrived-due < r.Rate().Time(heldUp)+p.conn.link.Jitter {
				return arrived
			}
			return due
		}
		next = tick
	}
}
