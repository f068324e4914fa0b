package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// speedSlack covers a client whose clock or integration runs a little fast.
	speedSlack = 1.1
	// speedBank is how much movement can be saved up, for poses that arrive in a bunch.
	speedBank = 300 * time.Millisecond
	// poseGap is the longest that a steady client leaves between two poses, one being lost.
	poseGap = 120 * time.Millisecond
	// poseOutage is the longest run of lost datagrams that a round may start in.
	poseOutage = 500 * time.Millisecond
)

// track is what a client has reported of its body.
type track struct {
	pose  jsonwire.Pose
	speed float64  // within its top speed
	life  sim.Life // that pose belongs to
	at    sim.Tick // when it came; 0 before the first
	stale bool     // it may be from the life before

	credit  float64 // the metres that it could have moved by then, and did not
	stalled float64 // those of them that it may keep until the poses from a stall have all arrived

	// The last place that it named in any life, true or not, and when.
	named   geom.Vec3
	namedAt sim.Tick
}

func (d *Dialect) seconds(ticks sim.Tick) float64 { return float64(ticks) / float64(d.match.Rate()) }

// placed reports whether the player has reported a pose in its present life.
func (c *client) placed() bool { return c.track.at != 0 && c.track.life == c.status().Life }

// receivePose takes in a reported pose. The first of a life is taken as it comes.
func (c *client) receivePose(m jsonwire.Upd) {
	t := &c.track
	pos := geom.Vec3(m.Pos)
	stale := c.fromLastLife(pos)
	lethal := c.lethal(pos)
	t.named = pos
	t.namedAt = c.match.Now()
	if !c.alive() || lethal && (stale || !c.inRound()) {
		return
	}
	credit, allowed := c.checkSpeed(pos)
	if !allowed {
		c.conn.Refuse(refusal.TooFastPose)
		return
	}

	unit := c.unit()
	pose := c.pose() // a pose without its angles keeps the last ones
	pose.Pos = m.Pos
	if unit.Ground && m.Turret != nil {
		pose.Turret = m.Turret
	} else if !unit.Ground && m.Quat != nil {
		pose.Quat = m.Quat
	}
	t.pose = pose.Rounded()
	t.speed = min(max(m.Speed, 0), unit.TopSpeed)
	t.credit = credit
	t.life = c.status().Life
	t.at = c.match.Now()
	t.stale = stale

	body := t.pose.Body()
	body.Pos = pos // unrounded, since claims are measured from it
	c.match.World.Put(c.seat.Body, body)
	if lethal {
		c.harm(weapons.Fatal)
	}
}

// checkSpeed reports whether the body may go to a place, and how many metres it would then have to spare.
func (c *client) checkSpeed(pos geom.Vec3) (credit float64, allowed bool) {
	t := &c.track
	top := c.unit().TopSpeed
	if !c.match.Recovering(c.seat.Player) {
		t.stalled = 0
	}
	bank := float64(top*speedBank.Seconds()) + t.stalled
	if !c.placed() || t.stale {
		return bank, true
	}
	credit = t.credit + float64(speedSlack*top*c.seconds(c.match.Now()-t.at)) - pos.Dist(geom.Vec3(t.pose.Pos))
	if credit >= 0 {
		return min(credit, bank), true
	}
	if c.match.Judge.Current() == message.ShadowJudge {
		c.seat.Claims.Tally.RefusedPoses++
	}
	return 0, !c.match.Judge.Strict()
}

// creditStall lets the poses cover the way that the body went in the ticks that a stall lost.
func (c *client) creditStall(lost sim.Tick) {
	c.track.stalled = float64(speedSlack * c.unit().TopSpeed * c.seconds(lost))
	c.track.credit += c.track.stalled
}

// lethal reports whether the body dies of being at a place.
func (c *client) lethal(pos geom.Vec3) bool {
	unit := c.unit()
	onFloor := unit.Floor != nil && pos.Z <= *unit.Floor
	outOfRange := unit.Range > 0 && math.Sqrt(float64(pos.X*pos.X)+float64(pos.Y*pos.Y)) > unit.Range
	return pos.Z < c.match.Level().KillZ() || onFloor || outOfRange
}

// fromLastLife reports whether a pose may have left before its client heard of the
// new round. Poses carry no round, so it is known by coming soon after the spawn and
// carrying on from the ones before. It neither kills nor counts as the life's first.
func (c *client) fromLastLife(pos geom.Vec3) bool {
	t := &c.track
	rate := c.match.Rate()
	silence := c.match.Now() - t.namedAt
	soon := c.match.Now()-c.seat.Born <= rate.Ticks(2*c.conn.Link().RTT+poseOutage)
	recent := t.namedAt != 0 && silence <= rate.Ticks(poseOutage+poseGap)
	near := pos.Dist(t.named) <= c.unit().TopSpeed*(c.seconds(silence)+poseGap.Seconds())
	return (!c.placed() || t.stale) && soon && recent && near
}

// pose returns the body's pose as last reported, or else as it was spawned.
func (c *client) pose() jsonwire.Pose {
	if c.placed() {
		return c.track.pose
	}
	return jsonwire.PoseOf(c.body().Pose(), c.unit().Ground).Rounded()
}

// Publish sends those who are playing the poses of a frame.
func (d *Dialect) Publish(frame *history.Frame) {
	f := &d.flow
	if f.playing.Len() == 0 {
		return
	}
	d.states = d.states[:0]
	for id := range d.match.Seated().And(frame.Present).All() {
		c := d.clients[id]
		c.seat.Inputs.Bounds.Sent(frame.Tick)
		c.seat.Inputs.Bounds.SentStint(frame.Tick, c.status().Stint)
		d.states = append(d.states, jsonwire.State{ID: c.seat.ID, Pose: c.pose(), Health: c.status().Health, Alive: c.alive()})
	}
	rest := jsonwire.Sync{Tick: int64(frame.Tick), Units: d.states, Score: f.score, Round: f.round, Over: f.phase != playing}
	for more := true; more; more = len(rest.Units) > 0 {
		var part jsonwire.Sync
		part, rest = rest.Cut()
		d.datagrams++
		d.sendDatagrams(f.playing, part, d.datagrams)
	}
}
