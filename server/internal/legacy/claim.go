package legacy

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func (c *client) receiveClaim(m jsonwire.HitRep) {
	claim := c.appraise(m)
	c.noteMet(&claim)
	switch {
	case !c.inRound():
		c.match.DismissClaim(c.seat.Player, &claim, message.RoundOver)
	case m.Shot == 0 || m.Target == "":
		claim.Shot = nil
		c.match.DismissClaim(c.seat.Player, &claim, message.Incomplete)
	default:
		if outcome := c.match.DecideClaim(c.seat.Player, &claim); outcome.Rejected() {
			c.tell(hitReject(m.Shot, outcome))
		}
	}
}

// noteMet lets a claim settle a graze, under any judge. A fuse meets a body by its blast.
func (c *client) noteMet(claim *claims.Claim) {
	spec := claim.Shot.Weapon()
	if spec == nil || claim.Target == sim.Nobody {
		return
	}
	c.claimsHits = true
	if !claim.AtBlast || spec.Projectile.Fuse > 0 {
		claim.Shot.NoteMet(claim.Target)
	}
}

// claimsInTime reports whether the client claims its hits, and can do that before a graze has stopped waiting.
func (c *client) claimsInTime() bool {
	lag := c.conn.Link().Time.RTT
	if c.namesViews {
		lag = c.estimatedLag()
	}
	rate := c.match.Rate()
	return c.claimsHits && lag+rate.Time(c.game.Frame) < rate.Time(c.match.Game.MaxRewind)
}

func hitReject(shot int64, outcome message.Outcome) jsonwire.HitReject {
	reject := jsonwire.HitReject{
		Shot: shot,
		Far:  jsonwire.BitOf(outcome == message.TooFar),
		Dead: jsonwire.BitOf(outcome == message.TargetDead),
	}
	if outcome > message.TooFar {
		reject.Reason = outcome.String()
	}
	return reject
}

// appraise works out what a claim is worth.
func (c *client) appraise(m jsonwire.HitRep) claims.Claim {
	target := c.match.FindPlayer(m.Target)
	claim := claims.Claim{
		Number: m.Shot,
		Shot:   c.seat.Claims.Find(m.Shot),
		Named:  target,
		Target: target,
		HasPos: m.Pos != nil,
		Hitbox: weapons.NoHitbox,
		Part:   m.Part,
	}
	if claim.HasPos {
		claim.Pos = geom.Vec3(*m.Pos)
	}
	if m.Splash != 0 {
		claim.Splash = c.game.Splash.Clamp(m.Damage)
		claim.AskedSplash = int(math.Round(m.Damage))
		claim.AtBlast = true
		return claim
	}
	if target == sim.Nobody {
		return claim
	}

	var hitbox *sim.Hitbox
	hitboxes := c.match.Shape(target).Hitboxes
	if i := slices.IndexFunc(hitboxes, func(h sim.Hitbox) bool { return h.Part == m.Part }); i >= 0 {
		hitbox = &hitboxes[i]
		claim.Hitbox = uint8(i)
	}
	spec := cmp.Or(claim.Shot.Weapon(), c.seat.Arms.Gun(0).Spec)
	if base := c.unit().Damage; base > 0 {
		spec = &weapons.Spec{Damage: base}
	}
	distance := c.body().Pos.Dist(c.match.World.Body(target).Pos)
	claim.Direct = max(spec.DamageTo(hitbox, distance), 1)
	return claim
}

// harm is damage to the player by its surroundings.
func (c *client) harm(amount int) {
	if c.inRound() {
		c.match.Damage(sim.Nobody, c.seat.Body, amount)
	}
}

func (c *client) receiveDeath(m jsonwire.Died) {
	if m.ID == c.seat.ID || m.ID == c.ownID {
		c.harm(weapons.Fatal)
	} else {
		c.conn.Refuse(refusal.Implausible)
	}
}

// receiveCrash kills two bodies that have collided, each by the other.
func (c *client) receiveCrash(crash jsonwire.Crash) {
	m := c.match
	own := c.seat.Body
	other := m.FindPlayer(crash.Target)
	if !crash.Fatal || !c.inRound() || !c.alive() || !m.World.Alive().Has(other) || m.Now() < c.crashed[other] {
		return
	}
	if !c.game.Crashes || other == own || !m.Judge.Near(other, c.body().Pos, c.reach()) {
		c.conn.Refuse(refusal.Implausible)
		return
	}
	until := m.Now() + m.Rate().Ticks(c.game.CrashInterval)
	c.crashed[other] = until
	c.clients[other].crashed[own] = until
	m.Damage(own, other, weapons.Fatal)
	m.Damage(other, own, weapons.Fatal)
}
