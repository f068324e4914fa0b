package main

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// clip is one animation. None has root motion.
type clip struct {
	name     string
	duration float64 // seconds
	frames   int     // it has one more key than this
	pose     func(phase float64) *pose
}

func clips() []clip {
	return []clip{
		{"idle", 3.2, 16, idle},
		walk.clip("walk"),
		run.clip("run"),
		sprint.clip("sprint"),
		back.clip("run_back"),
		strafe(left).clip("strafe_left"),
		strafe(right).clip("strafe_right"),
		{"jump", 0.35, 10, jump},
		{"fall", 0.9, 12, fall},
		{"crouch", 3.2, 12, crouch},
		crouchWalk.clip("crouch_walk"),
		{"prone", 3.2, 8, prone},
		{"crawl", 1, 24, crawl},
		{"swim", 1.1, 16, swim},
		{"climb", 0.4, 24, climb},
		{"death", 1.1, 32, death},
		{"dash", 0.3, 10, dash},
	}
}

var ahead = at(1, 0, 0)

// shoulderRifle holds the rifle level under the right eye, but for some sway. The left
// hand is no further out than a body's radius.
func (p *pose) shoulderRifle(sway geom.Vec3) {
	grip := at(0.1, -0.1, p.eye().Z-0.265).Add(sway)
	p.holdRifle(sim.JointPose{Pos: grip, Rotation: turned(0, 0, 0)}, 0.45)
}

// idle breathes twice, and shifts its weight once.
func idle(phase float64) *pose {
	breath := twice(phase)
	p := trunkUnder(at(0, wave(phase, 0.006), 1.648+wave(breath, 0.004)),
		turned(-24+wave(phase-0.1, 2), -3, wave(phase, 2)),
		turned(-34, -7+wave(breath, 1.2), -wave(phase, 1)),
		turned(wave(phase-0.3, 2), -3, 3))
	p.shoulderRifle(at(0, wave(phase-0.2, 0.004), wave(breath-0.15, 0.004)))
	p.step(left, at(0.06, 0.14, 0), -4, 0)
	p.step(right, at(-0.16, -0.13, 0), -48, 0)
	return p
}

func crouch(phase float64) *pose {
	breath := twice(phase)
	p := trunkUnder(at(0.031, wave(phase, 0.005), 1.056+wave(breath, 0.004)),
		turned(0, -19, wave(phase, 1)),
		turned(-24, -24+wave(breath, 1.2), 0),
		turned(wave(phase-0.3, 2), -3, 3))
	p.shoulderRifle(at(0, wave(phase-0.2, 0.004), wave(breath-0.15, 0.004)))
	p.step(left, at(-0.085, 0.115, 0), -8, 0)
	p.step(right, at(-0.2, -0.11, 0), -6, -46)
	return p
}

// airborne begins a pose with a lean in degrees, and the rifle raised by some metres.
func airborne(lean, rifle float64) *pose {
	p := trunkUnder(at(0.01, 0, 1.66), turned(-6, -lean, 0), turned(-30, -lean-3, 0), turned(0, -3, 2))
	p.shoulderRifle(at(0, 0, rifle))
	return p
}

// jump pushes off, and draws its knees up.
func jump(phase float64) *pose {
	p := airborne(curve(phase, 4, 9, 12, 12), curve(phase, -0.03, -0.02, 0.005, 0.015))
	p.hangFoot(left, path(phase, at(-0.03, 0.11, 0.19), at(-0.05, 0.11, 0.27), at(-0.06, 0.11, 0.32), at(-0.06, 0.11, 0.33)), ahead, -8)
	p.hangFoot(right, path(phase, at(-0.1, -0.1, 0.19), at(-0.17, -0.1, 0.2), at(-0.2, -0.1, 0.27), at(-0.2, -0.1, 0.3)), ahead, -5)
	return p
}

// fall treads the air, with its legs ready to land.
func fall(phase float64) *pose {
	p := airborne(7+wave(phase, 1), 0.02+wave(phase-0.2, 0.006))
	p.hangFoot(left, at(0.02+wave(phase, 0.04), 0.14, 0.2+wave(phase-0.25, 0.03)), at(1, 0.1, 0), -8)
	p.hangFoot(right, at(-0.14-wave(phase, 0.04), -0.13, 0.21-wave(phase-0.25, 0.03)), at(1, -0.2, 0), -8)
	return p
}

