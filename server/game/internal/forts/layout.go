package main

import "github.com/hindsight/hindsight/sim/geom"

// This file lays out the blue half, with +X to the right and +Y up. The red half is
// the same after a half turn about the origin, so neither team has the better side.
//
//	y = 22 +------------------------------------------------+
//	       |     / ramp /     gallery       \ stairs \      |
//	       |                       ||wall              |    |
//	       |    cover              glass               |  s |
//	       |___      pad           ||walk              g  p |
//	     0 |deck|          screen  gate  plywood  FLAG l  a |
//	       |"""                    ladder              a  w |
//	       |    cover              glass     pad       |  n |
//	       |       =======boards===||=======                |
//	       |           roofed corridor                      |
//	   -22 +------------------------------------------------+
//	     x = 0                    24              36       48
//
// There are four ways into a base: the gate, the corridor, the gallery and the ladder.
// One team's corridor comes out facing the other's ramp. No spawn can be shot at from the flag.

// The measures of the level, in metres.
const (
	length = 48.0 // from the centre to the wall behind a base
	width  = 22.0 // from the centre to a side wall
	front  = 24.0 // from the centre to a base

	outerWall = 8.0
	clip      = 24.0 // out of reach of a rocket jump from the upper floor
	upper     = 4.0  // the deck, the gallery, the wall walk and the corridor's roof
	ceiling   = 3.5  // under those
	crate     = 1.0  // can be jumped onto
	barrier   = 1.3  // hides a crouching body
	screen    = 3.0  // hides a standing one
	sill      = 1.2  // too high to jump onto
	lintel    = 3.0
	dais      = 0.3
	sheet     = 0.04 // of plywood
)

func forts() []object {
	var all []object
	for _, side := range []half{{team: 1, name: "Red"}, {team: 2, name: "Blue"}} {
		side.bounds()
		side.midfield()
		side.corridor()
		side.gallery()
		side.frontWall()
		side.base()
		all = append(all, side.objects...)
	}
	return append(all,
		object{name: "Overheal", pos: at(0, 0, upper)},
		object{name: "Launcher", pos: at(0, 0, 0)},
	)
}

func (h *half) bounds() {
	h.box("Ground", ground, span{0, length + 1}, span{-width - 1, width + 1}, span{-1, 0})
	h.outerWalls("Wall", concrete, span{0, outerWall})
	h.outerWalls("Clip", invisible, span{outerWall, clip})
}

func (h *half) outerWalls(name string, of material, z span) {
	h.box(name, of, span{length, length + 1}, span{-width, width}, z)
	h.box(name, of, span{-length - 1, length + 1}, span{width, width + 1}, z)
}

// midfield has the two prizes: the overheal on the deck, which only a pad or a rocket
// jump reaches, and the rocket launcher under it.
func (h *half) midfield() {
	h.box("Deck", concrete, span{0, 4}, span{-5, 5}, span{ceiling, upper})
	h.box("Pillar", concrete, span{3, 4}, span{4, 5}, span{0, ceiling})
	h.box("Pier", concrete, span{3, 4}, span{-5, -1.5}, span{0, ceiling})
	h.box("Parapet", concrete, span{0, 4}, span{4.6, 5}, span{upper, upper + barrier})
	h.pad(at(11, 3, 0), at(-8, -2, 15))

	h.box("Screen", concrete, span{16, 17}, span{-3, 3}, span{0, screen}) // so that no gate is in sight of the other
	h.hoarding(0.5, span{10, 15})
	h.box("Barrier", concrete, span{9, 9.6}, span{-11, -6}, span{0, barrier})
	h.box("Barrier", concrete, span{17, 17.6}, span{8, 12}, span{0, barrier})
	h.box("Block", concrete, span{7, 9}, span{9, 11}, span{0, 2 * crate})
	h.box("Block", concrete, span{9, 10.5}, span{9.25, 10.75}, span{0, crate})
	h.box("Crate", wood, span{17, 19}, span{-10, -8}, span{0, 2 * crate})
	h.marker("Health", at(18.5, 0, 0))
	h.marker("Ammo", at(3, -12, 0))
}

// corridor is the covered way, for close fights. Breaking its boards opens it to fire from the yard.
func (h *half) corridor() {
	const from, to = 8, 33
	wall := span{-17, -16}
	window := span{13, 17}
	h.box("Roof", concrete, span{from, to}, span{-width, wall.max}, span{ceiling, upper})
	h.box("Wall", concrete, span{from, window.min}, wall, span{0, ceiling})
	h.box("Wall", concrete, span{window.max, to}, wall, span{0, ceiling})
	h.box("Sill", concrete, window, wall, span{0, sill})
	h.box("Lintel", concrete, window, wall, span{lintel, ceiling})
	h.box("Boards", wood, window, span{-16.6, -16.4}, span{sill, lintel})
	h.box("Baffle", concrete, span{19, 20}, span{-width, -19.4}, span{0, ceiling})
	h.box("Baffle", concrete, span{26, 27}, span{-19.6, wall.min}, span{0, ceiling})
	h.marker("Armour", at(23, -19.5, 0))
	h.marker("Shotgun", at(11, -19.5, 0))
}

