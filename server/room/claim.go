package room

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// claim is a client's word that a bullet hurt a body, in either dialect.
type claim struct {
	shot   int64
	bullet uint8
	named  sim.BodyID // in any of its lives
	target sim.BodyID // Nobody if there is no such body, or no such life of it
	stint  sim.Stint  // of the target, when the claim is decided
	pos    geom.Vec3
	placed bool // it gave a pos

	direct    int // the damage of a direct hit, by the server's table; 0 for none
	hitbox    uint8
	splash    int  // the damage of a blast, within the room's limits; 0 for none
	blastDone int  // and as the client had it
	atBlast   bool // pos is the centre of the blast, and not the target's
	part      string
}

const (
	// claimWait is how long a binary claim waits for its shot, which travels apart.
	claimWait = 2 * time.Second
	// maxWaitingClaims is how many of a player's claims wait at once. One more is refused.
	maxWaitingClaims = 512
	// rounding is how far a stored position can be from the one that was reported.
	rounding = 0.0005
)

type waitingClaim struct {
	message.Claim
	until sim.Tick
}

// queueClaim takes in a binary client's claim.
func (r *Room) queueClaim(p *player, c *message.Claim) {
	if d := &p.docket; len(d.waiting) < maxWaitingClaims {
		d.waiting = append(d.waiting, waitingClaim{*c, r.now + r.Rate().Ticks(claimWait)})
	} else {
		p.conn.refuse(OverLimit)
	}
}

// decideClaims decides the binary claims whose shots have been judged.
func (r *Room) decideClaims(p *player) {
	d, q := &p.docket, &p.requests
	d.waiting = slices.DeleteFunc(d.waiting, func(w waitingClaim) bool {
		judged := q.seen.Has(w.Shot) && !slices.ContainsFunc(q.waiting, func(s request) bool { return s.Shot == w.Shot })
		if !judged && r.now < w.until {
			return false
		}
		f := d.find(int64(w.Shot))
		if outcome := r.decide(p, new(r.resolve(&w.Claim, f)), f); outcome.Rejected() {
			p.conn.send(&message.Rejected{Shot: w.Shot, Bullet: w.Bullet, Target: w.Target, Outcome: outcome})
		}
		return true
	})
}

// resolve works out what a binary claim is worth.
func (r *Room) resolve(m *message.Claim, f *claimableShot) claim {
	c := claim{shot: int64(m.Shot), bullet: m.Bullet, named: m.Target, target: sim.Nobody, pos: m.Pos, placed: true, hitbox: weapons.NoHitbox, splash: m.Splash, blastDone: m.Splash}
	if m.Target >= sim.MaxBodies || r.world.Status(m.Target).Life != m.Life {
		return c
	}
	c.target = m.Target
	if m.Direct && f != nil && f.spec != nil {
		kind := r.world.Status(c.target).Kind
		hitbox := r.hitbox(kind, m.Hitbox)
		nearest := f.origin.Dist(m.Pos) - r.reach[kind] - f.spec.Projectile.Fuse
		c.direct = f.spec.DamageTo(hitbox, max(m.Distance, nearest))
		if hitbox != nil {
			c.hitbox = m.Hitbox
		}
	}
	return c
}

// dismiss ends a claim that does no damage. f is its shot, or nil.
func (r *Room) dismiss(p *player, c *claim, f *claimableShot, outcome message.Outcome) {
	r.count(r.beginClaim(p, c, f, outcome), p, c, f)
}

