package replay

import (
	"slices"
	"sort"

	"github.com/hindsight/hindsight/sim"
)

// A file has each entity once, and then only its changes. So that a seek need not read
// all of those, the reader keeps checkpoints in memory.

// checkpointEvery is how many chunks lie between two checkpoints.
const checkpointEvery = 8

// checkpoint is the entities as the chunks before some block leave them.
type checkpoint struct {
	offset int64         // of that block
	tick   sim.Tick      // no state begins after it
	states []*sim.Entity // by slot, with nil for none; checkpoints share what has not changed
}

// Entities returns a table that has every entity, with all its fields, as it was at each tick from
// first to last. It is nil if the game has no entities. If the file is damaged before last, the
// error says so. The first call reads the file through, and keeps a checkpoint for each few seconds.
func (f *File) Entities(first, last sim.Tick) (*sim.Entities, error) {
	if !f.Game.HasEntities() {
		return nil, nil
	}
	l, err := f.Level()
	if err != nil {
		return nil, err
	}
	table := sim.NewEntities(f.Game.Entities, l, max(last-first, 0)+1)
	checkpoints := f.checkpoints()
	later := sort.Search(len(checkpoints), func(i int) bool { return checkpoints[i].tick > first })
	start := &checkpoints[max(later-1, 0)]
	for _, e := range start.states {
		if e != nil {
			table.Put(e)
		}
	}
	for b, err := range f.blocks(start.offset) {
		if err != nil {
			return nil, err
		}
		if b.kind == endBlock {
			break
		}
		c, err := f.chunk(b)
		if err != nil {
			return nil, err
		}
		for i := range c.Entities {
			if c.Entities[i].Since <= last {
				table.Put(&c.Entities[i])
			}
		}
		// The changes of a tick come before the first frame that is not earlier.
		if len(c.Frames) > 0 && c.Frames[len(c.Frames)-1].Tick >= last {
			break
		}
	}
	return table, nil
}

// readCheckpoints reads the file up to any damage. The first checkpoint is before its first chunk.
func (f *File) readCheckpoints() []checkpoint {
	checkpoints := []checkpoint{{offset: f.firstChunk}}
	next := checkpoint{}
	shared := false // next.states is a checkpoint's too
	chunks := 0
	for b, err := range f.blocks(f.firstChunk) {
		if err != nil || b.kind == endBlock {
			break
		}
		c, err := f.chunk(b)
		if err != nil {
			break
		}
		if shared && len(c.Entities) > 0 {
			next.states = slices.Clone(next.states)
			shared = false
		}
		next.apply(c)
		chunks++
		if chunks%checkpointEvery == 0 {
			next.offset = b.next()
			checkpoints = append(checkpoints, next)
			shared = true
		}
	}
	return checkpoints
}

// apply brings a checkpoint to the end of the next chunk.
func (cp *checkpoint) apply(c *Chunk) {
	cp.tick = max(cp.tick, c.End)
	for _, e := range c.Entities {
		slot := e.ID.Slot()
		if missing := slot + 1 - len(cp.states); missing > 0 {
			cp.states = append(cp.states, make([]*sim.Entity, missing)...)
		}
		cp.states[slot] = &e // a copy, which does not keep the chunk in memory
		cp.tick = max(cp.tick, e.Since)
	}
}

// checkParts returns an error if an entity of a block's chunk has a shape that the level lacks.
func (f *File) checkParts(c *Chunk, b block) error {
	highest := highestPart(c.Entities)
	for i := range c.Verdicts {
		highest = max(highest, highestPart(c.Verdicts[i].Entities))
	}
	if highest == 0 {
		return nil
	}
	l, err := f.Level()
	if err == nil && highest > len(l.Parts()) {
		return f.damaged("the block at byte %d names a part that the level lacks", b.offset)
	}
	return err
}

func highestPart(states []sim.Entity) (highest int) {
	for i := range states {
		highest = max(highest, int(states[i].Part))
	}
	return highest
}
