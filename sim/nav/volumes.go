package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// This file has what a level's volumes mean for a place and for a straight way.

const (
	// hazardMargin is the metres that a path keeps from a pad or a hurting volume, where it can.
	hazardMargin = 0.45
	// hurtMargin is within how many metres of a hurting volume a place counts as in it.
	hurtMargin = 0.15
	// afloatDepth is the share of a swimmer's height that is under water at the surface.
	afloatDepth = 0.7
)

func isPad(v *level.Volume) bool    { return v.Launch != (geom.Vec3{}) }
func isLadder(v *level.Volume) bool { return v.Climb > 0 }
func hurts(v *level.Volume) bool    { return v.Damage > 0 }
func kills(v *level.Volume) bool    { return v.Damage >= level.Fatal }
func isHazard(v *level.Volume) bool { return isPad(v) || hurts(v) }

// findVolume returns the first of a level's volumes that is of a sort and that a body touches, or nil.
func findVolume(l *level.Level, body geom.Capsule, is func(*level.Volume) bool) *level.Volume {
	volumes := l.Volumes()
	for i := range volumes {
		if v := &volumes[i]; is(v) && v.Touches(body) {
			return v
		}
	}
	return nil
}

// findWater returns the water that a body of some height swims in, or nil.
func findWater(l *level.Level, feet geom.Vec3, height float64) *level.Volume {
	volumes := l.Volumes()
	for i := range volumes {
		if v := &volumes[i]; v.Swim > 0 && v.Contains(feet.Up(float64(0.6*height))) {
			return v
		}
	}
	return nil
}

// grown returns the agent's capsule, larger by a margin on every side.
func (b *prober) grown(feet geom.Vec3, margin float64) geom.Capsule {
	body := geom.Upright(feet, b.Radius, b.Height)
	body.Radius += margin
	return body
}

// volumeNear returns a volume of a sort that is within a margin of the agent, or nil.
func (b *prober) volumeNear(feet geom.Vec3, margin float64, is func(*level.Volume) bool) *level.Volume {
	return findVolume(b.level, b.grown(feet, margin), is)
}

// passes reports whether a straight way comes within a margin of a volume of a sort.
func (b *prober) passes(from, to geom.Vec3, margin float64, is func(*level.Volume) bool) bool {
	if len(b.level.Volumes()) == 0 {
		return false
	}
	steps := math.Ceil(from.Dist(to)/b.Radius) + 1
	for i := range int(steps) + 1 {
		if b.volumeNear(from.Lerp(to, float64(i)/steps), margin, is) != nil {
			return true
		}
	}
	return false
}

// leapIsClear reports whether a jump or a drop keeps out of pads and hurting volumes until it comes down.
func (b *prober) leapIsClear(from, to geom.Vec3) bool {
	corner := to.Flat().Up(max(from.Z, to.Z))
	throwsOrKills := func(v *level.Volume) bool { return isPad(v) || kills(v) }
	return !b.passes(from.Flat().Up(corner.Z), corner, 0, throwsOrKills) && !b.passes(corner, to, 0, throwsOrKills)
}

// addPlace adds a place to the graph, unless a volume kills there.
func (e *explorer) addPlace(at place) {
	const (
		nearCost      = 2   // metres that a path would rather walk than pass close to a hazard
		hurtCost      = 4   // or than go through a place that hurts,
		costPerDamage = 0.3 // and as many more for each point of health a second
	)
	if e.volumeNear(at.pos, hazardMargin, isHazard) != nil {
		if e.volumeNear(at.pos, hurtMargin, kills) != nil {
			return
		}
		at.toll = nearCost
		at.onPad = e.volumeNear(at.pos, 0, isPad) != nil
		if v := e.volumeNear(at.pos, hurtMargin, hurts); v != nil {
			at.toll = float32(hurtCost + float64(costPerDamage*float64(v.Damage)))
		}
	}
	e.places = append(e.places, at)
}

// addAfloat adds the places of a column where the agent swims at the surface of deep water.
func (e *explorer) addAfloat(c cell, top geom.Vec3) {
	volumes := e.level.Volumes()
	for i := range volumes {
		water := &volumes[i]
		if water.Swim == 0 {
			continue
		}
		feet := top.Flat().Up(water.Bounds().Max.Z - float64(afloatDepth*e.Height))
		if findWater(e.level, feet, e.Height) != water {
			continue
		}
		if _, depth := e.overlap(e.grown(feet, clearance)); depth == 0 {
			e.addPlace(place{pos: feet, cell: c, afloat: true})
		}
	}
}
