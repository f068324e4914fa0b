package nav

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	maxFoundSpawns = 64
	spawnSpacing   = 1.5  // the least metres between found spawns
	wallClearance  = 0.65 // metres between a found spawn and a wall, where the floor allows
)

// spread places spawns on some places, each as far as can be from those before.
func (g *Graph) spread(places []int32) []level.Spawn {
	spots := g.spots(places)
	if len(spots) == 0 {
		return nil
	}
	var centre geom.Vec3
	for _, spot := range spots {
		centre = centre.AddScaled(spot, 1/float64(len(spots)))
	}

	var spawns []level.Spawn
	apart := slices.Repeat([]float64{math.Inf(1)}, len(spots)) // from the nearest spawn
	for next := 0; len(spawns) < maxFoundSpawns && apart[next] >= spawnSpacing*g.scale; {
		pos := spots[next]
		spawns = append(spawns, level.Spawn{Pos: pos, Yaw: g.facing(pos, centre)})
		for i, spot := range spots {
			apart[i] = min(apart[i], spot.Dist(pos))
		}
		next = slices.Index(apart, slices.Max(apart))
	}
	return spawns
}

// spots returns points of some places where the whole agent stands free, and away
// from walls and ledges if there are enough such.
func (g *Graph) spots(places []int32) []geom.Vec3 {
	if spots := g.spotsWithRoom(places, wallClearance*g.scale); len(spots) >= maxFoundSpawns {
		return spots
	}
	return g.spotsWithRoom(places, 0)
}

func (g *Graph) spotsWithRoom(places []int32, room float64) []geom.Vec3 {
	const candidates = 4096
	var spots []geom.Vec3
	for _, p := range sample(places, candidates) {
		at := &g.places[p]
		if room > 0 && !g.roomAround(p, room) {
			continue
		}
		hit, ok := g.level.Cast(downFrom(at.pos.Up(g.Step)), 2*g.Step)
		if !ok {
			continue
		}
		// On a slope the round end of the capsule rests above the point beneath it.
		feet := at.pos.Up(g.Radius/math.Abs(hit.Normal.Z) - g.Radius + 2*geom.Slop)
		if _, depth := g.overlap(g.capsuleAbove(feet, 0, 0)); depth == 0 {
			spots = append(spots, feet)
		}
	}
	return spots
}

func (g *Graph) roomAround(p int32, room float64) bool {
	if !g.places[p].inner || slices.ContainsFunc(g.linksOf(p), func(l link) bool { return !g.places[l.to].inner }) {
		return false
	}
	_, depth := g.overlap(g.capsuleAbove(g.places[p].pos, g.stepClearance(), room))
	return depth == 0
}

// facing returns the way in which the agent can walk farthest, and of equal
// ways the one most nearly toward a point.
func (b *prober) facing(feet, toward geom.Vec3) geom.Angle {
	const farEnough = 16 // strides
	first := geom.AimAlong(toward.Sub(feet)).Yaw
	best := first
	farthest := 0
	for i := 0; i < numDirections && farthest < farEnough; i++ {
		turn := direction((i + 1) / 2)
		if i%2 == 0 {
			turn = -turn
		}
		step := geom.Aim{Yaw: first + turn}.Dir().Scale(stride * b.scale)
		strides := 0
		at, ok := b.advance(feet, step, 0)
		for ok && strides < farEnough {
			strides++
			at, ok = b.advance(at, step, 0)
		}
		if strides > farthest {
			best = first + turn
			farthest = strides
		}
	}
	return best
}
