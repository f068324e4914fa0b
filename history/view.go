package history

import "github.com/hindsight/hindsight/sim"

// View is the past moment at which a client draws the others: a fraction of the
// way between two snapshots. They need not be neighbours, since snapshots get lost.
type View struct {
	From, To sim.Tick
	Fraction sim.Fraction
	Far      FarView
}

// Time returns the moment that v shows.
func (v View) Time() sim.Time { return v.From.Time() + sim.Time(v.To-v.From)*sim.Time(v.Fraction) }

// Stands reports whether v shows a single snapshot, as the view of a client does that lacks the next or the one before.
func (v View) Stands() bool { return v.From == v.To }

// ViewAt returns the view that shows the moment t from the snapshots that has
// reports, of which newest is the last. It never extrapolates: past newest, it
// holds newest. It never blends snapshots more than maxSpan apart: in such a
// gap, it shows the later one.
func ViewAt(t sim.Time, newest, maxSpan sim.Tick, has func(sim.Tick) bool) View {
	if t >= newest.Time() {
		return View{From: newest, To: newest}
	}
	to := t.Tick() + 1
	for to < newest && !has(to) {
		to++
	}
	for from := t.Tick(); to-from <= maxSpan; from-- {
		if has(from) {
			return View{From: from, To: to, Fraction: sim.Fraction((t - from.Time()) / sim.Time(to-from))}
		}
	}
	if t == t.Tick().Time() && has(t.Tick()) { // the gap has not begun
		to = t.Tick()
	}
	return View{From: to, To: to}
}
