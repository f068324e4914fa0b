package match

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/sight"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	// mostDelay is the most by which a client's lag is taken to exceed its round trip: for its two buffers and its frames.
	mostDelay = 200 * time.Millisecond
)

func (m *Match) openCuller() {
	if m.cfg.Sight {
		m.culler = sight.New(m.Game, m.Level(), m.Entities)
	}
}

// Culls reports whether bodies out of a player's line of sight are withheld from it.
func (m *Match) Culls() bool { return m.culler != nil }

// SightStats returns the culler's counts, which are zero with sight off.
func (m *Match) SightStats() sight.Stats {
	if !m.Culls() {
		return sight.Stats{}
	}
	return m.culler.Stats()
}

// cull tells the culler how every body stands, and has it decide who sees whom.
func (m *Match) cull() {
	c := m.culler
	present := m.World.Present()
	var teams [256]sim.BodySet
	for id := range present.All() {
		u := m.units[id]
		teams[u.Team].Put(id, u.Team != sim.NoTeam)
		b := c.Body(id)
		b.Body = m.World.Body(id)
		b.Status = m.World.Status(id)
		buttons, known := m.comingButtons(u)
		b.Pressing = buttons.Has(c.SuddenButtons(b.Status.Kind))
		b.Known = known
		b.Muzzle = geom.Vec3{}
		b.Push = 0
		if gun := u.Arms.Gun(u.Arms.Slot()); gun != nil && b.Status.Alive() {
			b.Muzzle = gun.Spec.Muzzle
			if !gun.Spec.Projectile.Bounces { // so it can go off at once
				b.Push = gun.Spec.Splash.Push
			}
		}
	}
	m.addOwnPushes()

	// A player whose body has been removed sees from where that last was.
	viewers := c.Viewers().Or(present).And(m.players)
	for id := range viewers.All() {
		p := m.Player(id)
		b := c.Body(id)
		b.Exempt = teams[p.Team].Or(m.revealed).Or(p.revealed)
		b.Lag = m.lagOf(p)
		if !present.Has(id) {
			b.Status.Health = 0
		}
	}
	for _, slot := range m.entities.changed {
		if m.Entities.Blocks(slot, level.Everything) {
			c.PropsChanged()
		}
	}
	c.Update(m.now, present, viewers)
}

// addOwnPushes tells the culler of the projectiles whose blasts could soon push their own shooters.
func (m *Match) addOwnPushes() {
	const soon = 0.4 // seconds

	for _, p := range m.projectiles.flying {
		if p.splash.Push == 0 || !m.World.Alive().Has(p.source.attacker) {
			continue
		}
		b := m.culler.Body(p.source.attacker)
		if p.now.Pos.Dist(b.Pos) < p.splash.Radius+float64(soon*(p.now.Vel.Len()+b.Vel.Len())) {
			b.Push = max(b.Push, p.splash.Push)
		}
	}
}

// comingButtons returns the buttons of a unit's input for this tick, with those of the inputs
// that have arrived for the next ticks, and how many of those there are.
func (m *Match) comingButtons(u *Unit) (buttons sim.Buttons, known sim.Tick) {
	const most = 8

	buttons = u.input.Buttons
	for ; u.player != nil && known < most; known++ {
		next := u.player.Inputs.Arrival(m.now + known + 1)
		if next == nil {
			break
		}
		buttons |= next.Buttons
	}
	return buttons, known
}

// lagOf returns how far ahead of the snapshots that it draws a player's own body can be. The client says
// what it draws, and is believed as far as the round trip that the transport has measured explains that.
func (m *Match) lagOf(p *Player) sim.Time {
	link := p.Link.Time
	rate := m.Rate()
	said := max(m.now.Time()-p.Inputs.Current().View.Time(), p.Inputs.Bounds.Lag())
	most := link.RTT + rate.Time(mostDelay) + 2*m.Game.PublishEvery.Time()
	said -= sim.OneTick // since it draws its own body between its last two steps
	return min(max(said, link.RTT), most) + link.Jitter
}

// unseenBy returns the bodies that the last cull withholds from a seat. One that has had no body
// sees only its team and what is revealed.
func (m *Match) unseenBy(viewer sim.BodyID) sim.BodySet {
	if m.culler.Viewers().Has(viewer) {
		return m.culler.Unseen(viewer)
	}
	p := m.Player(viewer)
	unseen := m.World.Present().Without(m.revealed).Without(p.revealed)
	for id := range unseen.All() {
		unseen.Put(id, !p.Team.Allied(m.Team(id)))
	}
	return unseen
}

// SeesPoint reports whether a seat could see a point, with the allowances that bodies get. It is true with sight off.
func (m *Match) SeesPoint(viewer sim.BodyID, p geom.Vec3) bool {
	return !m.Culls() || m.culler.SeesPoint(viewer, p)
}

// FirstSeen returns the share of a way, from A to B, at which it comes into a seat's sight. The seat sees
// that point, and the true one is about [sight.WayStep] nearer to A at most. It is 0 with sight off.
func (m *Match) FirstSeen(viewer sim.BodyID, way geom.Segment) (share float64, seen bool) {
	if !m.Culls() {
		return 0, true
	}
	return m.culler.FirstSeen(viewer, way)
}
