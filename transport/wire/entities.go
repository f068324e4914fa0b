package wire

import (
	"encoding/binary"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Entities travel in numbered batches of whole states. One batch rides in each sync that has
// changes to tell, and more may follow in datagrams of their own. A client acknowledges batches
// by number, and the server repeats a state until a batch that had it is acknowledged.

const (
	// sectionEntities is the section of a sync that holds a batch.
	sectionEntities = 1
	// sectionOverhead is the most bytes of a section's tag and length.
	sectionOverhead = 3
	// batchHeader is the bytes of a batch's number and tick.
	batchHeader = 2 + 6
	// maxEntityBytes is the most that one state takes, with the bits that end a batch.
	maxEntityBytes = 160
)

// BatchAck says which batches a client has received.
type BatchAck struct {
	Latest   uint16
	Received uint64 // bit n is set if it has the batch n before Latest
}

// Add notes a batch that has arrived.
func (a *BatchAck) Add(number uint16) {
	switch ahead := int16(number - a.Latest); {
	case a.Received == 0:
		*a = BatchAck{Latest: number, Received: 1}
	case ahead > 0:
		*a = BatchAck{Latest: number, Received: a.Received<<ahead | 1}
	default:
		a.Received |= 1 << uint16(-ahead)
	}
}

func (c *coder) batchAck(a *BatchAck) {
	u16(c, &a.Latest)
	older, newer := uint32(a.Received>>32), uint32(a.Received)
	u32(c, &older)
	u32(c, &newer)
	if c.reading {
		a.Received = uint64(older)<<32 | uint64(newer)
	}
}

// BatchWriter writes one batch after another. The zero value is ready to use.
type BatchWriter struct {
	w     bitWriter
	tick  sim.Tick
	limit int
}

// Begin starts a batch of the states at a tick, to follow some bytes of a sync, or with 0 to go by itself.
// It reports false if there is no room for one.
func (b *BatchWriter) Begin(number uint16, tick sim.Tick, syncBytes int) bool {
	b.w = bitWriter{buf: b.w.buf[:0]}
	b.w.write(uint64(number), 16)
	b.w.write(uint64(tick)%(1<<48), 48)
	b.tick = tick
	b.limit = maxDatagram - sectionOverhead - syncBytes
	return b.limit >= batchHeader+maxEntityBytes
}

// Add writes an entity, with those of its fields that a receiver's access shows. It reports
// false, and writes nothing, if the batch is full.
func (b *BatchWriter) Add(e *sim.Entity, fields []sim.Field, access sim.Audience) bool {
	before := b.w
	b.w.flag(true)
	writeEntity(&b.w, e, fields, access, b.tick)
	if len(b.w.buf)+2 > b.limit { // a byte that is begun, and one for the end
		before.buf = b.w.buf[:len(before.buf)] // which may have grown, and then need not again
		b.w = before
		return false
	}
	return true
}

// AppendSection ends the batch, and appends it to a sync.
func (b *BatchWriter) AppendSection(sync []byte) []byte {
	batch := b.finish()
	sync = binary.AppendUvarint(append(sync, sectionEntities), uint64(len(batch)))
	return append(sync, batch...)
}

// AppendDatagram ends the batch, and appends it as a datagram of its own.
func (b *BatchWriter) AppendDatagram(dst []byte) []byte {
	return append(append(dst, typeEntities), b.finish()...)
}

func (b *BatchWriter) finish() []byte {
	b.w.flag(false)
	return b.w.finish()
}

// BatchOf returns the batch in a datagram of its own.
func BatchOf(datagram []byte) (batch []byte, ok bool) {
	if len(datagram) == 0 || datagram[0] != typeEntities {
		return nil, false
	}
	return datagram[1:], true
}

// Batch is some entities as they were at a tick.
type Batch struct {
	Number   uint16
	Tick     sim.Tick
	Entities []ReceivedEntity
}

// ReceivedEntity is an entity whose fields are zero, unless its receiver's access shows them.
type ReceivedEntity struct {
	sim.Entity
	Access sim.Audience
}

// ParseEntities reads a batch into b, using the memory of its slice again. parts is how many the level has.
func ParseEntities(b *Batch, payload []byte, game *message.Game, parts int) error {
	r := newBitReader(payload)
	b.Number = uint16(r.read(16))
	b.Tick = sim.Tick(r.read(48))
	b.Entities = b.Entities[:0]
	for r.flag() && !r.failed() {
		var e ReceivedEntity
		if !e.read(&r, game, b.Tick, parts) {
			return ErrMalformed
		}
		b.Entities = append(b.Entities, e)
	}
	if r.failed() {
		return ErrMalformed
	}
	return nil
}
