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

// Projectile is a bullet in flight, where it is now. Its ShotRef and Index stay
// the same from the frame in which it is fired, through its ack, to its landing.
type Projectile struct {
	message.ShotRef
	Index, Weapon uint8
	Pos, Vel      geom.Vec3
}

const (
	// maxProjectiles is how many of one shooter's projectiles are drawn. It is twice what a
	// room allows, since some are only predicted, or have landed unheard of.
	maxProjectiles = 2 * weapons.MaxInFlight
	// landingGrace is how much later than its snapshot the news of a landing may be.
	landingGrace = 200 * time.Millisecond
)

// projectileTable are the projectiles of each shooter, so that news of one is no search of all.
type projectileTable [sim.MaxBodies][]predictedProjectile

// predictedProjectile is a projectile as the client flies it. That runs ahead of the server's
// word, so one that seems to meet something is hidden, and flies on only if no
// landing is reported. One that the client claims for needs no such word.
type predictedProjectile struct {
	message.ShotRef
	index, weapon uint8
	claimed       bool
	round         sim.Round
	start         ballistics.Bullet
	from, to      ballistics.Bullet // its last step
	stopped       sim.Time          // when it seemed to meet something; 0 if it has not
}

// remove forgets those of a shooter's projectiles that are done.
func (fs *projectileTable) remove(shooter sim.BodyID, done func(*predictedProjectile) bool) {
	if shooter >= sim.MaxBodies {
		return
	}
	all := fs[shooter]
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
	fs[shooter] = all[:kept]
}

// restart has the projectiles flown again from their starts, after the clock has gone back.
// One that the client claims for flies on, so that it claims only once.
func (fs *projectileTable) restart() {
	for _, flying := range fs {
		for i := range flying {
			if f := &flying[i]; !f.claimed {
				f.from, f.to = f.start, f.start
				f.stopped = 0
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
	if own {
		c.dropProjectiles(fired.ShotRef, int(fired.First), int(fired.First)+len(fired.Bullets))
	}
	flying := &c.projectiles[fired.Shooter]
	for i, velocity := range fired.Bullets[:min(len(fired.Bullets), maxProjectiles-len(*flying))] {
		bullet := ballistics.Launch(&spec.Projectile, fired.Origin, velocity, fired.Time, c.game.TickRate)
		*flying = append(*flying, predictedProjectile{
			ShotRef: fired.ShotRef, index: fired.First + uint8(i), weapon: fired.Weapon,
			start: bullet, from: bullet, to: bullet, claimed: claimed, round: c.self.state.Round,
		})
	}
}

// dropProjectiles forgets the bullets of a shot from one index up to another.
func (c *Client) dropProjectiles(shot message.ShotRef, from, to int) {
	c.projectiles.remove(shot.Shooter, func(f *predictedProjectile) bool {
		return f.ShotRef == shot && int(f.index) >= from && int(f.index) < to
	})
}

// handleLanded forgets a bullet that the server has ended, unless the client claims for it.
func (c *Client) handleLanded(e *message.Landed) {
	c.projectiles.remove(e.Shooter, func(f *predictedProjectile) bool { return f.ShotRef == e.ShotRef && f.index == e.Bullet && !f.claimed })
}

// drawProjectiles appends the projectiles to show. They are drawn on the client's own
// clock, since that is where its body is that must dodge them. Its own compensated
// ones are drawn at the view, among the bodies that they are tested against.
func (c *Client) drawProjectiles(dst []Projectile) []Projectile {
	settled := (c.self.confirmed - c.game.TickRate.Ticks(landingGrace)).Time()
	over := func(f *predictedProjectile) bool {
		return f.to.End < settled || f.claimed && f.round != c.self.state.Round
	}
	var drawn *ballistics.Scene
	for shooter := range sim.BodyID(sim.MaxBodies) {
		if len(c.projectiles[shooter]) == 0 {
			continue
		}
		if drawn == nil {
			drawn = c.sceneWithSelf(c.frame.Covers)
			c.stepScenes.forget()
		}
		c.projectiles.remove(shooter, over)
		for i := range c.projectiles[shooter] {
			dst = c.drawProjectile(dst, &c.projectiles[shooter][i], drawn, settled)
		}
	}
	return dst
}

// drawProjectile flies a projectile up to this frame, and appends it if it is to be shown.
// Of all up to the moment settled, the server's word has come.
func (c *Client) drawProjectile(dst []Projectile, f *predictedProjectile, drawn *ballistics.Scene, settled sim.Time) []Projectile {
	spec := &c.game.Weapons[f.weapon]
	now := c.clock.now
	atView := spec.Projectile.Compensated && f.Shooter == c.frame.Self.ID
	if atView {
		now = c.frame.View.Time()
	}
	for f.to.Time < now && !f.to.Spent() && f.stopped <= max(settled, 0) {
		f.from, f.to, f.stopped = f.to, ballistics.Step(&spec.Projectile, f.to, c.game.TickRate), 0
		switch {
		case f.to.Time < min(settled, now) && !f.claimed: // the server would have said if it had landed
		case atView:
			c.resolveStep(f, spec, c.sceneAt(f.to.Time))
		default:
			c.resolveStep(f, spec, drawn)
		}
	}
	if now > f.to.Time || f.stopped != 0 && now > f.stopped {
		return dst
	}
	share := max(float64(now-f.from.Time), 0) / float64(max(f.to.Time-f.from.Time, 1))
	return append(dst, Projectile{
		ShotRef: f.ShotRef, Index: f.index, Weapon: f.weapon,
		Pos: f.from.Pos.Lerp(f.to.Pos, share), Vel: f.from.Vel.Lerp(f.to.Vel, share),
	})
}

// resolveStep tests the last step of a projectile in a scene.
func (c *Client) resolveStep(f *predictedProjectile, spec *weapons.Spec, scene *ballistics.Scene) {
	outcome := c.tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: f.Shooter, From: &f.from, To: &f.to}, scene)
	if outcome.Result == weapons.Miss {
		return
	}
	move := f.to.Pos.Sub(f.from.Pos)
	f.stopped = f.from.Time + sim.Time(float64(f.to.Time-f.from.Time)*outcome.Distance/max(move.Len(), 1e-9))
	if f.claimed {
		c.sendClaims(f.Shot, f.index, &outcome)
		f.to.End = f.to.Time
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
	s.Covers = c.game.Physics.CoversAt(s.Covers[:0], c.game.TickRate, t, 0, 0)
	c.tracer.Index(&s.Scene)
	return &s.Scene
}
