package nav

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// What can be wrong with a spawn.
var (
	ErrSunk        = errors.New("sunk in the floor")
	ErrInside      = errors.New("inside geometry")
	ErrOverNothing = errors.New("over nothing to stand on")
)

// markerTolerance is the metres that a marker may be off and not count as wrong.
const markerTolerance = 0.05

// Start is where a body starts a life in place of a spawn that somebody placed.
type Start struct {
	level.Spawn
	Fault error // of the spawn as it was placed, or nil

	pending bool // it is still where it cannot be used
}

// Check returns a start for each spawn. One that is sunk in the floor or a little
// way into a wall is moved out of it. It only casts rays, and builds no graph.
func Check(l *level.Level, agent Agent, spawns []level.Spawn) []Start {
	b := newProber(l, agent)
	return b.check(spawns)
}

// Settle is [Check] that also moves each spawn that is deep in a solid, or over
// nothing, to the nearest free spot of the floor, if the level has one.
func Settle(l *level.Level, agent Agent, spawns []level.Spawn) []Start {
	b := newProber(l, agent)
	starts := b.check(spawns)
	if slices.ContainsFunc(starts, func(s Start) bool { return s.pending }) {
		all := append(b.check(l.Spawns()), starts...)
		graph := b.explore(usable(all))
		graph.relocate(starts)
	}
	return starts
}

// Spawns returns the places of some starts.
func Spawns(starts []Start) []level.Spawn {
	spawns := make([]level.Spawn, len(starts))
	for i, s := range starts {
		spawns[i] = s.Spawn
	}
	return spawns
}

func usable(starts []Start) []level.Spawn {
	return Spawns(slices.DeleteFunc(slices.Clone(starts), func(s Start) bool { return s.pending }))
}

func (b *prober) check(spawns []level.Spawn) []Start {
	insideOut := b.insideOut(spawns)
	starts := make([]Start, len(spawns))
	for i, spawn := range spawns {
		s := Start{Spawn: spawn}
		s.Pos, _ = b.level.FloorAbove(spawn.Pos, b.Height)
		if s.Pos.Z-spawn.Pos.Z > markerTolerance {
			s.Fault = ErrSunk
		}
		if b.touchesWall(s.Pos) {
			s.Fault = ErrInside
			freed, ok := b.fit(s.Pos, 2*b.Radius)
			s.pending = !ok || !b.lineOfSight(freed.Up(markerTolerance), freed.Up(b.stepClearance()))
			s.Pos = freed
		}
		switch {
		case s.pending:
		case !insideOut && b.surroundings(s.Pos).inSolid():
			s = Start{Spawn: spawn, Fault: ErrInside, pending: true}
		case !b.overFloor(s.Pos):
			s = Start{Spawn: spawn, Fault: cmp.Or(s.Fault, ErrOverNothing), pending: true}
		}
		starts[i] = s
	}
	return starts
}

func (b *prober) touchesWall(feet geom.Vec3) bool {
	_, depth := b.overlap(b.capsuleAbove(feet, b.stepClearance(), 0))
	return depth > min(markerTolerance, b.Radius/2) || !b.lineOfSight(feet.Up(markerTolerance), feet.Up(b.stepClearance()))
}

// overFloor reports whether a body that is let go at feet lands in the level. It
// is enough that the side of its round foot does, as on a grating.
func (b *prober) overFloor(feet geom.Vec3) bool {
	aside := b.Radius / 2
	for _, offset := range [...]geom.Vec3{{}, {X: aside}, {X: -aside}, {Y: aside}, {Y: -aside}} {
		ray := downFrom(feet.Add(offset).Up(markerTolerance))
		hit, ok := b.level.Cast(ray, math.Inf(1))
		onSky := ok && !b.sky.IsRoom && hit.Distance > b.maxDrop() && b.sky.IsHit(ray, hit)
		if ok && b.walkable(hit) && !onSky {
			return true
		}
	}
	return false
}

// insideOut reports whether the spawns are in rooms whose triangles face outward:
// all stand on a floor with only backs around them, and those are far off.
func (b *prober) insideOut(spawns []level.Spawn) bool {
	const spacious = 4 // metres to the walls, on average
	distance := 0.0
	for _, s := range spawns {
		view := b.surroundings(s.Pos)
		_, stands := b.ground(s.Pos, markerTolerance, b.Height)
		if !stands || view.backs <= view.fronts {
			return false
		}
		distance += view.distance
	}
	return distance >= spacious*b.scale*float64(len(spawns))
}

// relocate moves each pending start to the nearest spot of the floor that no other has.
func (g *Graph) relocate(starts []Start) {
	var spots []geom.Vec3
	for i := range starts {
		s := &starts[i]
		if !s.pending {
			continue
		}
		if spots == nil {
			spots = g.spots(g.floor)
			for _, taken := range usable(starts) {
				spots = g.without(spots, taken.Pos)
			}
		}
		if len(spots) == 0 {
			return
		}
		s.Pos = slices.MinFunc(spots, func(p, q geom.Vec3) int { return cmp.Compare(p.Dist(s.Pos), q.Dist(s.Pos)) })
		s.pending = false
		spots = g.without(spots, s.Pos)
	}
}

// without removes the spots that are too near a spawn for another, unless that is all of them.
func (g *Graph) without(spots []geom.Vec3, spawn geom.Vec3) []geom.Vec3 {
	near := func(spot geom.Vec3) bool { return spot.Dist(spawn) < spawnSpacing*g.scale }
	if !slices.ContainsFunc(spots, func(spot geom.Vec3) bool { return !near(spot) }) {
		return spots
	}
	return slices.DeleteFunc(spots, near)
}
