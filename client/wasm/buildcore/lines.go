package main

import (
	"bytes"
	"encoding/binary"
)

// The layout of the Go runtime's table of functions, which package debug/gosym reads too. Its magic number changes with it.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08" // since Go 1.20; then the sizes of an instruction and a pointer

	// Offsets in the table's header.
	functionCountAt = 8
	pcTablesAt      = 56
	functionsAt     = 64
	headerSize      = 72

	// Offsets in a function's record. All but the count hold the offset of a table by program counter, or 0 for none.
	stackPointersAt = 16
	filesAt         = 20
	linesAt         = 24
	pcDataCountAt   = 28
	pcDataAt        = 44
)

// dropLines clears each function's tables of files and lines in a program's initial memory, as a C linker strips
// debug information. The runtime reads them only to print a stack trace, which then has functions' names alone.
// It changes nothing, and returns false, unless it finds the layout that it knows.
func dropLines(memory []byte) bool {
	magicAt := bytes.Index(memory, []byte(tableMagic))
	if magicAt < 0 || magicAt != bytes.LastIndex(memory, []byte(tableMagic)) {
		return false
	}
	table := memory[magicAt:]
	if len(table) < headerSize {
		return false
	}
	start := word(table, pcTablesAt)
	end := word(table, functionsAt)
	if start > end || end > len(table) {
		return false
	}
	pcTables := table[start:end]
	records, ok := functionRecords(table[end:], word(table, functionCountAt))
	if !ok {
		return false
	}

	// The linker stores equal tables once, so a table of lines may serve another purpose too.
	kept := make([]byte, len(pcTables))
	for _, record := range records {
		ok = ok && copyPCTable(kept, pcTables, word(record, stackPointersAt))
		for at := pcDataAt; at < len(record); at += 4 {
			ok = ok && copyPCTable(kept, pcTables, word(record, at))
		}
	}
	if !ok {
		return false
	}
	copy(pcTables, kept)
	for _, record := range records {
		binary.LittleEndian.PutUint32(record[filesAt:], 0)
		binary.LittleEndian.PutUint32(record[linesAt:], 0)
	}
	return true
}

// functionRecords returns each function's record, up to the end of its pcdata. They follow an index of entry points and offsets.
func functionRecords(functions []byte, count int) (records [][]byte, ok bool) {
	if 8*count > len(functions) {
		return nil, false
	}
	for i := range count {
		start := word(functions, 8*i+4)
		if start+pcDataAt > len(functions) {
			return nil, false
		}
		end := start + pcDataAt + 4*word(functions, start+pcDataCountAt)
		if end > len(functions) {
			return nil, false
		}
		records = append(records, functions[start:end])
	}
	return records, true
}

// copyPCTable copies the table at an offset: pairs of a change of value and a change of the
// program counter, until a later change of value is 0.
func copyPCTable(dst, src []byte, offset int) (ok bool) {
	if offset == 0 {
		return true
	}
	end := offset
	for numbers := 0; end < len(src); numbers++ {
		number, size := binary.Uvarint(src[end:])
		if size <= 0 {
			return false
		}
		end += size
		if number == 0 && numbers > 0 && numbers%2 == 0 {
			copy(dst[offset:], src[offset:end])
			return true
		}
	}
	return false
}

// word reads 32 bits, which for a field of 64 are all that a module's memory can need.
func word(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
