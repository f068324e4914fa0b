package core

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// replay plays one killcam. It draws with a second client that has no connection, whose clock and view are the killer's.
type replay struct {
	*wire.Killcam
	drawer     *Client
	start, end sim.Time // on the killer's clock
	shots      []message.Event

	begun   bool
	beganAt time.Duration
	bodies  []history.Body // scratch space
}

func (c *Client) newReplay(k *wire.Killcam) (*replay, error) {
	if err := c.checkKillcam(k); err != nil {
		return nil, err
	}
	r := &replay{Killcam: k, start: k.Moments[0].Tick.Time()}
	r.end = max(k.Fatal.Time, r.start+1)
	for _, payload := range k.Shots {
		if event, err := wire.ParseEvent(payload, k.Tick); err == nil {
			r.shots = append(r.shots, event)
		}
	}

	// It has no body of its own, so it flies the killer's projectiles as it does anyone's.
	welcome := *c.welcome
	welcome.You = sim.Nobody
	d := &Client{cfg: c.cfg, welcome: &welcome, game: c.game, tracer: c.tracer, props: c.props, snapshots: c.snapshots}
	d.interp = newInterpolator(c.game, c.snapshots)
	d.self.env = c.self.env
	if c.entities.table != nil {
		d.entities.table = c.entities.table
		d.entities.list = new(entityList)
		d.entities.list.unsettleAll(c.entities.slots, k.Tick)
	}
	for slot := range d.frame.Arms.Weapons {
		d.frame.Arms.Weapons[slot] = weapons.EmptySlot
	}
	d.frame.Ready = true
	d.frame.Following = k.Killer
	d.frame.Killcam = Killcam{
		Playing:  true,
		Length:   c.game.TickRate.Duration(r.end - r.start),
		Killer:   k.Killer,
		Victim:   k.Victim,
		Name:     k.Name,
		Weapon:   k.Weapon,
		Sentence: k.Sentence,
		Rewind:   k.Rewind,
		Covered:  k.Covered,
	}
	r.drawer = d
	return r, nil
}

// over reports whether the replay has rested on the fatal shot for long enough.
func (r *replay) over(now time.Duration) bool {
	return r.begun && now-r.beganAt > r.drawer.frame.Killcam.Length+message.KillcamHold
}

// draw returns the replay's frame for a time. It passes on what the live client's frame has that is not a part of the picture.
func (r *replay) draw(now time.Duration, live *Client) *Frame {
	if !r.begun {
		r.begun = true
		r.beganAt = now
	}
	d := r.drawer
	f := &d.frame
	clock := min(r.start+d.game.TickRate.Time(max(now-r.beganAt, 0)), r.end)
	d.clock.now = clock
	d.self.confirmed = clock.Tick()
	d.entities.slots = live.entities.slots
	f.Killcam.Progress = float64(clock-r.start) / float64(r.end-r.start)
	f.Killcam.Fatal = clock == r.end

	if f.Killcam.Fatal {
		r.drawFatal()
	} else {
		r.drawMoment(clock)
	}
	f.Others = append(f.Others[:0], d.scene.Bodies...)
	f.Covers = append(f.Covers[:0], d.scene.Covers...)
	f.Body = sim.Body{Pos: f.Self.Pose.Pos, Aim: f.Self.Pose.Aim, Grounded: f.Self.Grounded}
	f.Arms.Weapons[0] = f.Self.Weapon
	f.Confirmed = f.Arms
	d.drawEntities()
	r.playShots(clock)
	f.Projectiles = d.drawProjectiles(f.Projectiles[:0])
	f.Beams = d.drawToldBeam(f.Beams[:0], &f.Self, clock, &d.scene)
	f.Beams = d.drawOthersBeams(f.Beams)

	d.pending.moveTo(f)
	for _, event := range live.frame.Events {
		if !inPicture(event) {
			f.Events = append(f.Events, event)
		}
	}
	f.Settled = append(f.Settled, live.frame.Settled...)
	f.Voice = append(f.Voice, live.frame.Voice...)
	f.ChangedPlayerFields = live.frame.ChangedPlayerFields
	return f
}

// inPicture reports whether an event is only an effect at some place of the live match.
func inPicture(event message.Event) bool {
	switch event.(type) {
	case *message.Fired, *message.Landed, *message.Sound:
		return true
	}
	return false
}

// drawMoment places the killer as it was at a time of its clock, and the rest as it then saw them.
func (r *replay) drawMoment(clock sim.Time) {
	d := r.drawer
	f := &d.frame
	from, to := r.momentsAround(clock)
	between := func(earlier, later sim.Time) sim.Time {
		return earlier + (later-earlier)*(clock-from.time)/(to.time-from.time)
	}
	seen := between(from.View, to.View)
	r.moveTo(&f.Self, r.Killer, clock)
	r.setOthers(r.bodiesAt(seen, sim.Nobody))
	for i := range d.scene.Bodies {
		body := &d.scene.Bodies[i]
		if delay := between(from.delayOf(body.ID), to.delayOf(body.ID)); delay > 0 {
			r.moveTo(body, body.ID, seen-delay)
		}
	}
	f.View = history.View{From: seen.Tick(), To: seen.Tick() + 1, Fraction: sim.Fraction(seen - seen.Tick().Time())}
	d.scene.SetAsSeen(d.props, f.View, from.Riding, clock)
	f.setViewpoint(d.viewpointOf(&f.Self))
}

