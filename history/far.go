package history

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// A client that is over its budget of bytes gets its far bodies only in every few snapshots, the full
// ones, and draws them further in the past, between two of those. A body passes between near and far by
// degrees, so that it does not jump. Both ends place it with the code of this file.

// Detail is what a snapshot says of the rates at which its bodies are sent. The zero value sends all in every snapshot.
type Detail struct {
	Paced bool // the client is being held to its budget; without it the rest is zero
	Full  bool // it has the far bodies too

	Far     sim.BodySet // the bodies that only full snapshots have
	Farness Farness     // only in a full snapshot
}

// MaxFarness is the farness of a body that is drawn from full snapshots alone.
const MaxFarness = 3

// Farness has a number from 0 to MaxFarness for each body, as the sets of its two bits.
type Farness [2]sim.BodySet

// Of returns the farness of a body.
func (f *Farness) Of(id sim.BodyID) (farness int) {
	for bit := range f {
		if f[bit].Has(id) {
			farness |= 1 << bit
		}
	}
	return farness
}

// Set sets the farness of a body.
func (f *Farness) Set(id sim.BodyID, farness int) {
	for bit := range f {
		f[bit].Put(id, farness>>bit&1 != 0)
	}
}

// Any returns the bodies whose farness is not 0.
func (f *Farness) Any() sim.BodySet { return f[0].Or(f[1]) }

// Within returns the farness of some bodies, with 0 for the rest.
func (f *Farness) Within(bodies sim.BodySet) Farness {
	return Farness{f[0].And(bodies), f[1].And(bodies)}
}

// FarTiming is when a game's far bodies are sent and drawn.
type FarTiming struct {
	Period sim.Tick // from one full snapshot to the next
	Delay  sim.Tick // from the view back to the moment at which they are drawn
}

// MaxSpan is how far apart the two snapshots of a FarView may be.
func (t FarTiming) MaxSpan() sim.Tick { return 3 * t.Period }

// Reach is how many ticks before a view its FarView can begin.
func (t FarTiming) Reach() sim.Tick { return t.Delay + t.MaxSpan() }

// FarView is the two full snapshots between which a view has its far bodies. It is zero if the view has none.
type FarView struct{ From, To sim.Tick }

// FarViewAt returns the FarView for a view, among the full snapshots that has reports, of which newest is the last.
func (t FarTiming) FarViewAt(view View, newest sim.Tick, has func(sim.Tick) bool) FarView {
	moment := view.Time() - t.Delay.Time()
	if far := ViewAt(moment, newest, t.MaxSpan(), has); far.From <= view.To && has(far.From) {
		return FarView{far.From, far.To}
	}
	for tick := moment.Tick(); tick >= moment.Tick()-2*t.Reach(); tick-- { // in a long gap
		if has(tick) {
			return FarView{tick, tick}
		}
	}
	return FarView{}
}

// allows reports whether a view's FarView shows the moment that it should, or one that lost snapshots explain.
func (t FarTiming) allows(view View) bool {
	far := view.Far
	moment := view.Time() - t.Delay.Time()
	if far.From == far.To {
		return moment-t.Period.Time() <= far.From.Time() && far.From <= view.To
	}
	return far.From.Time() <= moment && moment < far.To.Time() && far.To-far.From <= t.MaxSpan()
}

// Share is what one snapshot has told a client of the bodies.
type Share struct {
	Detail
	Shown sim.BodySet // that are neither withheld nor its own, far ones included
}

// Mix is how one view draws the bodies that are not wholly near. The zero value has none.
type Mix struct {
	View     View    // between two full snapshots
	From, To Farness // in those

	Far  sim.BodySet // drawn from those alone, whatever their farness
	Held sim.BodySet // missing from the later one
}

