package nav

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// choose returns the floor on which a level without spawns is played: the largest
// enclosed one, or else the largest open one, of those that no other rules out.
// The floors come largest first, and there is at least one.
func (g *Graph) choose(floors []*floor) *floor {
	playable := slices.DeleteFunc(slices.Clone(floors), func(f *floor) bool {
		return f.solid || slices.ContainsFunc(floors, func(other *floor) bool { return g.rulesOut(other, f) })
	})
	if i := slices.IndexFunc(playable, func(f *floor) bool { return f.enclosed }); i >= 0 {
		return playable[i]
	}
	if len(playable) > 0 {
		return playable[0]
	}
	return floors[0]
}

func (g *Graph) rulesOut(other, f *floor) bool {
	if other == f || other.solid || !other.overlaps(f) {
		return false
	}
	return g.isPitIn(f, other) || g.isClosetOf(f, other) || g.isRoofOf(f, other) || g.isBackdropOf(f, other)
}

// isArena reports whether a floor has what it takes to be a whole level.
func (f *floor) isArena() bool { return f.enclosed && f.hasProps && f.area >= arenaArea }

func (g *Graph) isAbove(f, other *floor) bool { return f.height() > other.height()+g.Step }

// isPitIn reports whether f is a hole in a larger floor. One that could be a sunken
// arena is a hole only in a far larger floor that things stand on, and that drops to it.
func (g *Graph) isPitIn(f, yard *floor) bool {
	if f.covered || !g.isAbove(yard, f) {
		return false
	}
	if f.isArena() {
		return yard.hasProps && yard.area > 4*f.area && g.dropsTo(yard, f)
	}
	return yard.area > 1.5*f.area
}

func (g *Graph) dropsTo(from, to *floor) bool {
	leadsThere := func(l link) bool { return g.places[l.to].region == g.regionOf(to) }
	return slices.ContainsFunc(from.places, func(p int32) bool { return slices.ContainsFunc(g.linksOf(p), leadsThere) })
}

// isClosetOf reports whether f is a pen, a shut room or a walled roof on, over or under a far larger floor.
func (g *Graph) isClosetOf(f, yard *floor) bool {
	if !f.enclosed || f.isArena() || yard.area <= 4*f.area || g.isBackdropOf(yard, f) {
		return false
	}
	if g.isAbove(yard, f) && !yard.hasProps && yard.area < 16*f.area { // the roof of thick walls
		return false
	}
	raised := f.height() > yard.height()+g.Height
	return raised || f.area < courtArea*2/3 || f.covered && yard.walled > 2*f.walled
}

// isRoofOf reports whether f is the bare top of what covers another floor.
func (g *Graph) isRoofOf(f, below *floor) bool {
	return !f.covered && !f.hasProps && below.covered && g.isAbove(f, below) && below.area >= f.area/2
}

// isBackdropOf reports whether f is a far larger sea or plain that is empty but
// for a level which floats over it, or rises out of it as an island.
func (g *Graph) isBackdropOf(f, level *floor) bool {
	if !g.isAbove(level, f) || f.area <= 4*level.area {
		return false
	}
	farAbove := level.bounds.Min.Z-f.bounds.Max.Z > float64(4*g.maxDrop())
	floats := !f.hasProps && (level.enclosed || level.area >= courtArea || farAbove) && g.passesUnder(f, level)
	island := level.hasProps && level.area >= arenaArea && f.area > 8*level.area && f.walled < 2*level.rim
	return floats || island
}

// passesUnder reports whether f goes on beneath most of another floor, as it does
// not beneath the top of a wall.
func (g *Graph) passesUnder(f, above *floor) bool {
	isOfF := func(at place) bool {
		if at.done {
			return at.region == g.regionOf(f)
		}
		return math.IsInf(f.area, 1) && math.Abs(at.pos.Z-f.height()) < g.Height && !g.surroundings(at.pos).inSolid()
	}
	probes := sample(above.places, maxProbes)
	under := 0
	for _, p := range probes {
		column := g.columns[g.places[p].cell]
		if slices.ContainsFunc(g.places[column.start:column.end], isOfF) {
			under++
		}
	}
	return under > len(probes)/2
}

// otherPlayedFloors returns the other floors that a game on the main one is also played on:
// islands that a player can jump to and from, and terraces that drop to it.
func (g *Graph) otherPlayedFloors(main *floor, floors []*floor) []*floor {
	others := slices.DeleteFunc(slices.Clone(floors), func(f *floor) bool { return f == main || f.solid })
	if len(others) == 0 {
		return nil
	}
	joined := g.joinedByGaps(g.regionOf(main))
	return slices.DeleteFunc(others, func(f *floor) bool { return !joined[g.regionOf(f)] && !g.isTerraceOf(f, main) })
}

func (g *Graph) regionOf(f *floor) int32 { return g.places[f.places[0]].region }

// isTerraceOf reports whether f is like main in size and walls, and drops to it.
// A floor that has main all around it is a roof instead.
func (g *Graph) isTerraceOf(f, main *floor) bool {
	inside := footprint(main.bounds).Grow(-g.cell)
	inside.Min.Z = 0
	inside.Max.Z = 0
	surrounded := inside.With(f.bounds.Min.Flat()).With(f.bounds.Max.Flat()) == inside
	return f.area >= main.area/2 && f.enclosed == main.enclosed && !surrounded && !g.isRoofOf(f, main) && g.dropsTo(f, main)
}

// joinedByGaps returns, by number, the regions that running jumps lead to from one.
// The graph has no links for these, since bots do not try them.
func (g *Graph) joinedByGaps(region int32) []bool {
	joined := make([]bool, len(g.regions)+1)
	joined[region] = true
	for queue := []int32{region}; len(queue) > 0; queue = queue[1:] {
		for _, p := range g.regions[queue[0]-1] {
			if !g.places[p].inner {
				queue = g.jumpGaps(queue, p, joined)
			}
		}
	}
	return joined
}

// jumpGaps marks as joined, and appends to queue, the new regions that are a running jump from p.
func (g *Graph) jumpGaps(queue []int32, p int32, joined []bool) []int32 {
	const reach = 3.5 // lengths of the height of a jump
	from := g.places[p]
	longest := float64(reach * g.Jump)
	for _, d := range neighbours {
		for n := int32(2); float64(n)*g.cell <= min(longest, 16*g.cell); n++ {
			column := g.columns[from.cell.toward(d, n)]
			for _, to := range g.places[column.start:column.end] {
				across := to.pos.Sub(from.pos).Flat()
				low := min(from.pos.Z, to.pos.Z)
				high := max(from.pos.Z, to.pos.Z)
				if !to.done || joined[to.region] || high-low > g.Jump || across.Len() > longest {
					continue
				}
				if g.canMove(g.capsuleAbove(geom.Vec3{X: from.pos.X, Y: from.pos.Y, Z: high}, g.stepClearance(), 0), across) {
					joined[to.region] = true
					queue = append(queue, to.region)
				}
			}
		}
	}
	return queue
}
