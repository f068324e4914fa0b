package native

import (
	"math/bits"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// maxExtraBatches is how many datagrams of entities may follow a snapshot that has no room for all.
	maxExtraBatches = 3
	// ackWindow is how many batches one ack covers. No extra datagram goes further beyond the last ack,
	// so a client that acknowledges nothing is sent little more than its snapshots.
	ackWindow = 64
	// keptBatches is for how many batches an ack is still of use.
	keptBatches = 256
	// usualBatch is for how many entities each kept batch has room from the start.
	usualBatch = 8
)

// entitySender brings one connection up to date with the entities. It sends each that the client
// may lack, in turn, until a batch that had its latest state is acknowledged. With nothing
// outstanding it does nothing.
type entitySender struct {
	table *sim.Entities // the match's, or the delay line's
	delay sim.Tick      // by which that is behind

	slots   []slotStatus
	queue   []uint16 // the slots that are queued
	cursor  int      // into queue
	batches [keptBatches]sentBatch
	next    uint16 // the number of the next batch
	acked   uint16 // one more than that of the latest to be acknowledged
	team    sim.Team
}

type slotStatus struct {
	version     uint16 // counts its changes
	outstanding bool
	queued      bool
}

type sentBatch struct {
	number uint16
	states []sentState // empty once it is acknowledged
}

type sentState struct{ slot, version uint16 }

// newEntitySender returns a sender for a client that knows of no entity.
func newEntitySender(table *sim.Entities) *entitySender {
	s := &entitySender{table: table}
	states := new([keptBatches][usualBatch]sentState)
	for i := range s.batches {
		s.batches[i].states = states[i][:0]
	}
	for slot := range table.Slots() {
		if e := table.Latest(slot); e != nil && !e.Removed {
			s.mark(slot)
		}
	}
	return s
}

// mark notes that the client does not have a slot's latest state.
func (s *entitySender) mark(slot int) {
	if missing := slot + 1 - len(s.slots); missing > 0 {
		s.slots = append(s.slots, make([]slotStatus, missing)...)
	}
	status := &s.slots[slot]
	status.version++
	status.outstanding = true
	if !status.queued {
		status.queued = true
		s.queue = append(s.queue, uint16(slot))
	}
}

func (s *entitySender) acknowledge(ack wire.BatchAck) {
	if ack.Received == 0 || int16(s.next-ack.Latest) <= 0 {
		return
	}
	if int16(ack.Latest+1-s.acked) > 0 || s.next-s.acked > keptBatches {
		s.acked = ack.Latest + 1
	}
	for received := ack.Received; received != 0; received &= received - 1 {
		number := ack.Latest - uint16(bits.TrailingZeros64(received))
		batch := &s.batches[number%keptBatches]
		if batch.number != number {
			continue
		}
		for _, sent := range batch.states {
			if status := &s.slots[sent.slot]; status.version == sent.version {
				status.outstanding = false
			}
		}
		batch.states = batch.states[:0]
	}
}

// prune drops the slots that are no longer outstanding from the queue, and returns how many are left.
func (s *entitySender) prune() int {
	kept := 0
	cursor := 0
	for i, slot := range s.queue {
		if i == s.cursor {
			cursor = kept
		}
		status := &s.slots[slot]
		status.queued = status.outstanding
		if status.queued {
			s.queue[kept] = slot
			kept++
		}
	}
	s.queue = s.queue[:kept]
	s.cursor = cursor
	return kept
}

// followTeam marks the entities of which a client sees other fields, if its player has changed teams.
func (s *entitySender) followTeam(team sim.Team, table *sim.Entities) {
	if team == s.team {
		return
	}
	for slot := range table.Slots() {
		if e := table.Latest(slot); e != nil && (e.Team.Allied(s.team) || e.Team.Allied(team)) {
			s.mark(slot)
		}
	}
	s.team = team
}

// noteChanges marks the changes of a frame for each client that may see them, and those that are no longer withheld.
func (d *Dialect) noteChanges(frame *history.Frame) {
	if d.match.Entities == nil {
		return
	}
	for id := range d.live().All() {
		s := d.sent[id].entities
		team := d.match.Player(id).Team
		s.followTeam(team, d.match.Entities)
		for i := range frame.Changes {
			if change := &frame.Changes[i]; change.SeenBy <= change.AccessOf(id, team) {
				s.mark(change.ID.Slot())
			}
		}
		for _, slot := range s.queue {
			if d.match.EntityWithheld(int(slot)).Has(id) {
				s.slots[slot].outstanding = false
			}
		}
	}
	for _, released := range d.match.ReleasedEntities() {
		if d.live().Has(released.To) {
			d.sent[released.To].entities.mark(released.Slot)
		}
	}
}

// writeBatch fills d.batch with the next of a player's outstanding entities, to follow some
// bytes of a sync. It returns how many it wrote, which is at most limit.
func (d *Dialect) writeBatch(s *entitySender, p *match.Player, syncBytes, limit int) (written int) {
	if !d.batch.Begin(s.next, d.match.Now()-s.delay, syncBytes) {
		return 0
	}
	sent := &s.batches[s.next%keptBatches]
	sent.number = s.next
	sent.states = sent.states[:0]
	s.next++
	for ; written < limit; written++ {
		s.cursor %= len(s.queue)
		slot := s.queue[s.cursor]
		e := s.table.Latest(int(slot))
		var fields []sim.Field
		if !e.Removed {
			fields = d.match.Game.FieldsOf(e.Kind)
		}
		access := e.AccessOf(p.Body, p.Team)
		if s.delay > 0 { // its id may have been a player's then
			access = sim.SeenByEveryone
		}
		if !d.batch.Add(e, fields, access) {
			break
		}
		sent.states = append(sent.states, sentState{slot: slot, version: s.slots[slot].version})
		s.cursor++
	}
	return written
}

// sendExtraBatches sends some entities for which a snapshot had no room.
func (d *Dialect) sendExtraBatches(seat *seats.Seat, s *entitySender, left int) {
	for sent := 0; left > 0 && sent < maxExtraBatches; sent++ {
		// The first always goes, since a snapshot may have room for none.
		if sent > 0 && s.next-s.acked >= ackWindow {
			return
		}
		left -= d.writeBatch(s, seat.Player, 0, left)
		d.out = d.batch.AppendDatagram(d.out[:0])
		if !d.sendDatagram(seat) {
			return
		}
	}
}
