package watchdog

import (
	"slices"
	"testing"
	"time"
)

// rig has one call, and rounds with made-up usage.
type rig struct {
	rounds
	watch      Watch
	now        usage
	interrupts []Excess
}

func newRig() *rig {
	r := &rig{}
	r.running = map[*Watch]struct{}{}
	r.watch = Watch{Limit: 2 * time.Second, Interrupt: func(e Excess) { r.interrupts = append(r.interrupts, e) }}
	r.begin(&r.watch)
	return r
}

// round is one in which the process has got some processor time.
func (r *rig) round(got time.Duration, busy int) {
	r.now.processor += got
	r.now.busy = busy
	r.check(r.now)
}

func TestACallIsChargedItsShareOfTheProcessor(t *testing.T) {
	for _, c := range []struct {
		name   string
		got    time.Duration
		busy   int
		rounds int // that it takes to use up the limit
	}{
		{"alone", roundEvery, 1, 40},
		{"with a core of its own", 8 * roundEvery, 8, 40},
		{"on an overloaded machine", roundEvery / 10, 1, 400},
		{"behind other goroutines", 2 * roundEvery, 100, 2000},
		{"with rounds that come late", time.Minute, 1, 40},
	} {
		r := newRig()
		for range c.rounds { // the first only finds the call
			r.round(c.got, c.busy)
		}
		early := len(r.interrupts)
		r.round(c.got, c.busy)
		if early > 0 || !slices.Equal(r.interrupts, []Excess{Time}) {
			t.Errorf("%s, the interrupts are %v, %d of them early", c.name, r.interrupts, early)
		}
	}
}

func TestGrowthIsPutDownOnlyToACallThatComputes(t *testing.T) {
	r := newRig()
	r.now.heap = MaxGrowth + 1
	for range 1000 {
		r.round(0, 0)
	}
	if len(r.interrupts) > 0 {
		t.Fatal("a call that only waited was interrupted")
	}
	r.round(roundEvery, 1)
	r.round(roundEvery, 1)
	if !slices.Equal(r.interrupts, []Excess{Memory}) {
		t.Errorf("the interrupts are %v", r.interrupts)
	}
}

func TestBeginRenewsBothLimits(t *testing.T) {
	r := newRig()
	for range 10 {
		r.now.heap += MaxGrowth
		for range 30 {
			r.round(roundEvery, 1)
		}
		r.begin(&r.watch)
	}
	if len(r.interrupts) > 0 {
		t.Errorf("the interrupts are %v", r.interrupts)
	}
}
