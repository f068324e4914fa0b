package bench

import (
	"runtime"
	"time"

	"github.com/hindsight/hindsight/server/room"
)

// phaseCost adds up the CPU time of one phase of a room's ticks. Virtual time
// does not move within a tick, so it reads the clock of the room's thread.
type phaseCost struct {
	phase       room.Phase
	running     bool
	since       time.Duration
	spent       time.Duration
	playerTicks int
}

// enter is the room's hook Entered.
func (c *phaseCost) enter(next room.Phase) {
	if c.running {
		c.spent += threadTime() - c.since
		c.running = false
		runtime.UnlockOSThread()
	}
	if next == c.phase {
		runtime.LockOSThread()
		c.running = true
		threadTime() // the first reading is slower than the rest
		before := threadTime()
		c.since = threadTime()
		c.spent -= c.since - before // what a reading costs
	}
}

func (c *phaseCost) addTick(players int) { c.playerTicks += players }

// perPlayerTick is in microseconds.
func (c *phaseCost) perPlayerTick() float64 {
	return micros(max(c.spent, 0)) / float64(max(c.playerTicks, 1))
}
