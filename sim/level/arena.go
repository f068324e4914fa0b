package level

import "github.com/hindsight/hindsight/sim/geom"

// The measures of the arena, in metres.
const (
	yard     = 30.0 // from the centre to a wall
	wall     = 7.0  // out of reach from a parapet
	deck     = 3.0
	platform = 1.5
	crate    = 1.0 // can be jumped onto
	barrier  = 1.3 // hides a crouching body
	screen   = 2.6 // hides a standing one
	passage  = 1.5 // admits only a crouching one
)

// Arena returns the built-in level: a walled yard 60 m across, open to the sky,
// with its floor at height 0. It looks the same after every quarter turn about
// the origin. Each call builds it anew.
func Arena() *Level {
	quarter := arenaQuarter()
	starts := arenaSpawns()
	var triangles []geom.Triangle
	var spawns []Spawn
	for range 4 {
		triangles = append(triangles, quarter...)
		spawns = append(spawns, starts...)
		for i, t := range quarter {
			quarter[i] = geom.Triangle{A: quarterTurn(t.A), B: quarterTurn(t.B), C: quarterTurn(t.C)}
		}
		for i, s := range starts {
			starts[i] = Spawn{quarterTurn(s.Pos), s.Yaw + geom.QuarterTurn}
		}
	}
	l, err := New(triangles, spawns)
	if err != nil {
		panic("level: the arena breaks a limit: " + err.Error())
	}
	return l
}

// quarterTurn turns v a quarter about the origin.
func quarterTurn(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: -v.Y, Y: v.X, Z: v.Z} }

func arenaQuarter() mesh {
	var m mesh
	m.polygon(at(0, 0, 0), at(yard, 0, 0), at(yard, yard, 0), at(0, yard, 0))
	m.box(span{yard, yard + 1}, span{-yard, yard + 1}, span{0, wall})
	for _, y := range [...]float64{-9, 0, 9} { // buttresses
		m.box(span{yard - 0.6, yard}, span{y - 0.6, y + 0.6}, span{0, wall - 1})
	}

	// The platform in the middle, with a ramp and a column to each quarter.
	m.box(span{0, 5}, span{0, 5}, span{0, platform})
	m.ramp(span{5, 10}, span{-1.75, 1.75}, platform, 0)
	m.column(at(3.75, 3.75, platform), 0.6, 4.5)

	// A deck in the corner, with stairs along one wall and a ramp along the other.
	m.box(span{21, yard}, span{21, yard}, span{0, deck})
	m.stairs(span{26.5, yard}, span{15, 21}, deck, 12)
	m.ramp(span{12, 21}, span{26.5, yard}, 0, deck)
	m.box(span{21, 24}, span{21, 21.4}, span{deck, deck + barrier})
	m.box(span{21, 21.4}, span{21.4, 24}, span{deck, deck + barrier})

	// A bunker halfway along the side, pierced by a low passage.
	m.box(span{18, 22}, span{-4, -1}, span{0, screen})
	m.box(span{18, 22}, span{1, 4}, span{0, screen})
	m.box(span{18, 22}, span{-1, 1}, span{passage, screen})

	// Cover. The lane from y = 6 to 8 stays clear from wall to wall.
	m.box(span{12, 12.1}, span{10, 16}, span{0, screen}) // the thin wall
	m.box(span{17, 21}, span{10.5, 11.1}, span{0, barrier})
	m.box(span{13.5, 14.1}, span{-2, 2}, span{0, barrier})
	m.box(span{22, 24}, span{-12, -10}, span{0, 2 * crate})
	m.box(span{20.5, 22}, span{-11.75, -10.25}, span{0, crate})
	m.box(span{14, 15.5}, span{-10, -8.5}, span{0, crate})
	m.column(at(17.5, 17.5, 0), 0.9, 6)
	return m
}

func arenaSpawns() []Spawn {
	return []Spawn{
		{at(27, 7, 0), geom.Degrees(180)},
		{at(26, -3, 0), geom.Degrees(90)},
		{at(27, 25, deck), geom.Degrees(180)},
		{at(15, 13.5, 0), geom.Degrees(-90)},
		{at(18, -23, 0), geom.Degrees(180)},
		{at(10, -10, 0), geom.Degrees(90)},
	}
}
