package core

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// Shot is one of the client's shots: what it looked like when fired and, once
// it is settled, what the server made of it. A shot of the held button has only
// its Ack.
type Shot struct {
	ID        weapons.ShotID
	Origin    geom.Vec3
	Aim       geom.Aim // without the spread, which only the ack reveals
	View      history.View
	Predicted weapons.Impact // against the frame that was on screen
	Ack       message.FireAck
}

// Surprise reports whether a settled shot met another body than predicted, or
// none: only then does the ack call for an effect of its own.
func (s *Shot) Surprise() bool { return s.Predicted.Target != s.Ack.Target }

// Fire fires one shot into the last frame, if the body lives and its gun is
// ready. The request leaves with the next input.
func (c *Client) Fire(aim geom.Aim) (shot Shot, fired bool) {
	p := &c.self
	if c.err != nil || !p.drawn || c.health() == 0 || len(c.ledger.open) == maxOpenShots {
		return Shot{}, false
	}
	tick := p.made + 1
	if _, ok := p.gun.Fire(tick, message.FiredAt(tick, p.moment)); !ok {
		return Shot{}, false
	}
	p.shots++
	c.ledger.last++

	f := &c.frame
	shot = Shot{ID: c.ledger.last, Origin: f.Eye, Aim: sim.LegalAim(aim), View: f.View}
	shot.Predicted = c.tracer.Trace(geom.Ray{Origin: shot.Origin, Dir: shot.Aim.Dir()}, p.gun.Spec.Range, f.Others, f.Self.ID)
	c.ledger.open = append(c.ledger.open, entry{Shot: shot, tick: tick, request: message.Fire{
		Shot: shot.ID, Life: p.state.Life, Round: p.state.Round, Seq: p.seq(tick), Moment: p.moment, Aim: shot.Aim, View: shot.View,
	}})
	report(&c.news.fired, shot)
	return shot, true
}

// Unsettled returns how many shots are waiting for their acks.
func (c *Client) Unsettled() int { return len(c.ledger.open) }

// maxOpenShots is how many shots may wait for their acks. Then the gun waits too.
const maxOpenShots = 128

// ledger sees to it that each shot reaches the server, and pairs it with its ack.
type ledger struct {
	last weapons.ShotID
	open []entry // oldest first
}

type entry struct {
	Shot
	request message.Fire
	tick    sim.Tick
	safe    bool // the server has it, or the stream does
}

// repeat appends the requests that an upd must carry beside its inputs, the
// last of which is for newest.
func (l *ledger) repeat(dst []message.Fire, newest sim.Tick) []message.Fire {
	for i := range l.open {
		if e := &l.open[i]; !e.safe && e.tick <= newest {
			dst = append(dst, e.request)
		}
	}
	return dst
}

// arrived notes that the server has the inputs up to a tick, and so their shots.
func (l *ledger) arrived(tick sim.Tick) {
	for i := range l.open {
		l.open[i].safe = l.open[i].safe || l.open[i].tick <= tick
	}
}

// rescue moves to the stream the requests that an upd no longer carries: those
// of inputs before oldest, and those that there is no room for.
func (l *ledger) rescue(oldest sim.Tick, peer Peer) {
	waiting := 0
	for i := range l.open {
		if !l.open[i].safe {
			waiting++
		}
	}
	for i := range l.open {
		if e := &l.open[i]; !e.safe && (e.tick < oldest || waiting > message.MaxUpdShots) {
			peer.SendEvent(wire.AppendEvent(nil, &e.request))
			e.safe = true
			waiting--
		}
	}
}

func (l *ledger) settle(ack *message.FireAck) Shot {
	shot := Shot{ID: ack.Shot, Predicted: weapons.Impact{Target: sim.Nobody}}
	if i := slices.IndexFunc(l.open, func(e entry) bool { return e.ID == ack.Shot }); i >= 0 && !ack.Held {
		shot = l.open[i].Shot
		l.open = slices.Delete(l.open, i, i+1)
	}
	shot.Ack = *ack
	return shot
}
