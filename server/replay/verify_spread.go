package replay

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// cone checks that the shot's weapon can have its cone, and that each bullet left within that.
func (c *shotCheck) cone() error {
	const rounding = 1e-6 // radians

	cone := c.spec.Spread
	if c.file.format > 1 && !c.file.Legacy {
		cone = c.Cone.Angle
		if err := checkCone(&c.Cone, c.spec); err != nil {
			return err
		}
	}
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

// checkCone checks that a cone is the sum of its parts, and that a weapon allows each of those.
func checkCone(cone *weapons.Cone, spec *weapons.Spec) error {
	const rounding = 1e-5 // degrees

	base := spec.Spread
	if spec.Sights.Gives(sim.GivesSpread) {
		base = base.Lerp(spec.Sights.Spread, cone.Sights)
	}
	most := spec.Bloom.Max.Degrees()
	if spec.Sights.Gives(sim.GivesBloom) {
		most = float64(most * geom.Lerp(1, spec.Sights.Bloom, cone.Sights))
	}
	bloom := cone.Firing.Degrees() + cone.Moving.Degrees() + cone.InAir.Degrees()
	whole := min(float64((base.Degrees()+bloom)*cone.Scale), weapons.MaxSpread.Degrees())
	switch {
	case cone.Base != base || cone.Sights < 0 || cone.Sights > 1:
		return fmt.Errorf("it was recorded with a spread of %.3f°, and its weapon has %.3f°", cone.Base.Degrees(), base.Degrees())
	case bloom > most+rounding || min(cone.Firing, cone.Moving, cone.InAir) < 0:
		return fmt.Errorf("it was recorded with a bloom of %.3f°, and its weapon allows 0° to %.3f°", bloom, most)
	case math.Abs(cone.Angle.Degrees()-whole) > rounding:
		return fmt.Errorf("it was recorded with a cone of %.3f°, and its parts come to %.3f°", cone.Angle.Degrees(), whole)
	}
	return nil
}
