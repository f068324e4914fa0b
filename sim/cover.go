package sim

import (
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// MaxCovers is how many pieces of moving cover a game may have.
const MaxCovers = 64

// Cover is a solid box that shuttles back and forth, such as a door or a lift.
// Its place is a function of time alone, so it costs no bytes, a client predicts
// it exactly, and it rewinds without a history.
type Cover struct {
	Name   string
	Box    geom.Box      // where it starts
	Travel geom.Vec3     // from there to its other end
	Move   time.Duration // that one way takes
	Wait   time.Duration // at each end
	Delay  time.Duration // of its whole schedule, which starts with a wait at tick 0
}

// At returns the box at a time. Between ticks it moves in a straight line, as
// the camera of a player who rides it does.
func (c *Cover) At(rate Rate, t Time) geom.Box {
	offset := c.offset(rate, t.Tick())
	if part := t - t.Tick().Time(); part != 0 {
		offset = offset.Lerp(c.offset(rate, t.Tick()+1), Fraction(part).Float())
	}
	return c.Box.Shift(offset)
}

// movedIn returns how far the cover moves in the step that leads to a tick.
func (c *Cover) movedIn(rate Rate, tick Tick) geom.Vec3 {
	return c.offset(rate, tick).Sub(c.offset(rate, tick-1))
}

// offset is in whole steps of a body's position, so that a rider never creeps.
func (c *Cover) offset(rate Rate, tick Tick) geom.Vec3 {
	move := max(rate.Time(c.Move), 1)
	wait := rate.Time(c.Wait)
	leg := wait + move
	phase := ((tick.Time()-rate.Time(c.Delay))%(2*leg) + 2*leg) % (2 * leg)
	gone := max(phase%leg-wait, 0)
	if phase >= leg {
		gone = move - gone
	}
	return unpackVec(packVec(c.Travel.Scale(float64(gone)/float64(move)), posSteps), posSteps)
}

// CoversAt appends each cover's box as a client draws it, and so as its shots
// meet it: at the view, except that the one that it rides is at its camera's time.
func (p *Physics) CoversAt(dst []geom.Box, rate Rate, view Time, riding PropID, camera Time) []geom.Box {
	for i := range p.Covers {
		at := view
		if riding == CoverID(i) {
			at = camera
		}
		dst = append(dst, p.Covers[i].At(rate, at))
	}
	return dst
}
