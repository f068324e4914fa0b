package weapons

import (
	"time"

	"github.com/hindsight/hindsight/sim"
)

// Gun is one weapon in a player's hands: its magazine and its rate of fire. In
// each tick its shots come first, and then Step.
type Gun struct {
	Spec *Spec
	Ammo

	reloadTicks sim.Tick
	cadence     cadence
}

// Ammo is the part of a Gun that the server confirms to its owner.
type Ammo struct {
	Rounds    int
	ReloadEnd sim.Tick // the tick whose Step fills the magazine
}

// NewGun returns a loaded gun.
func NewGun(spec *Spec, rate sim.Rate) Gun {
	// A client can fire only when it draws a frame, so at 30 frames a second a
	// shot of a burst is up to this late.
	const frame = 34 * time.Millisecond

	interval := max(rate.Time(spec.Interval), 1)
	return Gun{
		Spec:        spec,
		Ammo:        Ammo{Rounds: spec.Magazine},
		reloadTicks: max(rate.Ticks(spec.Reload), 1),
		cadence:     cadence{interval: interval, carry: min(rate.Time(frame), interval/2)},
	}
}

// Fire spends a round on a shot that belongs to the input for tick and happened
// at the moment fired. If it cannot, it says why. A shot that arrives late is
// judged as of its own moment.
func (g *Gun) Fire(tick sim.Tick, fired sim.Time) (refusal Result, ok bool) {
	switch {
	case tick > g.ReloadEnd-g.reloadTicks && tick <= g.ReloadEnd:
		return Reloading, false
	case g.Rounds == 0:
		return Empty, false
	case !g.cadence.admit(fired):
		return TooFast, false
	}
	g.Rounds--
	return 0, true
}

// Due returns the first moment at which the rate of fire allows another shot.
func (g *Gun) Due() sim.Time { return max(g.cadence.due, g.cadence.rest) }

// Rest holds the next shot back just long enough to start a new burst. A client
// does this when a shot is refused as too fast: the server has missed a shot and
// keeps a slightly later schedule, and a new burst puts both on the same one.
func (g *Gun) Rest() { g.cadence.rest = g.cadence.due + 2*g.cadence.carry + 1 }

// Reloading reports whether a reload is under way after the Step of tick.
func (g *Gun) Reloading(tick sim.Tick) bool { return tick < g.ReloadEnd }

// Step finishes a reload that is due, or starts one if it is asked for or the
// magazine is empty.
func (g *Gun) Step(tick sim.Tick, reload bool) {
	switch {
	case tick == g.ReloadEnd:
		g.Rounds = g.Spec.Magazine
	case !g.Reloading(tick) && (g.Rounds == 0 || reload && g.Rounds < g.Spec.Magazine):
		g.ReloadEnd = tick + g.reloadTicks
	}
}
