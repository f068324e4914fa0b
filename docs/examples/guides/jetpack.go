package main

import (
	"errors"

	"github.com/hindsight/hindsight/sim"
)

// jetpack walks as any body does, and flies while jump is held in the air.
type jetpack struct {
	thrust float64 // m/s²
	fuel   float64 // seconds, which landing refills
}

func newJetpack(numbers []float64) (sim.Mover, error) {
	if len(numbers) != 2 || numbers[0] <= 0 || numbers[1] <= 0 {
		return nil, errors.New("a jetpack takes its thrust and its seconds of fuel, both above 0")
	}
	return jetpack{thrust: numbers[0], fuel: numbers[1]}, nil
}

// Step implements sim.Mover.
func (j jetpack) Step(b sim.Body, in sim.Input, env *sim.Env) sim.Body {
	const burnt = 0 // where Body.Own counts the ticks of fuel that are used

	rate := float64(env.Rate)
	switch {
	case b.Grounded:
		b.Own[burnt] = 0
	case in.Buttons.Has(sim.Jump) && float64(b.Own[burnt])/rate < j.fuel:
		b.Own[burnt]++
		b.Vel.Z += float64(j.thrust*env.Scale(sim.Acceleration)) / rate
	}
	return env.Walk(b, in)
}
