package replay

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// File is an open recording, which need not be trusted. One that is still being
// written is read as far as it went when it was opened. Its methods are safe for
// concurrent use, and hold only a few seconds in memory, however long it is.
type File struct {
	Header
	End sim.Tick // the last that it covers
	// CutShort says that the file has no end: its match is still running, or its
	// server was killed, or its disk was full.
	CutShort bool

	path        string
	format      uint16
	decoder     decoder
	source      *io.SectionReader
	closer      io.Closer
	firstChunk  int64 // the offset of its label
	level       func() (*level.Level, error)
	checkpoints func() []checkpoint
}

// Open opens a recording.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, closer: file}
	info, err := file.Stat()
	if err == nil {
		err = f.open(io.NewSectionReader(file, 0, info.Size()))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

// Close closes the file.
func (f *File) Close() error { return f.closer.Close() }

// Duration returns how much of the match the file covers.
func (f *File) Duration() time.Duration { return f.Elapsed(f.End.Time()) }

// Level returns the level that the match was played in.
func (f *File) Level() (*level.Level, error) { return f.level() }

// Chunks yields the recording from the chunk that covers a tick on. An error is the
// last thing that it yields.
func (f *File) Chunks(from sim.Tick) iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		recent := recentFrames{game: &f.Game}
		oldestNeeded := from - sim.Tick(f.Game.TickRate) - recent.span() // by a chunk that ends at from
		for b, err := range f.blocks(f.firstChunk) {
			var c *Chunk
			switch {
			case err != nil:
			case b.kind == endBlock:
				_, err = f.inflate(b, endBlock, 0)
			case b.tick >= oldestNeeded:
				c, err = f.chunk(b)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if c == nil {
				continue
			}
			recent.addChunk(c)
			if c.End >= from && !yield(c, nil) {
				return
			}
		}
	}
}

// Verdicts yields every verdict, in the order of their numbers. An error is the last
// thing that it yields.
func (f *File) Verdicts() iter.Seq2[*verdict.Verdict, error] {
	return func(yield func(*verdict.Verdict, error) bool) {
		for c, err := range f.Chunks(0) {
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range c.Verdicts {
				if !yield(&c.Verdicts[i], nil) {
					return
				}
			}
		}
	}
}

func (f *File) open(source *io.SectionReader) error {
	f.source = source
	format, err := f.readFormat()
	if err != nil {
		return err
	}
	header, baked, err := f.readLabels()
	if err != nil {
		return err
	}
	f.format = format
	f.decoder = newDecoder(format)
	if err := f.readHeader(header, baked); err != nil {
		return err
	}
	f.readStalls()
	f.checkpoints = sync.OnceValue(f.readCheckpoints)
	return nil
}

// readFormat checks the magic, and returns the format that follows it.
func (f *File) readFormat() (uint16, error) {
	var preamble [preambleBytes]byte
	n, err := f.source.ReadAt(preamble[:], 0)
	if err != nil && err != io.EOF {
		return 0, err
	}
	start := string(preamble[:n])
	hasMagic := n > 0 && strings.HasPrefix(magic, start[:min(n, len(magic))]) // as far as the file goes
	mangled := strings.HasPrefix(start, magic[:4]) || strings.HasPrefix(start, "\uFFFDHSR")
	format := binary.LittleEndian.Uint16(preamble[len(magic):])
	switch {
	case !hasMagic && mangled:
		return 0, f.damaged("it was copied or saved as text")
	case !hasMagic:
		return 0, fmt.Errorf("%s: %w", f.path, ErrForeign)
	case format > formatVersion:
		return 0, fmt.Errorf("%s: %w: it has format %d, and this release reads up to %d", f.path, ErrNewer, format, formatVersion)
	case format == 0 && n == preambleBytes:
		return 0, f.damaged("there is no format 0")
	}
	return format, nil
}

