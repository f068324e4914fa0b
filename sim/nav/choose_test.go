package nav_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

type parts = [][]geom.Triangle

func inverted(triangles []geom.Triangle) (flipped []geom.Triangle) {
	for _, t := range triangles {
		flipped = append(flipped, geom.Triangle{A: t.A, B: t.C, C: t.B})
	}
	return flipped
}

// globe returns the part of a sphere above a latitude in degrees. It faces outward.
func globe(radius, latitude float64) (triangles []geom.Triangle) {
	point := func(yaw, pitch float64) geom.Vec3 {
		return geom.Aim{Yaw: geom.Degrees(yaw), Pitch: geom.Degrees(pitch)}.Dir().Scale(radius)
	}
	for pitch := latitude; pitch < 90; pitch += 15 {
		for yaw := 0.0; yaw < 360; yaw += 15 {
			a := point(yaw, pitch)
			b := point(yaw+15, pitch)
			c := point(yaw+15, pitch+15)
			d := point(yaw, pitch+15)
			triangles = append(triangles, geom.Triangle{A: a, B: b, C: c}, geom.Triangle{A: a, B: c, C: d})
		}
	}
	return triangles
}

// slab returns a square floor that is centred on (x, 0), with its top at z.
func slab(x, half, z float64) []geom.Triangle {
	return block(at(x-half, -half, z-0.5), at(x+half, half, z))
}

// walls returns four walls of some thickness around a square.
func walls(half, thickness, bottom, top float64) []geom.Triangle {
	out := half + thickness
	return slices.Concat(block(at(-out, -out, bottom), at(-half, out, top)), block(at(half, -out, bottom), at(out, out, top)),
		block(at(-half, -out, bottom), at(half, -half, top)), block(at(-half, half, bottom), at(half, out, top)))
}

func crate(x, y, z float64) []geom.Triangle { return block(at(x, y, z), at(x+2, y+2, z+1.5)) }

// pitted returns a yard at height 0 with a square pit in its middle.
func pitted(half, pit, depth float64) []geom.Triangle {
	return slices.Concat(walls(pit, half-pit, -depth-1, 0), slab(0, pit, -depth))
}

