package main

import "github.com/hindsight/hindsight/sim/geom"

// gait is a way of going on foot. Lengths are in metres and angles in degrees.
// The left foot lands at phase 0, and the right one at a half.
type gait struct {
	speed  float64 // m/s, at the clip's own pace
	stride float64 // what one cycle covers
	duty   float64 // the share of the cycle for which a foot is down

	heading  float64 // the yaw of the way that it goes
	backward bool    // it plays in reverse, and so goes the other way

	landing      float64   // how far ahead of the hips a foot lands
	track        float64   // from the middle to each foot
	strike, push float64   // a foot's pitch as it lands and as it leaves
	lift         []float64 // its heights through the swing

	eye    geom.Vec3
	bob    float64 // how far the head sinks as a foot takes the weight; negative if it rises
	lean   float64 // toward the heading
	swing  float64 // of the hips, in yaw
	chest  float64 // its yaw
	weapon float64 // how far the rifle sways
}

var (
	walk = gait{
		speed: 2, stride: 1.6, duty: 0.5,
		landing: 0.33, track: 0.085, strike: 16, push: -42, lift: []float64{0, 0.06, 0.06, 0.04, 0},
		eye: at(0.02, 0, 1.625), bob: -0.014, lean: 6, swing: 8, chest: -30, weapon: 0.006,
	}
	run = gait{
		speed: 5.6, stride: 3.6, duty: 7.0 / gaitFrames,
		landing: 0.3, track: 0.07, strike: 8, push: -52, lift: []float64{0, 0.24, 0.38, 0.33, 0.2, 0.1, 0},
		eye: at(0.035, 0, 1.605), bob: 0.022, lean: 12, swing: 11, chest: -26, weapon: 0.012,
	}
	sprint = gait{
		speed: 8, stride: 4.3, duty: 6.0 / gaitFrames,
		landing: 0.28, track: 0.06, strike: 6, push: -58, lift: []float64{0, 0.32, 0.5, 0.45, 0.3, 0.15, 0},
		eye: at(0.045, 0, 1.597), bob: 0.02, lean: 19, swing: 14, chest: -22, weapon: 0.018,
	}
	back = gait{
		speed: 4.6, stride: 2.8, duty: 8.0 / gaitFrames, backward: true,
		landing: 0.26, track: 0.1, strike: 0, push: -40, lift: []float64{0, 0.15, 0.22, 0.17, 0.08, 0},
		eye: at(0, 0, 1.615), bob: 0.018, lean: 3, swing: 7, chest: -30, weapon: 0.01,
	}
	crouchWalk = gait{
		speed: 1.8, stride: 1.3, duty: 13.0 / gaitFrames,
		landing: 0.44, track: 0.13, strike: 14, push: -34, lift: []float64{0, 0.05, 0.06, 0.04, 0},
		eye: at(0.045, 0, 1.055), bob: -0.007, lean: 22, swing: 7, chest: -22, weapon: 0.006,
	}
)

// strafe runs to one side, with the legs turned that way and the chest still to the front.
func strafe(s side) gait {
	g := run
	g.speed = 5.2
	g.stride = 3.3
	g.heading = s.signed(90)
	g.lift = []float64{0, 0.17, 0.27, 0.24, 0.18, 0.1, 0}
	g.eye = at(0.01, s.signed(0.02), 1.61)
	g.lean = 7
	g.landing = 0.27
	g.swing = 7
	g.chest = s.signed(12) - 24
	return g
}

const gaitFrames = 32

func (g gait) clip(name string) clip { return clip{name, g.stride / g.speed, gaitFrames, g.pose} }

func (g gait) pose(phase float64) *pose {
	if g.backward {
		phase = 1 - phase
	}
	way := turned(g.heading, 0, 0)
	lean := way.Mul(turned(0, -g.lean, 0)).Mul(way.Inverse())
	loaded := phase - float64(g.duty/2) // 0 when the left foot is under the body
	eye := g.eye.Add(way.Rotate(at(0, wave(loaded, 0.008), -wave(twice(loaded), g.bob))))

	p := trunkUnder(eye,
		lean.Mul(turned(float64(0.66*g.heading)-wave(phase+0.08, g.swing), 0, wave(loaded, 3))),
		lean.Mul(turned(g.chest+wave(phase+0.04, float64(g.swing/3)), -4-wave(twice(loaded), 1.5), -wave(loaded, 1.5))),
		turned(0, -2, 2))
	p.shoulderRifle(at(0, wave(phase, g.weapon), -wave(twice(loaded)-0.12, g.weapon)))

	for _, s := range sides {
		ahead, height, pitch := g.footAt(wrap(phase + float64(float64(s)/2)))
		ground := g.centre().Add(way.Rotate(at(ahead, s.signed(g.track), height)))
		p.step(s, ground, float64(0.85*g.heading)+s.signed(5), pitch)
	}
	return p
}

// centre returns the point of the ground that the hips are over, on average.
func (g gait) centre() geom.Vec3 {
	const trunkLength = 0.62
	sin, _ := geom.Degrees(g.lean).SinCos()
	return g.eye.Flat().Sub(turned(g.heading, 0, 0).Rotate(at(float64(trunkLength*sin), 0, 0)))
}

// footAt returns a foot at some phase after it landed. While it is down, it goes back at just the body's speed.
func (g gait) footAt(phase float64) (ahead, height, pitch float64) {
	leaving := g.landing - float64(g.stride*g.duty)
	if phase <= g.duty {
		t := phase / g.duty
		return geom.Lerp(g.landing, leaving, t), 0, curve(t, g.strike, 0, 0, float64(0.3*g.push), g.push)
	}
	t := (phase - g.duty) / (1 - g.duty)
	groundSpeed := float64(g.stride * (1 - g.duty)) // metres a swing
	const fastestLeaving, fastestLanding = 2.6, 1.2
	ahead = hermite(t, leaving, g.landing, -min(groundSpeed, fastestLeaving), -min(groundSpeed, fastestLanding))
	trailing := g.push - float64(110*g.lift[2]) // a foot that is kicked up high points its sole at the sky
	return ahead, curve(t, g.lift...), curve(t, g.push, trailing, g.push, -8, g.strike)
}
