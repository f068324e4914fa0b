package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	maxSeeds = 2048

	// maxWeight is the most m² that one triangle counts for, so that a vast
	// ground plane leaves seeds for the building on it.
	maxWeight = 100
)

// seeds returns points of upward-facing floors from which to explore, spread by
// area. The most central come first, since exploring may stop early.
func (b *prober) seeds() []geom.Vec3 {
	weight := func(t geom.Triangle) float64 {
		n := t.B.Sub(t.A).Cross(t.C.Sub(t.A))
		if b.sky.Has(t) {
			n.Z = math.Abs(n.Z) // it may face either way
			if !b.skyIsFloor(t.Bounds().Max.Z) {
				return 0
			}
		}
		if n.Z < float64(b.minNormalZ*n.Len()) {
			return 0
		}
		return min(n.Z/2/(b.scale*b.scale), maxWeight)
	}
	total := 0.0
	for t := range b.level.Triangles() {
		total += weight(t)
	}

	var seeds []geom.Vec3
	var sum geom.Vec3
	spacing := max(float64(total/maxSeeds), fineCell*fineCell)
	owed := 0.0 // the weight so far that has no seed yet
	for t := range b.level.Triangles() {
		owed += weight(t)
		for ; owed > 0; owed -= spacing {
			p := scatter(t, len(seeds))
			seeds = append(seeds, p)
			sum = sum.Add(p)
		}
	}
	centre := sum.Scale(1 / float64(len(seeds)))
	slices.SortStableFunc(seeds, func(p, q geom.Vec3) int { return cmp.Compare(p.Dist(centre), q.Dist(centre)) })
	return seeds
}

// scatter returns the n-th of a sequence of points that covers t evenly.
func scatter(t geom.Triangle, n int) geom.Vec3 {
	// The multipliers have no small common period modulo this prime.
	const prime = 1009
	u := float64((n+1)*762%prime) / prime
	v := float64((n+1)*575%prime) / prime
	if u+v > 1 {
		u = 1 - u
		v = 1 - v
	}
	return t.A.AddScaled(t.B.Sub(t.A), u).AddScaled(t.C.Sub(t.A), v)
}
