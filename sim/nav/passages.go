package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// This file finds the links that pads, ladders and water make. Where such a link ends depends on
// momentum, so it counts only if the agent's walker gets there under the steering of a Route.

const (
	maxLandings = 4 // of one pad

	maxRehearsalSteps = 30 * trialRate
	maxRehearsed      = 1 << 20 // steps for a whole graph, after which it gets no more such links

	ladderReach = 0.6 // metres from a ladder within which a link by it starts and ends
)

// rehearser is what an explorer needs to try such links.
type rehearser struct {
	env      *sim.Env
	walker   sim.Walker
	steps    int
	landings map[*level.Volume][]int32
}

// shortcut is a pad's throw, which a search must know of to head for the pad.
type shortcut struct{ from, to geom.Vec3 }

// step moves a rehearsed body. It reports false if that dies, or has left the level.
func (e *explorer) step(body *sim.Body, move Move) bool {
	if e.env == nil {
		e.env = sim.NewEnv(e.level, trialRate)
		e.walker = e.Agent.walker()
	}
	e.steps++
	*body = e.env.Step(&e.walker, *body, move.Input(&e.env.Physics))
	return e.steps < maxRehearsed && body.Pos.Z > e.level.Bounds().Min.Z-e.maxDrop() && e.volumeNear(body.Pos, 0, kills) == nil
}

func (e *explorer) standingAt(feet geom.Vec3) sim.Body {
	return sim.Body{Pos: feet.Up(2 * geom.Slop), Grounded: e.onFloor(feet)}
}

// rehearse reports whether the agent gets from a point to a place by a kind of link.
func (e *explorer) rehearse(from geom.Vec3, l link) bool {
	to := e.places[l.to].pos
	route := Route{graph: e.Graph, path: []Waypoint{e.waypoint(from, routePoint{to, l.kind})}, checkedAt: from, last: from}
	body := e.standingAt(from)
	aim := geom.AimAlong(to.Sub(from).Flat())
	for step := range sim.Tick(maxRehearsalSteps) {
		dir, jumps := route.Steer(sim.Rate(trialRate).Duration(step.Time()), body.Pos)
		if route.Done() {
			return !route.Stuck() && math.Abs(body.Pos.Z-to.Z) <= e.Step
		}
		move := Move{Dir: dir, Aim: aim}
		if jumps {
			move.Buttons = sim.Jump
		}
		if !e.step(&body, move) {
			break
		}
	}
	return false
}

// tryLink adds a link if it can be rehearsed from a point.
func (e *explorer) tryLink(from geom.Vec3, l link) bool {
	ok := e.rehearse(from, l)
	if ok {
		e.links = append(e.links, l)
	}
	return ok
}

// linkLaunch finds the links that leave a place on a pad. Only those at its rim have any,
// since a body is thrown as soon as it gets there.
func (e *explorer) linkLaunch(p int32) {
	pos := e.places[p].pos
	pad := e.volumeNear(pos, 0, isPad)
	middle := middleOf(pad.Bounds())
	outward := pos.Sub(middle).Flat().Unit().Scale(0.1)
	entry := pos
	for e.volumeNear(entry.Add(outward), 0, isPad) == pad {
		entry = entry.Add(outward)
		if outward == (geom.Vec3{}) || entry.Dist(pos) > 1.5*e.cell {
			return
		}
	}
	if !e.canWalk(pos, entry, 0) {
		entry = pos
	}
	for _, q := range e.landingsOf(pad, pos) {
		e.tryLink(entry, link{q, launch})
	}
}

func middleOf(box geom.Box) geom.Vec3 { return box.Min.Lerp(box.Max, 0.5) }

// landingsOf returns where a pad throws a body that does not steer, and the other floors that
// one can steer to. It is given a floor point on the pad.
func (e *explorer) landingsOf(pad *level.Volume, from geom.Vec3) []int32 {
	if known, ok := e.landings[pad]; ok {
		return known
	}
	if middle := middleOf(pad.Bounds()).Flat().Up(from.Z); e.canWalk(from, middle, 0) {
		from = middle
	}
	var found []int32
	if q, ok := e.fly(from, geom.Vec3{}); ok {
		found = append(found, q)
	}
	for _, strength := range [...]float64{0.5, 1, 0.25} {
		for i := 0; i < numDirections && len(found) < maxLandings; i += 2 {
			q, ok := e.fly(from, geom.Aim{Yaw: direction(i)}.Dir().Scale(strength))
			walksThere := func(p int32) bool { return e.canWalk(e.places[p].pos, e.places[q].pos, 0) }
			if ok && !e.canWalk(from, e.places[q].pos, 0) && !slices.ContainsFunc(found, walksThere) {
				found = append(found, q)
			}
		}
	}
	for _, q := range found {
		e.shortcuts = append(e.shortcuts, shortcut{from, e.places[q].pos})
	}
	if e.landings == nil {
		e.landings = map[*level.Volume][]int32{}
	}
	e.landings[pad] = found
	return found
}

