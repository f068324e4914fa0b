package match

import (
	"time"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Clients fly a projectile that bounces ahead of what they know of the entities. Where their path parts from
// the server's, both were still beside an entity of which the client had an outdated state. So the server
// sends its own state from wherever a projectile is near an entity that has just changed, and nowhere else.

const (
	// entityNews is for how long after an entity has changed a client may not have known that.
	entityNews = time.Second
	// courseInterval is the least time between two corrections of one projectile.
	courseInterval = 125 * time.Millisecond
)

// watchCourse notes whether clients may get a projectile's next step wrong.
func (m *Match) watchCourse(p *projectile, spec *weapons.Projectile) {
	if m.Entities == nil || p.offCourse {
		return
	}
	near := p.now.Bounds(spec, 1/float64(m.Rate()))
	p.offCourse = m.Entities.ChangedNear(near, level.Shots, p.now.Time.Tick()-m.Rate().Ticks(entityNews))
}

// correctCourse tells those who fly it the state of a projectile, if they may have it wrong.
func (m *Match) correctCourse(p *projectile) {
	if !p.offCourse || p.landed || m.now < p.nextCourse {
		return
	}
	p.offCourse = false
	p.nextCourse = m.now + m.Rate().Ticks(courseInterval)
	m.notify(p.shown.And(p.sawLaunch), m.courseOf(p))
	m.repeat(p.shown.Without(p.sawLaunch), m.courseWithoutLaunch(p))
}

func (m *Match) courseOf(p *projectile) *message.Course {
	m.outbox.course = message.Course{
		Time:    p.now.Time,
		ShotRef: p.ShotRef,
		Bullet:  p.index,
		Pos:     p.now.Pos,
		Vel:     p.now.Vel,
		Flown:   p.now.Flown,
		Resting: p.now.Resting,
		Riding:  p.now.Riding,
	}
	return &m.outbox.course
}
