package history

import "github.com/hindsight/hindsight/sim"

// SentShare notes what a paced snapshot that went to the client said of its bodies.
func (v *ViewBounds) SentShare(tick sim.Tick, share *Share) {
	if v.shares.Span() < v.buffer.Span() {
		v.shares = NewRing[Share](v.buffer.Span())
	}
	*v.shares.Put(tick) = *share
	v.newestPaced = tick
	if share.Full {
		v.newestFull = tick
	}
}

// Acknowledged takes in the snapshot that the client acknowledges, and the view that it has at the time. A paced
// client acknowledges its newest full snapshot, so it lacks any later one that its view has reached.
func (v *ViewBounds) Acknowledged(ack sim.Tick, view View) {
	v.trouble.acknowledge(v.NewestAck(), ack, max(v.limits.MaxSpan/2, v.limits.Far.Period))
	v.headroom.acknowledge(ack, v.limits.MaxSpan)
	if v.newestFull == 0 {
		return
	}
	if ack != v.acknowledged {
		v.lost.Delete(ack)
	}
	v.acknowledged = max(v.acknowledged, ack)
	reached := min(view.To, v.newestFull)
	for tick := max(v.acknowledged+1, reached-v.limits.Far.Reach()); tick <= reached; tick++ {
		if v.wasSentFull(tick) {
			v.lost.Put(tick)
		}
	}
}

// Mix returns how the client draws a view that has been bounded.
func (v *ViewBounds) Mix(view View) Mix { return v.limits.Far.MixOf(view, v.shares.Get) }

// MixAt returns how the client draws a moment, if it loses no more snapshots than it is known to have.
// The moment may be after the newest one.
func (v *ViewBounds) MixAt(t sim.Time) Mix {
	if v.newestFull == 0 || v.newestPaced < min(t.Tick()-v.limits.MaxSpan, v.newestSent) {
		return Mix{}
	}
	sent := ViewAt(t, v.newestSent, v.limits.MaxSpan, v.wasSent)
	view := View{From: t.Tick(), To: t.Tick() + 1, Fraction: sim.Fraction(t)}
	view.Far = v.limits.Far.FarViewAt(view, v.newestFull, v.mayHoldFull)
	if !v.mayHoldFull(view.Far.To) || !v.limits.Far.allows(view) { // a loss that is feigned gains no more than a shot's lie
		view.Far = v.limits.Far.FarViewAt(view, v.newestFull, v.wasSentFull)
	}
	return v.limits.Far.MixOf(view, func(tick sim.Tick) *Share {
		if tick >= view.From && !v.wasSent(tick) {
			tick = sent.From
		}
		return v.shares.Get(tick)
	})
}

// boundFar gives a bounded view the FarView that the client claims, if it can have drawn that, and
// otherwise that of a client which has lost nothing. changed says that this moves a body.
func (v *ViewBounds) boundFar(view View, claimed FarView) (bounded View, changed bool) {
	view.Far = FarView{}
	if v.shares.Get(view.From) == nil {
		return view, false
	}
	view.Far = claimed
	if v.wasSentFull(claimed.From) && v.wasSentFull(claimed.To) && v.limits.Far.allows(view) {
		return view, false
	}
	view.Far = v.limits.Far.FarViewAt(view, v.newestFull, v.wasSentFull)
	mix := v.Mix(view)
	return view, view.Far != claimed && !mix.Empty()
}

func (v *ViewBounds) wasSentFull(tick sim.Tick) bool {
	share := v.shares.Get(tick)
	return share != nil && share.Full && v.buffer.Frame(tick) != nil
}

func (v *ViewBounds) mayHoldFull(tick sim.Tick) bool {
	return v.wasSentFull(tick) && v.lost.Get(tick) == nil
}
