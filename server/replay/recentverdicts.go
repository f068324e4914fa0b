package replay

import (
	"iter"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/message"
)

// verdictsInBlock is how many recent verdicts are coded together, and so name each of their players once.
const verdictsInBlock = 32

// RecentVerdicts keeps a room's latest verdicts in memory, coded as in a recording, which takes a sixth of the space.
// It belongs to one goroutine.
type RecentVerdicts struct {
	limit  int
	added  int
	blocks [][]byte // a ring
	writer codec    // of the newest block, whose bytes get their own memory once it is full
	state  verdictCodec
}

// NewRecentVerdicts returns room for some verdicts of a game. One more pushes out the oldest.
func NewRecentVerdicts(game *message.Game, limit int) *RecentVerdicts {
	blocks := (limit + verdictsInBlock - 1) / verdictsInBlock
	return &RecentVerdicts{limit: limit, blocks: make([][]byte, max(blocks, 1)), state: verdictCodec{game: game}}
}

// Add keeps a copy of a verdict.
func (r *RecentVerdicts) Add(v *verdict.Verdict) {
	r.state.verdict(&r.writer, v)
	r.added++
	if r.added%verdictsInBlock != 0 {
		return
	}
	block := &r.blocks[(r.added/verdictsInBlock-1)%len(r.blocks)]
	if size := len(r.writer.bytes); size > cap(*block) {
		*block = make([]byte, 0, size+size/8) // so that the next ones in its place seldom need more
	}
	*block = append((*block)[:0], r.writer.bytes...)
	r.writer.bytes = r.writer.bytes[:0]
	r.state.reset()
}

// Backward yields the verdicts, the newest first. They are the caller's to keep.
func (r *RecentVerdicts) Backward() iter.Seq[*verdict.Verdict] {
	return func(yield func(*verdict.Verdict) bool) {
		reader := &verdictCodec{game: r.state.game}
		var block []verdict.Verdict
		for i := r.added - 1; i >= max(r.added-r.limit, 0); i-- {
			if block == nil || i%verdictsInBlock == verdictsInBlock-1 {
				block = r.readUpTo(i, reader)
			}
			if !yield(&block[i%verdictsInBlock]) {
				return
			}
		}
	}
}

// readUpTo returns the verdicts of a block up to one, which is counted from the first that was ever added.
func (r *RecentVerdicts) readUpTo(last int, reader *verdictCodec) []verdict.Verdict {
	c := &codec{bytes: r.writer.bytes, reading: true, trusting: true}
	if block := last / verdictsInBlock; block < r.added/verdictsInBlock {
		c.bytes = r.blocks[block%len(r.blocks)]
	}
	reader.reset()
	verdicts := make([]verdict.Verdict, last%verdictsInBlock+1)
	for i := range verdicts {
		reader.verdict(c, &verdicts[i])
	}
	return verdicts
}
