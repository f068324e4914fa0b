package wire

import (
	"errors"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// ErrStale is a sync that is of no use: a repeat, or one so late that it or its
// baseline is past keeping.
var ErrStale = errors.New("stale snapshot")

// Snapshots is a client's recent snapshots, put together from sync datagrams in
// whatever order they arrive. It belongs to one goroutine.
type Snapshots struct {
	ring     history.Ring[assembly]
	latest   sim.Tick // of any part
	part     assembly // the datagram being read, which joins the ring only if it is sound
	entities []byte   // its section of those
	effects  []byte   // likewise
}

type assembly struct {
	Snapshot
	covered sim.BodySet // the ids that the parts so far have settled
}

func (a *assembly) whole() bool { return a.covered == span(0, sim.MaxBodies) }

// Part says what one datagram added to a snapshot.
type Part struct {
	Snapshot *Snapshot // valid until the next Parse
	Self     bool      // it brought Snapshot.Self
	Whole    bool      // it was the last one missing
	Entities []byte    // a batch for [ParseEntities], or nil; it is part of the datagram
	Effects  []byte    // a list for an [EffectReader], or nil; likewise
}

// NewSnapshots returns an empty set.
func NewSnapshots() *Snapshots {
	s := &Snapshots{ring: history.NewRing[assembly](2 * MaxBaselineAge)}
	s.part.Samples = make([]history.Sample, sim.MaxBodies)
	return s
}

// Whole returns the snapshot of a tick, or nil unless all its parts have arrived.
func (s *Snapshots) Whole(tick sim.Tick) *Snapshot {
	if a := s.ring.Get(tick); a != nil && a.whole() {
		return &a.Snapshot
	}
	return nil
}

// Parse reads a datagram from the server.
func (s *Snapshots) Parse(datagram []byte) (Part, error) {
	if err := s.read(datagram); err != nil {
		return Part{}, err
	}
	part := &s.part
	a := s.ring.Get(part.Tick)
	if a == nil {
		a = s.ring.Put(part.Tick)
		*a = assembly{Snapshot: Snapshot{Frame: history.Frame{Tick: part.Tick, Samples: a.Samples}}}
	}
	if a.covered.And(part.covered) != (sim.BodySet{}) {
		return Part{}, ErrStale
	}
	a.covered = a.covered.Or(part.covered)
	a.Present = a.Present.Or(part.Present)
	a.Hidden = a.Hidden.Or(part.Hidden)
	a.Fit()
	for id := range part.Present.All() {
		a.Samples[id] = part.Samples[id]
	}
	if part.covered.Has(0) {
		a.Detail = part.Detail
		a.Self = part.Self
	}
	s.latest = max(s.latest, part.Tick)
	return Part{Snapshot: &a.Snapshot, Self: part.covered.Has(0), Whole: a.whole(), Entities: s.entities, Effects: s.effects}, nil
}

// read decodes a datagram into s.part.
func (s *Snapshots) read(datagram []byte) error {
	if len(datagram) == 0 {
		return ErrMalformed
	}
	if datagram[0] != typeSync && datagram[0] != typePacedSync {
		return ErrUnknown
	}
	r := newBitReader(datagram[1:])
	part := &s.part
	base := baselineOf(0, nil, nil)
	held := true
	if age := sim.Tick(r.read(6)); age == 0 {
		part.Tick = sim.Tick(r.read(48))
	} else {
		part.Tick = sim.Unwrap(uint16(r.read(16)), s.latest)
		gap := sim.Tick(r.golomb(gapOrder))
		if age+gap > MaxBaselineAge {
			return ErrMalformed
		}
		base = baselineOf(part.Tick, s.Whole(part.Tick-age), s.Whole(part.Tick-age-gap))
		held = sim.Tick(base.age) == age && sim.Tick(base.gap) == gap
	}
	first := r.golomb(0)
	switch {
	case r.failed() || first >= sim.MaxBodies:
		return ErrMalformed
	case !held || part.Tick < s.latest-MaxBaselineAge:
		return ErrStale
	}
	part.Detail = history.Detail{}
	if datagram[0] == typePacedSync {
		if !readDetail(&r, &part.Detail, &base.Detail) {
			return ErrMalformed
		}
		base.Present = base.Present.Without(omitted(&part.Detail))
	}
	if first == 0 {
		part.readSelf(&r, &base)
	}
	if !part.readBodies(&r, sim.BodyID(first), &base) || r.failed() {
		return ErrMalformed
	}
	s.entities = nil
	s.effects = nil
	return sections(r.rest(), func(tag uint8, payload []byte) error {
		switch tag {
		case sectionEntities:
			s.entities = payload
		case sectionEffects:
			s.effects = payload
		}
		return nil
	})
}

func (a *assembly) readSelf(r *bitReader, base *baseline) {
	var self selfRow
	base.self(&self)
	selfLayout.read(r, self[:])
	self.get(&a.Self, a.Tick)
	if animation := &a.Self.Body.Animation; animation.Rate != 0 {
		against := base.selfAnimation(a.Tick)
		*animation = against.read(r, animation.Rate).AsOf(a.Tick)
	}

	var arms armsRow
	base.arms(&arms)
	armsLayout.read(r, arms[:])
	arms.get(&a.Self.Arms)

	var effects effectsRow
	effects.set(&base.Self.Body.Effects)
	effectsLayout.read(r, effects[:])
	effects.get(&a.Self.Body.Effects)
}

func (a *assembly) readBodies(r *bitReader, first sim.BodyID, base *baseline) (ok bool) {
	a.covered = sim.BodySet{}
	a.Present = sim.BodySet{}
	a.Hidden = sim.BodySet{}
	for id := first; ; {
		switch mark := r.mark(); {
		case mark == endOfSnapshot:
			a.keep(base, span(id, sim.MaxBodies))
			return true
		case mark == endOfPart:
			return id > first
		case id == sim.MaxBodies, mark == bodyNew && base.Present.Has(id):
			return false
		case mark == nextBody:
			id = a.keepUpToBody(base, id)
			if id == sim.MaxBodies {
				return false
			}
			a.readBody(r, id, base)
			id++
		case mark == bodyNew:
			a.readBody(r, id, base)
			id++
		case mark == bodiesUnchanged:
			more := r.golomb(0)
			if more >= uint32(sim.MaxBodies-id) {
				return false
			}
			end := id + sim.BodyID(more) + 1
			a.keep(base, span(id, end))
			id = end
		default:
			a.covered.Put(id, true)
			a.Hidden.Put(id, mark == bodyHidden)
			id++
		}
	}
}

func (a *assembly) readBody(r *bitReader, id sim.BodyID, base *baseline) {
	a.covered.Put(id, true)
	a.Present.Put(id, true)
	var row bodyRow
	layout, busy := base.body(&row, id)
	layout.readBusy(r, row[:], busy)
	row.get(&a.Samples[id])
	if animation := &a.Samples[id].Animation; animation.Rate != 0 {
		against := base.animation(id, a.Tick)
		*animation = against.read(r, animation.Rate)
	}
}

// keepUpToBody keeps the ids from one on, up to the first that is present in the baseline. It returns that, or sim.MaxBodies.
func (a *assembly) keepUpToBody(base *baseline, first sim.BodyID) sim.BodyID {
	id := first
	for id < sim.MaxBodies && !base.Present.Has(id) {
		id++
	}
	if id > first {
		a.keep(base, span(first, id))
	}
	return id
}

// keep settles some ids as they are in the baseline.
func (a *assembly) keep(base *baseline, ids sim.BodySet) {
	present := base.Present.And(ids)
	a.covered = a.covered.Or(ids)
	a.Present = a.Present.Or(present)
	a.Hidden = a.Hidden.Or(base.Hidden.And(ids))
	for id := range present.All() {
		a.Samples[id] = base.Samples[id]
	}
}
