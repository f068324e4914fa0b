package message

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Heal is health that a shot or a blast has given to a living body.
type Heal struct {
	Tick   sim.Tick
	Healer sim.BodyID // Nobody if it has left, or for a blast of the rules
	Target sim.BodyID
	Life   sim.Life // of the target
	Amount int      // that it gained, which is above 0
	Health int      // afterwards
	Weapon WeaponIndex
}

// Beam stands in for the [Fired] events of a beam's shots. It comes when the beam
// starts, again after each [BeamReminder] for those who have missed that, and when it ends.
type Beam struct {
	Time    sim.Time // from which it is on, or off
	Shooter sim.BodyID
	Weapon  uint8
	On      bool
}

// BeamReminder is the longest that a beam is on with no [Beam] event.
const BeamReminder = time.Second

// Course is the exact state of a projectile that bounces, from which a client flies it on. It comes where the
// client cannot work that out from [Fired]: near an entity that has just changed, and on joining.
type Course struct {
	Time sim.Time
	ShotRef
	Bullet   uint8 // its index in the shot
	Pos, Vel geom.Vec3
	Flown    float64
	Resting  bool
	Riding   sim.PropID
}

func (*Heal) event()   {}
func (*Beam) event()   {}
func (*Course) event() {}