// dash is one long, low leap.
func dash(phase float64) *pose {
	lean := curve(phase, 12, 21, 21, 18, 12)
	p := trunkUnder(at(0.065, 0, curve(phase, 1.61, 1.58, 1.58, 1.585, 1.6)), turned(-16, -lean, 0), turned(-24, -lean-3, 0), turned(0, -4, 2))
	p.shoulderRifle(at(0, 0, curve(phase, 0, -0.025, -0.02, -0.01, 0)))
	p.hangFoot(left, path(phase, at(-0.05, 0.1, 0.25), at(0.05, 0.1, 0.38), at(0.18, 0.1, 0.3), at(0.24, 0.1, 0.16)), at(1, 0, 0.3), -10)
	p.hangFoot(right, path(phase, at(-0.45, -0.1, 0.2), at(-0.72, -0.1, 0.32), at(-0.72, -0.1, 0.4), at(-0.55, -0.1, 0.36)), ahead, -35)
	return p
}

// proneEye is where the head of a prone body is.
var proneEye = at(0, 0, 0.35)

// lying begins a pose on its front, propped on its elbows. Its hips swing by some degrees.
func lying(breath, swing float64) *pose {
	p := trunkUnder(proneEye.Up(breath),
		turned(swing, -92, 0).Mul(turned(swing, 0, 0)),
		turned(-float64(swing/2), -79, 0),
		turned(0, -10, 2))
	grip := at(0.11+float64(swing/400), -0.1, 0.2+breath)
	p.holdRifle(sim.JointPose{Pos: grip, Rotation: turned(0, 0, 0)}, 1.7)
	return p
}

// layLeg lays a leg on the ground, with its knee and toes turned out.
func (p *pose) layLeg(s side, ankle geom.Vec3) {
	p.placeFoot(s, s.mirror(ankle), turned(0, -90, 0).Mul(turned(s.signed(58), -12, 0)), s.mirror(at(0, 1, -0.08)))
}

func prone(phase float64) *pose {
	p := lying(wave(twice(phase), 0.003), wave(phase, 0.5))
	p.layLeg(left, at(-1.46, 0.2, 0.125))
	p.layLeg(right, at(-1.36, 0.26, 0.125))
	return p
}

// crawlStride is the metres that one cycle of the crawl covers.
const crawlStride = 0.7

// crawl pushes with each leg in turn.
func crawl(phase float64) *pose {
	p := lying(wave(twice(phase), 0.006), -wave(phase, 7))
	const drawnUp, stretched = -1.08, -1.08 - crawlStride/2
	for _, s := range sides {
		x, lift := alternate(phase, s, drawnUp, stretched)
		p.layLeg(s, at(x, 0.2, 0.125+float64(0.05*lift)))
	}
	return p
}

// alternate moves a limb evenly from one place to another for half of a cycle, and lifts
// it back in the other half. The lift is 0 to 1. The right limb is half a cycle behind.
func alternate(phase float64, s side, from, to float64) (place, lift float64) {
	t := twice(wrap(phase + float64(float64(s)/2)))
	if t <= 1 {
		return geom.Lerp(from, to, t), 0
	}
	return hermite(t-1, to, from, to-from, to-from), curve(t-1, 0, 1, 0)
}

// swim kicks nearly upright, as a swimming body's capsule is. The left arm strokes, and the right keeps the rifle up.
func swim(phase float64) *pose {
	p := trunkUnder(at(0.07, 0, 1.65+wave(phase, 0.012)),
		turned(wave(twice(phase), 5), -20, 0),
		turned(-16+wave(phase, 6), -14, 0),
		turned(0, 2, 0))
	p.shoulderRifle(at(0, 0, 0.02))
	p.reach(left, at(0.13+wave(phase, 0.12), 0.13+wave(phase-0.25, 0.06), 1.14+wave(phase, 0.16)), at(-1, -0.05, -1))
	for _, s := range sides {
		kick := twice(phase) + float64(float64(s)/2)
		p.hangFoot(s, at(-0.33+wave(kick, 0.17), s.signed(0.11), 0.28+wave(kick+0.35, 0.06)), ahead, -50+wave(kick-0.2, 14))
	}
	return p
}