// decide checks a claim, and does its damage. f is its shot, or nil.
func (r *Room) decide(p *player, c *claim, f *claimableShot) message.Outcome {
	c.stint = r.Status(c.target).Stint
	outcome := r.check(p, c, f)
	if outcome != message.Settled {
		r.dismiss(p, c, f, outcome)
		return outcome
	}
	rec := r.beginClaim(p, c, f, outcome)
	victim := r.world.Status(c.target)
	d := &p.docket
	d.settled = append(d.settled, settledClaim{c.shot, c.bullet, c.target, r.now + r.claimMemory})
	from := source{attacker: p.id, team: p.team, weapon: message.UnknownWeapon, shot: c.shot}
	if rec.Weapon != verdict.UnknownWeapon {
		from.weapon = message.WeaponIndex(rec.Weapon)
	}
	_, _, fatal := r.applyHit(rec, from, hit{
		victim: c.target, stint: victim.Stint, at: r.now.Time(), kind: victim.Kind, hitbox: c.hitbox,
		amount: max(c.direct, c.splash), point: c.pos, part: c.part, blast: c.direct == 0,
	})
	if f != nil && f.spec != nil {
		m := f.mark(c.bullet, c.target)
		m.settled = true
		m.claimedStint = c.stint
		m.killed = fatal
		if c.direct > 0 {
			f.spent |= 1 << c.bullet
		}
	}
	r.count(rec, p, c, f)
	return outcome
}

// check returns the first check that a claim fails, or else Settled.
func (r *Room) check(p *player, c *claim, f *claimableShot) message.Outcome {
	strict := r.strict()
	deferred := r.bench.judge != message.ServerJudge
	if f != nil {
		strict = f.strict
		deferred = f.deferred()
	}
	same := func(s settledClaim) bool {
		return s.shot == c.shot && s.bullet == c.bullet && s.target == c.target && r.now < s.until
	}
	switch {
	case !deferred:
		return message.Overruled
	case slices.ContainsFunc(p.docket.settled, same) || strict && f.repeats(c):
		return message.Repeated
	case !r.world.Alive().Has(c.target):
		return message.TargetDead
	case !c.placed || !r.near(c.target, c.pos, c.slack(f)):
		return message.TooFar
	case !strict:
		return message.Settled
	case f == nil || f.spec == nil || int(c.bullet) >= f.spec.Bullets() || c.direct > 0 && c.target == p.id:
		return message.NoShot
	case f.origin.Dist(c.pos) > f.reach+f.splash.Radius+f.spec.Projectile.Fuse+r.reach[r.world.Status(c.target).Kind]:
		return message.OutOfRange
	case c.splash > 0 && (f.splash.Radius == 0 || f.splash.Lethal == 0 && c.blastDone > f.mostSplash(c)):
		return message.TooStrong
	}
	return message.Settled
}

// repeats reports whether a shot has already done what a claim says, or its
// bullet has ended in another body.
func (f *claimableShot) repeats(c *claim) bool {
	return f != nil && (c.direct > 0 && f.spent>>c.bullet&1 != 0 ||
		slices.ContainsFunc(f.marks, func(m bulletHit) bool { return m.settled && m.bullet == c.bullet && m.body == c.target }))
}

// mostSplash is the most that a client may claim for a blast that is not lethal.
// The legacy dialect calls the damage to the body that sets off a fuse splash too.
func (f *claimableShot) mostSplash(c *claim) int {
	if c.atBlast && f.spec.Projectile.Fuse > 0 {
		return max(f.splash.Damage, f.spec.Damage)
	}
	return f.splash.Damage
}

// slack is how far from its target an honest claim's position is meant to be.
func (c *claim) slack(f *claimableShot) float64 {
	if !c.atBlast || f == nil {
		return 0
	}
	return f.splash.Radius
}

// near reports whether a point is within the tolerance of a living body. Only the
// default tolerance is widened by slack.
func (r *Room) near(id sim.BodyID, point geom.Vec3, slack float64) bool {
	status := r.world.Status(id)
	distance := r.world.Body(id).Pos.Dist(point)
	if tolerance := r.cfg.Claims.Tolerance; tolerance > 0 {
		return distance <= tolerance+rounding
	}
	within := r.reach[status.Kind] + slack
	return distance <= within || r.history.Passed(id, status.Stint, point, within, r.now-r.history.Span())
}
