package message

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Seq numbers an input by the ticks since its life began, so each belongs to
// one server tick. It wraps.
type Seq uint16

// Fire asks for one shot. It travels inside an upd, or by itself as an event.
type Fire struct {
	Shot   weapons.ShotID
	Life   sim.Life
	Round  sim.Round
	Seq    Seq          // of the input that it belongs to: the next one made
	Moment sim.Fraction // how far the client's clock was through the tick that ends with that input
	Slot   uint8        // of the weapon, in the loadout
	weapons.Sight
	View history.View
	// Claims says that the client, told that it is the judge, will claim this shot's
	// hits. The server judges every other shot, so a switch of judge loses none.
	Claims bool
	// Delay is how long after that moment the gun fires. The shots that fall due while one
	// frame is on screen are all aimed at that frame, and differ only in this.
	Delay sim.Time
	// Eye is where the client drew its eye, or zero. The server fires from there only if it
	// has just pushed the body or moved it without its inputs, which a client learns of a round trip late.
	Eye geom.Vec3
	// Bloom is what the client's earlier shots add to this one's spread. The server uses it only if it is more than its own count.
	Bloom geom.Angle
}
