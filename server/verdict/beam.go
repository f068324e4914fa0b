package verdict

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// BeamClock tells which of one shooter's shots belong to one pull of a beam's trigger.
type BeamClock struct {
	weapon      uint8
	start, last sim.Time
}

// Note sets the BeamStart of a beam's shot.
func (c *BeamClock) Note(v *Verdict, game *message.Game) {
	if c.start == 0 || v.Weapon != c.weapon || v.Fired-c.last > beamGap(v.Weapon, game) {
		c.weapon = v.Weapon
		c.start = v.Fired
	}
	c.last = v.Fired
	v.BeamStart = c.start
}

// beamGap returns the longest time between two shots of a beam that is held. One may be lost between them.
func beamGap(weapon uint8, game *message.Game) sim.Time {
	return 2*game.TickRate.Time(game.Weapons[weapon].Interval) + 2*sim.OneTick
}
