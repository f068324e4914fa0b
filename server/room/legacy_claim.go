package room

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// inRound reports whether a round is running that a player has a unit in, dead or alive.
func (r *Room) inRound(p *player) bool { return r.legacy.running() && r.world.Present().Has(p.id) }

func (r *Room) legacyClaim(p *player, m jsonwire.HitRep) {
	f := p.docket.find(m.Shot)
	c := new(r.resolveLegacy(p, m, f))
	switch {
	case !r.inRound(p):
		r.dismiss(p, c, f, message.RoundOver)
	case m.Shot == 0 || m.Target == "":
		r.dismiss(p, c, nil, message.Incomplete)
	default:
		if outcome := r.decide(p, c, f); outcome.Rejected() {
			reject := jsonwire.HitReject{Shot: m.Shot, Far: jsonwire.BitOf(outcome == message.TooFar), Dead: jsonwire.BitOf(outcome == message.TargetDead)}
			if outcome > message.TooFar {
				reject.Reason = outcome.String()
			}
			p.conn.tell(reject)
		}
	}
}

// resolveLegacy works out what a claim is worth.
func (r *Room) resolveLegacy(p *player, m jsonwire.HitRep, f *claimableShot) claim {
	c := claim{shot: m.Shot, target: r.FindPlayer(m.Target), placed: m.Pos != nil, hitbox: weapons.NoHitbox, part: m.Part}
	if c.placed {
		c.pos = geom.Vec3(*m.Pos)
	}
	c.named = c.target
	if m.Splash != 0 {
		c.splash = r.legacy.Splash.Clamp(m.Damage)
		c.blastDone = int(math.Round(m.Damage))
		c.atBlast = true
		return c
	}
	if c.target == sim.Nobody {
		return c
	}
	kind := r.world.Status(c.target).Kind
	if i := slices.IndexFunc(r.cfg.Game.Kinds[kind].Shape.Hitboxes, func(h sim.Hitbox) bool { return h.Part == m.Part }); i >= 0 {
		c.hitbox = uint8(i)
	}
	spec := p.arms.Gun(0).Spec
	distance := r.world.Body(p.id).Pos.Dist(r.world.Body(c.target).Pos)
	if base := r.unitOf(p.id).Damage; base > 0 {
		spec = &weapons.Spec{Damage: base}
	} else if f != nil && f.spec != nil {
		spec = f.spec
	}
	c.direct = max(spec.DamageTo(r.hitbox(kind, c.hitbox), distance), 1)
	return c
}

// harm is damage to a unit by its surroundings.
func (r *Room) harm(p *player, amount int) {
	if r.inRound(p) {
		r.Damage(sim.Nobody, p.id, amount)
	}
}

func (r *Room) legacyDied(p *player, m jsonwire.Died) {
	if m.ID == p.playerID || m.ID == p.conn.legacy.named {
		r.harm(p, weapons.Fatal)
	} else {
		p.conn.refuse(Implausible)
	}
}

// legacyCrash kills two units that have collided, each by the other.
func (r *Room) legacyCrash(p *player, m jsonwire.Crash) {
	other := r.FindPlayer(m.Target)
	alive := r.world.Alive()
	if !m.Fatal || !r.inRound(p) || !alive.Has(p.id) || !alive.Has(other) || r.now < p.conn.legacy.crashed[other] {
		return
	}
	if !r.legacy.Crashes || other == p.id || !r.near(other, r.world.Body(p.id).Pos, r.reach[r.world.Status(p.id).Kind]) {
		p.conn.refuse(Implausible)
		return
	}
	until := r.now + r.Rate().Ticks(r.legacy.CrashInterval)
	p.conn.legacy.crashed[other] = until
	r.units[other].player.conn.legacy.crashed[p.id] = until
	r.Damage(p.id, other, weapons.Fatal)
	r.Damage(other, p.id, weapons.Fatal)
}
