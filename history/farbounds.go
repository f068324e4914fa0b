package history

import "github.com/hindsight/hindsight/sim"

// SentShare notes what a paced snapshot that went to the client said of its bodies.
func (v *ViewBounds) SentShare(tick sim.Tick, share *Share) {
	*v.shares.Put(tick) = *share
	v.newestPaced = tick
	if share.Full {
		v.newestFull = tick
	}
}

// Mix returns how the client draws a view that has been bounded.
func (v *ViewBounds) Mix(view View) Mix { return v.limits.Far.MixOf(view, v.shares.Get) }

// MixAt returns how the client draws a moment, if it loses no snapshot. The moment may be after the newest one.
func (v *ViewBounds) MixAt(t sim.Time) Mix {
	if v.newestFull == 0 || v.newestPaced < min(t.Tick()-v.limits.MaxSpan, v.newestSent) {
		return Mix{}
	}
	sent := ViewAt(t, v.newestSent, v.limits.MaxSpan, v.wasSent)
	view := View{From: t.Tick(), To: t.Tick() + 1, Fraction: sim.Fraction(t)}
	view.Far = v.limits.Far.FarViewAt(view, v.newestFull, v.wasSentFull)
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