// climbStride is the metres that one cycle of the climb rises.
const climbStride = 0.6

// climb goes up a ladder at the edge of the body's radius, each hand with the opposite foot.
func climb(phase float64) *pose {
	p := trunkUnder(at(-0.069, wave(phase-0.25, 0.015), 1.65),
		turned(0, -22, wave(phase, 4)),
		turned(wave(phase, 5), -6, -wave(phase, 5)),
		turned(0, 12, 0))
	for _, s := range sides {
		z, lift := alternate(phase+0.5, s, 1.72, 1.72-climbStride/2)
		p.reach(s, at(0.24-float64(0.06*lift), s.signed(0.14), z), s.mirror(at(0, -0.1, -1)))
		z, lift = alternate(phase, s, 0.14+climbStride/2, 0.14)
		p.placeFoot(s, at(0.01-float64(0.09*lift), s.signed(0.1), z), turned(0, -float64(20*lift), 0), s.mirror(at(1, 0, 0.5)))
	}
	return p
}

// death is thrown back, buckles, and lands on its back with its hips where it stood.
func death(phase float64) *pose {
	p := trunk(
		path(phase, at(-0.06, 0, 0.96), at(-0.08, 0, 0.92), at(-0.07, 0, 0.76), at(-0.1, 0, 0.46),
			at(-0.14, 0, 0.15), at(-0.15, 0, 0.16), at(-0.15, 0, 0.135), at(-0.15, 0, 0.135), at(-0.15, 0, 0.135)),
		turned(curve(phase, -24, -14, -4, 0, 0), curve(phase, -3, 4, 10, 26, 55, 82, 86, 86, 86), 0),
		turned(curve(phase, -34, -10, 4, 6, 6), curve(phase, -7, 16, 8, 8, 38, 80, 76, 80, 80), 0),
		turned(0, curve(phase, -3, 24, 6, -16, 6, 80, 94, 100, 100), 0).Mul(turned(curve(phase, 0, 0, 0, 10, 42), 0, 0)))
	p.reach(left, path(phase, at(0.275, -0.085, 1.4), at(0.26, 0.22, 1.42), at(0.2, 0.36, 1.15), at(0.16, 0.38, 0.9),
		at(-0.1, 0.46, 0.62), at(-0.5, 0.6, 0.3), at(-0.66, 0.64, 0.06), at(-0.67, 0.65, 0.07), at(-0.67, 0.65, 0.06)),
		path(phase, at(0, 0.45, -1), at(-0.5, 0.5, -1), at(0, 0.5, -1), at(1, 0.5, -0.1), at(1, 0.5, -0.1)))
	p.reach(right, path(phase, at(0.1, -0.1, 1.38), at(0.16, -0.3, 1.36), at(0.18, -0.36, 1.02), at(0.16, -0.36, 0.72),
		at(0.02, -0.42, 0.42), at(-0.14, -0.46, 0.18), at(-0.16, -0.48, 0.06), at(-0.16, -0.48, 0.06), at(-0.16, -0.48, 0.06)),
		path(phase, at(0, -0.45, -1), at(-1, -0.5, -0.5), at(-1, -0.6, -0.5), at(-0.5, -1, -0.2), at(-0.5, -1, -0.2)))
	p.placeFoot(left,
		path(phase, at(0.06, 0.14, 0.09), at(0.06, 0.14, 0.09), at(0.34, 0.17, 0.16), at(0.67, 0.22, 0.11), at(0.69, 0.23, 0.1)),
		turned(0, curve(phase, 0, 0, 25, 62, 62), 0).Mul(turned(curve(phase, -4, -4, 5, 20, 35), 0, 0)), at(1, 0.2, curve(phase, 0, 0.5, 3)))
	p.placeFoot(right,
		path(phase, at(-0.16, -0.13, 0.09), at(-0.16, -0.13, 0.09), at(0.26, -0.14, 0.13), at(0.44, -0.14, 0.1), at(0.5, -0.12, 0.1)),
		turned(curve(phase, -48, -48, -25, -25, -30), curve(phase, 0, 0, 10, 20, 30), 0),
		at(1, curve(phase, -0.8, -0.5, -3), curve(phase, 0, 1, 3)))
	return p
}
