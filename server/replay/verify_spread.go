package replay

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// cone checks that each bullet left within the cone of its shot's spread.
func (c *shotCheck) cone() error {
	const rounding = 1e-6 // radians

	cone := c.spec.Spread
	line := c.Line.Dir()
	for i := range c.Bullets {
		aim := c.Bullets[i].Aim
		off := line.Angle(aim.Dir()).Radians()
		if c.game.Physics.Perspective == sim.TopDown { // where a bullet is levelled after its draw
			side := geom.Aim{Yaw: aim.Yaw + geom.QuarterTurn}.Dir()
			off = min(off, math.Asin(min(math.Abs(side.Dot(line)), 1)))
		}
		if off > cone.Radians()+rounding {
			const format = "bullet %d was recorded as leaving %.3f° from its gun's line, outside its cone of %.3f°"
			return fmt.Errorf(format, i, off*180/math.Pi, cone.Degrees())
		}
	}
	if cone > 0 && !c.Jammed {
		c.leave(uncheckedDraw)
	}
	return nil
}
