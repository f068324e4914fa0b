package ballistics

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// This file finds the material along a ray. A level is only triangles, and its normals cannot be trusted,
// so the triangles that the ray crosses are paired by their shells:
//
//   - A closed shell is solid, whichever way its faces look.
//   - Two open faces that are back to back and near each other are the two sides of a slab.
//   - Any other face is a sheet.

const (
	// sheetThickness is the metres that a face with no back counts for. A slanting ray meets more, up to maxSlant times that.
	sheetThickness = 0.01
	maxSlant       = 10
	// maxSlab is how many metres apart the sides of a slab can be, and maxJoinedSlab if they are of one shell.
	maxSlab       = 0.5
	maxJoinedSlab = 1
	// maxInside is the widest closed shell that a ray can start in the material of. A wider one is a room.
	maxInside = 2
	// touching is the metres within which two faces are in the same place.
	touching = 1e-4
	// maxCrossings is how many faces along one ray are looked at. The next one stops a bullet.
	maxCrossings = 64
)

// face is where a ray meets the level or a prop.
type face struct {
	level.Crossing
	prop   sim.PropID
	entity sim.EntityID
	paired bool
}

// penetration returns the metres of the face's surface that stop an ordinary bullet.
func (f *face) penetration() float64 {
	if f.Surface == nil {
		return 0
	}
	return f.Surface.Penetration
}

func (f *face) sameShell(g *face) bool { return f.prop == g.prop && f.Shell == g.Shell }

// winding is 1 if a ray meets the face's front, and -1 for its back.
func (f *face) winding(ray geom.Ray) int {
	if f.Normal.Dot(ray.Dir) > 0 {
		return -1
	}
	return 1
}

// wall is a stretch of a ray that is in one material.
type wall struct {
	entry     face
	exit      float64 // along the ray
	exitFace  geom.Vec3
	thickness float64 // from entry to exit, except for a sheet
}

// findWalls fills t.walls with what a bullet could go through along a ray, in order and with no overlaps. They
// end at the first face that stops every bullet, whose distance is infinite if there is none. Those that start within
// a reach are whole, wherever they end.
func (t *Tracer) findWalls(ray geom.Ray, reach float64, props *Props) (stop face) {
	stop = t.findFaces(ray, reach, props)
	t.solids = t.solids[:0]
	for i := range t.faces {
		switch f := &t.faces[i]; {
		case f.paired || f.Distance >= stop.Distance:
		case f.Closed:
			t.pairClosed(ray, i)
		default:
			t.pairOpen(ray, i)
		}
	}
	t.mergeSolids(stop.Distance)
	return stop
}

// findFaces fills t.faces with those that a bullet can go through, in order, and returns the first that none can.
func (t *Tracer) findFaces(ray geom.Ray, reach float64, props *Props) (stop face) {
	stop.Distance = math.Inf(1)
	t.faces = t.faces[:0]
	t.crossings = t.level.AppendCrossings(t.crossings[:0], ray)
	t.addFaces(ray, &sim.Prop{}, &stop)

	t.crossed = props.Entities.AppendAlong(t.crossed[:0], ray, min(stop.Distance, reach+maxInside), level.Shots)
	for i, box := range props.Covers {
		t.crossed = append(t.crossed, sim.CoverProp(i, box))
	}
	for i := range t.crossed {
		if p := &t.crossed[i]; !props.Except.Has(p.ID) {
			t.crossings = p.AppendCrossings(t.crossings[:0], ray)
			t.addFaces(ray, p, &stop)
		}
	}
	return stop
}

// addFaces sorts t.crossings, which are those of a prop or of the level, into t.faces and stop.
func (t *Tracer) addFaces(ray geom.Ray, owner *sim.Prop, stop *face) {
	for _, c := range t.crossings {
		f := face{Crossing: c, prop: owner.ID, entity: owner.Entity}
		if f.penetration() > 0 {
			t.insertFace(ray, &f)
			if len(t.faces) <= maxCrossings {
				continue
			}
			f = t.faces[maxCrossings]
			t.faces = t.faces[:maxCrossings]
		}
		if f.Distance < stop.Distance {
			*stop = f
		}
	}
}

// insertFace keeps t.faces in order. It leaves out a face that is there already, as on the seam of two triangles.
func (t *Tracer) insertFace(ray geom.Ray, f *face) {
	place := 0
	for i := range t.faces {
		g := &t.faces[i]
		if f.sameShell(g) && math.Abs(f.Distance-g.Distance) < touching && f.winding(ray) == g.winding(ray) {
			return
		}
		if g.Distance <= f.Distance {
			place = i + 1
		}
	}
	t.faces = append(t.faces, face{})
	copy(t.faces[place+1:], t.faces[place:])
	t.faces[place] = *f
}

// pairClosed adds the solids of the closed shell whose first face has an index.
func (t *Tracer) pairClosed(ray geom.Ray, first int) {
	var usual [maxCrossings]*face
	shell := usual[:0]
	for i := first; i < len(t.faces); i++ {
		if f := &t.faces[i]; f.sameShell(&t.faces[first]) {
			f.paired = true
			shell = append(shell, f)
		}
	}

	if len(shell)%2 == 1 {
		shell = t.dropOddFace(ray, shell)
	}
	net := 0
	for _, f := range shell {
		net += f.winding(ray)
	}

	// Where fronts and backs balance, counting them finds the ends of solids that overlap.
	// Otherwise some are flipped, and each face leads in or out by turns.
	var entry *face
	depth := 0
	for _, f := range shell {
		if depth == 0 {
			entry = f
		}
		if net == 0 {
			depth += f.winding(ray)
		} else {
			depth = 1 - depth
		}
		if depth == 0 {
			t.addSolid(ray, entry, f)
		}
	}
}

