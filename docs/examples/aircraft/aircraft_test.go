package aircraft_test

import (
	"math"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"example.com/examples/aircraft"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func TestTheThrottleStaysWhereItIsLeft(t *testing.T) {
	mover, err := aircraft.New([]float64{40, 100, 2, 180, 60, 4})
	if err != nil {
		t.Fatal(err)
	}
	env := sim.NewEnv(level.Arena(), 64)
	body := sim.Body{Pos: geom.Vec3{Z: 100}}
	for _, leg := range []struct {
		seconds int
		forward int8
		speed   float64
	}{
		{3, 0, 40},
		{4, sim.FullAxis, 100},
		{3, 0, 100},
		{4, -sim.FullAxis, 40},
	} {
		for range leg.seconds * int(env.Rate) {
			body = env.Step(mover, body, sim.Input{Forward: leg.forward})
		}
		if math.Abs(body.Vel.X-leg.speed) > 0.1 {
			t.Errorf("after %+v the velocity is %v", leg, body.Vel)
		}
	}
}

func TestBadNumbersAreRefused(t *testing.T) {
	for _, numbers := range [][]float64{nil, {40, 100, 0, 180, 60, 4}, {40, math.NaN(), 2, 180, 60, 4}} {
		if _, err := aircraft.New(numbers); err == nil {
			t.Errorf("%v was accepted", numbers)
		}
	}
}

// The compiler for arm64 fuses every product and sum that it may.
func TestNoArithmeticIsFused(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".")
	build.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	assembly, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`FMULD`).Match(assembly) {
		t.Fatalf("no assembly: %v\n%s", err, assembly)
	}
	for _, place := range regexp.MustCompile(`\S+\.go:\d+\)\s+FN?M(ADD|SUB)[SD]`).FindAll(assembly, -1) {
		t.Errorf("%s: wrap the product in float64()", place)
	}
}
