package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// sectionShot is the section of an upd that holds one fire request.
const sectionShot = 1

// AppendUpd appends an upd of at most message.MaxUpdShots shots. It always fits
// a datagram: the oldest inputs are left out if there are too many, or if they
// differ so wildly from each other that they would not fit.
func AppendUpd(dst []byte, u *message.Upd) []byte {
	for skip := max(len(u.Inputs)-message.MaxUpdInputs, 0); ; skip++ {
		out := appendUpd(dst, u, skip)
		if len(out)-len(dst) <= maxDatagram || skip == len(u.Inputs) {
			return out
		}
	}
}

// appendUpd appends u less its first skip inputs.
func appendUpd(dst []byte, u *message.Upd, skip int) []byte {
	inputs := u.Inputs[skip:]
	w := bitWriter{buf: append(dst, typeUpd, byte(u.Life), byte(u.Round))}
	w.write(uint64(u.First+message.Seq(skip)), 16)
	w.write(uint64(u.Ack), 16)
	w.flag(u.Ack != 0)
	w.write(uint64(len(inputs)), 5)
	var base inputRow
	for i := range inputs {
		row := toInputRow(&inputs[i], i)
		inputLayout.write(&w, row[:], base[:])
		base = row
	}
	c := coder{buf: w.finish()}
	for i := range u.Shots {
		c.buf = append(c.buf, sectionShot)
		c.record(func() { c.fire(&u.Shots[i]) })
	}
	return c.buf
}

// ParseUpd reads a client's datagram into u, using the memory of its slices
// again. Ticks are taken to be the ones nearest to now.
func ParseUpd(u *message.Upd, datagram []byte, now sim.Tick) error {
	if len(datagram) == 0 {
		return ErrMalformed
	}
	if datagram[0] != typeUpd {
		return ErrUnknown
	}
	r := bitReader{buf: datagram[1:]}
	u.Life, u.Round, u.First = sim.Life(r.read(8)), sim.Round(r.read(8)), message.Seq(r.read(16))
	if u.Ack = sim.Unwrap(uint16(r.read(16)), now); !r.flag() {
		u.Ack = 0
	}
	u.Inputs, u.Shots = u.Inputs[:0], u.Shots[:0]
	var row inputRow
	for i := range int(r.read(5)) {
		inputLayout.read(&r, row[:])
		u.Inputs = append(u.Inputs, row.input(i, now))
	}
	if r.failed {
		return ErrMalformed
	}
	return sections(r.buf, func(tag uint8, payload []byte) error {
		if tag != sectionShot {
			return nil
		}
		var shot message.Fire
		c := coder{buf: payload, reading: true, now: now}
		if c.fire(&shot); c.failed || len(u.Shots) == message.MaxUpdShots {
			return ErrMalformed
		}
		u.Shots = append(u.Shots, shot)
		return nil
	})
}
