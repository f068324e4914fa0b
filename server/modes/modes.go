// Package modes holds match rules. They are written on the public API of
// package room alone, as a game's own would be. docs/rules.md describes each
// one's flow, state and events.
//
// A mode's exported fields are its settings. Each room needs a copy of its own.
package modes

import (
	"strconv"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// The phases, as the state key "phase" gives them.
const (
	lobby     = "lobby"
	countdown = "countdown"
	playing   = "playing"
	between   = "between" // rounds or waves
	over      = "over"
)

// phaseTimer is the match's phase and the tick at which it ends.
type phaseTimer struct {
	phase string
	until sim.Tick // 0 for no set end
}

// enter starts a phase that lasts a while, and tells the clients.
func (t *phaseTimer) enter(r *room.Room, phase string, length time.Duration) {
	t.phase = phase
	t.until = r.Now() + max(r.Rate().Ticks(length), 1)
	setState(r, "phase", phase)
	setState(r, "until", strconv.FormatInt(int64(t.until), 10))
}

// enterWithLimit is enter, except that a limit of 0 gives the phase no set end.
func (t *phaseTimer) enterWithLimit(r *room.Room, phase string, limit time.Duration) {
	if limit > 0 {
		t.enter(r, phase, limit)
		return
	}
	t.phase = phase
	t.until = 0
	setState(r, "phase", phase)
	setState(r, "until", "")
}

func (t *phaseTimer) due(r *room.Room) bool { return t.until != 0 && r.Now() >= t.until }

// setState sets state that is within its bounds, unless rules that embed a mode
// have used up the keys, which is their bug.
func setState(r *room.Room, key, value string) {
	if err := r.SetState(key, value); err != nil {
		panic(err)
	}
}

// announce sends everyone an event that is within its bounds.
func announce(r *room.Room, name, data string) {
	if err := r.Send(r.Everyone(), name, data); err != nil {
		panic(err)
	}
}

// restoreEntities starts a round with the level's own pickups, doors and breakables as they were
// at first. That fails only if other entities fill the room, which the room reports.
func restoreEntities(r *room.Room) { _ = r.RestoreEntities() }
