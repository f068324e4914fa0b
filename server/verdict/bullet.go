package verdict

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// LastPoint returns where a bullet's way ends, which is beyond End if it went through a body.
func (b *Bullet) LastPoint() geom.Vec3 {
	if len(b.Segments) > 0 && b.Segments[len(b.Segments)-1].Effect == weapons.Stopped {
		return b.Segments[len(b.Segments)-1].Point
	}
	return b.End
}

// AddStep notes a step of a projectile, which was resolved in a scene and ends at a moment.
func (b *Bullet) AddStep(outcome *ballistics.Outcome, scene *ballistics.Scene, at sim.Time) {
	if !outcome.Ended {
		b.AddSegments(outcome.Segments)
		return
	}
	b.SetEnd(outcome, scene)
	b.End = b.End.Float32()
	b.Landed = at
}

// CutShort notes that a projectile's round has ended while it flew.
func (b *Bullet) CutShort(at ballistics.Bullet) {
	inMidAir := ballistics.Outcome{Impact: weapons.Impact{Target: sim.Nobody}, Ray: geom.Ray{Origin: at.Pos}, Flown: at.Flown, Ended: true}
	b.AddStep(&inMidAir, nil, at.Time)
	b.Met = weapons.Launched
}
