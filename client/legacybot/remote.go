package legacybot

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

const (
	delaySyncs = 2    // how far behind the newest sync an interpolating bot draws
	slew       = 0.01 // the share by which its view may run fast or slow
	// The seconds over which a target's velocity and acceleration are smoothed.
	velocityLag, accelerationLag = 0.15, 0.3
)

// remoteUnits is the other units, as the bot draws them.
type remoteUnits struct {
	others   []*remoteUnit
	newest   sim.Tick
	earliest sim.Tick // the first sync of the round
	lead     float64  // ticks by which the server's clock, as it arrives at best, is ahead of the bot's
	view     float64  // the tick that is drawn
}

// remoteUnit is somebody else's unit.
type remoteUnit struct {
	id      string
	team    int
	shape   *sim.Shape
	reach   float64
	samples []poseSample // oldest first
	dead    bool

	shown                  bool
	pose                   sim.Pose
	velocity, acceleration geom.Vec3
}

type poseSample struct {
	tick sim.Tick
	pose sim.Pose
}

func (o *remoteUnit) hittable() bool { return o.shown && !o.dead }

// chestIn returns where the unit's chest will be drawn in some seconds, if it keeps turning.
func (o *remoteUnit) chestIn(seconds float64) geom.Vec3 {
	return o.shape.Chest(o.pose).AddScaled(o.velocity, seconds).AddScaled(o.acceleration, seconds*(velocityLag+seconds/2))
}

// syncClock sets the clock by a sync that has come at a time of the bot's own, in ticks.
func (u *remoteUnits) syncClock(tick sim.Tick, now float64) {
	if lead := float64(tick) - now; u.newest == 0 || lead > u.lead {
		u.lead = lead
	} else {
		u.lead = geom.Lerp(u.lead, lead, 0.005)
	}
	u.newest = max(u.newest, tick)
}

func (u *remoteUnits) find(id string) *remoteUnit {
	if i := slices.IndexFunc(u.others, func(o *remoteUnit) bool { return o.id == id }); i >= 0 {
		return u.others[i]
	}
	return nil
}

func (u *remoteUnits) remove(id string) {
	u.others = slices.DeleteFunc(u.others, func(o *remoteUnit) bool { return o.id == id })
}

func (u *remoteUnits) record(id string, team int, shape *sim.Shape, r poseSample, alive bool) {
	o := u.find(id)
	if o == nil {
		o = &remoteUnit{id: id, team: team, shape: shape, reach: shape.Reach()}
		u.others = append(u.others, o)
	}
	o.samples = append(o.samples, r)
	o.dead = o.dead || !alive
}

func (p *player) ticks(seconds float64) float64 { return seconds * float64(p.Game.TickRate) }

// advanceView is a frame of the clock of a bot that interpolates by itself.
func (p *player) advanceView(dt float64) {
	u := &p.remote
	step := p.ticks(dt)
	delay := float64(delaySyncs * p.Game.PublishEvery)
	u.view += step
	if off := p.ticks(p.now.Seconds()) + u.lead - delay - u.view; math.Abs(off) > 2*delay {
		u.view += off
	} else if math.Abs(off) > delay/8 {
		u.view += math.Copysign(slew*step, off)
	}
	u.view = min(u.view, float64(u.newest))
}

// draw moves the drawn units on by a frame.
func (p *player) draw(dt float64) {
	u := &p.remote
	p.frames.record(p.nowMs())
	switch {
	case !p.adapted():
		p.advanceView(dt)
	case len(u.others) > 0:
		u.view = p.clock.read(p.nowMs(), float64(u.earliest))
	}
	for _, o := range u.others {
		was := o.pose.Pos
		shown := o.shown
		if p.Ease {
			o.ease(p.Legacy.Easing * dt)
		} else {
			o.interpolate(u.view)
		}
		if shown && dt > 0 {
			velocity := o.velocity.Lerp(o.pose.Pos.Sub(was).Scale(1/dt), min(dt/velocityLag, 1))
			o.acceleration = o.acceleration.Lerp(velocity.Sub(o.velocity).Scale(1/dt), min(dt/accelerationLag, 1))
			o.velocity = velocity
		}
	}
}

func (o *remoteUnit) ease(amount float64) {
	o.samples = slices.Delete(o.samples, 0, len(o.samples)-1)
	if newest := o.samples[0].pose; o.shown && amount > 0 {
		o.pose = o.pose.Lerp(newest, 1-math.Exp(-amount))
	} else {
		o.pose = newest
		o.shown = true
	}
}

func (o *remoteUnit) interpolate(view float64) {
	for len(o.samples) > 1 && float64(o.samples[1].tick) <= view {
		o.samples = slices.Delete(o.samples, 0, 1)
	}
	from := o.samples[0]
	o.pose = from.pose
	o.shown = float64(from.tick) <= view
	if o.shown && len(o.samples) > 1 {
		to := o.samples[1]
		o.pose = from.pose.Lerp(to.pose, (view-float64(from.tick))/float64(to.tick-from.tick))
	}
}

// view returns what a shot says of the moment that is drawn.
func (p *player) view() jsonwire.View {
	switch {
	case p.Ease || len(p.remote.others) == 0:
		return nil
	case p.adapted():
		return jsonwire.View{p.remote.view}
	}
	every := float64(p.Game.PublishEvery)
	syncs, fraction := math.Modf(p.remote.view / every)
	return jsonwire.View{syncs * every, (syncs + 1) * every, fraction}
}

func (p *player) nearestEnemy() (enemy *remoteUnit) {
	at := p.self.pose.Pos
	for _, o := range p.remote.others {
		nearer := enemy == nil || o.pose.Pos.Dist(at) < enemy.pose.Pos.Dist(at)
		if nearer && o.hittable() && o.team != p.seat.Team {
			enemy = o
		}
	}
	return enemy
}
