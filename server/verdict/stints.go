package verdict

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// maxEndedStints is how many a StintLog holds. One more pushes out the oldest.
const maxEndedStints = 1024

// EndedStint is a body as it last stood before its stint ended.
type EndedStint struct {
	StintEnd
	Player Player
	Body   history.Body
	Moved  geom.Vec3 // in a tick, lately
}

// StintLog has the stints that ended while a projectile that is still in the air may have
// been on its way. A game without projectiles keeps none.
type StintLog struct {
	ended []EndedStint
	span  sim.Tick
}

// NewStintLog returns an empty log for a game.
func NewStintLog(game *message.Game) *StintLog {
	var longest time.Duration
	for i := range game.Weapons {
		if spec := &game.Weapons[i]; !spec.Hitscan() {
			longest = max(longest, spec.Projectile.Lifetime)
		}
	}
	if longest == 0 {
		return &StintLog{}
	}
	return &StintLog{
		ended: make([]EndedStint, 0, 16),
		span:  game.TickRate.Ticks(longest+game.MaxRewind+time.Second) + game.MaxSpan(),
	}
}

// Span returns for how long each stint is kept. It is 0 if none is.
func (l *StintLog) Span() sim.Tick { return l.span }

// Ended returns the stints, the oldest first.
func (l *StintLog) Ended() []EndedStint { return l.ended }

// Add keeps a stint that has just ended, and forgets those that are too old.
func (l *StintLog) Add(end EndedStint) {
	stale := max(len(l.ended)+1-maxEndedStints, 0)
	for stale < len(l.ended) && l.ended[stale].Time < end.Time-l.span.Time() {
		stale++
	}
	l.ended = append(slices.Delete(l.ended, 0, stale), end)
}

// Find returns the end of a stint, or nil.
func (l *StintLog) Find(id sim.BodyID, stint sim.Stint) *EndedStint {
	for i := range slices.Backward(l.ended) {
		if end := &l.ended[i]; end.Body.ID == id && end.Body.Stint == stint && end.Cause != RoundEnded {
			return end
		}
	}
	return nil
}
