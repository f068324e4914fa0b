package bench

import (
	"sync"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/wire"
)

// publishedFrames keeps the room's latest frames with every body in them, whoever was sent it.
type publishedFrames struct {
	mu     sync.Mutex
	frames [1024]history.Frame // by tick, which wraps around
}

// add is the room's hook Published.
func (p *publishedFrames) add(frame *history.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	kept := p.slot(frame.Tick)
	kept.Tick = frame.Tick
	kept.Present = frame.Present
	kept.Samples = append(kept.Samples[:0], frame.Samples...)
}

func (p *publishedFrames) slot(tick sim.Tick) *history.Frame {
	return &p.frames[int(tick)%len(p.frames)]
}

// appendAt appends the bodies as a client that was sent them all would draw them at a view. It appends none for a view that is too old.
func (p *publishedFrames) appendAt(dst []history.Body, precision sim.Precision, view history.View) []history.Body {
	p.mu.Lock()
	defer p.mu.Unlock()
	from, to := p.slot(view.From), p.slot(view.To)
	if from.Tick != view.From || to.Tick != view.To {
		return dst
	}
	return history.Blend(dst, precision, from, to, view.Fraction)
}

// snapshotTap decodes the snapshots that arrive on a session, apart from its client.
type snapshotTap struct {
	transport.Session
	snapshots *wire.Snapshots
	received  []receivedSnapshot // the oldest first
}

type receivedSnapshot struct {
	tick   sim.Tick
	bodies sim.BodySet // with the far ones, which other snapshots place
}

func newSnapshotTap(session transport.Session) *snapshotTap {
	return &snapshotTap{Session: session, snapshots: wire.NewSnapshots()}
}

func (t *snapshotTap) Poll(receive func(transport.Channel, []byte)) error {
	return t.Session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Datagram {
			t.decode(payload)
		}
		receive(ch, payload)
	})
}

func (t *snapshotTap) decode(datagram []byte) {
	if part, err := t.snapshots.Parse(datagram); err == nil && part.Whole {
		t.received = append(t.received, receivedSnapshot{part.Snapshot.Tick, part.Snapshot.Share().Shown})
	}
}