// MixOf returns the mix of a view. share returns nil for a snapshot that is missing or not paced.
func (t FarTiming) MixOf(view View, share func(sim.Tick) *Share) Mix {
	if view.Far == (FarView{}) {
		return Mix{}
	}
	from := share(view.From)
	farFrom := share(view.Far.From)
	farTo := share(view.Far.To)
	if from == nil || farFrom == nil || farTo == nil {
		return Mix{}
	}
	drawn := from.Shown.And(farFrom.Shown)
	mix := Mix{From: farFrom.Farness.Within(drawn), To: farTo.Farness.Within(drawn), Far: from.Far.And(drawn)}
	if to := share(view.To); to != nil {
		mix.Far = mix.Far.Or(to.Far.And(drawn))
	}
	bodies := mix.Bodies()
	if bodies == (sim.BodySet{}) {
		return Mix{}
	}
	mix.Held = bodies.Without(farTo.Shown)
	mix.View = View{From: view.Far.From, To: view.Far.To}
	if span := mix.View.To - mix.View.From; span > 0 {
		elapsed := view.Time() - t.Delay.Time() - mix.View.From.Time()
		mix.View.Fraction = sim.Fraction(min(max(elapsed/sim.Time(span), 0), sim.OneTick-1))
	}
	return mix
}

// Empty reports whether the mix has no bodies.
func (m *Mix) Empty() bool { return m.View.To == 0 }

// Bodies returns the bodies of the mix.
func (m *Mix) Bodies() sim.BodySet { return m.Far.Or(m.From.Any()).Or(m.To.Any()) }

// Weight returns how far a body is drawn from its near pose toward its far one, from 0 to 1.
func (m *Mix) Weight(id sim.BodyID) float64 {
	if m.Far.Has(id) {
		return 1
	}
	from := m.From.Of(id)
	to := m.To.Of(id)
	if m.Held.Has(id) {
		to = from
	}
	return float64(256*from+(to-from)*int(m.View.Fraction)) / (256 * MaxFarness)
}

// Delay returns how long before the moment of its view a body is drawn.
func (m *Mix) Delay(id sim.BodyID, view View) sim.Time {
	if m.Empty() {
		return 0
	}
	return sim.Time(float64(view.Time()-m.View.Time()) * m.Weight(id))
}

// Blend appends to dst the bodies as a view with this mix draws them. It appends none if frame returns nil
// for one that the view needs. The server's frames and a client's snapshots give the same poses.
func (m *Mix) Blend(dst []Body, precision sim.Precision, view View, frame func(sim.Tick) *Frame) []Body {
	from := frame(view.From)
	to := frame(view.To)
	if from == nil || to == nil {
		return dst
	}
	if m.Empty() {
		return Blend(dst, precision, from, to, view.Fraction)
	}
	farFrom := frame(m.View.From)
	farTo := frame(m.View.To)
	if farFrom == nil || farTo == nil {
		return dst
	}
	mixed := m.Bodies().And(farFrom.Present)
	far := m.Far.And(mixed)
	for id := range from.Present.Or(far).All() {
		dst = slices.Grow(dst, 1)[:len(dst)+1]
		body := &dst[len(dst)-1]
		body.ID = id
		if !far.Has(id) {
			body.blend(precision, from, to, view.Fraction)
		}
		if mixed.Has(id) {
			m.Place(body, precision, farFrom, farTo)
		}
	}
	return dst
}

// Place moves a body of the mix from its near pose to the one that is drawn. from and to are the frames
// of the mix's View. Of a body in Far it reads only the id.
func (m *Mix) Place(body *Body, precision sim.Precision, from, to *Frame) {
	if m.Held.Has(body.ID) {
		to = from
	}
	if m.Far.Has(body.ID) {
		body.blend(precision, from, to, m.View.Fraction)
		return
	}
	weight := m.Weight(body.ID)
	if weight == 0 || from.Samples[body.ID].Stint != body.Stint {
		return
	}
	far := Body{ID: body.ID}
	far.blend(precision, from, to, m.View.Fraction)
	body.Pose = far.Pose.Lerp(body.Pose, 1-weight) // an animation is blended forward in time
}
