package claims

import (
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Rounding is how many metres a stored position can be from the one that was reported.
const Rounding = 0.0005

// Claim is a client's word that a bullet hurt a body, with what that is worth.
type Claim struct {
	Number int64 // of its shot
	Shot   *Shot // nil if the server has none with that number
	Bullet uint8
	Named  sim.BodyID // in any of its lives
	Target sim.BodyID // Nobody if there is no such body, or no such life of it
	Pos    geom.Vec3
	HasPos bool
	// AtBlast says that Pos is the centre of the blast, and not the target's position.
	AtBlast bool

	Direct      int // the damage of a direct hit, by the server's table; 0 for none
	Hitbox      uint8
	Part        string // as the client named it, if it did
	Splash      int    // the damage of a blast, within the room's limits; 0 for none
	AskedSplash int    // and as the client had it

	stint sim.Stint // of the target, when the claim is checked
}

// appraise works out what a claim is worth.
func (j *Judge) appraise(log *Log, m *message.Claim) Claim {
	c := Claim{
		Number:      int64(m.Shot),
		Shot:        log.Find(int64(m.Shot)),
		Bullet:      m.Bullet,
		Named:       m.Target,
		Target:      sim.Nobody,
		Pos:         m.Pos,
		HasPos:      true,
		Hitbox:      weapons.NoHitbox,
		Splash:      m.Splash,
		AskedSplash: m.Splash,
	}
	if m.Target >= sim.MaxBodies || j.cfg.World.Status(m.Target).Life != m.Life {
		return c
	}
	c.Target = m.Target
	spec := c.Shot.Weapon()
	if !m.Direct || spec == nil {
		return c
	}
	hitbox := ballistics.Hitbox(j.cfg.Game.Kinds, j.cfg.World.Status(c.Target).Kind, m.Hitbox)
	shortestFlight := c.Shot.origin.Dist(m.Pos) - j.Reach(c.Target) - spec.Projectile.Fuse
	left := 1.0
	if m.Lost > 0 {
		left = max(1-m.Lost, 0)
	}
	c.Direct = spec.DamageLeft(hitbox, max(m.Distance, shortestFlight), left)
	if hitbox != nil {
		c.Hitbox = m.Hitbox
	}
	return c
}

// Check returns the first check that a shooter's claim fails, or else Settled.
func (j *Judge) Check(log *Log, shooter sim.BodyID, c *Claim) message.Outcome {
	if c.Target != sim.Nobody {
		c.stint = j.cfg.World.Status(c.Target).Stint
	}
	shot := c.Shot
	strict := j.Strict()
	judge := j.current
	if shot != nil {
		strict = shot.strict
		judge = shot.verdict.Judge
	}
	switch {
	case judge == message.ServerJudge:
		return message.Overruled
	case log.hasSettled(c, j.now()) || strict && c.repeats():
		return message.Repeated
	case !j.cfg.World.Alive().Has(c.Target):
		return message.TargetDead
	case !c.HasPos || !j.Near(c.Target, c.Pos, c.slack()):
		return message.TooFar
	case !strict:
		return message.Settled
	case !shot.hasBullet(c.Bullet) || c.Direct > 0 && c.Target == shooter:
		return message.NoShot
	case shot.origin.Dist(c.Pos) > shot.reach+shot.splash.Radius+shot.spec.Projectile.Fuse+j.Reach(c.Target):
		return message.OutOfRange
	case c.splashTooStrong():
		return message.TooStrong
	}
	return message.Settled
}

// Settle notes that a claim which passed its checks has done its damage, so that it cannot be repeated.
func (j *Judge) Settle(log *Log, c *Claim, fatal bool) {
	log.settled = append(log.settled, settledClaim{shot: c.Number, bullet: c.Bullet, target: c.Target, until: j.now() + j.memory})
	if c.Shot.Weapon() == nil {
		return
	}
	hit := c.Shot.hit(c.Bullet, c.Target)
	hit.settled = true
	hit.claimedStint = c.stint
	hit.killed = fatal
	if c.Direct > 0 && c.Shot.hasBullet(c.Bullet) {
		c.Shot.met[c.Bullet]++
	}
}

func (l *Log) hasSettled(c *Claim, now sim.Tick) bool {
	return slices.ContainsFunc(l.settled, func(s settledClaim) bool {
		return s.shot == c.Number && s.bullet == c.Bullet && s.target == c.Target && now < s.until
	})
}

// repeats reports whether the claim's shot has already done what it says, or its
// bullet has ended in another body.
func (c *Claim) repeats() bool {
	if c.Shot == nil {
		return false
	}
	if c.Direct > 0 && c.Shot.spent(c.Bullet) {
		return true
	}
	return slices.ContainsFunc(c.Shot.hits, func(h bulletHit) bool { return h.settled && h.bullet == c.Bullet && h.body == c.Target })
}

// splashTooStrong reports whether the claim asks more for a blast than its shot can do.
func (c *Claim) splashTooStrong() bool {
	splash := &c.Shot.splash
	most := splash.Damage
	if c.AtBlast && c.Shot.spec.Projectile.Fuse > 0 { // such a client calls it splash when a body sets off a fuse
		most = max(most, c.Shot.spec.Damage)
	}
	return c.Splash > 0 && (splash.Radius == 0 || splash.Lethal == 0 && c.AskedSplash > most)
}

// slack is how far from its target an honest claim's position is meant to be.
func (c *Claim) slack() float64 {
	if !c.AtBlast || c.Shot == nil {
		return 0
	}
	return c.Shot.splash.Radius
}

// Near reports whether a point is within the tolerance of a living body. Only the
// default tolerance is widened by slack.
func (j *Judge) Near(id sim.BodyID, point geom.Vec3, slack float64) bool {
	distance := j.cfg.World.Body(id).Pos.Dist(point)
	if j.cfg.Tolerance > 0 {
		return distance <= j.cfg.Tolerance+Rounding
	}
	within := j.Reach(id) + slack
	past := j.cfg.History
	return distance <= within || past.WasNear(id, j.cfg.World.Status(id).Stint, point, within, j.now()-past.Span())
}

// EndNear returns how a stint of the named body has ended since a moment, if that was near the
// claim's position: within its slack, and what the body covers in as long as a client can lag.
func (j *Judge) EndNear(c *Claim, since sim.Time) verdict.StintEnd {
	lag := float64(j.rate().Ticks(j.cfg.Game.MaxRewind))
	ended := j.cfg.Stints.Ended()
	for i := range slices.Backward(ended) {
		end := &ended[i]
		if end.Body.ID != c.Named || end.Time < since || end.Cause == verdict.RoundEnded {
			continue
		}
		if end.Body.Pose.Pos.Dist(c.Pos) <= c.slack()+j.reach[end.Body.Kind]+float64(lag*end.Moved.Len()) {
			return end.StintEnd
		}
	}
	return verdict.StintEnd{}
}
