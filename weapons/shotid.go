package weapons

import "github.com/hindsight/hindsight/sim"

// ShotID numbers a client's fire requests from 1, through all its lives. It wraps.
type ShotID uint16

// After reports whether id was issued later than other.
func (id ShotID) After(other ShotID) bool { return sim.Unwrap(id, int64(other)) > int64(other) }
