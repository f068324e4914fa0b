package wire

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	updHeader       = 8    // bytes, the last of which counts the inputs in its low five bits
	ackIsSet        = 0x80 // in that byte
	sectionShot     = 1    // holds one fire request
	sectionBatchAck = 2
)

// AppendUpd appends an upd of at most MaxUpdShots shots. It always fits
// a datagram: the oldest inputs are left out if there are too many, or if they
// differ so wildly from each other that they would not fit.
func AppendUpd(dst []byte, u *Upd) []byte {
	for skip := max(len(u.Inputs)-MaxUpdInputs, 0); ; skip++ {
		out := appendUpd(dst, u, skip)
		if len(out)-len(dst) <= maxDatagram || skip == len(u.Inputs) {
			return out
		}
	}
}

// appendUpd appends u less its first skip inputs.
func appendUpd(dst []byte, u *Upd, skip int) []byte {
	inputs := u.Inputs[skip:]
	dst = append(dst, typeUpd, byte(u.Life), byte(u.Round))
	dst = binary.BigEndian.AppendUint16(dst, uint16(u.First)+uint16(skip))
	dst = binary.BigEndian.AppendUint16(dst, uint16(u.Ack))
	c := coder{buf: append(dst, byte(bit(u.Ack != 0))*ackIsSet|byte(len(inputs)))}
	c.record(func() { c.buf = appendInputs(c.buf, inputs, u.Ack) })
	for i := range u.Shots {
		c.buf = append(c.buf, sectionShot)
		c.record(func() { c.fire(&u.Shots[i]) })
	}
	if u.Batches.Received != 0 {
		c.buf = append(c.buf, sectionBatchAck)
		c.record(func() { c.batchAck(&u.Batches) })
	}
	return c.buf
}

// appendInputs writes the newest first, so that a reader can stop at those that it has.
func appendInputs(dst []byte, inputs []message.Input, ack sim.Tick) []byte {
	w := bitWriter{buf: dst}
	var row inputRow
	base := newestInputBase(ack, len(inputs))
	layout, busy := &newestInputLayout, inputAim
	for i := range slices.Backward(inputs) {
		row.set(&inputs[i], i)
		layout.writeBusy(&w, row[:], base[:], busy)
		base = row
		layout, busy = &inputLayout, 0
	}
	return w.finish()
}

// newestInputBase returns the base of the newest of some inputs. A client's view is near the snapshot that it acknowledges.
func newestInputBase(ack sim.Tick, inputs int) (base inputRow) {
	base.set(&message.Input{View: history.View{From: ack, To: ack + 1}}, inputs-1)
	return base
}

// ParseUpd reads a client's datagram into u, using the memory of its slices
// again. Ticks are taken to be the ones nearest to now.
//
// Most inputs are repeats. Unless it is nil, known says how many in a row the caller
// has, from one on. Those are not read, and u starts after them.
func ParseUpd(u *Upd, datagram []byte, now sim.Tick, known func(sim.Life, sim.Round, message.Seq) int) error {
	switch {
	case len(datagram) > 0 && datagram[0] != typeUpd:
		return ErrUnknown
	case len(datagram) < updHeader:
		return ErrMalformed
	}
	u.Life = sim.Life(datagram[1])
	u.Round = sim.Round(datagram[2])
	u.First = message.Seq(binary.BigEndian.Uint16(datagram[3:]))
	u.Ack = 0
	if datagram[7]&ackIsSet != 0 {
		u.Ack = sim.Unwrap(binary.BigEndian.Uint16(datagram[5:]), now)
	}
	count := int(datagram[7] & MaxUpdInputs)
	skip := 0
	if known != nil {
		skip = min(known(u.Life, u.Round, u.First), count)
	}
	u.First += message.Seq(skip)
	u.Inputs = slices.Grow(u.Inputs[:0], count-skip)[:count-skip]
	u.Shots = u.Shots[:0]
	u.Batches = BatchAck{}

	c := coder{buf: datagram[updHeader:], reading: true}
	r := newBitReader(c.sized())
	row := newestInputBase(u.Ack, count)
	layout, busy := &newestInputLayout, inputAim
	for i := range slices.Backward(u.Inputs) {
		layout.readBusy(&r, row[:], busy)
		layout, busy = &inputLayout, 0
		row.get(&u.Inputs[i], skip+i, now)
	}
	if c.failed || r.failed() {
		return ErrMalformed
	}
	return sections(c.buf, func(tag uint8, payload []byte) error {
		c := coder{buf: payload, reading: true, now: now}
		switch {
		case tag == sectionBatchAck:
			c.batchAck(&u.Batches)
		case tag != sectionShot:
		case len(u.Shots) == MaxUpdShots:
			return ErrMalformed
		default:
			u.Shots = append(u.Shots, message.Fire{})
			c.fire(&u.Shots[len(u.Shots)-1])
		}
		if c.failed {
			return ErrMalformed
		}
		return nil
	})
}
