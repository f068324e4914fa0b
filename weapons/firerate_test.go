package weapons

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
)

// fireRateOf returns the rate limit of a gun with the given interval.
func fireRateOf(interval time.Duration, rate sim.Rate) fireRate {
	return NewGun(&Spec{Interval: interval}, rate).fireRate
}

func (c *fireRate) accepts(fired sim.Time) bool {
	_, ok := c.tryInsert(fired)
	return ok
}

// burst holds the trigger from the first second on, trying a shot in every
// frame, and returns the moments of those admitted.
func burst(c fireRate, rate sim.Rate, framesASecond, seconds int) (shots []sim.Time) {
	for frame := range framesASecond * seconds {
		now := rate.Time(time.Second + time.Duration(frame)*time.Second/time.Duration(framesASecond))
		if c.accepts(now) {
			shots = append(shots, now)
		}
	}
	return shots
}

func TestTheRateOfFireIsTheSameAtEveryFrameRate(t *testing.T) {
	for _, rate := range []sim.Rate{20, 64, 128} {
		for interval, want := range map[time.Duration]int{70 * time.Millisecond: 143, 100 * time.Millisecond: 100, 1500 * time.Millisecond: 7} {
			for _, fps := range []int{30, 47, 60, 75, 144, 240} {
				if got := len(burst(fireRateOf(interval, rate), rate, fps, 10)); got != want {
					t.Errorf("every %v at %d ticks and %d frames a second: %d shots in 10 s, want %d", interval, rate, fps, got, want)
				}
			}
		}
	}
}

func TestOnlyAShotWithinTheCarryKeepsTheSchedule(t *testing.T) {
	for late, wantDue := range map[sim.Time]sim.Time{0: 1200, 30: 1200, 31: 1231, 5000: 6200} {
		c := fireRate{interval: 100, grace: 30}
		if !c.accepts(1000) || c.accepts(1099) || !c.accepts(1100+late) || c.due != wantDue {
			t.Errorf("after a second shot %d late, the third is due at %d, want %d", late, c.due, wantDue)
		}
	}
}

func TestNoPatternOfShotsBeatsTheRate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := fireRateOf(time.Duration(rapid.IntRange(10, 500).Draw(t, "ms"))*time.Millisecond, 64)
		var admitted []sim.Time
		now := 100 * c.interval
		steps := rapid.OneOf(rapid.Int64Range(0, int64(c.interval+c.grace)), rapid.Int64Range(-12*int64(c.interval), 12*int64(c.interval)))
		for _, step := range rapid.SliceOfN(steps, 50, 200).Draw(t, "steps") {
			now += sim.Time(step)
			if c.accepts(now) {
				admitted = append(admitted, now)
			}
		}
		slices.Sort(admitted)
		for i, first := range admitted {
			for n, later := range admitted[i:] {
				if later-first < sim.Time(n)*c.interval-c.grace {
					t.Fatalf("%d shots from %d to %d, at an interval of %d", n+1, first, later, c.interval)
				}
			}
		}
	})
}

func TestAnOvertakenShotIsFittedIn(t *testing.T) {
	for _, fps := range []int{30, 47, 144} {
		fresh := fireRateOf(100*time.Millisecond, 64)
		honest := burst(fresh, 64, fps, 2)
		for i := range len(honest) - 1 {
			c := fresh
			arrivals := slices.Clone(honest)
			arrivals[i], arrivals[i+1] = arrivals[i+1], arrivals[i]
			for _, fired := range arrivals {
				if !c.accepts(fired) {
					t.Errorf("at %d frames a second with shot %d overtaken, the shot at %d is refused", fps, i, fired)
				}
			}
		}
	}
}

func TestAShotCannotBeSqueezedIntoThePast(t *testing.T) {
	for fired, want := range map[sim.Time]bool{1099: false, 1100: true, 1130: true, 1131: false, 900: true, 901: false} {
		c := fireRate{interval: 100, grace: 30}
		c.accepts(1000)
		c.accepts(1200)
		before := c
		if got := c.accepts(fired); got != want || !got && c != before {
			t.Errorf("a shot at %d, after those at 1000 and 1200: accepted is %v, want %v; state %+v", fired, got, want, c)
		}
	}
}

func TestNoPatternOfShotsBeatsABurstsPause(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := fireRate{interval: 100, grace: 30, burst: 3, pause: 500}
		now := sim.Time(10_000)
		var admitted []sim.Time
		for _, step := range rapid.SliceOfN(rapid.Int64Range(-150, 300), 50, 200).Draw(t, "steps") {
			now += sim.Time(step)
			if c.accepts(now) {
				admitted = append(admitted, now)
			}
		}
		slices.Sort(admitted)
		for i := 3; i < len(admitted); i++ {
			if admitted[i]-admitted[i-3] < 2*c.interval+c.pause-2*c.grace {
				t.Fatalf("four shots at %v", admitted[i-3:i+1])
			}
		}
	})
}
