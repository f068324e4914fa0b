package legacy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// flyBy has a fly along -z from z = 300, for 30 steps of 50 ms.
func flyBy(t *testing.T, step float64) (s *testRoom, a *testClient) {
	t.Helper()
	s, a, _ = inPlay(t, "air", byServer)
	for i := range 31 {
		a.at(0, 100, 300-step*float64(i))
		a.sees("a", `{"al":true}`)
	}
	s.forget()
	return s, a
}

func TestLegacyShotThatWasHeldUpIsDatedByItsOrigin(t *testing.T) {
	const lastPose = 36 * time.Millisecond // 2.5 ticks, less the third of a frame that easing gains
	for name, c := range map[string]struct {
		step, x, behind float64 // metres a pose; the origin, from the last pose
		want            time.Duration
	}{
		"from the last pose":             {6, 0, 0, lastPose},
		"from ahead of it":               {6, 0, -5, 0},
		"from two poses back":            {6, 0, 12, lastPose + 100*time.Millisecond},
		"from between two poses":         {6, 0, 15, lastPose + 125*time.Millisecond},
		"from six poses back":            {6, 0, 36, lastPose + 300*time.Millisecond},
		"from beside the way":            {6, 10, 15, 0},
		"of a unit that can double back": {0.5, 0, 2, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, a := flyBy(t, c.step)
			a.MeasureLoss(0.02)
			a.fire(1, c.x, 100, 300-c.step*30+c.behind, `"dm":7`)
			s.run(5 * time.Second) // until the bullet has ended
			if got := s.Rate().Duration(s.verdicts[0].Rewind); (got - c.want).Abs() > 2*time.Millisecond {
				t.Errorf("the shot was rewound by %v, want %v", got, c.want)
			}
		})
	}
}

func TestLegacyShotsBehindAPacketLostTwiceKeepTheirRate(t *testing.T) {
	const interval = 10.8 // metres between shots, at 120 m/s
	for name, c := range map[string]struct {
		apart float64
		fired int
	}{
		"each from where it was fired": {interval, 5},
		"all from the last pose":       {0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			_, a := flyBy(t, 6)
			for i := range 5 {
				a.fire(i+1, 0, 100, 120+c.apart*float64(4-i)-6, `"dm":7`)
			}
			if len(a.events.of("blt")) != c.fired {
				t.Errorf("want %d shots, got %v", c.fired, a.events.of("fireAck"))
			}
		})
	}
}

func TestALegacyVerdictKeepsTheViewThatWasAskedFor(t *testing.T) {
	for view, want := range map[string]sim.Tick{"1": 1, "1e6": 1e6} {
		s, a := flyBy(t, 6)
		a.fire(1, 0, 100, 120, `"dm":7,"view":`+view)
		s.run(5 * time.Second)
		if s.verdicts[0].Asked.Time() != want.Time() || s.verdicts[0].Clamp == history.Unclamped {
			t.Errorf("a view of %s: %+v", view, s.verdicts[0])
		}
	}
}

func TestALateLegacyShotNeedsEvidenceOfABadLink(t *testing.T) {
	const behind, late = 6, 12 // ticks
	for name, c := range map[string]struct {
		pose    func(i, tick int) string // the extra fields of each of 30 poses, or "-" for one that does not come
		loss    float64
		onSync  bool
		allowed bool
	}{
		"a steady link":            {pose: func(i, _ int) string { return fmt.Sprint(`,"seq":`, i+1) }},
		"and a view on a sync":     {onSync: true},
		"a transport that loses":   {loss: 0.01, allowed: true},
		"a gap in the seq":         {pose: func(i, _ int) string { return fmt.Sprint(`,"seq":`, i+1+i/10) }, allowed: true},
		"a silence":                {pose: func(i, _ int) string { return pick(i >= 25 && i < 29, "-") }, allowed: true},
		"a short silence earlier":  {pose: func(i, _ int) string { return pick(i == 10, "-") }},
		"poses that told of it":    {pose: func(i, _ int) string { return pick(i >= 25, `,"fired":2`) }, allowed: true},
		"only the last that did":   {pose: func(i, _ int) string { return pick(i == 29, `,"fired":2`) }},
		"poses that stood still":   {pose: func(i, tick int) string { return pick(i == 29, fmt.Sprint(`,"drawn":`, tick-behind-late)) }, onSync: true, allowed: true},
		"fields of the game's own": {pose: func(int, int) string { return `,"drawn":"yes","fired":[1]` }},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, _ := inPlay(t, "air", byServer)
			a.MeasureLoss(c.loss)
			for i := range 30 {
				a.sees("a", `{"al":true}`)
				fields := ""
				if c.pose != nil {
					fields = c.pose(i, int(s.Now()))
				}
				if fields != "-" {
					a.sendDatagram(`{"t":"upd","p":[0,100,0]%s}`, fields)
				}
				if i == 20 {
					a.fire(1, 0, 100, 0, fmt.Sprint(`"dm":7,"view":`, s.Now()-behind))
				}
			}
			a.fire(2, 0, 100, 0, fmt.Sprint(`"dm":7,"view":`, s.Now()-behind-late)+pick(!c.onSync, ".5"))
			s.run(5 * time.Second)
			a.refused()
			v := &s.verdicts[1]
			if c.allowed && !v.Allowance.Granted() || (v.Clamp == history.ClampedLag) == c.allowed {
				t.Errorf("%s", v.Sentence(s.Game()))
			}
		})
	}
}

