package native

import (
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// maxQueuedEffects is how many effects wait for one snapshot. Later ones are dropped, as no client's datagrams would hold them.
const maxQueuedEffects = 4096

// effectQueue holds the effects that wait for the next snapshot.
type effectQueue struct {
	*wire.EffectWriter
	parties []effectParties // numbered as the writer numbers its effects
	bytes   uint64          // that have been sent
}

// effectParties are who did what an effect shows, and to whom. Each may be Nobody.
type effectParties struct{ doer, target sim.BodyID }

// sendOrQueue sends an event to some seats that watch the present. Where it is only an effect, it waits for the next snapshot.
func (d *Dialect) sendOrQueue(audience sim.BodySet, event message.Event) {
	reliable := audience
	if parties, isEffect := d.partiesOf(event); isEffect {
		reliable = audience.And(sim.SetOf(parties.doer, parties.target))
		d.effects.add(audience.Without(reliable), parties, event)
	}
	if !reliable.Empty() {
		d.seats.SendEvent(reliable, d.encode(event))
	}
}

// partiesOf reports whether an event is only an effect to all but its parties.
func (d *Dialect) partiesOf(event message.Event) (parties effectParties, isEffect bool) {
	parties = effectParties{doer: sim.Nobody, target: sim.Nobody}
	switch e := event.(type) {
	case *message.Fired:
		parties.doer = e.Shooter
	case *message.Hit:
		parties = effectParties{doer: e.Attacker, target: e.Victim}
	case *message.Heal:
		parties = effectParties{doer: e.Healer, target: e.Target}
	case *message.EntityHit:
		parties.doer = e.Attacker
	}
	return parties, wire.IsEffect(d.match.Game, event)
}

func (q *effectQueue) add(audience sim.BodySet, parties effectParties, event message.Event) {
	if !audience.Empty() && q.Len() < maxQueuedEffects {
		q.parties = append(q.parties, parties)
		q.Add(audience, event)
	}
}

// sendEffectsOf sends the waiting effects of some bodies at once, as events. They then come before the news of a death or a departure.
func (d *Dialect) sendEffectsOf(bodies sim.BodySet) {
	for i, parties := range d.effects.parties {
		if bodies.Has(parties.doer) || bodies.Has(parties.target) {
			d.out = d.effects.AppendAsEvent(d.out[:0], i)
			d.seats.SendEvent(d.effects.Withdraw(i, d.live()), d.out)
		}
	}
}

// forget takes a seat out of every audience.
func (q *effectQueue) forget(seat sim.BodyID) {
	for i := range q.Len() {
		q.Withdraw(i, sim.SetOf(seat))
	}
}

func (q *effectQueue) clear() {
	q.parties = q.parties[:0]
	q.Reset()
}

// appendEffects appends to the last part of a snapshot as many of its client's effects as fit. It returns the first that is left.
func (d *Dialect) appendEffects(snapshot *wire.Snapshot, to *wire.EffectReceiver) (next int) {
	syncBytes := len(d.out)
	d.out, next = d.effects.AppendSection(d.out, snapshot, to)
	d.effects.bytes += uint64(len(d.out) - syncBytes)
	return next
}

// sendExtraEffects sends some effects for which a snapshot had no room, from the number next on. The rest are dropped.
func (d *Dialect) sendExtraEffects(seat *seats.Seat, snapshot *wire.Snapshot, to *wire.EffectReceiver, next int) {
	for number := 1; next < d.effects.Len() && number <= wire.MaxEffectDatagrams; number++ {
		d.out, next = d.effects.AppendDatagram(d.out[:0], snapshot, to, number, next)
		d.effects.bytes += uint64(len(d.out))
		if !d.sendDatagram(seat) {
			return
		}
	}
}

// EffectBytes returns how many of the bytes of datagrams have been effects.
func (d *Dialect) EffectBytes() uint64 { return d.effects.bytes }
