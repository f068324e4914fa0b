package native

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

type baselinesTest struct{ baselines }

func (b *baselinesTest) send(first, last sim.Tick) {
	for tick := first; tick <= last; tick++ {
		b.add(tick).Tick = tick
	}
}

// expect takes 0 for no snapshot.
func (b *baselinesTest) expect(t *testing.T, baseline, prior sim.Tick, kept int) {
	t.Helper()
	tickOf := func(s *wire.Snapshot) sim.Tick {
		if s == nil {
			return 0
		}
		return s.Tick
	}
	if tickOf(b.baseline) != baseline || tickOf(b.prior) != prior || len(b.kept) != kept {
		t.Errorf("got the baseline %d, the prior %d and %d kept; want %d, %d and %d", tickOf(b.baseline), tickOf(b.prior), len(b.kept), baseline, prior, kept)
	}
}

func TestOnlyTheSnapshotsFromThePriorOnAreKept(t *testing.T) {
	b := baselinesTest{baselines{pool: new(snapshotPool)}}
	b.send(1, 6)
	for tick := sim.Tick(7); tick <= 200; tick++ {
		b.send(tick, tick)
		b.acknowledge(tick - 6)
	}
	b.expect(t, 194, 193, 8)
	if made := len(b.kept) + len(b.pool.spare); made > 16 {
		t.Errorf("it took %d snapshots", made)
	}
}

func TestOnlyAnAcknowledgedSnapshotIsABaselineOrAPrior(t *testing.T) {
	b := baselinesTest{baselines{pool: new(snapshotPool)}}
	b.send(1, 20)
	b.acknowledge(5)
	b.expect(t, 5, 0, 16)
	b.acknowledge(6)
	b.expect(t, 6, 5, 16)
	b.acknowledge(15)
	for _, useless := range []sim.Tick{0, 3, 10, 15, 21} {
		b.acknowledge(useless)
		b.expect(t, 15, 6, 15)
	}
}

func TestASnapshotThatASyncCannotNameIsGivenBack(t *testing.T) {
	b := baselinesTest{baselines{pool: new(snapshotPool)}}
	b.send(101, 110)
	b.acknowledge(105)
	b.acknowledge(110)
	b.send(111, 110+wire.MaxBaselineAge)
	b.expect(t, 110, 0, 64)
	b.send(174, 300)
	b.expect(t, 0, 0, 64)

	b.acknowledge(300)
	b.send(50, 50)
	b.expect(t, 0, 0, 1)
}

func TestThePoolFreesWhatAStallLeftBehind(t *testing.T) {
	const stall = 60 // ticks

	b := baselines{pool: new(snapshotPool)}
	most := 0
	for tick := sim.Tick(1); tick <= 2*poolTrimEvery; tick++ {
		b.add(tick).Tick = tick
		b.pool.endPublish()
		if tick > stall {
			b.acknowledge(tick - 2)
		}
		most = max(most, len(b.pool.spare))
	}
	if left := len(b.pool.spare); most < 2*poolGrowth || left < poolGrowth || left > poolGrowth+1 {
		t.Errorf("%d snapshots were spare after the stall, and %d still are; want about %d", most, left, poolGrowth)
	}
}