// pick returns a text, or else none.
func pick(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func TestASlowUnitsShotIsNotDatedByAnEarlierJump(t *testing.T) {
	s, a := flyBy(t, 6)
	a.MeasureLoss(0.02)
	for i := range 5 {
		a.at(0, 100, 120+0.2*float64(i+1))
		a.sees("a", `{"al":true}`)
	}
	a.fire(1, 0, 100, 121.1, `"dm":7`)
	s.run(5 * time.Second)
	if rewind := s.Rate().Duration(s.verdicts[0].Rewind); rewind > 0 {
		t.Errorf("the shot was rewound by %v", rewind)
	}
}

func TestAShotIsNotClampedWhileThePosesWaitAtTheFirstSync(t *testing.T) {
	s, a, _ := inPlay(t, "air", byServer)
	a.sees("a", `{"al":true}`)
	first := s.Now()
	s.run(250 * time.Millisecond)
	a.sendDatagram(`{"t":"upd","p":[0,100,0],"drawn":%d}`, first)
	a.fire(1, 0, 100, 0, fmt.Sprintf(`"dm":7,"view":%d.5`, first))
	s.run(5 * time.Second)
	if v := &s.verdicts[0]; v.Clamp != history.Unclamped {
		t.Error(v.Sentence(s.Game()))
	}
}

func TestPosesCannotBuyAChoiceOfViews(t *testing.T) {
	const near, far = 3, 15 // ticks behind
	for name, drawn := range map[string]func(now sim.Tick) sim.Tick{
		"that draw far behind": func(now sim.Tick) sim.Tick { return now - far },
		"that draw the future": func(sim.Tick) sim.Tick { return 1e9 },
	} {
		// One of these has the last pose come in the tick of a sync, where it can show a lag of 0.
		for wait := range 3 {
			t.Run(fmt.Sprint(name, " ", wait), func(t *testing.T) {
				s, a, _ := inPlay(t, "air", byServer)
				s.run(time.Second)
				for i := range 30 {
					a.sees("a", `{"al":true}`)
					s.run(s.Rate().Duration(sim.Tick(wait).Time()))
					a.sendDatagram(`{"t":"upd","p":[0,100,0],"drawn":%d}`, drawn(s.Now()))
					if i == 22 {
						a.fire(1, 0, 100, 0, fmt.Sprintf(`"dm":7,"view":%d.5`, s.Now()-near))
					}
				}
				a.fire(2, 0, 100, 0, fmt.Sprintf(`"dm":7,"view":%d.5`, s.Now()-far))
				s.run(5 * time.Second)
				if v := &s.verdicts[1]; v.Rewind > sim.Tick(near+4).Time() {
					t.Error(v.Sentence(s.Game()))
				}
			})
		}
	}
}

func TestAClientThatDrawsFarBehindHasOnlyItsFirstShotClamped(t *testing.T) {
	const behind = 13 // ticks
	s, a, _ := inPlay(t, "air", byServer)
	s.run(time.Second)
	for i := range 40 {
		a.at(0, 100, 0)
		a.sees("a", `{"al":true}`)
		if i%4 == 3 {
			a.fire(i, 0, 100, 0, fmt.Sprintf(`"dm":7,"view":%d.5`, s.Now()-behind))
		}
	}
	s.run(5 * time.Second)
	for i := range 10 {
		if v := &s.verdicts[i]; (v.Clamp != history.Unclamped) != (i == 0) {
			t.Error(v.Sentence(s.Game()))
		}
	}
}
