package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// blockWriter deflates blocks into a file, each in one write.
type blockWriter struct {
	to        io.Writer
	deflaters *sync.Pool // of *flate.Writer, which take most of a megabyte each
	block     bytes.Buffer
}

// begin writes all that comes before the chunks.
func (w *blockWriter) begin(h *Header, l *level.Level) error {
	w.block.Write(binary.LittleEndian.AppendUint16([]byte(magic), formatVersion))
	w.add(headerBlock, h.Start, encodeHeader(h, l.Hash()))
	w.add(levelBlock, h.Start, l.Bake())
	err := w.flush()
	w.block = bytes.Buffer{} // a level is far larger than a chunk
	return err
}

func (w *blockWriter) chunk(b *chunkBuffer) error {
	var pieces [][]byte
	for _, s := range b.sections() {
		pieces = append(pieces, binary.AppendUvarint(nil, uint64(s.items)), s.bytes)
	}
	kind := uint8(chunkBlock)
	if b.stalled {
		kind = stallBlock
	}
	w.add(kind, b.end, pieces...)
	return w.flush()
}

func (w *blockWriter) end(tick sim.Tick) error {
	w.add(endBlock, tick)
	return w.flush()
}

func (w *blockWriter) add(kind uint8, tick sim.Tick, pieces ...[]byte) {
	start := w.block.Len()
	w.block.Write(make([]byte, labelBytes))
	deflater, _ := w.deflaters.Get().(*flate.Writer)
	if deflater == nil {
		deflater, _ = flate.NewWriter(nil, flate.DefaultCompression) // it fails only for a bad level
	}
	defer w.deflaters.Put(deflater)

	// Nothing fails in writing to a buffer. A flush gives each long piece codes of its own.
	deflater.Reset(&w.block)
	for _, piece := range pieces {
		_, _ = deflater.Write(piece)
		if len(piece) > 256 {
			_ = deflater.Flush()
		}
	}
	_ = deflater.Close()
	block := w.block.Bytes()[start:]
	payload := block[labelBytes:]
	label{kind: kind, tick: tick, size: uint32(len(payload)), checksum: crc32.ChecksumIEEE(payload)}.put(block)
}

func (w *blockWriter) flush() error {
	defer w.block.Reset()
	_, err := w.to.Write(w.block.Bytes())
	return err
}
