package wire

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// rowCache has the body rows of one tick as they are written against each baseline, so
// that a row is coded once for all the receivers who share that.
type rowCache struct {
	tick      sim.Tick
	baselines []baselineRows
	bits      bitWriter // of all rows, each from the start of a byte
}

type baselineRows struct {
	age, gap  int32
	seen      sim.BodySet // the bodies that are unchanged, or else have their rows
	unchanged sim.BodySet // as in the baseline
	rows      [sim.MaxBodies]codedRow
}

// codedRow is where a body's mark and row are in the cache.
type codedRow struct{ start, bits int32 }

// encodeMissing makes sure that rows has seen the bodies in the word k of a set.
func (c *rowCache) encodeMissing(rows *baselineRows, k int, bodies uint64, s *Snapshot, base *baseline) {
	w := &c.bits
	for id := range ids(k, bodies&^rows.seen[k]) {
		if base.age != 0 && s.Samples[id] == base.Samples[id] {
			rows.unchanged.Put(id, true)
			continue
		}
		start := len(w.buf)
		writeBody(w, id, s, base)
		rows.rows[id] = codedRow{int32(start), int32(8*(len(w.buf)-start) + w.count)}
		w.finish()
	}
	rows.seen[k] |= bodies
}

// against returns the rows of a tick against a baseline.
func (c *rowCache) against(tick sim.Tick, base *baseline) *baselineRows {
	if tick != c.tick {
		c.tick = tick
		c.baselines = c.baselines[:0]
		c.bits.buf = c.bits.buf[:0]
	}
	for i := range c.baselines {
		if rows := &c.baselines[i]; rows.age == base.age && rows.gap == base.gap {
			return rows
		}
	}
	c.baselines = slices.Grow(c.baselines, 1)[:len(c.baselines)+1]
	rows := &c.baselines[len(c.baselines)-1]
	rows.age = base.age
	rows.gap = base.gap
	rows.seen = sim.BodySet{}
	rows.unchanged = sim.BodySet{}
	return rows
}

// copy writes a coded row. It reads whole words, for which a bitWriter's buffer has the capacity.
func (c *rowCache) copy(w *bitWriter, row codedRow) {
	for at, left := row.start, int(row.bits); left > 0; at, left = at+wordBits/8, left-wordBits {
		n := min(left, wordBits)
		w.write(binary.BigEndian.Uint64(c.bits.buf[at:at+8])>>(-n&63), n)
	}
}