// gallery is the high way, which is open to the whole field.
func (h *half) gallery() {
	h.ramp("Ramp", span{6, 18}, span{17, width}, upper)
	h.box("Gallery", concrete, span{18, 32}, span{16, width}, span{0, upper})
	h.box("Parapet", concrete, span{18, front}, span{16, 16.4}, span{upper, upper + barrier})
	h.box("Screen", concrete, span{26, 27}, span{19, width}, span{upper, upper + screen})
	const steps = 16
	for i := range steps - 1 {
		x := 32 + float64(i)/2
		h.box("Step", concrete, span{x, x + 0.5}, span{18, width}, span{0, upper * float64(steps-1-i) / steps})
	}
	h.marker("Health", at(22, 20, upper))
}

// frontWall has the gate, a window on each side of it, and a walk on top.
func (h *half) frontWall() {
	wall := span{front, front + 1}
	gate := span{-2, 2}
	for _, y := range []span{{-16, -12}, {-7, gate.min}, {gate.max, 7}, {12, 16}} {
		h.box("Wall", h.colour(), wall, y, span{0, lintel})
	}
	h.box("Lintel", h.colour(), wall, span{-16, 16}, span{lintel, ceiling})
	for _, y := range []span{{-12, -7}, {7, 12}} {
		h.box("Sill", h.colour(), wall, y, span{0, sill})
		h.box("Window", glass, span{front + 0.45, front + 0.55}, y, span{sill, lintel})
	}
	h.box("Gate", steel, span{front + 0.3, front + 0.7}, gate, span{0, lintel})

	h.box("Walk", concrete, span{front, front + 4}, span{-16, 16}, span{ceiling, upper})
	for _, y := range []span{{-16, -11}, {-9, -6}, {-3, 3}, {6, 9}, {11, 16}} {
		h.box("Parapet", h.colour(), span{front, front + 0.4}, y, span{upper, upper + barrier})
	}
	h.box("Ladder", invisible, span{front - 0.3, front}, span{-5.1, -3.9}, span{0, upper + 0.1})
	h.marker("Ammo", at(26.5, 0, upper))
}

// base has the flag, and behind glass the spawns, which leave by either end.
func (h *half) base() {
	h.hoarding(32.3, span{-3.5, 3.5})
	h.box("Dais", h.colour(), span{34, 38}, span{-2, 2}, span{0, dais})
	h.marker("Flag", at(36, 0, dais)).properties = map[string]any{"team": h.team}
	h.box("Barrier", concrete, span{33, 37}, span{8, 8.6}, span{0, barrier})
	h.box("Block", concrete, span{36, 38}, span{-14, -12}, span{0, 2 * crate})
	h.pad(at(33, -9, 0), at(-6, 0, 15))
	h.marker("Health", at(29.5, 14, 0))
	h.marker("Healer", at(39.5, 13, 0))
	h.marker("Ammo", at(44.5, -17, 0))
	h.marker("Shotgun", at(44.5, 15, 0))

	wall := span{41, 41.6}
	window := span{-6, 6}
	h.box("Wall", h.colour(), wall, span{-10, window.min}, span{0, ceiling})
	h.box("Wall", h.colour(), wall, span{window.max, 10}, span{0, ceiling})
	h.box("Sill", h.colour(), wall, window, span{0, sill})
	h.box("Lintel", h.colour(), wall, window, span{lintel, ceiling})
	h.box("Window", glass, span{41.25, 41.35}, window, span{sill, lintel})
	h.box("Roof", concrete, span{wall.min, length}, span{-10, 10}, span{ceiling, upper})
	for _, y := range []float64{-1, 1, -3, 3, -5, 5, -7, 7} {
		h.marker("Spawn", at(45, y, 0)).yaw += 180
	}
}

// hoarding adds a sheet of plywood between two posts. It hides a body, but does not shield it from bullets.
func (h *half) hoarding(x float64, y span) {
	const post = 0.2
	h.box("Plywood", plywood, span{x - sheet/2, x + sheet/2}, span{y.min + post, y.max - post}, span{0, screen})
	for _, end := range []span{{y.min, y.min + post}, {y.max - post, y.max}} {
		h.box("Post", h.colour(), span{x - post/2, x + post/2}, end, span{0, screen})
	}
}

// pad adds a jump pad, which gives a body a velocity in m/s.
func (h *half) pad(pos, velocity geom.Vec3) {
	pad := h.box("Pad", invisible, span{pos.X - 1, pos.X + 1}, span{pos.Y - 1, pos.Y + 1}, span{pos.Z, pos.Z + 0.2})
	v := h.turn(velocity)
	pad.properties = map[string]any{"launch": rounded(v.X, v.Y, v.Z)}
}
