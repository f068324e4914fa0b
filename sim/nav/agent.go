package nav

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Agent is the upright capsule that a graph is built for. A field that is zero
// takes its default.
type Agent struct {
	Radius   float64    // 0.35 m
	Height   float64    // 1.8 m
	Step     float64    // the highest ledge that it walks up: 0.45 m
	Jump     float64    // how high it jumps, negative for not at all: 1.1 m
	MaxSlope geom.Angle // 46°
}

// The default agent's size, which the lengths and areas of this package are given for.
const (
	personRadius = 0.35
	personHeight = 1.8
)

// AgentOf returns the agent that moves as a kind of body does, or the default one
// if its mover is not the walker.
func AgentOf(kind *sim.Kind) Agent {
	w := walkerOf(kind)
	if w == nil {
		return Agent{}
	}
	return Agent{
		Radius:   w.Radius,
		Height:   w.Height,
		Step:     w.StepHeight,
		Jump:     cmp.Or(w.JumpHeight, -1),
		MaxSlope: geom.Radians(w.MaxSlope),
	}
}

// walkerOf returns nil for a kind that has a game's own mover.
func walkerOf(kind *sim.Kind) *sim.Walker {
	mover, _ := sim.Movers(nil).New(kind.Mover)
	w, _ := mover.(*sim.Walker)
	return w
}

func (a Agent) withDefaults() Agent {
	height := cmp.Or(a.Height, personHeight)
	return Agent{
		Radius:   cmp.Or(a.Radius, personRadius),
		Height:   height,
		Step:     min(cmp.Or(a.Step, 0.45), height/2), // which leaves a small body some capsule above the step
		Jump:     cmp.Or(a.Jump, 1.1),
		MaxSlope: cmp.Or(a.MaxSlope, geom.Degrees(46)),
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
