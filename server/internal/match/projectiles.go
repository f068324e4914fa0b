package match

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	// usualProjectiles is how many a match has memory for from the start.
	usualProjectiles = 16
	// showRate is of how many projectiles a second a newcomer is told that were in the air
	// before it came. All at once, they could overflow its backlog of events.
	showRate = 4096
)

// projectiles are all that are in the air.
type projectiles struct {
	flying   []*projectile // in the order of their launches
	spare    []*projectile
	launched int64
	owned    [sim.MaxBodies]int // how many each body has in the air
	// unshown is, for each player, the serial from before which it has not been told of any.
	unshown [MaxPlayers]int64
	// showFrom is the tick by which it is known whom that player sees.
	showFrom [MaxPlayers]sim.Tick
}

// projectile is one bullet in the air.
type projectile struct {
	now    ballistics.Bullet
	index  uint8 // in its shot
	weapon uint8
	round  sim.Round
	landed bool
	// ghost says that it has ended in a body, and flies on only for the shadow judge to measure misses by.
	ghost    bool
	deferred *claims.Shot    // or nil
	record   *verdict.Record // until it has ended
	past     *SceneCache
	screen   Screen
	waiting  bool    // at a graze, for its shooter's claim
	within   float64 // a copy of its target finder's Within, which spares most steps a look at the record
	// source has the Shooter as its attacker, until that id is given up.
	source source

	message.ShotRef
	splash weapons.Splash
	serial int64
	start  ballistics.Bullet

	sawLaunch sim.BodySet // the witnesses of its shooter then
	shown     sim.BodySet // the seats that fly it
	lookedAt  geom.Vec3   // where it was last looked for by the others

	offCourse  bool     // clients may have it wrong
	nextCourse sim.Tick // the first in which they may be corrected
}

// grow doubles the memory for projectiles.
func (ps *projectiles) grow() {
	more := make([]projectile, max(len(ps.flying), usualProjectiles))
	ps.flying = slices.Grow(ps.flying, len(more))
	ps.spare = slices.Grow(ps.spare, len(ps.flying)+len(more))
	for i := range slices.Backward(more) {
		ps.spare = append(ps.spare, &more[i])
	}
}

func (ps *projectiles) add(p projectile) {
	if len(ps.spare) == 0 {
		ps.grow()
	}
	slot := ps.spare[len(ps.spare)-1]
	ps.spare = ps.spare[:len(ps.spare)-1]
	p.serial = ps.launched
	*slot = p
	ps.flying = append(ps.flying, slot)
	ps.launched++
	ps.owned[p.Shooter]++
}

// removeLanded keeps the others in their order.
func (ps *projectiles) removeLanded() {
	ps.flying = slices.DeleteFunc(ps.flying, func(p *projectile) bool {
		if !p.landed {
			return false
		}
		if p.source.attacker != sim.Nobody {
			ps.owned[p.Shooter]--
		}
		p.deferred = nil
		p.screen = Screen{}
		ps.spare = append(ps.spare, p)
		return true
	})
}

// disown parts the projectiles of a body from its id, which someone else may get next.
func (ps *projectiles) disown(id sim.BodyID) {
	ps.owned[id] = 0
	for _, p := range ps.flying {
		if p.Shooter != id {
			continue
		}
		p.source.attacker = sim.Nobody
		if p.record != nil {
			p.record.Finder.Shooter.Body = sim.Nobody
		}
	}
}

// Crowded reports whether a shot would give its shooter too many projectiles in the air.
func (m *Match) Crowded(shooter sim.BodyID, spec *weapons.Spec) bool {
	return !spec.Hitscan() && m.projectiles.owned[shooter]+spec.Bullets() > weapons.MaxInFlight
}

// ShowProjectiles starts to tell a newcomer of the projectiles that are already in the air.
func (m *Match) ShowProjectiles(to *Player) {
	m.projectiles.forgetShown(to.Body)
	m.projectiles.unshown[to.Body] = m.projectiles.launched
	m.projectiles.showFrom[to.Body] = 0
	if m.Culls() {
		m.projectiles.showFrom[to.Body] = m.now + m.Game.PublishEvery + 1
	}
	m.showMoreProjectiles(to)
}

// showMoreProjectiles tells a player of a tick's share of those, the newest first.
// Those of a withheld shooter are left until they come into its sight.
func (m *Match) showMoreProjectiles(to *Player) {
	unshown := &m.projectiles.unshown[to.Body]
	if *unshown == 0 || m.now < m.projectiles.showFrom[to.Body] {
		return
	}
	flying := m.projectiles.flying
	end, _ := slices.BinarySearchFunc(flying, *unshown, func(p *projectile, serial int64) int { return cmp.Compare(p.serial, serial) })
	first := max(end-showRate/int(m.Rate()), 0)
	for _, p := range flying[first:end] {
		mayKnowLaunch := p.sawLaunch.Has(to.Body) || !to.Relevance.Withheld().Has(p.Shooter)
		if p.ghost || !mayKnowLaunch {
			continue
		}
		p.sawLaunch.Put(to.Body, true)
		p.shown.Put(to.Body, true)
		m.outbox.fired = message.Fired{
			Time:    p.start.Time,
			ShotRef: p.ShotRef,
			Weapon:  p.weapon,
			Origin:  p.start.Pos,
			First:   p.index,
			Bullets: append(m.scratch.bullets[:0], p.start.Vel),
		}
		m.reply(to, &m.outbox.fired)
		if m.Game.Weapons[p.weapon].Projectile.Bounces {
			m.reply(to, m.courseOf(p))
		}
	}
	*unshown = 0
	if first > 0 {
		*unshown = flying[first].serial
	}
}
