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
	queued []queuedEffect // numbered as the writer numbers them
	bytes  uint64         // that have been sent
}

type queuedEffect struct {
	audience     sim.BodySet
	doer, target sim.BodyID // or Nobody
}

// sendOrQueue sends an event to some seats that watch the present. Where it is only an effect, it waits for the next snapshot.
func (d *Dialect) sendOrQueue(audience sim.BodySet, event message.Event) {
	if audience.Empty() {
		return
	}
	reliable := audience
	if effect, ok := d.asEffect(event); ok {
		reliable = audience.And(sim.SetOf(effect.doer, effect.target))
		effect.audience = audience.Without(reliable)
		d.effects.add(effect, event)
	}
	if !reliable.Empty() {
		d.seats.SendEvent(reliable, d.encode(event))
	}
}

// asEffect reports whether an event is only an effect to all but its doer and its target.
func (d *Dialect) asEffect(event message.Event) (effect queuedEffect, ok bool) {
	effect = queuedEffect{doer: sim.Nobody, target: sim.Nobody}
	switch e := event.(type) {
	case *message.Fired:
		effect.doer = e.Shooter
	case *message.Hit:
		effect.doer = e.Attacker
		effect.target = e.Victim
	case *message.Heal:
		effect.doer = e.Healer
		effect.target = e.Target
	case *message.EntityHit:
		effect.doer = e.Attacker
		return effect, e.Health > 0
	}
	return effect, wire.IsEffect(d.match.Game, event)
}

func (q *effectQueue) add(effect queuedEffect, event message.Event) {
	if !effect.audience.Empty() && len(q.queued) < maxQueuedEffects {
		q.queued = append(q.queued, effect)
		q.Add(event)
	}
}

// sendEffectsOf sends the waiting effects of some bodies at once, as events. They then come before the news of a death or a departure.
func (d *Dialect) sendEffectsOf(bodies sim.BodySet) {
	for i := range d.effects.queued {
		if effect := &d.effects.queued[i]; bodies.Has(effect.doer) || bodies.Has(effect.target) {
			d.out = d.effects.AppendAsEvent(d.out[:0], i)
			d.seats.SendEvent(effect.audience.And(d.live()), d.out)
			effect.audience = sim.BodySet{}
		}
	}
}

// forget takes a seat out of every audience.
func (q *effectQueue) forget(seat sim.BodyID) {
	for i := range q.queued {
		q.queued[i].audience.Put(seat, false)
	}
}

func (q *effectQueue) clear() {
	q.queued = q.queued[:0]
	q.Reset()
}

// nextFor returns the number of a seat's first effect from some number on, or else the number of all that are queued.
func (q *effectQueue) nextFor(seat sim.BodyID, from int) int {
	for from < len(q.queued) && !q.queued[from].audience.Has(seat) {
		from++
	}
	return from
}

// writeList writes a seat's effects from the number first on, for as long as they fit after some bytes of a sync.
// It returns the first that is left.
func (q *effectQueue) writeList(seat sim.BodyID, snapshot *wire.Snapshot, sent *sentSnapshots, first, syncBytes int) (next int) {
	q.Begin(snapshot, &sent.lastFull, &sent.shots, syncBytes)
	next = first
	for next < len(q.queued) && q.Write(next) {
		next = q.nextFor(seat, next+1)
	}
	return next
}

// appendEffects appends to the last part of a snapshot as many of a seat's effects as fit. It returns the first that is left.
func (d *Dialect) appendEffects(seat sim.BodyID, snapshot *wire.Snapshot, sent *sentSnapshots) (next int) {
	q := &d.effects
	first := q.nextFor(seat, 0)
	if first == len(q.queued) {
		return first
	}
	syncBytes := len(d.out)
	next = q.writeList(seat, snapshot, sent, first, syncBytes)
	if next > first {
		d.out = q.AppendSection(d.out)
		q.bytes += uint64(len(d.out) - syncBytes)
	}
	return next
}

// sendExtraEffects sends some effects for which a snapshot had no room, from the number next on. The rest are dropped.
func (d *Dialect) sendExtraEffects(seat *seats.Seat, snapshot *wire.Snapshot, sent *sentSnapshots, next int) {
	q := &d.effects
	for number := 1; next < len(q.queued) && number <= wire.MaxEffectDatagrams; number++ {
		next = q.writeList(seat.Body, snapshot, sent, next, 0)
		d.out = q.AppendDatagram(d.out[:0], number)
		q.bytes += uint64(len(d.out))
		if !seat.Conn.SendDatagram(d.out) {
			return
		}
	}
}

// EffectBytes returns how many of the bytes of datagrams have been effects.
func (d *Dialect) EffectBytes() uint64 { return d.effects.bytes }
