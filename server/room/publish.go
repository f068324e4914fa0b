package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// publish records this tick in history and sends each player its share. Both
// come from one frame, so a shot is judged against exactly what was sent.
func (r *Room) publish() {
	frame := r.history.Record(r.now, r.world.Present())
	for id := range frame.Present.All() {
		body := r.world.Body(id)
		looks := r.looks(r.units[id], body)
		frame.Samples[id] = history.Sample{Looks: looks, Pose: r.poseToPublish(id, body, looks.Stint)}
	}
	if hook := r.cfg.Hooks.Published; hook != nil {
		hook(frame)
	}
	if r.legacy != nil {
		r.legacy.eased.easer.Record(frame)
	}
	r.refresh = false
	switch {
	case r.shedding && r.now-r.lastSync+r.cfg.Game.PublishEvery <= r.cfg.Game.MaxSpan()/2:
		r.shed++
	case r.legacy != nil:
		r.lastSync = r.now
		r.legacySync()
	default:
		r.lastSync = r.now
		r.sync(frame)
	}
}

// Shed says whether the room's owner is behind with its ticks. While it is, the room
// sends only as many snapshots as clients need in order to interpolate, and simulates and
// judges as ever. It returns how many have been left out so far.
func (r *Room) Shed(behind bool) (shed uint64) {
	r.shedding = behind
	return r.shed
}

// sync sends each binary client its share of a frame.
func (r *Room) sync(frame *history.Frame) {
	for id := range r.seated.Without(r.away).All() {
		p := r.units[id].player
		snapshot := p.sent.Put(r.now)
		snapshot.Frame = *frame
		snapshot.Hidden = frame.Present.And(p.hidden)
		snapshot.Present = frame.Present.Without(p.hidden)
		snapshot.Present.Put(id, false)
		if snapshot.Hidden != (sim.BodySet{}) {
			p.lastHidden = r.now
		}
		r.describe(&snapshot.Self, p)
		if p.conn.sendSnapshot(snapshot, p.sent.Get(p.acked), p.sent.Get(p.ackedBefore)) {
			p.viewer.Sent(r.now)
		}
	}
}

// describe sets all of self to a player's own state.
func (r *Room) describe(self *wire.Self, p *player) {
	self.Round = r.round
	self.Seq = message.Seq(r.now - p.seqZeroTick())
	self.Status = r.world.Status(p.id)
	self.Team = p.team
	self.Arms = p.arms.State(r.now)
	if !self.Alive() {
		self.Arms.ReloadLeft, self.Arms.DrawLeft = 0, 0
	}
	if r.world.Present().Has(p.id) {
		self.Body = r.world.Body(p.id).Pack()
	} else {
		self.Body = sim.PackedBody{}
	}
	self.Ahead, self.Margin = p.inputs.report(r.now)
	if r.now <= r.lastLateTick+1 { // inputs were late only because nobody read them
		self.Margin = wire.Unknown
	}
}

// published is what the thresholds remember of a body.
type published struct {
	pose   sim.PackedPose // as last published
	body   sim.Body       // that it was taken from
	stint  sim.Stint
	tick   sim.Tick
	latest sim.PackedPose // as it was at the last snapshot, published or not
}

// poseToPublish returns a body's pose, or its earlier one while the thresholds
// allow that.
func (r *Room) poseToPublish(id sim.BodyID, body sim.Body, stint sim.Stint) sim.PackedPose {
	pose := r.cfg.Game.Precision.Pack(body)
	limit := &r.cfg.Thresholds
	last := &r.units[id].published
	if limit.MaxInterval == 0 {
		return pose
	}
	was := &last.body
	turned := max(was.Aim.Apart(body.Aim),
		(was.Facing.Yaw - body.Facing.Yaw).Abs(), (was.Facing.Pitch - body.Facing.Pitch).Abs(), (was.Facing.Roll - body.Facing.Roll).Abs())
	near := was.Pos.Dist(body.Pos) <= limit.Distance && turned <= limit.Angle && was.Crouch == body.Crouch
	moving := pose != last.latest
	if !near || !moving || r.refresh || stint != last.stint || r.now-last.tick >= r.Rate().Ticks(limit.MaxInterval) {
		*last = published{pose: pose, body: body, stint: stint, tick: r.now}
	}
	last.latest = pose
	return last.pose
}