// readLabels finds where the file ends, and returns its first two blocks.
func (f *File) readLabels() (header, baked block, err error) {
	var first []block
	for b, err := range f.blocks(int64(preambleBytes)) {
		if err != nil && len(first) < 2 {
			return block{}, block{}, err
		}
		if err != nil { // reading the chunks will report it
			f.CutShort = false
			break
		}
		if len(first) < 2 {
			first = append(first, b)
		}
		f.End = b.tick
		f.CutShort = b.kind != endBlock
	}
	if len(first) < 2 {
		return block{}, block{}, f.damaged("it ends before its game and level do")
	}
	return first[0], first[1], nil
}

func (f *File) readHeader(header, baked block) error {
	payload, err := f.inflate(header, headerBlock, maxChunkBytes)
	if err != nil {
		return err
	}
	var hash level.Hash
	f.Header, hash, err = decodeHeader(f.decoder, payload)
	if err != nil {
		return f.damaged("its header: %s", printable(err.Error()))
	}
	f.firstChunk = baked.next()
	f.level = sync.OnceValues(func() (*level.Level, error) {
		payload, err := f.inflate(baked, levelBlock, level.MaxBakedSize)
		if err != nil {
			return nil, err
		}
		l, err := level.Parse(payload)
		if err != nil || l.Hash() != hash {
			return nil, f.damaged("its level is not the one that was played")
		}
		return l, nil
	})
	return nil
}

// block is a label and where it stands.
type block struct {
	label
	offset int64
}

func (b block) next() int64 { return b.offset + labelBytes + int64(b.size) }

// blocks yields the whole blocks from an offset on.
func (f *File) blocks(offset int64) iter.Seq2[block, error] {
	return func(yield func(block, error) bool) {
		for offset+labelBytes <= f.source.Size() {
			b, err := f.blockAt(offset)
			if err != nil {
				yield(b, err)
				return
			}
			if b.next() > f.source.Size() { // it was cut short
				return
			}
			if !yield(b, nil) || b.kind == endBlock {
				return
			}
			offset = b.next()
		}
	}
}

func (f *File) blockAt(offset int64) (block, error) {
	var raw [labelBytes]byte
	if _, err := f.source.ReadAt(raw[:], offset); err != nil {
		return block{}, err
	}
	label, intact := parseLabel(raw[:])
	if !intact || label.tick < 0 || label.tick > maxTick {
		return block{}, f.damaged("the label at byte %d fails its checksum", offset)
	}
	return block{label, offset}, nil
}

func (f *File) chunk(b block) (*Chunk, error) {
	if b.kind == stallBlock {
		b.kind = chunkBlock
	}
	payload, err := f.inflate(b, chunkBlock, maxChunkBytes)
	if err != nil {
		return nil, err
	}
	c, err := decodeChunk(f.decoder, payload)
	if err != nil {
		return nil, f.damaged("the block at byte %d does not parse", b.offset)
	}
	c.End = b.tick
	return c, f.checkParts(c, b)
}

// inflate returns the payload of a block that must be of a kind, and have at most so many bytes.
func (f *File) inflate(b block, kind uint8, most int64) ([]byte, error) {
	if b.kind != kind || int64(b.size) > 2*most+64 {
		return nil, f.damaged("the block at byte %d does not belong there", b.offset)
	}
	stored := make([]byte, b.size)
	if _, err := f.source.ReadAt(stored, b.offset+labelBytes); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(stored) != b.checksum {
		return nil, f.damaged("the block at byte %d fails its checksum", b.offset)
	}
	payload, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(stored)), most+1))
	if err != nil || int64(len(payload)) > most {
		return nil, f.damaged("the block at byte %d does not inflate to %d bytes or fewer", b.offset, most)
	}
	return payload, nil
}

func (f *File) damaged(format string, args ...any) error {
	return fmt.Errorf("%s: %w: %s", f.path, ErrDamaged, fmt.Sprintf(format, args...))
}