// dropOddFace adds the solid of the one face of a closed shell that has no partner, and returns the others.
func (t *Tracer) dropOddFace(ray geom.Ray, shell []*face) []*face {
	first := shell[0]
	if behind, inside := t.startsInside(ray, first); inside {
		start := *first
		if behind+first.Distance <= maxInside {
			start.Distance = 0
		}
		t.addSolid(ray, &start, first)
		return shell[1:]
	}

	// Either solids that touch have a face in common, or the ray leaves through the missing underside.
	last := shell[len(shell)-1]
	shell = shell[:len(shell)-1]
	start := last
	if len(shell) > 0 {
		if before := shell[len(shell)-1]; before.winding(ray) == last.winding(ray) || last.Distance-before.Distance <= maxSlab {
			start = before
		}
	}
	t.addSolid(ray, start, last)
	return shell
}

// startsInside reports whether a ray starts inside the closed shell of a face, and how far behind its origin the nearest face of that is.
func (t *Tracer) startsInside(ray geom.Ray, f *face) (behind float64, inside bool) {
	back := geom.Ray{Origin: ray.Origin, Dir: ray.Dir.Scale(-1)}
	t.crossings = t.crossings[:0]
	if f.prop == 0 {
		t.crossings = t.level.AppendCrossings(t.crossings, back)
	}
	for i := range t.crossed {
		if p := &t.crossed[i]; p.ID == f.prop {
			t.crossings = p.AppendCrossings(t.crossings, back)
		}
	}
	behind = math.Inf(1)
	for i, c := range t.crossings {
		if c.Surface != f.Surface || c.Shell != f.Shell {
			continue
		}
		onSeam := slices.ContainsFunc(t.crossings[:i], func(d level.Crossing) bool {
			return d.Shell == c.Shell && math.Abs(d.Distance-c.Distance) < touching && d.Normal.Dot(c.Normal) > 0
		})
		if !onSeam {
			behind = min(behind, c.Distance)
			inside = !inside
		}
	}
	return behind, inside
}

// pairOpen adds the slab or the sheet that starts at the face with an index.
func (t *Tracer) pairOpen(ray geom.Ray, first int) {
	const parallel = 0.9 // the cosine of the most by which the sides of a slab lean

	entry := &t.faces[first]
	for i := first + 1; i < len(t.faces); i++ {
		exit := &t.faces[i]
		if exit.paired || exit.Closed || exit.Surface != entry.Surface || exit.prop != entry.prop {
			continue
		}
		apart := float64((exit.Distance - entry.Distance) * math.Abs(entry.Normal.Dot(ray.Dir)))
		opposed := exit.winding(ray) != entry.winding(ray)
		joined := exit.sameShell(entry) && apart <= maxJoinedSlab
		backToBack := entry.winding(ray) == 1 && entry.Normal.Dot(exit.Normal) < -parallel && apart <= maxSlab
		if opposed && (joined || backToBack || apart < touching) {
			exit.paired = true
			t.addSolid(ray, entry, exit)
			return
		}
		break
	}
	t.addSolid(ray, entry, entry)
}

// addSolid adds the material between two faces. If they are in the same place, that is a sheet.
func (t *Tracer) addSolid(ray geom.Ray, entry, exit *face) {
	w := wall{entry: *entry, exit: exit.Distance, exitFace: exit.Normal, thickness: exit.Distance - entry.Distance}
	if w.thickness < touching {
		w.exit = entry.Distance
		w.thickness = sheetThickness / max(math.Abs(entry.Normal.Dot(ray.Dir)), 1.0/maxSlant)
	}
	t.solids = append(t.solids, w)
}

// mergeSolids fills t.walls from t.solids, up to a distance. Where solids overlap, the
// one that is hardest to go through counts. Those of one surface that touch are one wall.
func (t *Tracer) mergeSolids(limit float64) {
	t.walls = t.walls[:0]
	for at := 0.0; at < limit; {
		hardest := -1
		next := math.Inf(1) // where the next solid starts or ends
		for i := range t.solids {
			s := &t.solids[i]
			switch {
			case s.entry.Distance > at:
				next = min(next, s.entry.Distance)
			case s.exit > at:
				next = min(next, s.exit)
				if hardest < 0 || s.entry.penetration() < t.solids[hardest].entry.penetration() {
					hardest = i
				}
			case s.entry.Distance == at && s.exit == at:
				t.walls = append(t.walls, *s)
			}
		}
		next = min(next, limit)
		if hardest >= 0 {
			t.extendWalls(&t.solids[hardest], at, next)
		}
		at = next
	}
}

// extendWalls adds a stretch of a solid to t.walls.
func (t *Tracer) extendWalls(solid *wall, from, to float64) {
	for i := range slices.Backward(t.walls) {
		last := &t.walls[i]
		if last.exit == last.entry.Distance { // a sheet within the solid
			continue
		}
		if last.entry.Surface != solid.entry.Surface || last.entry.prop != solid.entry.prop || from-last.exit >= touching {
			break
		}
		last.exit = to
		last.exitFace = solid.exitFace
		last.thickness = to - last.entry.Distance
		return
	}
	if to-from < touching { // of solids that touch, rounding has one start within the other
		return
	}
	w := *solid
	w.entry.Distance = from
	w.exit = to
	w.thickness = to - from
	t.walls = append(t.walls, w)
}
