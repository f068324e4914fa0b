package weapons

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
)

// newPistol returns a gun of three rounds that fires every other tick and
// reloads in ten.
func newPistol() *Gun {
	gun := NewGun(&Spec{Interval: 20 * time.Millisecond, Magazine: 3, Reload: 100 * time.Millisecond}, 100)
	return &gun
}

func shoot(t *testing.T, g *Gun, tick sim.Tick, want Result, wantRounds int) {
	t.Helper()
	if _, got := g.Fire(tick, (tick - 1).Time()); got != want || g.Rounds != wantRounds {
		t.Errorf("tick %d: got %v with %d rounds left; want %v with %d", tick, got, g.Rounds, want, wantRounds)
	}
}

func wait(g *Gun, from, through sim.Tick) {
	for tick := from; tick <= through; tick++ {
		g.Step(tick, false)
	}
}

func TestOnlyAFiredShotSpendsARound(t *testing.T) {
	g := newPistol()
	shoot(t, g, 100, Accepted, 2)
	shoot(t, g, 101, TooFast, 2)
	if want := sim.Tick(101).Time(); g.Due() != want {
		t.Errorf("the next shot is due at %d, want %d", g.Due(), want)
	}
	shoot(t, g, 102, Accepted, 1)
	shoot(t, g, 104, Accepted, 0)
	shoot(t, g, 106, Empty, 0)
}

func TestAnEmptyGunReloadsByItself(t *testing.T) {
	g := newPistol()
	g.Rounds = 1
	shoot(t, g, 100, Accepted, 0)
	wait(g, 100, 100)
	shoot(t, g, 101, Reloading, 0)
	wait(g, 101, 109)
	shoot(t, g, 110, Reloading, 0) // a tick's shots come before its Step
	wait(g, 110, 110)
	shoot(t, g, 111, Accepted, 2)
}

func TestAskingAgainDoesNotProlongAReload(t *testing.T) {
	g := newPistol()
	shoot(t, g, 100, Accepted, 2)
	for tick := sim.Tick(100); tick <= 115; tick++ { // and from 110 on, a full gun ignores it
		g.Step(tick, true)
		if done := tick >= 110; g.Reloading(tick) == done || (g.Rounds == 3) != done {
			t.Errorf("after tick %d: reloading is %v, with %d rounds", tick, g.Reloading(tick), g.Rounds)
		}
	}
}

func TestALateShotMeetsTheReloadAsOfItsOwnTick(t *testing.T) {
	g := newPistol()
	shoot(t, g, 90, Accepted, 2)
	g.Step(100, true)
	wait(g, 101, 105)
	shoot(t, g, 100, Accepted, 1)
	wait(g, 106, 112)
	shoot(t, g, 110, Reloading, 3)
}

func TestAnInstantReloadTakesOneTick(t *testing.T) {
	g := NewGun(&Spec{Interval: 10 * time.Millisecond, Magazine: 1}, 100)
	shoot(t, &g, 100, Accepted, 0)
	wait(&g, 100, 100)
	shoot(t, &g, 101, Reloading, 0)
	wait(&g, 101, 101)
	shoot(t, &g, 102, Accepted, 0)
}

func TestAReserveRunsOut(t *testing.T) {
	g := NewGun(&Spec{Interval: 10 * time.Millisecond, Magazine: 3, Reserve: 4}, 100)
	shots := 0
	for tick := sim.Tick(100); tick < 200; tick++ {
		if _, result := g.Fire(tick, tick.Time()); result == Accepted {
			shots++
		}
		g.Step(tick, true)
	}
	if shots != 7 || g.Ammo != (Ammo{}) || g.Reloading(199) {
		t.Errorf("fired %d, and has %+v", shots, g.Ammo)
	}
}

func TestAGunThatCannotReloadHasOneMagazine(t *testing.T) {
	g := NewGun(&Spec{Interval: 10 * time.Millisecond, Magazine: 2, NoReload: true}, 100)
	shoot(t, &g, 100, Accepted, 1)
	g.Step(100, true)
	shoot(t, &g, 101, Accepted, 0)
	wait(&g, 101, 200)
	shoot(t, &g, 201, Empty, 0)
}

func TestFireWithin(t *testing.T) {
	type shot struct {
		earliest, latest, at sim.Tick
		want                 Result
		rounds               int
	}
	volley := []shot{{100, 104, 100, Accepted, 2}, {100, 104, 102, Accepted, 1}, {100, 104, 104, Accepted, 0}}
	for name, c := range map[string]struct {
		reserve  int
		noReload bool
		shots    []shot
	}{
		"shots that arrive together are spaced out": {shots: volley},
		"but not beyond the latest moment":          {shots: []shot{{100, 101, 100, Accepted, 2}, {100, 101, 0, TooFast, 2}, {100, 102, 102, Accepted, 1}}},
		"an empty gun takes a whole reload":         {shots: append(volley, shot{106, 113, 0, Reloading, 0}, shot{106, 114, 114, Accepted, 2})},
		"a short pause is no reload":                {shots: []shot{{100, 100, 100, Accepted, 2}, {109, 109, 109, Accepted, 1}}},
		"a long one is":                             {shots: []shot{{100, 100, 100, Accepted, 2}, {110, 110, 110, Accepted, 2}}},
		"so is one that may have been long enough":  {shots: []shot{{100, 100, 100, Accepted, 2}, {108, 111, 110, Accepted, 2}}},
		"unless a delay could be all of it":         {shots: []shot{{100, 100, 100, Accepted, 2}, {102, 110, 102, Accepted, 1}}},
		"a reserve runs out":                        {reserve: 1, shots: append(volley, shot{200, 200, 200, Accepted, 0}, shot{300, 300, 0, Empty, 0})},
		"a gun that cannot reload":                  {noReload: true, shots: append(volley, shot{200, 200, 0, Empty, 0})},
	} {
		spec := newPistol().Spec
		spec.Reserve, spec.NoReload = c.reserve, c.noReload
		g := NewGun(spec, 100)
		for i, s := range c.shots {
			if at, got := g.FireWithin(s.earliest.Time(), s.latest.Time()); got != s.want || at != s.at.Time() || g.Rounds != s.rounds {
				t.Errorf("%s: shot %d got %v at tick %d with %d rounds left, want %+v", name, i, got, at.Tick(), g.Rounds, s)
			}
		}
	}
}