func TestWhichFloorIsPlayed(t *testing.T) {
	t.Parallel()
	deck := slices.Concat(slab(0, 12, 0), crate(1, 1, 0))
	yard := slices.Concat(deck, walls(12, 0.5, 0, 4))
	hut := slices.Concat(walls(3.5, 0.3, 0, 3), slab(0, 3.8, 3.5))
	skybox := room(at(-300, -300, -100), at(300, 300, 300))
	twoPits := slices.Concat(block(at(-20, -20, -4), at(20, -3, 0)), block(at(-20, 3, -4), at(20, 20, 0)), slab(0, 20, -3),
		block(at(-20, -3, -4), at(-12, 3, 0)), block(at(-4, -3, -4), at(4, 3, 0)), block(at(12, -3, -4), at(20, 3, 0)))
	for name, c := range map[string]struct {
		z, reach float64 // of the spawns: their height, and how far the farthest is along X
		parts    parts
	}{
		"a room, not its roof or shell": {1, 4, parts{room(at(-4, -4, 1), at(4, 4, 4)), block(at(-9, -9, 0), at(9, 9, 9))}},
		"a room, not the plain":         {5, 4, parts{ground(5000), room(at(-4, -4, 5), at(4, 4, 8))}},
		"the larger room":               {9, 6, parts{room(at(-4, -4, 0), at(4, 4, 3)), room(at(-6, -6, 9), at(6, 6, 12))}},
		"the field, not a closet":       {0, 12, parts{ground(12), room(at(0, 0, 4), at(2, 2, 7))}},
		"a closet, not its roof":        {1, 4, parts{room(at(0, 0, 1), at(4, 4, 4)), block(at(0, 0, 4.1), at(4, 4, 5))}},
		"the field, not a tower":        {0, 12, parts{ground(12), block(at(-4, -4, 0), at(4, 4, 4))}},

		"a yard in a skybox":                   {0, 12, parts{yard, skybox}},
		"a yard in a skybox that faces out":    {0, 12, parts{yard, inverted(skybox)}},
		"a deck in a skybox":                   {0, 12, parts{deck, skybox}},
		"a deck in a skybox that faces out":    {0, 12, parts{deck, inverted(skybox)}},
		"a small deck in a skybox":             {0, 4, parts{slab(0, 4, 0), skybox}},
		"a deck in a skybox of slabs":          {0, 12, parts{deck, slab(0, 30, -20), walls(30, 1, -20, 30), slab(0, 31, 30.5)}},
		"a small deck in a skybox of slabs":    {0, 4, parts{slab(0, 4, 0), slab(0, 30, -20), walls(30, 1, -20, 30), slab(0, 31, 30.5)}},
		"a deck in a globe":                    {0, 12, parts{deck, inverted(globe(200, -90))}},
		"a deck in a globe and a box":          {0, 12, parts{deck, globe(90, -90), skybox}},
		"a deck in a tight shell":              {0, 12, parts{deck, block(at(-15, -15, -3), at(15, 15, 6))}},
		"a yard on the floor of its skybox":    {0, 12, parts{yard, room(at(-40, -40, -0.5), at(40, 40, 60))}},
		"a yard under a dome, on a plain":      {0, 12, parts{walls(12, 0.5, 0, 4), ground(45), inverted(globe(40, 0))}},
		"a field under a dome that faces out":  {0, 15, parts{ground(15), globe(30, 0)}},
		"a hall with a crate":                  {0, 12, parts{room(at(-12, -12, 0), at(12, 12, 5)), crate(1, 1, 0)}},
		"a hall that faces out":                {0, 12, parts{block(at(-12, -12, 0), at(12, 12, 5)), crate(1, 1, 0)}},
		"a small deck in a skybox with no lid": {0, 4, parts{slab(0, 4, 0), skybox[2:]}},
		"a hall with a platform":               {0, 15, parts{room(at(-15, -15, 0), at(15, 15, 9)), slab(0, 4, 4)}},
		"a bare yard, not its thick walls":     {0, 20, parts{slab(0, 22, 0), walls(20, 2, 0, 4)}},
		"the field, not a walled roof":         {0, 25, parts{ground(25), block(at(-8, -8, 0), at(8, 8, 8)), walls(7.5, 0.5, 8, 10.5)}},
		"a yard, not a wide pit with a crate":  {0, 30, parts{pitted(30, 12, 4), crate(1, 1, -4), crate(14, 14, 0)}},
		"a hall with a lamp":                   {0, 12, parts{room(at(-12, -12, 0), at(12, 12, 9)), crate(1, 1, 4)}},

		"a deck, not the sea below":      {0, 12, parts{deck, slab(0, 40, -4)}},
		"a small deck, not a far plain":  {0, 4, parts{slab(0, 4, 0), slab(0, 40, -40)}},
		"an island, not the sea":         {3, 12, parts{block(at(-12, -12, -1), at(12, 12, 3)), crate(1, 1, 3), ground(50)}},
		"a pavilion, not its wider roof": {0, 12, parts{deck, slab(0, 14, 5)}},
		"the field, not a flat roof":     {0, 25, parts{ground(25), block(at(-10, -10, 0), at(10, 10, 3))}},
		"the field, not a shut hut":      {0, 20, parts{ground(20), hut}},
		"a yard, not the field outside":  {0, 8, parts{ground(30), walls(8, 0.5, 0, 4)}},

		"a yard, not its pit":         {0, 20, parts{pitted(20, 3.5, 3)}},
		"a yard, not its deep pit":    {0, 20, parts{pitted(20, 3.5, 20)}},
		"a yard, not its wide pit":    {0, 25, parts{pitted(25, 13, 3)}},
		"a yard, not its two pits":    {0, 20, parts{twoPits}},
		"a yard with a pit and a sky": {0, 20, parts{pitted(20, 3.5, 3), skybox}},
		"a sunken arena":              {-4, 12, parts{pitted(30, 12, 4), crate(1, 1, -4)}},
		"the larger of two far isles": {0, 10, parts{slab(0, 10, 0), slab(30, 8, 0)}},
	} {
		l, graph := build(t, nil, c.parts...)
		reach := 0.0
		for i, s := range graph.Spawns() {
			reach = max(reach, math.Abs(s.Pos.X))
			_, blocked := l.Cast(geom.Ray{Origin: s.Pos.Up(1.6), Dir: geom.Aim{Yaw: s.Yaw}.Dir()}, 2)
			_, reaches := graph.Path(nil, s.Pos, graph.Place(uint64(i)*7919))
			if err := fault(l, s); err != nil || blocked || !reaches || math.Abs(s.Pos.Z-c.z) > 0.01 {
				t.Errorf("%s: spawn at %.2f: facing a wall %t, with a way on %t, %v", name, s.Pos, blocked, reaches, err)
				break
			}
		}
		if reach > c.reach || reach < c.reach-2.5 {
			t.Errorf("%s: the spawns reach %.1f m along X, want nearly %v", name, reach, c.reach)
		}
	}
}

func TestSpawnsAreSpreadOverFloorsThatPlayersMoveBetween(t *testing.T) {
	for name, parts := range map[string]parts{
		"a terrace that drops to a yard": {slab(-10, 10, 0), block(at(0, -10, 0), at(16, 10, 3))},
		"islands a jump apart":           {slab(-11, 10, 0), slab(9, 8, 0.5)},
		"islands and a stepping stone":   {slab(-13, 10, 0), slab(0, 1, 0), slab(11, 8, 0)},
	} {
		_, graph := build(t, nil, parts...)
		spawns := graph.Spawns()
		beyond := len(slices.DeleteFunc(slices.Clone(spawns), func(s level.Spawn) bool { return s.Pos.X < 0 }))
		if len(spawns) != 64 || beyond < 16 || beyond > 48 {
			t.Errorf("%s: %d of %d spawns are on the second", name, beyond, len(spawns))
		}
		for i, s := range spawns {
			if _, ok := graph.Path(nil, s.Pos, graph.PlaceNear(s.Pos, uint64(i)*7919)); !ok {
				t.Errorf("%s: a bot at %.2f has nowhere to go", name, s.Pos)
			}
		}
	}
}

func TestSpawnsAreFoundForBodiesOfAnySize(t *testing.T) {
	for _, scale := range []float64{0.1, 0.5, 10, 100} {
		var triangles []geom.Triangle
		for _, t := range pitted(20, 3.5, 3) {
			triangles = append(triangles, geom.Triangle{A: t.A.Scale(scale), B: t.B.Scale(scale), C: t.C.Scale(scale)})
		}
		l, err := level.New(triangles, nil)
		if err != nil {
			t.Fatal(err)
		}
		spawns := nav.Build(l, nav.Agent{Radius: 0.35 * scale, Height: 1.8 * scale, Jump: 1.1 * scale}).Spawns()
		if len(spawns) < 12 || slices.ContainsFunc(spawns, func(s level.Spawn) bool { return math.Abs(s.Pos.Z) > 0.01 }) {
			t.Errorf("at a scale of %v: %v", scale, spawns)
		}
	}
}
