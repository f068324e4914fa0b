package bench

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// realGunner takes turns with every weapon that its body has, for a [realScorer].
type realGunner struct {
	*realScorer
	shooter *edgeShooter
	tracer  *ballistics.Tracer

	slot     uint8
	switchAt time.Duration

	motions  [sim.MaxBodies]drawnMotion
	imposed  uint8 // as in the last frame
	pushedAt time.Duration
}

// drawnMotion is how a body moved between the last two frames that showed different moments.
type drawnMotion struct {
	stint    sim.Stint
	at       sim.Time
	pos, vel geom.Vec3
}

func newRealGunner(e *edgeShooter, score *realScorer) *realGunner {
	return &realGunner{realScorer: score, shooter: e, pushedAt: -time.Hour}
}

func (g *realGunner) observe(now time.Duration, f *core.Frame) {
	if g.tracer == nil && f.Ready {
		g.tracer = ballistics.NewTracer(g.shooter.level, g.told().Kinds)
	}
	for i := range f.Settled {
		g.settle(f.Self.ID, &f.Settled[i])
	}
	for _, end := range f.Ended {
		g.clientEnded(end)
	}
	for _, event := range f.Events {
		if landed, ok := event.(*message.Landed); ok && landed.Shooter == f.Self.ID {
			g.serverEnded(landed)
		}
	}
	g.watchMotions(now, f)
}

// told returns the game as the server described it to the client.
func (g *realGunner) told() *message.Game { return &g.shooter.client.Welcome().Game }

// settle resolves a shot again in the frame that it was fired into, now that its directions are known.
func (g *realGunner) settle(shooter sim.BodyID, shot *core.Shot) {
	fired := g.find(shotKey{shooter, shot.ID})
	if fired == nil {
		return
	}
	var seen shotResult
	if spec := &g.told().Weapons[shot.Weapon]; spec.Hitscan() && !shot.Ack.Result.Refused() {
		seen = fired.picture.resolve(g.tracer, spec, shot)
	}
	g.acked(fired, shot, &seen)
}

func (g *realGunner) watchMotions(now time.Duration, f *core.Frame) {
	if f.Body.Effects.Imposed > g.imposed {
		g.pushedAt = now
	}
	g.imposed = f.Body.Effects.Imposed
	for i := range f.Others {
		body := &f.Others[i]
		last := &g.motions[body.ID]
		next := drawnMotion{stint: body.Stint, at: f.View.Time(), pos: body.Pose.Pos}
		if next.at == last.at {
			continue
		}
		if last.stint == body.Stint {
			next.vel = next.pos.Sub(last.pos).Scale(1 / g.told().TickRate.Duration(next.at-last.at).Seconds())
		}
		*last = next
	}
}

// hold keeps a weapon for a few seconds, and then takes the one that is furthest behind its share.
func (g *realGunner) hold(now time.Duration, f *core.Frame) (slot uint8, reach float64) {
	if now >= g.switchAt || g.need(f, g.slot) == 0 {
		g.switchAt = now + g.shooter.between(3*time.Second, 6*time.Second)
		most := 0.0
		for slot := range uint8(weapons.MaxSlots) {
			// Chance keeps everyone from taking the same one.
			if need := g.need(f, slot) * (1 + g.shooter.rand.Float64()); need > most {
				most = need
				g.slot = slot
			}
		}
	}
	if spec := &g.told().Weapons[f.Self.Weapon]; spec.Hitscan() {
		return g.slot, spec.Range
	}
	return g.slot, math.Inf(1)
}

// need returns the share of its shots that the weapon in a slot has yet to fire, or 0 if it has no ammo.
func (g *realGunner) need(f *core.Frame, slot uint8) float64 {
	weapon := f.Arms.Weapons[slot]
	if weapon == weapons.EmptySlot {
		return 0
	}
	spec := &g.told().Weapons[weapon]
	limited := !spec.NoAmmo && (spec.NoReload || spec.Reserve > 0)
	if limited && f.Arms.Ammo[slot] == (weapons.Ammo{}) {
		return 0
	}
	return g.shareLeft(weapon)
}

func (g *realGunner) shoot(now time.Duration, f *core.Frame, target *history.Body, point geom.Vec3) bool {
	const recently = 500 * time.Millisecond

	e := g.shooter
	spec := &g.told().Weapons[f.Self.Weapon]
	if f.Arms.Slot != g.slot || f.Arms.DrawLeft > 0 || f.Arms.ReloadLeft > 0 {
		return false
	}
	if !spec.Hitscan() {
		point = g.lead(f, &spec.Projectile, target, point)
	}
	aim := e.aimAt(f, point)
	return g.fire(f.Self.ID, f.Self.Weapon, func(r *HitregReport) *realShot {
		shot, ok := e.client.Fire(aim)
		if !ok {
			return nil
		}
		kinds := g.told().Kinds
		r.Shooters.add(&f.Self, f.Body.Vel, &kinds[f.Self.Kind].Shape)
		r.Shooters.Sights += count(f.Sights > 0.5)
		r.Shooters.Pushed += count(now-g.pushedAt < recently)
		r.Targets.add(target, g.motions[target.ID].vel, &kinds[target.Kind].Shape)
		if spec.Hitscan() {
			r.InPlay.add(e.features.inPlay(now, f, &shot, target))
		}
		return &realShot{Shot: shot, picture: takePicture(e.client.Scene(), e.level, &f.Self, e.hitboxes)}
	})
}

// lead moves a point on a target to where a projectile might meet it, or to the floor under that.
// Targets keep turning, so many such shots just hit or just miss.
func (g *realGunner) lead(f *core.Frame, p *weapons.Projectile, target *history.Body, point geom.Vec3) geom.Vec3 {
	const lag = 0.2 // seconds from the view to the present, roughly

	chance := g.shooter.rand
	flight := f.Eye.Dist(point) / p.Speed
	if chance.IntN(4) == 0 {
		point.Z = target.Pose.Pos.Z
	}
	ahead := g.motions[target.ID].vel.Flat().Scale((flight + lag) * min(2*chance.Float64(), 1))
	return point.Add(ahead).Up(p.Gravity * flight * flight / 2)
}
