package native

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// sentSnapshots are the snapshots that one connection has been sent. Each new one is a delta against them.
type sentSnapshots struct {
	baselines
	entities *entitySender // nil in a game that has none
	pacer    pacer
	effects  wire.EffectReceiver
}

func newSentSnapshots(pool *snapshotPool, entities *sim.Entities, pacer pacer) *sentSnapshots {
	s := &sentSnapshots{baselines: baselines{pool: pool}, pacer: pacer}
	if entities != nil {
		s.entities = newEntitySender(entities)
	}
	return s
}

// live returns the connected seats that watch the present.
func (d *Dialect) live() sim.BodySet { return d.watching().Without(d.match.Delayed()) }

// watching returns the seats whose clients are connected, and have the level.
func (d *Dialect) watching() sim.BodySet { return d.seats.Connected().Without(d.match.Loading()) }

// Publish sends each client its share of a frame.
func (d *Dialect) Publish(frame *history.Frame) {
	for id := range d.live().All() {
		seat := d.seats.Seat(id)
		sent := d.sent[id]
		snapshot := sent.add(frame.Tick)
		snapshot.Frame = *frame
		snapshot.Hidden = seat.Withhold(frame)
		snapshot.Present = frame.Present.Without(snapshot.Hidden)
		snapshot.Present.Put(id, false)
		sent.pacer.pace(snapshot, frame, d.match.Viewpoint(id))
		if snapshot.Detail.Full {
			sent.effects.LastFull = snapshot.Frame
		}
		d.describe(&snapshot.Self, seat.Player)
		seat.Inputs.Bounds.SentStint(frame.Tick, snapshot.Self.Stint)
		if d.sendSnapshot(seat, snapshot, sent) {
			seat.Inputs.Bounds.Sent(frame.Tick)
			if snapshot.Detail.Paced {
				seat.Inputs.Bounds.SentShare(frame.Tick, new(snapshot.Share()))
			}
		}
	}
	d.snapshots.endPublish()
	d.effects.clear()
	if d.late != nil {
		d.publishDelayed(frame.Tick)
	}
	d.sendKillcams()
}

// noteFight has each of two bodies kept near for the other's client.
func (d *Dialect) noteFight(a, b sim.BodyID) {
	for _, pair := range [...][2]sim.BodyID{{a, b}, {b, a}} {
		if int(pair[0]) < len(d.sent) && d.sent[pair[0]] != nil {
			d.sent[pair[0]].pacer.interest.fought.Put(pair[1], true)
		}
	}
}

// describe sets all of self to a player's own state.
func (d *Dialect) describe(self *wire.Self, p *match.Player) {
	m := d.match
	self.Round = m.Round()
	self.Seq = m.Seq(p)
	self.Status = m.World.Status(p.Body)
	self.Team = p.Team
	self.Armour = p.Armour
	self.Arms = p.Arms.State(m.Now())
	if !self.Alive() {
		self.Arms.ReloadLeft = 0
		self.Arms.DrawLeft = 0
	}
	self.Body = sim.PackedBody{}
	if m.World.Present().Has(p.Body) {
		self.Body = m.World.Body(p.Body).Pack()
	}
	self.Ahead, self.Margin = p.Inputs.Timing(m.Now())
	if m.JustStalled() {
		self.Margin = message.NoTiming
	}
}

// sendSnapshot reports whether every part left. The last carries the entities that the client may lack, and then its effects.
func (d *Dialect) sendSnapshot(seat *seats.Seat, snapshot *wire.Snapshot, sent *sentSnapshots) bool {
	outstanding := 0
	if sent.entities != nil {
		outstanding = sent.entities.prune()
	}
	bytes := 0
	nextEffect := 0
	for first := 0; first < sim.MaxBodies; {
		d.out, first = d.syncs.Append(d.out[:0], snapshot, sent.baseline, sent.prior, first)
		bytes += len(d.out)
		if first == sim.MaxBodies && outstanding > 0 {
			if written := d.writeBatch(sent.entities, seat.Player, len(d.out), outstanding); written > 0 {
				d.out = d.batch.AppendSection(d.out)
				outstanding -= written
			}
		}
		if first == sim.MaxBodies {
			nextEffect = d.appendEffects(snapshot, &sent.effects)
		}
		if !d.sendDatagram(seat) {
			d.charge(&sent.pacer, snapshot, bytes)
			return false
		}
	}
	d.charge(&sent.pacer, snapshot, bytes)
	d.sendExtraBatches(seat, sent.entities, outstanding)
	d.sendExtraEffects(seat, snapshot, &sent.effects, nextEffect)
	return true
}

func (d *Dialect) charge(p *pacer, snapshot *wire.Snapshot, bytes int) {
	p.charge(snapshot, bytes)
	d.excess += uint64(p.excess(snapshot.Tick, bytes))
}

// ExcessBytes returns how many bytes of snapshots have been sent beyond their clients' budgets.
func (d *Dialect) ExcessBytes() uint64 { return d.excess }
