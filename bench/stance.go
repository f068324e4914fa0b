package bench

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/sim"
)

// stance is how a shooter holds itself for a few seconds, which is longer than a dodge lasts.
type stance struct {
	rand    *rand.Rand
	until   time.Duration
	buttons sim.Buttons
	stays   bool // it fights where it is, and leaves the tour for later
}

// update picks another stance when it is time, of those that a body of some shape has.
func (s *stance) update(now time.Duration, shape *sim.Shape) {
	if now < s.until {
		return
	}
	choices := []sim.Buttons{0, 0, 0, 0}
	if shape.Height.Prone > 0 {
		choices = append(choices, sim.Prone)
	}
	if shape.LeanReach > 0 {
		choices = append(choices, sim.LeanLeft, sim.LeanRight)
	}
	s.until = now + time.Second + time.Duration(s.rand.Int64N(int64(2*time.Second)))
	s.buttons = choices[s.rand.IntN(len(choices))]
	s.stays = s.buttons != 0 || s.rand.IntN(4) == 0
}

// applyTo returns a dodge's input in the stance.
func (s *stance) applyTo(in sim.Input) sim.Input {
	if s.buttons != 0 {
		in.Buttons = in.Buttons&^(sim.Jump|sim.Sprint) | s.buttons
	}
	return in
}
