package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file keeps, for each seat, which bodies it may not be told of. Such a body is withheld from the seat, and every
// other seat is the body's witness. docs/internals/relevance.md lists what follows from that for each event and entity.

const (
	// Everyone stands for every seat in [Match.Hide] and [Match.Reveal], those that join later too.
	Everyone = sim.Nobody - 1
	// shortHop is up to how many metres a teleport gives away no more than a body's last snapshot has.
	shortHop = 2
)

// Relevance is what one seat may not be told of.
type Relevance struct {
	Unseen sim.BodySet // out of its line of sight, and neither a teammate, nor near enough to touch, nor revealed
	Hidden sim.BodySet // by the rules, which wins over everything
}

// Withheld returns the bodies that the seat is not sent.
func (r *Relevance) Withheld() sim.BodySet { return r.Unseen.Or(r.Hidden) }

// UpdateRelevance fills the Relevance of each seat, and decides what follows from that for entities and sounds.
// It runs once a published tick, before the snapshots are written.
func (m *Match) UpdateRelevance() {
	if m.Culls() {
		m.cull()
		for id := range m.seated.All() {
			m.Player(id).Relevance.Unseen = m.unseenBy(id)
		}
	}
	m.updateFollowers()
	if m.Culls() {
		m.soundFootsteps()
	}
	m.updateEntityViews()
	m.showBeamsToNewWitnesses()
	m.sendBlurred()
	m.refillLooks()
}

// withholdUntilCulled withholds a body that has been put somewhere new until the next UpdateRelevance has decided
// who sees it there. A shot in between would otherwise go, with its origin, to those who saw it in its old place.
func (m *Match) withholdUntilCulled(u *Unit) {
	if !m.Culls() || m.revealed.Has(u.Body) {
		return
	}
	for seat := range m.seated.All() {
		p := m.Player(seat)
		viewer := m.Viewpoint(seat)
		exempt := seat == u.Body || viewer == u.Body || u.Team.Allied(m.Team(viewer)) || p.revealed.Has(u.Body)
		if !exempt && !m.SeesAll(seat) {
			p.Relevance.Unseen.Put(u.Body, true)
		}
	}
}

// Hide withholds a body from one client or from [Everyone], or shows it again.
func (m *Match) Hide(body, from sim.BodyID, hidden bool) {
	if body >= sim.MaxBodies {
		return
	}
	seats := m.seated
	if from == Everyone {
		m.hiddenFromNewcomers.Put(body, hidden && m.driven().Has(body))
	} else {
		seats = seats.And(sim.SetOf(from))
	}
	for seat := range seats.Without(sim.SetOf(body)).All() {
		m.Player(seat).hiddenByRules.Put(body, hidden)
		m.Player(seat).Relevance.Hidden.Put(body, hidden)
	}
	m.shareHidden(body)
}

// Reveal has a body sent to one client or to [Everyone] whether or not it is in sight, or ends that.
func (m *Match) Reveal(body, to sim.BodyID, on bool) {
	switch {
	case !m.driven().Has(body):
	case to == Everyone:
		m.revealed.Put(body, on)
	case m.seated.Has(to):
		m.Player(to).revealed.Put(body, on)
	}
}

// forgetRelevance clears what has been noted of a body or a seat whose id someone else may get next.
func (m *Match) forgetRelevance(id sim.BodyID) {
	if m.Culls() {
		m.culler.Forget(id)
	}
	m.revealed.Put(id, false)
	m.hiddenFromNewcomers.Put(id, false)
	for _, p := range m.projectiles.flying {
		p.sawLaunch.Put(id, false)
	}
	for other := range m.seated.All() {
		p := m.Player(other)
		p.hiddenByRules.Put(id, false)
		p.Relevance.Hidden.Put(id, false)
		p.revealed.Put(id, false)
	}
}