// fly returns the place where a body comes down that starts on a pad, and holds one direction.
func (e *explorer) fly(from, dir geom.Vec3) (landing int32, ok bool) {
	body := e.standingAt(from)
	for range int(longestFlight.Seconds()) * trialRate {
		if !e.step(&body, Move{Dir: dir}) {
			break
		}
		down := body.Grounded || findWater(e.level, body.Pos, e.Height) != nil
		if down && e.volumeNear(body.Pos, padMargin, isPad) == nil {
			landing, ok = e.nearest(body.Pos, e.scanColumn, false)
			return landing, ok && !e.places[landing].onPad
		}
	}
	return 0, false
}

// linkClimb links a place beside a ladder to each other floor beside it.
func (e *explorer) linkClimb(p int32) {
	const (
		around = 3 // columns each way
		tries  = 4 // for one floor
	)
	from := e.places[p]
	ladder := e.volumeNear(from.pos, ladderReach, isLadder)
	if ladder == nil {
		return
	}
	var ends []int32
	for dx := int32(-around); dx <= around; dx++ {
		for dy := int32(-around); dy <= around; dy++ {
			column := e.scanColumn(cell{from.cell.x + dx, from.cell.y + dy})
			for q := column.start; q < column.end; q++ {
				if to := e.places[q].pos; math.Abs(to.Z-from.pos.Z) > e.Step && ladder.Touches(e.grown(to, ladderReach)) {
					ends = append(ends, q)
				}
			}
		}
	}
	slices.SortStableFunc(ends, func(a, b int32) int {
		return cmp.Compare(e.places[a].pos.Dist(from.pos), e.places[b].pos.Dist(from.pos))
	})
	for len(ends) > 0 {
		z := e.places[ends[0]].pos.Z
		sameFloor := func(q int32) bool { return math.Abs(e.places[q].pos.Z-z) <= e.Step }
		for _, q := range ends[:min(len(ends), tries)] {
			if sameFloor(q) && e.tryLink(from.pos, link{q, climb}) {
				break
			}
		}
		ends = slices.DeleteFunc(ends, sameFloor)
	}
}

// linkSwim finds the links that leave a place at the surface of water: along it, and onto its banks.
func (e *explorer) linkSwim(p int32) {
	from := e.places[p]
	for _, d := range neighbours {
		if q, ok := e.afloatIn(from.cell.toward(d, 1)); ok && e.canSwim(from.pos, e.places[q].pos) {
			e.links = append(e.links, link{q, swim})
		} else {
			e.linkBank(from, d)
		}
	}
}

func (e *explorer) linkBank(from place, d cell) {
	for n := int32(1); n <= 3; n++ {
		column := e.scanColumn(from.cell.toward(d, n))
		for q := column.start; q < column.end; q++ {
			rise := e.places[q].pos.Z - from.pos.Z
			if !e.places[q].afloat && rise > -e.Step && rise < e.Height+e.Jump && e.tryLink(from.pos, link{q, swim}) {
				return
			}
		}
	}
}

// linkDive links the surface of water and the floors beneath it, both ways.
func (e *explorer) linkDive(p int32) {
	from := e.places[p]
	column := e.scanColumn(from.cell)
	for q := column.start; q < column.end; q++ {
		to := e.places[q]
		if to.afloat != from.afloat && e.canSwim(from.pos, to.pos) {
			e.links = append(e.links, link{q, swim})
		}
	}
}

// linkPlunge links a place on a bank to the water in one direction.
func (e *explorer) linkPlunge(p int32, d cell) {
	from := e.places[p]
	for n := int32(1); n <= 3; n++ {
		q, ok := e.afloatIn(from.cell.toward(d, n))
		if !ok {
			continue
		}
		if kind, ok := e.canLeap(from.pos, e.places[q].pos); ok && kind == drop && e.leapIsClear(from.pos, e.places[q].pos) {
			e.links = append(e.links, link{q, swim})
			return
		}
	}
}

func (e *explorer) afloatIn(c cell) (int32, bool) {
	column := e.scanColumn(c)
	i := slices.IndexFunc(e.places[column.start:column.end], func(at place) bool { return at.afloat })
	return column.start + int32(i), i >= 0
}

// canSwim reports whether there is a straight way between two points that are both in water.
func (b *prober) canSwim(from, to geom.Vec3) bool {
	wet := func(feet geom.Vec3) bool { return findWater(b.level, feet, b.Height) != nil }
	return wet(from) && wet(to) && wet(from.Lerp(to, 0.5)) && b.canMove(b.capsuleAbove(from, b.stepClearance(), 0), to.Sub(from))
}
