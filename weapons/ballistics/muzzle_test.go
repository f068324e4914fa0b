package ballistics

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

func TestAProneShooterHoldsItsMuzzleOffTheGround(t *testing.T) {
	spec := weapons.Spec{Range: 100, Muzzle: at(0.6, -0.2, -0.4)}
	open := tracerOf(t, concrete(floor()))
	behindCover := tracerOf(t, concrete(floor(), block(at(0.4, -2, 0), at(1, 2, 1.4))))
	for name, c := range map[string]struct {
		tracer      *Tracer
		eye, origin float64 // heights
		jammed      bool
	}{
		"standing":              {open, 1.66, 1.26, false},
		"prone":                 {open, 0.3, 0.15, false},
		"standing behind cover": {behindCover, 1.66, 1.66, true},
		"prone behind cover":    {behindCover, 0.3, 0.3, true},
	} {
		for _, view := range []sim.Perspective{sim.ThirdPerson, sim.TopDown} {
			line := c.tracer.Line(&spec, view, at(0, 0, c.eye), weapons.Sight{}, &Scene{}, shooter)
			if line.Jammed != c.jammed || math.Abs(line.Origin.Z-c.origin) > 1e-6 {
				t.Errorf("%s: got %+v", name, line)
			}
		}
	}
}
