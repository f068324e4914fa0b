package host

import (
	"testing"
	"time"
)

func TestAScheduleCatchesUpOnlySoFar(t *testing.T) {
	const tick = 20 * time.Millisecond
	for _, test := range []struct {
		want    tickTiming
		nextDue time.Duration
	}{
		{tickTiming{behind: tick - 1}, tick},
		{tickTiming{behind: tick, late: true}, tick},
		{tickTiming{behind: 2 * tick, late: true, stalled: true}, tick},
		{tickTiming{behind: maxBehind, late: true, stalled: true}, tick},
		{tickTiming{behind: 50*tick + tick/2, late: true, stalled: true, skipped: 50}, 51 * tick},
	} {
		clock := schedule{rate: 50, epoch: time.Unix(1000, 0)}
		test.want.start = clock.epoch.Add(test.want.behind)
		got := clock.startTick(test.want.start)
		nextDue := clock.nextDue().Sub(clock.epoch)
		if got != test.want || nextDue != test.nextDue {
			t.Errorf("got %+v and a next tick at %v, want %+v and %v", got, nextDue, test.want, test.nextDue)
		}
	}
}
