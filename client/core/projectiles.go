package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Projectile is a bullet in flight, where to draw it now. Its ShotRef and Index stay
// the same from the frame in which it is fired, through its ack, to its landing.
type Projectile struct {
	message.ShotRef
	Index, Weapon uint8
	Pos, Vel      geom.Vec3
}

const (
	// maxProjectiles is how many of one shooter's projectiles are drawn. It is twice what a
	// room allows, since some are only predicted, or have landed without the client knowing yet.
	maxProjectiles = 2 * weapons.MaxInFlight
	// landingGrace is how much later than its snapshot a landed event may arrive.
	landingGrace = 200 * time.Millisecond
)

// projectileTable holds the projectiles by shooter, so that an event about one does not search them all.
type projectileTable [sim.MaxBodies][]predictedProjectile

// predictedProjectile is a projectile as the client simulates it, ahead of the server's events.
// One that seems to hit something is hidden, and flies on only if no landing is reported.
// One that the client claims for does not wait for the server.
type predictedProjectile struct {
	message.ShotRef
	index, weapon uint8
	claimed       bool
	round         sim.Round
	start         ballistics.Bullet
	from, to      ballistics.Bullet // its last step
	stopped       sim.Time          // when it seemed to meet something; 0 if it has not
	listed        sim.Time          // up to which frames have listed its impacts
	own           ownFlight
}

// at returns a projectile as it is at a moment of its last step.
func (p *predictedProjectile) at(now sim.Time) Projectile {
	share := max(float64(now-p.from.Time), 0) / float64(max(p.to.Time-p.from.Time, 1))
	return Projectile{
		ShotRef: p.ShotRef,
		Index:   p.index,
		Weapon:  p.weapon,
		Pos:     p.from.Pos.Lerp(p.to.Pos, share),
		Vel:     p.from.Vel.Lerp(p.to.Vel, share),
	}
}

// find returns a bullet of a shot, or nil.
func (t *projectileTable) find(shot message.ShotRef, index uint8) *predictedProjectile {
	flying := t[shot.Shooter]
	for i := range flying {
		if p := &flying[i]; p.ShotRef == shot && p.index == index {
			return p
		}
	}
	return nil
}

// remove forgets those of a shooter's projectiles that are done.
func (t *projectileTable) remove(shooter sim.BodyID, done func(*predictedProjectile) bool) {
	if shooter >= sim.MaxBodies {
		return
	}
	all := t[shooter]
	kept := 0
	for i := range all {
		if done(&all[i]) {
			continue
		}
		if kept < i {
			all[kept] = all[i]
		}
		kept++
	}
	t[shooter] = all[:kept]
}

// restart has the projectiles flown again from their starts, after the clock has gone back.
// One that the client claims for flies on, so that it claims only once.
func (t *projectileTable) restart() {
	for _, flying := range t {
		for i := range flying {
			if p := &flying[i]; !p.claimed && !p.own.ended {
				p.from, p.to = p.start, p.start
				p.stopped = 0
				p.own = ownFlight{}
			}
		}
	}
}

// launchProjectiles starts the bullets of a shot, in place of any that were predicted for it.
func (c *Client) launchProjectiles(fired *message.Fired, claimed bool) {
	spec := &c.game.Weapons[fired.Weapon]
	own := fired.Shooter == c.welcome.You
	if spec.Hitscan() || fired.Shooter >= sim.MaxBodies || c.cfg.OwnProjectilesOnly && !own {
		return
	}
	flying := &c.projectiles[fired.Shooter]
	for i, velocity := range fired.Bullets {
		bullet := ballistics.Launch(&spec.Projectile, fired.Origin, velocity, fired.Time, c.game.TickRate)
		launched := predictedProjectile{
			ShotRef: fired.ShotRef,
			index:   fired.First + uint8(i),
			weapon:  fired.Weapon,
			claimed: claimed,
			round:   c.self.state.Round,
			start:   bullet,
			from:    bullet,
			to:      bullet,
		}
		var predicted *predictedProjectile
		if own {
			predicted = c.projectiles.find(fired.ShotRef, launched.index)
		}
		switch {
		case predicted == nil && len(*flying) < maxProjectiles:
			*flying = append(*flying, launched)
		case predicted != nil && (predicted.start != bullet || predicted.claimed != claimed):
			drawnAt := max(predicted.own.drawnAt, bullet.Time)
			launched.own = ownFlight{drawnAt: drawnAt, delay: predicted.own.delay}
			c.stepScenes.forget()
			c.flyOwn(&launched, drawnAt, true)
			launched.own.drawnAt = min(drawnAt, launched.to.Time)
			*predicted = launched
		}
	}
}

// dropProjectiles forgets the bullets of a shot.
func (c *Client) dropProjectiles(shot message.ShotRef) {
	c.projectiles.remove(shot.Shooter, func(p *predictedProjectile) bool { return p.ShotRef == shot })
}

// placeUnseenLanding gives a landing that came without a point the one at which the client has its projectile.
// It reports false if the client has none.
func (c *Client) placeUnseenLanding(e *message.Landed) bool {
	if e.Shooter >= sim.MaxBodies {
		return false
	}
	p := c.projectiles.find(e.ShotRef, e.Bullet)
	if p == nil {
		return false
	}
	e.Point = p.to.Pos
	return true
}

