package match

import (
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// courseWindow is over how long a body's course is measured. Reported poses come in jumps.
const courseWindow = 200 * time.Millisecond

// endStint notes that a body, if it lives, is about to stop being where it is.
func (m *Match) endStint(id sim.BodyID, cause verdict.Cause) {
	if m.stints.Span() == 0 || !m.World.Alive().Has(id) {
		return
	}
	u := m.units[id]
	m.stints.Add(verdict.EndedStint{
		StintEnd: verdict.StintEnd{Cause: cause, Time: m.now.Time()},
		Player:   m.who(id, m.now.Time()),
		Body:     m.presentBody(u),
		Moved:    m.course(u),
	})
}

// endRoundForProjectiles notes where the living are as the projectiles in the air are cut short.
func (m *Match) endRoundForProjectiles() {
	if len(m.projectiles.flying) == 0 {
		return
	}
	for id := range m.World.Alive().All() {
		if m.units[id].Born < m.now { // or else it is already that of the next round
			m.endStint(id, verdict.RoundEnded)
		}
	}
}

// course returns how far a body has lately moved in a tick.
func (m *Match) course(u *Unit) geom.Vec3 {
	stint := m.World.Status(u.Body).Stint
	latest := u.Stances.Get(m.now)
	for ticks := m.Rate().Ticks(courseWindow); latest != nil && ticks > 0; ticks-- {
		if then := u.Stances.Get(m.now - ticks); then != nil && then.Stint == stint {
			return latest.Eye.Sub(then.Eye).Scale(1 / float64(ticks))
		}
	}
	return geom.Vec3{}
}
