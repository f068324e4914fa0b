// Package replay writes each match of a room to a file, and reads such files.
//
// A recording holds what happened: the game, the level, every published pose, each change
// to an entity, the events and the verdicts. Nothing is simulated to read it, so it needs none of the
// game's code, and every later release opens it. docs/recordings.md has the format.
package replay

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// formatVersion is the format that this release writes. It reads this one and all before it.
const formatVersion = 2

// Why a file cannot be read. The errors of this package wrap them.
var (
	ErrForeign = errors.New("not a Hindsight recording")
	ErrNewer   = errors.New("recorded by a later release")
	ErrDamaged = errors.New("the recording is damaged")
)

// Header says what a recording is of.
type Header struct {
	Room     string
	Started  time.Time // by the server's clock
	Start    sim.Tick  // the room's tick then
	Revision int       // of the simulation that judged it; see [sim.Revision]
	Legacy   bool      // the room spoke the JSON dialect
	Game     message.Game
	// Thresholds are those by which its poses were published. Format 1 does not have them.
	Thresholds room.Thresholds

	stalls []stall
}

// A file is the magic, the version in two bytes, and then blocks.
const (
	magic         = "\x89HSR\r\n\x1a\n" // a transfer that mangles text breaks this first
	preambleBytes = len(magic) + 2
	extension     = ".hsr"
	labelBytes    = 21
)

// The kinds of block, in the order in which a file has them.
const (
	headerBlock = iota + 1
	levelBlock
	chunkBlock // any number
	endBlock   // missing from a file that was cut short
	stallBlock // in place of a chunkBlock, if the chunk has a [message.Stall]
)

// Bounds on a chunk. A writer that nears one starts the next chunk.
const (
	maxChunkBytes  = 2 << 20 // inflated
	maxChunkFrames = 512
	maxChunkItems  = 1024 // events, and verdicts
	maxChunkStates = 8192 // of entities
)

// The most bytes of an event, as on the wire, and of a name or an id, which is cut to fit.
const (
	maxEvent = 1<<16 - 1
	maxText  = 256
)

// maxTick is beyond any room's, and leaves room to turn a tick into a time.
const maxTick sim.Tick = 1 << 48

// label comes before each block's deflated payload. It has a checksum of its own, so
// that a damaged size is not taken for a file that was cut short.
type label struct {
	kind     uint8
	tick     sim.Tick // the last that the block covers
	size     uint32
	checksum uint32 // of the payload as stored
}

func (l label) put(dst []byte) {
	dst[0] = l.kind
	binary.LittleEndian.PutUint64(dst[1:], uint64(l.tick))
	binary.LittleEndian.PutUint32(dst[9:], l.size)
	binary.LittleEndian.PutUint32(dst[13:], l.checksum)
	binary.LittleEndian.PutUint32(dst[17:], crc32.ChecksumIEEE(dst[:17]))
}

func parseLabel(src []byte) (l label, intact bool) {
	l = label{
		kind:     src[0],
		tick:     sim.Tick(binary.LittleEndian.Uint64(src[1:])),
		size:     binary.LittleEndian.Uint32(src[9:]),
		checksum: binary.LittleEndian.Uint32(src[13:]),
	}
	return l, binary.LittleEndian.Uint32(src[17:]) == crc32.ChecksumIEEE(src[:17])
}
