package sim

import "github.com/hindsight/hindsight/sim/geom"

// Inside reports whether a cover encloses a body whose feet are at pos. That cover is
// then not there for the body, which moves, shoots and is shot through it.
//
// The cover must hold the body's eye or be halfway to its axis, so that the rounded pose
// of a body that only leans on it never counts.
func (s *Shape) Inside(cover geom.Box, pos geom.Vec3, crouch float64) bool {
	if cover.Overlaps(geom.BoxAt(pos.Up(s.Eye.At(crouch)))) {
		return true
	}
	return axisGap(cover, geom.Upright(pos, s.Radius, s.Height.At(crouch))) < s.Radius/2
}

// CoverSet has one bit for each of a game's covers.
type CoverSet uint64

// Enclosing returns the covers that a body is inside at a tick.
func (p *Physics) Enclosing(rate Rate, tick Tick, shape *Shape, pos geom.Vec3, crouch float64) (set CoverSet) {
	for i := range p.Covers {
		if shape.Inside(p.Covers[i].At(rate, tick.Time()), pos, crouch) {
			set |= 1 << i
		}
	}
	return set
}

// Clear shrinks the set's boxes, in a list of every cover's, to points that stop nothing.
func (set CoverSet) Clear(boxes []geom.Box) {
	for i := range boxes {
		if set&(1<<i) != 0 {
			boxes[i].Max = boxes[i].Min
		}
	}
}
