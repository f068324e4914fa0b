package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The parts of WebAssembly's binary format that a data section needs.
const (
	header           = "\x00asm\x01\x00\x00\x00"
	dataSection      = 11
	dataCountSection = 12
	activeSegment    = 0 // which fills the first memory at the start
	i32Const         = 0x41
	endOfExpression  = 0x0b
)

var errModule = errors.New("the module is not laid out as Go's linker was known to do it")

// segment is some bytes of a module's initial memory.
type segment struct {
	address int
	data    []byte
}

// joinDataSegments returns a module with its initial memory in one segment, which edit may change first.
//
// Go's linker begins a new segment after each short run of zeros. The runtime's table of functions
// alone makes 16 for each function, and each has an address of its own, which gzip cannot shorten.
// The zeros between them cost it next to nothing.
func joinDataSegments(module []byte, edit func(memory []byte)) ([]byte, error) {
	rest, ok := bytes.CutPrefix(module, []byte(header))
	if !ok {
		return nil, errModule
	}
	joined := []byte(header)
	for r := (reader{rest: rest}); len(r.rest) > 0; {
		id := r.number()
		section := r.sized()
		if r.failed || id == dataCountSection {
			return nil, errModule
		}
		if id == dataSection {
			segments, err := readSegments(section)
			if err != nil {
				return nil, err
			}
			memory := join(segments)
			edit(memory.data)
			section = dataSectionOf(memory)
		}
		joined = appendSized(append(joined, byte(id)), section)
	}
	return joined, nil
}

func readSegments(section []byte) (segments []segment, err error) {
	r := reader{rest: section}
	for range r.number() {
		r.expect(activeSegment)
		r.expect(i32Const)
		address := r.number() // signed, but the same as unsigned unless it is negative
		r.expect(endOfExpression)
		segments = append(segments, segment{address, r.sized()})
		if r.failed {
			return nil, errModule
		}
	}
	if len(segments) == 0 || len(r.rest) > 0 {
		return nil, errModule
	}
	return segments, nil
}

// join fills the gaps with zeros, as a new memory has there.
func join(segments []segment) segment {
	start := slices.MinFunc(segments, func(a, b segment) int { return a.address - b.address }).address
	end := start
	for _, s := range segments {
		end = max(end, s.address+len(s.data))
	}
	data := make([]byte, end-start)
	for _, s := range segments {
		copy(data[s.address-start:], s.data)
	}
	return segment{start, data}
}

func dataSectionOf(s segment) []byte {
	const count, signBit, more = 1, 0x40, 0x80

	section := binary.AppendUvarint([]byte{count, activeSegment, i32Const}, uint64(s.address))
	if last := &section[len(section)-1]; *last&signBit != 0 {
		*last |= more
		section = append(section, 0)
	}
	return appendSized(append(section, endOfExpression), s.data)
}

func appendSized(dst, data []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(data))), data...)
}

// reader reads a module front to back. Once it has failed, it has nothing left.
type reader struct {
	rest   []byte
	failed bool
}

// number reads an unsigned LEB128.
func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > math.MaxInt32 {
		*r = reader{failed: true}
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

func (r *reader) expect(want int) {
	if r.number() != want {
		*r = reader{failed: true}
	}
}

// sized reads a length and that many bytes.
func (r *reader) sized() []byte {
	size := r.number()
	if size > len(r.rest) {
		*r = reader{failed: true}
		return nil
	}
	data := r.rest[:size]
	r.rest = r.rest[size:]
	return data
}