// Withhold returns the bodies of a frame that a player's snapshot must leave out, and remembers them.
func (p *Player) Withhold(frame *history.Frame) sim.BodySet {
	withheld := frame.Present.And(p.Relevance.Withheld())
	*p.withheld.Put(frame.Tick) = withheld
	*p.sentBodies.Put(frame.Tick) = frame.Present.Without(withheld)
	return withheld
}

// Witnesses returns the seats from which a body is not withheld.
func (m *Match) Witnesses(body sim.BodyID) (seats sim.BodySet) {
	for id := range m.seated.All() {
		r := &m.Player(id).Relevance
		seats.Put(id, !r.Unseen.Has(body) && !r.Hidden.Has(body))
	}
	return seats
}

// notHiddenFrom returns the seats from which the rules do not hide a body.
func (m *Match) notHiddenFrom(body sim.BodyID) (seats sim.BodySet) {
	for id := range m.seated.All() {
		seats.Put(id, !m.Player(id).Relevance.Hidden.Has(body))
	}
	return seats
}

// audienceOf returns who is told of what one body has done to another: the witnesses of
// the second, and the first unless the rules hide the second from it.
func (m *Match) audienceOf(doer, target sim.BodyID) sim.BodySet {
	audience := m.Witnesses(target)
	if m.seated.Has(doer) && !m.Player(doer).Relevance.Hidden.Has(target) {
		audience.Put(doer, true)
	}
	return audience
}

// eyeOf returns from where a seat sees and hears. placed is false for one that has no body and follows none.
func (m *Match) eyeOf(seat sim.BodyID) (pos geom.Vec3, placed bool) {
	seat = m.Viewpoint(seat)
	if stance := m.units[seat].Stances.Get(m.now); stance != nil && m.World.Present().Has(seat) {
		return stance.Eye, true
	}
	return m.World.Body(seat).Pos, m.World.Present().Has(seat)
}

// The rest of this file says what a shooter had been sent, for its verdicts and claims.

// withheldAt returns the bodies that were withheld from a body's client in either snapshot of a view,
// and which it therefore did not draw. It has none for an NPC.
func (m *Match) withheldAt(viewer sim.BodyID, view history.View) (bodies sim.BodySet) {
	if !m.seated.Has(viewer) {
		return bodies
	}
	for _, tick := range [...]sim.Tick{view.From, view.To} {
		if withheld := m.Player(viewer).withheld.Get(tick); withheld != nil {
			bodies = bodies.Or(*withheld)
		}
	}
	return bodies
}

// withheldLately returns the bodies that were withheld from a body's client in any, and
// in all, of the snapshots that it may be drawing.
func (m *Match) withheldLately(viewer sim.BodyID) (inAny, inAll sim.BodySet) {
	if !m.seated.Has(viewer) || m.cfg.Clients.Reported {
		return inAny, inAll
	}
	p := m.Player(viewer)
	inAny = p.Relevance.Withheld()
	inAll = inAny
	for tick := m.now - RewindTicks(m.Game); tick <= m.now; tick++ {
		if withheld := p.withheld.Get(tick); withheld != nil {
			inAny = inAny.Or(*withheld)
			inAll = inAll.And(*withheld)
		}
	}
	return inAny, inAll
}

// withheldNow returns the bodies that are withheld from a body's client. It has none for an NPC, or in the legacy dialect.
func (m *Match) withheldNow(viewer sim.BodyID) sim.BodySet {
	if !m.seated.Has(viewer) || m.cfg.Clients.Reported {
		return sim.BodySet{}
	}
	return m.Player(viewer).Relevance.Withheld()
}

// WasSent reports whether a seat that drew a view had a body in it. As in [history.Blend], the earlier snapshot decides.
// It is true for an NPC, which is sent nothing, and for a view of which the seat got no snapshot.
func (m *Match) WasSent(viewer, body sim.BodyID, view history.View) bool {
	if !m.seated.Has(viewer) {
		return true
	}
	sent := m.Player(viewer).sentBodies.Get(view.From)
	return sent == nil || sent.Has(body)
}
