package match

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file decides the hits of a client that tests each frame's step of a bullet against bodies that stand still.
//
// Such a client can meet a body anywhere along a frame of its way, so a [SceneCache] widens each body by that much.
// A bullet that meets the widened body is a hit at once if it also meets the body as its shooter must have drawn it.
// Otherwise it is a graze: the bullet waits there, and hits only if its shooter claims that it did.
// No word of the client's can give it a hit outside the widened body.

// drawError is how far a client's drawing clock may have strayed from its frame time during a flight.
const drawError = time.Millisecond / 2

// Screen is what is known of how a shooter tests one shot.
type Screen struct {
	Shot *claims.Shot // in its shooter's log; nil for a client whose bodies are not widened
	// Frame is the time between its frames, of which one is at the shot's Time. It is 0 if unknown.
	Frame time.Duration
	// Claims says that it is known to claim its hits in time, so that a doubt can be left to it.
	Claims bool
	// Unsure says that its drawing may not have kept time with the shot's flight, as after a stall.
	Unsure bool
}

// contactVerdict is what becomes of a step that meets a widened body.
type contactVerdict uint8

const (
	contactHits contactVerdict = iota
	contactWaits
	contactMisses
)

// judgeContact decides on the first body that a projectile's step to next has met.
func (m *Match) judgeContact(p *projectile, next *ballistics.Bullet, outcome *ballistics.Outcome, scene *ballistics.Scene) contactVerdict {
	spec := &m.Game.Weapons[p.weapon].Projectile
	widened := p.screen.Shot != nil && p.past.length > 0 && !spec.Bounces
	if !widened || outcome.Result != weapons.Hit || p.screen.Shot.Met().Has(outcome.Target) {
		return contactHits
	}
	share := outcome.Distance / max(p.now.Pos.Dist(next.Pos), outcome.Distance, claims.Rounding)
	c := bulletContact{
		projectile: p,
		match:      m,
		body:       scene.Body(outcome.Target),
		time:       p.now.Time + sim.Time(float64(next.Time-p.now.Time)*share),
	}
	c.moved, _ = scene.Motion(scene.Find(outcome.Target))
	switch {
	case c.certain():
		return contactHits
	case m.claimMayCome(p):
		return contactWaits
	}
	return contactMisses
}

// claimMayCome reports whether a claim on a projectile's next step is still worth waiting for.
// It follows the step by its shooter's lag. For the victim's sake, no hit lands more than the rewind cap after its moment.
func (m *Match) claimMayCome(p *projectile) bool {
	endedElsewhere := !p.screen.Shot.Met().Without(p.now.Wear.Passed).Empty()
	longest := min(m.Rate().Ticks(m.Game.MaxRewind), m.History.Span()-m.Game.MaxSpan()-2)
	return !endedElsewhere && m.now < p.now.Time.Tick()+longest
}

// resolvePast resolves a step again, with a body that it has only grazed at a place in its window where the
// step misses it, if there is one. It returns that scene too, so that the verdict can be checked against it.
func (m *Match) resolvePast(shot ballistics.Shot, scene *ballistics.Scene, grazed sim.BodyID) (ballistics.Outcome, *ballistics.Scene) {
	widened := *scene.Body(grazed)
	moved, sweptBy := scene.Motion(scene.Find(grazed))
	narrowed := &m.scratch.grazed
	narrowed.Copy(scene)
	var outcome ballistics.Outcome
	for _, share := range [...]float64{0.5, 0, 1} {
		body := widened
		body.Pose.Pos = body.Pose.Pos.AddScaled(sweptBy, share)
		narrowed.Put(body, moved, geom.Vec3{})
		outcome = m.tracer.Resolve(shot, narrowed)
		if outcome.Result != weapons.Hit || outcome.Target != grazed {
			break
		}
	}
	return outcome, narrowed
}

// bulletContact is a projectile that has met a widened body at a moment.
type bulletContact struct {
	*projectile
	match *Match
	body  *history.Body
	moved geom.Vec3 // by the body, in a tick
	time  sim.Time
}

// certain reports whether the hit needs no claim. For a client that claims, it must be one wherever that
// client can have drawn the body. For any other, the likeliest place decides.
func (c *bulletContact) certain() bool {
	if c.screen.Claims && c.screen.Unsure {
		return false
	}
	hits := c.hitsInWindow
	doubt := c.past.length / 2
	if c.screen.Frame > 0 {
		hits = c.hitsInFrames
		doubt = c.match.Rate().Time(drawError)
	}
	return hits(0) && (!c.screen.Claims || hits(-doubt) && hits(doubt))
}

// hitsInFrames repeats the client's own test of the frames around the contact, with the body drawn later by an offset.
func (c *bulletContact) hitsInFrames(offset sim.Time) bool {
	rate := c.match.Rate()
	frame := c.screen.Frame
	flown := rate.Duration(max(c.time-c.past.length-c.start.Time, 0)).Truncate(frame)
	for from := c.start.Time + rate.Time(flown); from < c.time+c.past.length; {
		flown += frame
		to := c.start.Time + rate.Time(flown)
		if c.touches(from, to, to+offset) {
			return true
		}
		from = to
	}
	return false
}

// hitsInWindow tests the way around the contact against the body in the middle of its window, or later by an offset.
func (c *bulletContact) hitsInWindow(offset sim.Time) bool {
	window := c.past.length
	return c.touches(max(c.time-window, c.start.Time), c.time+2*window, c.time-c.past.early+window/2+offset)
}

// touches reports whether the projectile's way between two moments meets the body as it is drawn at a third.
func (c *bulletContact) touches(from, to, drawn sim.Time) bool {
	m := c.match
	known := min(drawn, m.History.Newest().Tick.Time())
	c.past.other = c.past.appendDrawn(c.past.other[:0], known)
	body := history.FindBody(c.past.other, c.body)
	if body == nil || !body.Alive() { // its stint ends in between
		c.past.other = append(c.past.other[:0], *c.body)
		body = &c.past.other[0]
		known = c.now.NextTime() - c.past.early
	}
	body.Pose.Pos = body.Pose.Pos.AddScaled(c.moved, float64(drawn-known)/float64(sim.OneTick))
	return m.tracer.Touches(&m.Game.Weapons[c.weapon].Projectile, geom.Segment{A: c.posAt(from), B: c.posAt(to)}, body)
}

// posAt returns where the projectile is at a moment near the contact.
func (c *bulletContact) posAt(t sim.Time) geom.Vec3 {
	return c.now.Pos.AddScaled(c.now.Vel, float64(t-c.now.Time)/float64(sim.Time(c.match.Rate())*sim.OneTick))
}
