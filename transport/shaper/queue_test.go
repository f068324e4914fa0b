package shaper

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

const ms = time.Millisecond

// cross sends packets 0 to n-1 a millisecond apart. It returns them in order of
// arrival, with their delays rounded up to a millisecond.
func cross(c link.Conditions, n int) (packets []int, delays []time.Duration) {
	q := NewQueue[int](c)
	for i := range n + 1000 {
		now := time.Duration(i) * ms
		if i < n {
			q.Push(now, i)
		}
		for p, ok := q.Pop(now); ok; p, ok = q.Pop(now) {
			packets = append(packets, p)
			delays = append(delays, now-time.Duration(p)*ms)
		}
	}
	return packets, delays
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s: got %.4f, want %.4f ± %.4f", what, got, want, tolerance)
	}
}

func TestPerfectLinkChangesNothing(t *testing.T) {
	packets, delays := cross(link.Conditions{}, 1000)
	if len(packets) != 1000 || !slices.IsSorted(packets) || slices.Max(delays) != 0 {
		t.Errorf("%d packets of 1000, delayed by up to %v", len(packets), slices.Max(delays))
	}
}

func TestLossAndDuplication(t *testing.T) {
	const n = 50_000
	packets, _ := cross(link.Conditions{Loss: 0.05, Duplicate: 0.1}, n)
	arrivals := float64(len(packets))
	distinct := float64(len(slices.Compact(packets)))
	wantNear(t, "loss", 1-distinct/n, 0.05, 0.004)
	wantNear(t, "duplication", arrivals/distinct-1, 0.1, 0.005)

	if packets, _ := cross(link.Conditions{Loss: 1}, 1000); len(packets) > 0 {
		t.Errorf("%d packets survived total loss", len(packets))
	}
}

func TestDelayIsHalfTheRTTPlusUniformJitter(t *testing.T) {
	const n = 50_000
	packets, delays := cross(link.Conditions{RTT: 150 * ms, Jitter: 20 * ms}, n)
	if slices.IsSorted(packets) {
		t.Error("no packet overtook another")
	}
	least := slices.Min(delays)
	most := slices.Max(delays)
	if least < 75*ms || most > 95*ms {
		t.Errorf("delays from %v to %v, want 75ms to 95ms", least, most)
	}
	share := map[time.Duration]float64{}
	for _, d := range delays {
		share[d] += 1.0 / n
	}
	for d := 76 * ms; d <= 95*ms; d += ms {
		wantNear(t, "share delayed by "+d.String(), share[d], 1.0/20, 0.005)
	}
}

func TestSeedDecidesEveryFate(t *testing.T) {
	run := func(seed uint64) []int {
		packets, _ := cross(link.Conditions{Jitter: 20 * ms, Loss: 0.05, Seed: seed}, 1000)
		return packets
	}
	first := run(1)
	again := run(1)
	other := run(2)
	if !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Error("want equal runs from equal seeds, and only from those")
	}
}

func TestFullQueueDropsTheNewest(t *testing.T) {
	q := NewQueue[int](link.Conditions{})
	for i := range maxInFlight + 10 {
		q.Push(0, i)
	}
	for want := range maxInFlight {
		if got, ok := q.Pop(0); !ok || got != want {
			t.Fatalf("got packet %d, %v; want %d", got, ok, want)
		}
	}
	if got, ok := q.Pop(0); ok {
		t.Errorf("packet %d got past the bound", got)
	}
}
