package abi

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestAStateWithNoEndHasNoTimeLeft(t *testing.T) {
	for left, want := range map[uint16]uint16{0: 0, 64: 64, sim.Endless: 0} {
		if got := ticksLeft(stateTimers{left: left}); got != want {
			t.Errorf("a timer of %d is given as %d", left, got)
		}
	}
}