// handleLanded forgets a bullet that the server has ended, unless the client claims for it.
func (c *Client) handleLanded(e *message.Landed) {
	if e.Shooter == c.welcome.You && !e.Held {
		c.forgetBlasts(func(b ownBullet) bool {
			onFuse := e.Result == weapons.Miss && b.spec.Projectile.GoesOff()
			foreseen := (e.Result == weapons.Wall || onFuse) && b.endedIn == e.Tick
			return b.shot == e.Shot && b.index == e.Bullet && !foreseen
		})
	}
	if e.Shooter == c.welcome.You && e.Shooter < sim.MaxBodies {
		if p := c.projectiles.find(e.ShotRef, e.Bullet); p != nil && !p.claimed && !p.own.ended {
			c.landOwn(p, e)
		}
	}
	c.projectiles.remove(e.Shooter, func(p *predictedProjectile) bool {
		return p.ShotRef == e.ShotRef && p.index == e.Bullet && !p.claimed
	})
}

// drawProjectiles appends the projectiles to show. They are drawn on the client's own
// clock, since that is where its body is that must dodge them. Its own compensated
// ones are drawn at the view, among the bodies that they are tested against.
func (c *Client) drawProjectiles(dst []Projectile) []Projectile {
	reported := (c.self.confirmed - c.game.TickRate.Ticks(landingGrace)).Time()
	over := func(p *predictedProjectile) bool {
		return p.to.End < reported || p.claimed && p.round != c.self.state.Round
	}
	var drawn *ballistics.Scene
	for shooter := range sim.BodyID(sim.MaxBodies) {
		if len(c.projectiles[shooter]) == 0 {
			continue
		}
		if drawn == nil {
			drawn = c.sceneWithSelf(c.drawnProps())
			c.stepScenes.forget()
		}
		c.projectiles.remove(shooter, over)
		for i := range c.projectiles[shooter] {
			if p := &c.projectiles[shooter][i]; c.fliesAsOwn(p) {
				dst = c.drawOwnProjectile(dst, p)
			} else {
				dst = c.drawProjectile(dst, p, drawn, reported)
			}
		}
	}
	return dst
}

// drawProjectile flies a projectile up to this frame, and appends it if it is to be shown.
// Every landing up to the moment reported has arrived from the server.
func (c *Client) drawProjectile(dst []Projectile, p *predictedProjectile, drawn *ballistics.Scene, reported sim.Time) []Projectile {
	spec := &c.game.Weapons[p.weapon]
	now := c.clock.now
	atView := spec.Projectile.Compensated && p.Shooter == c.frame.Self.ID
	if atView {
		now = c.frame.View.Time()
	}
	// A stop that the server should have reported by now was mispredicted, so the projectile flies on.
	for p.to.Time < now && !p.to.Spent() && p.stopped <= max(reported, 0) {
		p.from = p.to
		p.to = ballistics.Step(&spec.Projectile, p.from, c.game.TickRate)
		p.stopped = 0
		switch {
		case p.to.Time < min(reported, now) && !p.claimed: // the server would have said if it had landed
			c.passStep(p, spec)
		case atView:
			c.resolveStep(p, spec, c.sceneAt(p.to.Time))
		default:
			c.resolveStep(p, spec, drawn)
		}
	}
	if now > p.to.Time || p.stopped != 0 && now > p.stopped {
		return dst
	}
	return append(dst, p.at(now))
}

// resolveStep tests the last step of a projectile in a scene.
func (c *Client) resolveStep(p *predictedProjectile, spec *weapons.Spec, scene *ballistics.Scene) {
	free := p.to
	shot := ballistics.Shot{Weapon: spec, Shooter: p.Shooter, Team: c.frame.Self.Team, From: &p.from, To: &free}
	outcome := c.tracer.Resolve(shot, scene)
	c.listImpacts(p, &outcome)
	if p.claimed {
		c.sendClaims(p.Shot, p.index, &outcome)
	}
	if outcome.Last().Result == weapons.Miss {
		p.to = outcome.Next
		if p.claimed && outcome.WentOff {
			p.stopped = p.to.Time
		}
		return
	}
	p.stopped = p.timeAt(outcome.End())
	c.passStep(p, spec) // in case it has not ended after all
	if p.claimed {
		p.to.End = p.to.Time
	}
}

// passStep takes a projectile through its last step as if nothing ended it. Only one that bounces needs more than that step.
func (c *Client) passStep(p *predictedProjectile, spec *weapons.Spec) {
	if spec.Projectile.Bounces {
		shot := ballistics.Shot{Weapon: spec, Shooter: p.Shooter, From: &p.from, To: &p.to}
		p.to = c.tracer.Resolve(shot, c.sceneOfOwnStep(spec, p.to.Time, false)).Next
	}
}

// stepScenes are the scenes that this frame has built for compensated steps. All of a
// client's projectiles step to the same few ticks.
type stepScenes [8]struct {
	ballistics.Scene
	time  sim.Time
	built bool
}

func (s *stepScenes) forget() {
	for i := range s {
		s[i].built = false
	}
}

// sceneAt returns the scene in which the server tests a compensated bullet's step
// to a moment. A frame falls between two such moments, and would often disagree.
func (c *Client) sceneAt(t sim.Time) *ballistics.Scene {
	s := &c.stepScenes[uint64(t.Tick())%uint64(len(c.stepScenes))]
	if s.built && s.time == t {
		return &s.Scene
	}
	s.time = t
	s.built = true
	s.Bodies = append(c.interp.bodiesAt(s.Bodies[:0], t), c.frame.Self)
	c.earlier = c.interp.bodiesAt(c.earlier[:0], t-sim.OneTick)
	s.Moved = history.Moves(s.Moved[:0], s.Bodies, c.earlier)
	s.SetAt(c.props, t)
	c.tracer.Index(&s.Scene)
	return &s.Scene
}
