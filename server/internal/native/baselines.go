package native

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

// baselines are the snapshots that one connection has been sent, and that a later one may yet be written
// against: those from its prior on. That is about a round trip's worth.
type baselines struct {
	pool *snapshotPool
	kept []keptSnapshot // the oldest first
	// baseline is the newest that the client has acknowledged, and prior the one that was until then. Each may be nil.
	baseline, prior *wire.Snapshot
}

type keptSnapshot struct {
	tick     sim.Tick
	snapshot *wire.Snapshot // its samples are the history's
}

const (
	// poolGrowth is how many snapshots a pool makes at a time, and how many it keeps beyond those that it has needed.
	poolGrowth = 16
	// poolTrimEvery is for how many publishes a snapshot may stay unused.
	poolTrimEvery = 1024
)

// snapshotPool has the snapshots that none of a room's connections is using.
type snapshotPool struct {
	spare     []*wire.Snapshot
	publishes int // since it was last trimmed
	unused    int // the fewest that have been spare in those
}

// take returns a snapshot that may still have an earlier one's values.
func (p *snapshotPool) take() *wire.Snapshot {
	if len(p.spare) == 0 {
		for range poolGrowth {
			p.spare = append(p.spare, new(wire.Snapshot)) // one by one, so that each can be freed
		}
	}
	snapshot := p.spare[len(p.spare)-1]
	p.spare = slices.Delete(p.spare, len(p.spare)-1, len(p.spare))
	p.unused = min(p.unused, len(p.spare))
	return snapshot
}

// endPublish now and then frees what a stall has left behind: without acks, a connection keeps many times its usual snapshots.
func (p *snapshotPool) endPublish() {
	p.publishes++
	if p.publishes < poolTrimEvery {
		return
	}
	p.spare = slices.Delete(p.spare, 0, max(p.unused-poolGrowth, 0))
	p.publishes = 0
	p.unused = len(p.spare)
}

// add returns the snapshot of a tick, all of which the caller fills in.
func (b *baselines) add(tick sim.Tick) *wire.Snapshot {
	if n := len(b.kept); n > 0 && tick <= b.kept[n-1].tick { // its client has begun to watch late
		b.release(n)
	}
	expired := 0
	for expired < len(b.kept) && b.kept[expired].tick < tick-wire.MaxBaselineAge {
		expired++
	}
	b.release(expired)
	snapshot := b.pool.take()
	b.kept = append(b.kept, keptSnapshot{tick: tick, snapshot: snapshot})
	return snapshot
}

// acknowledge makes the snapshot of a tick the baseline, if it is kept and is newer than that.
func (b *baselines) acknowledge(tick sim.Tick) {
	i := b.indexOf(tick)
	if i < 0 || b.baseline != nil && tick <= b.baseline.Tick {
		return
	}
	b.prior = b.baseline
	b.baseline = b.kept[i].snapshot
	if b.prior != nil {
		i = b.indexOf(b.prior.Tick)
	}
	b.release(i)
}

func (b *baselines) indexOf(tick sim.Tick) int {
	return slices.IndexFunc(b.kept, func(k keptSnapshot) bool { return k.tick == tick })
}

// release gives some of the oldest snapshots back to the pool.
func (b *baselines) release(count int) {
	if count == 0 {
		return
	}
	for _, k := range b.kept[:count] {
		b.pool.spare = append(b.pool.spare, k.snapshot)
		if k.snapshot == b.baseline {
			b.baseline = nil
		}
		if k.snapshot == b.prior {
			b.prior = nil
		}
	}
	b.kept = slices.Delete(b.kept, 0, count)
}
