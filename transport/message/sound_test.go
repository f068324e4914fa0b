package message

import (
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func TestASideIsTheNearestOfEight(t *testing.T) {
	for degrees := -179.5; degrees < 180; degrees++ {
		if int(degrees+382.5)%45 == 0 { // halfway between two
			continue
		}
		aim := geom.Aim{Yaw: geom.Degrees(degrees), Pitch: geom.Degrees(40)}
		if yaw, ok := SideOf(aim.Dir()).Yaw(); !ok || (yaw-aim.Yaw).Abs().Degrees() > 22.5 {
			t.Errorf("%v° has the side at %v°", degrees, yaw.Degrees())
		}
	}
	for _, side := range []Side{SideOf(geom.Vec3{Z: 1}), 9} {
		if _, ok := side.Yaw(); ok {
			t.Errorf("side %d has a yaw", side)
		}
	}
}
