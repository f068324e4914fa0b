package nav

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Agent is the upright capsule that a graph is built for. A field that is zero
// takes its default.
type Agent struct {
	Radius   float64    // 0.35 m
	Height   float64    // 1.8 m
	Step     float64    // the highest ledge that it walks up: 0.45 m
	Jump     float64    // how high it jumps, negative for not at all: 1.1 m
	MaxSlope geom.Angle // 46°

	// These decide where a pad throws it.
	Gravity  float64 // 20 m/s²
	Speed    float64 // 5.5 m/s
	AirAccel float64 // negative for none: 14 m/s²
}

// The default agent's size, which the lengths and areas of this package are given for.
const (
	personRadius = 0.35
	personHeight = 1.8
)

// AgentOf returns the agent that moves as a kind of body does, or the default one
// if its mover neither is the walker nor wraps it.
func AgentOf(kind *sim.Kind) Agent {
	w, walks := kind.Walking()
	if !walks {
		return Agent{}
	}
	return Agent{
		Radius:   w.Radius,
		Height:   w.Height,
		Step:     w.StepHeight,
		Jump:     cmp.Or(w.JumpHeight, -1),
		MaxSlope: geom.Radians(w.MaxSlope),
		Gravity:  w.Gravity,
		Speed:    w.Speed,
		AirAccel: cmp.Or(w.AirAccel, -1),
	}
}

// walker returns one that moves as the agent does.
func (a Agent) walker() sim.Walker {
	w := sim.DefaultWalker()
	w.Radius = a.Radius
	w.Height = max(a.Height, 2*a.Radius)
	w.CrouchHeight = w.Height
	w.StepHeight = a.Step
	w.JumpHeight = max(a.Jump, 0)
	w.MaxSlope = a.MaxSlope.Radians()
	w.Gravity = a.Gravity
	w.Speed = a.Speed
	w.AirAccel = max(a.AirAccel, 0)
	return w
}

// in returns the agent with its defaults, and without what makes no difference in a level.
func (a Agent) in(l *level.Level) Agent {
	if len(l.Volumes()) == 0 {
		a = Agent{Radius: a.Radius, Height: a.Height, Step: a.Step, Jump: a.Jump, MaxSlope: a.MaxSlope}
	}
	usual := sim.DefaultWalker()
	height := cmp.Or(a.Height, personHeight)
	return Agent{
		Radius:   cmp.Or(a.Radius, personRadius),
		Height:   height,
		Step:     min(cmp.Or(a.Step, 0.45), height/2), // which leaves a small body some capsule above the step
		Jump:     cmp.Or(a.Jump, 1.1),
		MaxSlope: cmp.Or(a.MaxSlope, geom.Degrees(46)),
		Gravity:  cmp.Or(a.Gravity, usual.Gravity),
		Speed:    cmp.Or(a.Speed, usual.Speed),
		AirAccel: cmp.Or(a.AirAccel, usual.AirAccel),
	}
}

// scale returns what lengths are multiplied by for this agent. A finer grid costs
// more, so one that is near a person's size shares a person's.
func (a Agent) scale() float64 {
	switch scale := min(a.Height/personHeight, a.Radius/personRadius); {
	case scale <= 0.5:
		return 0.5
	case scale < 2:
		return 1
	default:
		return scale
	}
}
