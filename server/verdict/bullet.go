package verdict

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// hasLastSegment reports whether a bullet's segments include the one on which it stopped.
func (b *Bullet) hasLastSegment() bool {
	return len(b.Segments) > 0 && b.Segments[len(b.Segments)-1].Effect == weapons.Stopped
}

// LastPoint returns where a bullet's way ends, which is beyond End if it went through a body.
func (b *Bullet) LastPoint() geom.Vec3 {
	if b.hasLastSegment() {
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
	b.Met = weapons.Launched
	b.Body = sim.Nobody
	b.Distance = RoundLength(at.Flown)
	b.End = at.Pos.Float32()
	b.Landed = at.Time
}

// Way returns all of a bullet's segments. A bullet that simply ended on the first thing in its way has one.
func (b *Bullet) Way() []weapons.Segment {
	if b.hasLastSegment() {
		return b.Segments
	}
	end := weapons.Segment{
		Impact: weapons.Impact{Result: b.Met, Distance: b.Distance, Target: b.Body, Hitbox: b.Hitbox, Entity: b.Entity},
		Prop:   b.Prop(),
		Point:  b.End,
		Exit:   b.End,
		Time:   b.Landed,
	}
	if b.Met == weapons.Launched {
		end.Result = weapons.Miss
	}
	return append(slices.Clip(b.Segments), end)
}

// Meets reports whether a bullet ended in one of some bodies, or went through one.
func (b *Bullet) Meets(bodies sim.BodySet) bool {
	return b.Met == weapons.Hit && bodies.Has(b.Body) ||
		slices.ContainsFunc(b.Segments, func(s weapons.Segment) bool { return s.Result == weapons.Hit && bodies.Has(s.Target) })
}

// WentOff reports whether a bullet is a projectile whose time ran out, and that had its blast there.
func (b *Bullet) WentOff(spec *weapons.Spec) bool {
	last := b.Met
	if b.hasLastSegment() {
		last = b.Segments[len(b.Segments)-1].Result
	}
	hasFuse := !spec.Hitscan() && spec.Projectile.GoesOff() && spec.Splash.Radius > 0
	return hasFuse && b.Met != weapons.Launched && last == weapons.Miss
}

// Steps yields the two ends of each step of a path.
func (p Path) Steps(yield func(from, to ballistics.Bullet) bool) {
	for i := 1; i < len(p); i++ {
		if !yield(p[i-1], p[i]) {
			return
		}
	}
}
