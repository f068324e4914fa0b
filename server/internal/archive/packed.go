package archive

import (
	"encoding/binary"
	"math/bits"
	"sort"

	"github.com/hindsight/hindsight/sim"
)

// keyEvery is how many rows share a key row, which is the first of them.
const keyEvery = 16

// MaxFields is the most fields that a body has in [PackedRows], so that their size fits a byte.
const MaxFields = 24

// PackedRows keeps some integer fields of each body for each of the latest published ticks, in a fraction of the
// memory of [Rows]. Each row is a delta against its key row, so to read any body of any row takes two steps.
//
// A row has its ids, and then for each body its size in bytes, a mask of the fields that differ, and their
// differences. All but the size are varints. A key row, and a body that the key row lacks, differ from zero.
type PackedRows struct {
	count int // of the rows that can be read
	log   Log[sim.Tick]
	added int

	key     []int64 // the fields of the newest key row, by id
	fields  []int64 // of the body in hand
	encoded []byte
}

// NewPackedRows is as [NewRows], for bodies of up to [MaxFields] fields. Those that change most often should come first.
func NewPackedRows(span, every sim.Tick, fields int) PackedRows {
	count := int(span/every + 2)
	return PackedRows{count: count, log: NewLog[sim.Tick](count+keyEvery, 0), fields: make([]int64, fields)}
}

// Add keeps the row of a tick that is later than any before. fill sets all the fields of a body.
func (r *PackedRows) Add(tick sim.Tick, ids sim.BodySet, fill func(id sim.BodyID, fields []int64)) {
	width := len(r.fields)
	if extra := ids.End()*width - len(r.key); extra > 0 {
		r.key = append(r.key, make([]int64, extra)...)
	}
	isKey := r.added%keyEvery == 0
	if isKey {
		clear(r.key)
	}
	row := r.encoded[:0]
	for _, word := range ids {
		row = binary.AppendUvarint(row, word)
	}
	for id := range ids.All() {
		fill(id, r.fields)
		key := r.key[int(id)*width:][:width]
		row = appendDelta(row, r.fields, key)
		if isKey {
			copy(key, r.fields)
		}
	}
	r.encoded = row
	if r.log.Len() == r.count+keyEvery {
		r.log.Pop()
	}
	r.log.Reserve(len(row))
	r.log.Add(tick, row)
	r.added++
}

// IDs returns the bodies that a tick's row has. ok is false if it is not kept.
func (r *PackedRows) IDs(tick sim.Tick) (ids sim.BodySet, ok bool) {
	i, ok := r.find(tick)
	if !ok {
		return ids, false
	}
	return r.reader(i).ids, true
}

// Read calls use with the fields of each wanted body that a tick's row has. They are valid during that call.
func (r *PackedRows) Read(tick sim.Tick, wanted sim.BodySet, use func(id sim.BodyID, fields []int64)) {
	i, ok := r.find(tick)
	if !ok {
		return
	}
	sinceKey := (r.added - r.log.Len() + i) % keyEvery
	row := r.reader(i)
	key := r.reader(i - sinceKey)
	for id := range row.ids.And(wanted).All() {
		clear(r.fields)
		if sinceKey > 0 && key.ids.Has(id) {
			addDelta(r.fields, key.skipTo(id))
		}
		addDelta(r.fields, row.skipTo(id))
		use(id, r.fields)
	}
}

// find returns where the log has a tick's row. It leaves out the oldest, which are there for their key row.
func (r *PackedRows) find(tick sim.Tick) (index int, ok bool) {
	oldest := max(r.log.Len()-r.count, 0)
	i, ok := sort.Find(r.log.Len()-oldest, func(i int) int {
		kept, _ := r.log.At(oldest + i)
		return int(tick - *kept)
	})
	return oldest + i, ok
}

// rowReader goes through the bodies of a row, in the order of their ids.
type rowReader struct {
	ids    sim.BodySet
	bodies []byte
	passed int // how many bodies came before those
}

func (r *PackedRows) reader(index int) (row rowReader) {
	_, row.bodies = r.log.At(index)
	for i := range row.ids {
		word, size := binary.Uvarint(row.bodies)
		row.ids[i] = word
		row.bodies = row.bodies[size:]
	}
	return row
}

// skipTo returns the delta of a body that the row has, and that it has not passed.
func (r *rowReader) skipTo(id sim.BodyID) []byte {
	before := bits.OnesCount64(r.ids[id/64] & (1<<(id%64) - 1))
	for _, word := range r.ids[:id/64] {
		before += bits.OnesCount64(word)
	}
	for ; r.passed < before; r.passed++ {
		r.bodies = r.bodies[1+int(r.bodies[0]):]
	}
	return r.bodies[1:]
}

func appendDelta(row []byte, fields, base []int64) []byte {
	var mask uint64
	for i, field := range fields {
		if field != base[i] {
			mask |= 1 << i
		}
	}
	start := len(row)
	row = binary.AppendUvarint(append(row, 0), mask)
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros64(mask)
		row = binary.AppendVarint(row, fields[i]-base[i])
	}
	row[start] = byte(len(row) - start - 1)
	return row
}

func addDelta(fields []int64, delta []byte) {
	mask, read := binary.Uvarint(delta)
	for ; mask != 0; mask &= mask - 1 {
		difference, size := binary.Varint(delta[read:])
		fields[bits.TrailingZeros64(mask)] += difference
		read += size
	}
}
