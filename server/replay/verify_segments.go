package replay

import (
	"fmt"
	"strconv"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// sameWay checks that a bullet which was resolved again has the end and the segments of its record.
func (c *shotCheck) sameWay(recorded, traced *verdict.Bullet) error {
	for i := range min(len(recorded.Segments), len(traced.Segments)) {
		was, is := recorded.Segments[i], traced.Segments[i]
		is.Surface = printable(is.Surface)
		if was != is {
			return fmt.Errorf("differs in segment %d: %s", i, describeDifference(&was, &is))
		}
	}
	if !traced.SameEnd(recorded) {
		return fmt.Errorf("was recorded as ending %s, and now ends %s", describeEnd(recorded), describeEnd(traced))
	}
	was, is := max(len(recorded.Segments), 1), max(len(traced.Segments), 1)
	if len(recorded.Segments) != len(traced.Segments) && c.file.format > 1 {
		return fmt.Errorf("was recorded with other segments (%d) than it now has (%d)", was, is)
	}
	c.segments += was
	return nil
}

func describeEnd(b *verdict.Bullet) string {
	met := weapons.Impact{Result: b.Met, Target: b.Body, Hitbox: b.Hitbox, Entity: b.Entity}
	return fmt.Sprintf("in %s after %v m, at %s", describeImpact(met), float32(b.Distance), describePoint(b.End))
}

func describeImpact(met weapons.Impact) string {
	switch {
	case met.Result == weapons.Hit:
		return fmt.Sprintf("hitbox %d of body %d", met.Hitbox, met.Target)
	case met.Entity != sim.NoEntity:
		return fmt.Sprint("entity ", met.Entity)
	case met.Result == weapons.Wall:
		return "the level or cover"
	}
	return "nothing"
}

func describePoint(p geom.Vec3) string {
	return fmt.Sprintf("(%v, %v, %v)", float32(p.X), float32(p.Y), float32(p.Z))
}

// describeDifference names the first fact in which two segments differ.
func describeDifference(was, is *weapons.Segment) string {
	facts := func(s *weapons.Segment) [][2]string {
		return [][2]string{
			{"what it met", describeImpact(s.Impact)},
			{"its surface", strconv.Quote(s.Surface)},
			{"its effect", s.Effect.String()},
			{"its end", describePoint(s.Point)},
			{"its thickness", fmt.Sprint(float32(s.Thickness), " m")},
			{"the share of damage left", fmt.Sprint(float32(s.Left))},
			{"the velocity after it", describePoint(s.Velocity)},
		}
	}
	now := facts(is)
	for i, fact := range facts(was) {
		if fact != now[i] {
			return fmt.Sprintf("%s was recorded as %s, and now is %s", fact[0], fact[1], now[i][1])
		}
	}
	return fmt.Sprintf("it was recorded as %+v, and now is %+v", *was, *is)
}