func (r *replay) drawFatal() {
	d := r.drawer
	f := &d.frame
	fatal := &r.Fatal
	f.Self = *findBody(fatal.Bodies, r.Killer)
	r.setOthers(fatal.Bodies)
	f.View = fatal.View
	d.scene.SetAsSeen(d.props, f.View, fatal.Riding, fatal.Time)
	v := d.viewpointOf(&f.Self)
	v.eye = fatal.Eye
	v.camera = fatal.Camera
	v.look = fatal.Aim
	if fatal.Camera == fatal.Eye {
		v.camera = d.cameraFrom(v.eye, v.look)
	}
	f.setViewpoint(v)
}

func (r *replay) setOthers(bodies []history.Body) {
	scene := &r.drawer.scene
	scene.Bodies = append(scene.Bodies[:0], bodies...)
	scene.Bodies = slices.DeleteFunc(scene.Bodies, func(b history.Body) bool { return b.ID == r.Killer })
}

// timedMoment is a moment of a killcam, at a time of the killer's clock.
type timedMoment struct {
	wire.KillcamMoment
	time sim.Time
}

// delayOf returns how long before the moment's view the killer drew a body.
func (m *timedMoment) delayOf(id sim.BodyID) sim.Time {
	for _, far := range m.Far {
		if far.ID == id {
			return far.Delay
		}
	}
	return 0
}

// momentsAround returns the last moment that is not after a time of the killer's clock, and the next one or the fatal shot.
func (r *replay) momentsAround(clock sim.Time) (from, to timedMoment) {
	next := 1
	for next < len(r.Moments) && r.Moments[next].Tick.Time() <= clock {
		next++
	}
	from = timedMoment{r.Moments[next-1], r.Moments[next-1].Tick.Time()}
	if next < len(r.Moments) {
		return from, timedMoment{r.Moments[next], r.Moments[next].Tick.Time()}
	}
	return from, timedMoment{wire.KillcamMoment{View: r.Fatal.View.Time(), Far: from.Far}, r.end}
}

// moveTo makes a body what the one of an id is at a moment, if the frames have it then.
func (r *replay) moveTo(body *history.Body, id sim.BodyID, t sim.Time) {
	if then := r.bodiesAt(t, id); len(then) > 0 {
		*body = then[0]
	}
}

// bodiesAt returns one body, or with sim.Nobody all, at a moment or the nearest that the frames have. They are valid until the next call.
func (r *replay) bodiesAt(t sim.Time, only sim.BodyID) []history.Body {
	next := 0
	for next < len(r.Frames) && r.Frames[next].Tick.Time() <= t {
		next++
	}
	from := r.Frames[max(next-1, 0)]
	if only != sim.Nobody {
		from.Present = from.Present.And(sim.SetOf(only))
	}
	to := &r.Frames[min(next, len(r.Frames)-1)]
	var fraction sim.Fraction
	if from.Tick != to.Tick {
		fraction = sim.Fraction((t - from.Tick.Time()) / sim.Time(to.Tick-from.Tick))
	}
	r.bodies = history.Blend(r.bodies[:0], r.drawer.game.Precision, &from, to, fraction)
	return r.bodies
}

// playShots takes in the events that are due, as a live client would. Those from before the start only put projectiles in the air.
func (r *replay) playShots(clock sim.Time) {
	d := r.drawer
	r.shots = slices.DeleteFunc(r.shots, func(event message.Event) bool {
		due := r.dueAt(event)
		if due > clock && clock < r.end {
			return false
		}
		switch e := event.(type) {
		case *message.Fired:
			if int(e.Weapon) >= len(d.game.Weapons) {
				return true
			}
			d.launchProjectiles(e, false)
		case *message.Landed:
			d.handleLanded(e)
		case *message.Course:
			d.handleCourse(e)
		case *message.Beam:
			d.handleBeam(e)
		}
		if due >= r.start && inPicture(event) {
			appendPending(&d.pending.events, event)
		}
		return true
	})
}

// dueAt returns when an event happened, on the killer's clock.
func (r *replay) dueAt(event message.Event) sim.Time {
	d := r.drawer
	switch e := event.(type) {
	case *message.Fired:
		if int(e.Weapon) < len(d.game.Weapons) && d.game.Weapons[e.Weapon].Projectile.Compensated && e.Shooter == r.Killer {
			return e.Time + d.clock.now - d.frame.View.Time() // it starts at the view
		}
		return e.Time
	case *message.Landed:
		return e.Tick.Time()
	case *message.Course:
		return e.Time
	case *message.Beam:
		return e.Time
	}
	return 0
}
