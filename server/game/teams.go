package game

import (
	"math"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// readTeams reads what sets each team apart from the side that both have so far.
func (f *file) readTeams(t *table, m *modes.Elimination) {
	var sides []modes.Side
	tables(t, "team", &sides, func(t *table, side *modes.Side) {
		*side = m.Sides[0]
		f.readRole(t, "", &side.Kind, &side.Loadout)
		line := t.sub("spawn")
		if t.has("spawn") {
			side.Spawns = readSpawnLine(line, m.TeamSize)
			f.checkSpawns(t, side)
		}
	})
	if len(sides) == len(m.Sides) {
		m.Sides = [2]modes.Side(sides)
		f.sides = sides
	} else if t.has("team") {
		t.fail("team", "must have 2 entries, one for each team, and has %d", len(sides))
	}
}

func readSpawnLine(t *table, slots int) (spawns []level.Spawn) {
	var centre, step geom.Vec3
	var yaw float64
	t.require("centre")
	if slots > 1 {
		t.require("step")
	}
	t.vector("centre", &centre)
	t.vector("step", &step)
	t.between("yaw", &yaw, -360, 360)
	for slot := range slots {
		stepsFromCentre := float64(slot) - float64(slots-1)/2
		spawns = append(spawns, level.Spawn{Pos: centre.AddScaled(step, stepsFromCentre), Yaw: geom.Degrees(yaw)})
	}
	return spawns
}

// checkSpawns notes a mistake if a team would start where it cannot live.
func (f *file) checkSpawns(t *table, side *modes.Side) {
	unit := &f.legacy.Units[side.Kind]
	for slot, s := range side.Spawns {
		switch p := s.Pos; {
		case max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) > level.MaxCoordinate:
			t.fail("spawn", "puts slot %d more than %d m from the origin", slot, level.MaxCoordinate)
		case unit.Floor != nil && p.Z <= *unit.Floor:
			t.fail("spawn", "puts slot %d at a height of %v, and its body dies at %v or below: the height is the last of [x, y, z]",
				slot, p.Z, *unit.Floor)
		case unit.Range > 0 && math.Hypot(p.X, p.Y) > unit.Range:
			t.fail("spawn", "puts slot %d %.6g m from the centre, and its body dies beyond %v", slot, math.Hypot(p.X, p.Y), unit.Range)
		}
	}
}
