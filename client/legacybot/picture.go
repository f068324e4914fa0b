package legacybot

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const (
	delaySyncs = 2    // how far behind the newest sync an interpolating bot draws
	slew       = 0.01 // the share by which its view may run fast or slow
	// The seconds over which a target's velocity and acceleration are smoothed.
	velocityLag, accelerationLag = 0.15, 0.3
)

// picture is the other units, as the bot draws them.
type picture struct {
	others []*other
	newest sim.Tick
	lead   float64 // ticks by which the server's clock, as it arrives at best, is ahead of the bot's
	view   float64 // the tick that is drawn
}

// other is somebody else's unit.
type other struct {
	id      string
	team    int
	shape   *sim.Shape
	reach   float64
	reports []report // oldest first
	dead    bool

	shown                  bool
	pose                   sim.Pose
	velocity, acceleration geom.Vec3
}

type report struct {
	tick sim.Tick
	pose sim.Pose
}

func (o *other) solid() bool { return o.shown && !o.dead }

// ahead returns where the unit's chest will be drawn in some seconds, if it keeps turning.
func (o *other) ahead(seconds float64) geom.Vec3 {
	return o.shape.Chest(o.pose).AddScaled(o.velocity, seconds).AddScaled(o.acceleration, seconds*(velocityLag+seconds/2))
}

// hear sets the clock by a sync that has come at a time of the bot's own, in ticks.
func (c *picture) hear(tick sim.Tick, now float64) {
	if lead := float64(tick) - now; c.newest == 0 || lead > c.lead {
		c.lead = lead
	} else {
		c.lead = geom.Lerp(c.lead, lead, 0.005)
	}
	c.newest = max(c.newest, tick)
}

func (c *picture) find(id string) *other {
	if i := slices.IndexFunc(c.others, func(o *other) bool { return o.id == id }); i >= 0 {
		return c.others[i]
	}
	return nil
}

func (c *picture) remove(id string) {
	c.others = slices.DeleteFunc(c.others, func(o *other) bool { return o.id == id })
}

func (c *picture) record(id string, team int, shape *sim.Shape, r report, alive bool) {
	o := c.find(id)
	if o == nil {
		o = &other{id: id, team: team, shape: shape, reach: shape.Reach()}
		c.others = append(c.others, o)
	}
	o.reports = append(o.reports, r)
	o.dead = o.dead || !alive
}

func (p *player) ticks(seconds float64) float64 { return seconds * float64(p.Game.TickRate) }

// draw moves the picture on by a frame.
func (p *player) draw(dt float64) {
	c := &p.picture
	step := p.ticks(dt)
	delay := float64(delaySyncs * p.Game.PublishEvery)
	c.view += step
	if off := p.ticks(p.now.Seconds()) + c.lead - delay - c.view; math.Abs(off) > 2*delay {
		c.view += off
	} else if math.Abs(off) > delay/8 {
		c.view += math.Copysign(slew*step, off)
	}
	c.view = min(c.view, float64(c.newest))

	for _, o := range c.others {
		was := o.pose.Pos
		shown := o.shown
		if p.Ease {
			o.ease(p.Legacy.Easing * dt)
		} else {
			o.interpolate(c.view)
		}
		if shown && dt > 0 {
			velocity := o.velocity.Lerp(o.pose.Pos.Sub(was).Scale(1/dt), min(dt/velocityLag, 1))
			o.acceleration = o.acceleration.Lerp(velocity.Sub(o.velocity).Scale(1/dt), min(dt/accelerationLag, 1))
			o.velocity = velocity
		}
	}
}

func (o *other) ease(amount float64) {
	o.reports = slices.Delete(o.reports, 0, len(o.reports)-1)
	if newest := o.reports[0].pose; o.shown && amount > 0 {
		o.pose = o.pose.Lerp(newest, 1-math.Exp(-amount))
	} else {
		o.pose = newest
		o.shown = true
	}
}

func (o *other) interpolate(view float64) {
	for len(o.reports) > 1 && float64(o.reports[1].tick) <= view {
		o.reports = slices.Delete(o.reports, 0, 1)
	}
	from := o.reports[0]
	o.pose = from.pose
	o.shown = float64(from.tick) <= view
	if o.shown && len(o.reports) > 1 {
		to := o.reports[1]
		o.pose = from.pose.Lerp(to.pose, (view-float64(from.tick))/float64(to.tick-from.tick))
	}
}

// view returns what a shot says of the picture.
func (p *player) view() []float64 {
	if p.Ease {
		return nil
	}
	every := float64(p.Game.PublishEvery)
	syncs, fraction := math.Modf(p.picture.view / every)
	return []float64{syncs * every, (syncs + 1) * every, fraction}
}

func (p *player) nearestEnemy() (enemy *other) {
	for _, o := range p.picture.others {
		if at := p.self.pose.Pos; o.solid() && o.team != p.seat.Team && (enemy == nil || o.pose.Pos.Dist(at) < enemy.pose.Pos.Dist(at)) {
			enemy = o
		}
	}
	return enemy
}
