package weapons

import (
	"github.com/hindsight/hindsight/sim"
)

// shotWindow is how many of the latest ids a ShotFilter remembers.
const shotWindow = 256

// ShotFilter lets each ShotID through once, however often and in whatever order
// it arrives. The zero value is ready to use.
type ShotFilter struct {
	newest int64
	passed [shotWindow]uint32 // the lap of the last id to pass in each slot
}

// First reports whether id is new, and remembers it. One that is too far behind
// to tell is not new.
func (f *ShotFilter) First(id ShotID) bool {
	if f.newest == 0 {
		f.newest = 1<<16 + int64(id) // a wrap in, so that no id unwraps to an empty slot's 0
	}
	shot := sim.Unwrap(id, f.newest)
	if shot <= f.newest-shotWindow || f.Has(id) {
		return false
	}
	f.passed[id%shotWindow] = lapOf(shot)
	f.newest = max(f.newest, shot)
	return true
}

// Has reports whether id is one of the latest to have passed.
func (f *ShotFilter) Has(id ShotID) bool {
	return f.newest != 0 && f.passed[id%shotWindow] == lapOf(sim.Unwrap(id, f.newest))
}

// lapOf returns how many whole windows come before an unwrapped id.
func lapOf(shot int64) uint32 { return uint32(shot / shotWindow) }
