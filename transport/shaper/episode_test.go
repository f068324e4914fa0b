package shaper

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// gaps returns the length of each run of packets that are missing from a sorted list.
func gaps(packets []int) (runs []int) {
	for i := 1; i < len(packets); i++ {
		if missing := packets[i] - packets[i-1] - 1; missing > 0 {
			runs = append(runs, missing)
		}
	}
	return runs
}

func TestLossInRunsKeepsItsShare(t *testing.T) {
	const n = 200_000
	for _, loss := range []float64{0.05, 0.5} {
		packets, _ := cross(link.Conditions{Loss: loss, LossRun: link.Run{Min: 4, Max: 8}}, n)
		wantNear(t, "loss", 1-float64(len(packets))/n, loss, 0.005)
		if runs := gaps(packets); slices.Min(runs) != 4 || slices.Max(runs) != 8 {
			t.Errorf("runs of %d to %d packets", slices.Min(runs), slices.Max(runs))
		}
	}
	if packets, _ := cross(link.Conditions{Loss: 1, LossRun: link.Run{Min: 4, Max: 8}}, 1000); len(packets) > 0 {
		t.Errorf("%d packets survived total loss", len(packets))
	}
}

func TestAPauseEndsARunOfLoss(t *testing.T) {
	d := outward(link.Conditions{Loss: 0.05, LossRun: link.Run{Min: 1000, Max: 1000}})
	now := time.Duration(0)
	for !d.loses(now) {
		now += ms
	}
	if !d.loses(now+100*ms) || d.loses(now+time.Second) {
		t.Error("a run must outlast a short pause, and not a long one")
	}
}

func TestAStallHoldsBothDirectionsAndLosesNothing(t *testing.T) {
	const n = 300_000
	c := link.Conditions{RTT: 40 * ms, Stall: link.Stall{Min: 100 * ms, Max: 300 * ms}, Seed: 7}
	packets, delays := cross(c, n)
	if len(packets) != n || !slices.IsSorted(packets) {
		t.Fatalf("%d packets of %d, or out of order", len(packets), n)
	}
	var stalls []time.Duration
	for i := 1; i < n; i++ {
		if rise := delays[i] - delays[i-1]; rise > 0 {
			stalls = append(stalls, rise)
		}
	}
	wantNear(t, "stalls in 300 s", float64(len(stalls)), 100, 2)
	wantNear(t, "the shortest, in seconds", slices.Min(stalls).Seconds(), 0.105, 0.006)
	wantNear(t, "the longest", slices.Max(stalls).Seconds(), 0.295, 0.006)

	out := outward(c)
	back := inward(c)
	for now := time.Duration(0); now < time.Minute; now += ms {
		if out.arrival(now) != back.arrival(now) {
			t.Fatalf("at %v only one direction is stalled", now)
		}
	}
}

func TestSeedsStallAtDifferentTimes(t *testing.T) {
	starts := map[time.Duration]bool{}
	for seed := range uint64(100) {
		starts[episodeNear(0, seed, stallEpisodes, 3*time.Second, ms, ms).start/(300*ms)] = true
	}
	if len(starts) != 10 {
		t.Errorf("the first stalls of 100 seeds fall in %d tenths of the period", len(starts))
	}
}

func TestAQueueFillsAndDrainsInOrder(t *testing.T) {
	for _, every := range []time.Duration{0, ms} {
		packets, delays := cross(link.Conditions{RTT: 40 * ms, Queue: link.Queue{Delay: 200 * ms, Every: every}}, 30_000)
		if !slices.IsSorted(packets) || slices.Min(delays) != 20*ms || slices.Max(delays) != 120*ms {
			t.Errorf("every %v: delays of %v to %v, or out of order", every, slices.Min(delays), slices.Max(delays))
		}
		for i := 1; i < len(delays); i++ {
			if (delays[i] - delays[i-1]).Abs() > 2*ms {
				t.Fatalf("every %v: the delay jumps from %v to %v", every, delays[i-1], delays[i])
			}
		}
	}
}

func TestARouteChangesInOneStepAndBack(t *testing.T) {
	_, delays := cross(link.Conditions{RTT: 40 * ms, Reroute: link.Reroute{Delay: 60 * ms, Every: time.Second}}, 20_000)
	counts := map[time.Duration]float64{}
	for _, delay := range delays {
		counts[delay]++
	}
	wantNear(t, "packets on the short route", counts[20*ms], 10_000, 20)
	wantNear(t, "packets on the long route", counts[50*ms], 10_000, 20)
}
