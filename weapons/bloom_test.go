package weapons

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const bloomRateOfTicks sim.Rate = 100

func blooming() Spec {
	return Spec{
		Interval: 100 * time.Millisecond, Magazine: 1000, Spread: geom.Degrees(1),
		Bloom: Bloom{
			PerShot: geom.Degrees(0.3), PerSpeed: geom.Degrees(0.2), InAir: geom.Degrees(2), Max: geom.Degrees(5), Recover: geom.Degrees(4),
			CrouchRelief: 0.3, ProneRelief: 0.5,
		},
	}
}

func atMillis(ms int) sim.Time {
	return bloomRateOfTicks.Time(time.Duration(10_000+ms) * time.Millisecond)
}

// bloomOfShot fires a gun some milliseconds after its first moment.
func bloomOfShot(t *testing.T, g *Gun, ms int, asked geom.Angle) geom.Angle {
	t.Helper()
	if _, result := g.Fire(atMillis(ms).Tick()+1, atMillis(ms)); result.Refused() {
		t.Fatalf("the shot at %d ms is %v", ms, result)
	}
	return g.ChargeBloom(atMillis(ms), asked)
}

func wantDegrees(t *testing.T, what string, got geom.Angle, want float64) {
	t.Helper()
	if math.Abs(got.Degrees()-want) > 0.001 {
		t.Errorf("%s is %.4f°, want %.4f°", what, got.Degrees(), want)
	}
}

func TestSteadyFireBloomsToTheMostAndARestRecovers(t *testing.T) {
	spec := blooming()
	g := NewGun(&spec, bloomRateOfTicks)
	for i := range 30 {
		wantDegrees(t, "the crosshair", g.Bloom(atMillis(100*i-50)), min(0.3*float64(i), 5))
		wantDegrees(t, "the shot", bloomOfShot(t, &g, 100*i, 0), min(0.3*float64(i), 5))
	}
	wantDegrees(t, "half a second after the grace", g.Bloom(atMillis(3034+500)), 3)
	wantDegrees(t, "an hour later", g.Bloom(atMillis(3_600_000)), 0)
}

func TestThePauseAfterABurstRecovers(t *testing.T) {
	spec := blooming()
	spec.Mode = Burst
	spec.Burst = 3
	spec.BurstPause = 250 * time.Millisecond
	g := NewGun(&spec, bloomRateOfTicks)
	for i, ms := range []int{0, 100, 200, 450, 550} {
		wantDegrees(t, "a shot", bloomOfShot(t, &g, ms, 0), []float64{0, 0.3, 0.6, 0.3, 0.6}[i])
	}
}

func TestFiringLateWithinTheGraceGainsNothing(t *testing.T) {
	spec := blooming()
	g := NewGun(&spec, bloomRateOfTicks)
	for i := range 10 {
		wantDegrees(t, "a shot", bloomOfShot(t, &g, 100*i+i%2*33, 0), 0.3*float64(i))
	}
}

func TestOrderChangesNothingForTheHonestAndGainsACheaterNothing(t *testing.T) {
	spec := blooming()
	spec.Bloom.Max = MaxSpread
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		client := NewGun(&spec, bloomRateOfTicks)
		honest := NewGun(&spec, bloomRateOfTicks)
		cheater := NewGun(&spec, bloomRateOfTicks)
		var times [8]int
		var drawn [8]geom.Angle
		for i := range times {
			times[i] = times[max(i-1, 0)] + 100 + 10*r.IntN(3)*r.IntN(8)
			drawn[i] = bloomOfShot(t, &client, times[i], 0)
		}
		var owed, paid float64
		for _, i := range r.Perm(len(times)) {
			wantDegrees(t, "an honest shot", bloomOfShot(t, &honest, times[i], drawn[i]), drawn[i].Degrees())
			owed += drawn[i].Degrees()
			paid += bloomOfShot(t, &cheater, times[i], 0).Degrees()
		}
		if paid < owed-1e-6 {
			t.Fatalf("at %v ms, shuffled shots have %.3f° in all, and orderly ones %.3f°", times, paid, owed)
		}
	}
}

func TestAskingCannotNarrowAConeOrWidenItPastTheMost(t *testing.T) {
	spec := blooming()
	g := NewGun(&spec, bloomRateOfTicks)
	wantDegrees(t, "a wide one", bloomOfShot(t, &g, 0, math.MaxInt32), 5)
	wantDegrees(t, "a narrow one", bloomOfShot(t, &g, 100, math.MinInt32), 0.3)
	spec.Bloom.PerShot = 0
	wantDegrees(t, "one of a gun that shots do not widen", bloomOfShot(t, &g, 200, math.MaxInt32), 0)
}

func TestWhatMakesACone(t *testing.T) {
	scoped := blooming()
	scoped.Sights = sim.Sights{Own: true, Given: sim.GivesSpread | sim.GivesBloom, Spread: geom.Degrees(0.1), Bloom: 0.5}
	var arms Arms
	arms.Equip([]Spec{blooming(), scoped}, []Loadout{{Weapons: []uint8{0, 1}}}, 0, bloomRateOfTicks)
	kind := &sim.Kind{States: []sim.State{
		{Sights: sim.AnyWeapon, Scales: []sim.Scale{{Of: sim.Spread, By: 0.2}}},
		{Scales: []sim.Scale{{Of: sim.Spread, By: 16}}},
	}}
	aiming := sim.Effects{Raised: [sim.MaxStates]uint16{8192}}
	running := geom.Vec3{X: 3, Y: 4}
	for name, c := range map[string]struct {
		body         sim.Body
		held, fired  uint8
		firing, want float64
	}{
		"at rest":                  {sim.Body{Grounded: true}, 0, 0, 0, 1},
		"running":                  {sim.Body{Grounded: true, Vel: running}, 0, 0, 0.6, 2.6},
		"jumping":                  {sim.Body{Vel: running.Up(6)}, 0, 0, 0, 4},
		"at the most":              {sim.Body{Vel: running}, 0, 0, 4, 6},
		"crouched":                 {sim.Body{Grounded: true, Crouch: 1}, 0, 0, 1, 1.4},
		"prone":                    {sim.Body{Grounded: true, Crouch: 1, Prone: 1}, 0, 0, 1, 1},
		"with the body's sights":   {sim.Body{Grounded: true, Effects: aiming}, 0, 0, 1, 0.4},
		"with the weapon's":        {sim.Body{Grounded: true, Effects: aiming}, 1, 1, 1, 0.6},
		"with another gun's":       {sim.Body{Grounded: true, Effects: aiming}, 0, 1, 1, 2},
		"in a state, at the limit": {sim.Body{Effects: sim.Effects{Left: [sim.MaxStates]uint16{1: 1}}}, 0, 0, 1, 45},
	} {
		cone := arms.Cone(c.fired, PostureOf(kind, &c.body, c.held), geom.Degrees(c.firing))
		wantDegrees(t, name, cone.Angle, c.want)
		wantDegrees(t, name+": its parts", cone.Angle, min((cone.Base+cone.Firing+cone.Moving+cone.InAir).Degrees()*cone.Scale, 45))
	}
}
