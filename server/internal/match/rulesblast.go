package match

import (
	"errors"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// blastLift is how far above its given centre a blast of the rules starts, so that a floor there does not shield from it.
const blastLift = 0.05 // metres

// Blast sets off a blast that no bullet has caused.
//
// The rules may call it again from Kill or Break, also in the midst of a shot. So it finds all
// that it reaches before it changes anything, and keeps that out of m.scratch.
func (m *Match) Blast(attacker sim.BodyID, centre geom.Vec3, splash *weapons.Splash) error {
	if err := m.checkBlast(attacker, centre, splash); err != nil {
		return m.fail("cannot set off a blast", err)
	}
	centre = centre.Up(blastLift)
	scene := m.sceneAround(centre)
	bodies := m.appendBlastedBodies(make([]blastedBody, 0, 16), splash, centre, scene)
	entities := m.tracer.AppendBlasted(make([]ballistics.EntityHit, 0, 16), splash, centre, scene)

	from := source{attacker: attacker, team: m.Team(attacker), weapon: message.NoWeapon}
	for i := range bodies {
		m.applyBlast(from, &bodies[i], splash)
	}
	for _, hit := range entities {
		m.hurtEntity(from, hit.Entity, hit.Damage)
	}
	return nil
}

func (m *Match) checkBlast(attacker sim.BodyID, centre geom.Vec3, s *weapons.Splash) error {
	const (
		maxRadius = 1000 // metres
		maxDamage = 1_000_000
	)
	switch {
	case attacker != sim.Nobody && !m.driven().Has(attacker):
		return fmt.Errorf("there is no player or NPC %d", attacker)
	case !(s.Radius > 0 && s.Radius <= maxRadius):
		return fmt.Errorf("its Radius is above 0 and at most %d m, and not %v", maxRadius, s.Radius)
	case s.Damage < 0 || s.Damage > maxDamage:
		return fmt.Errorf("its Damage is 0 to %d, and not %d", maxDamage, s.Damage)
	case s.Heal < 0 || s.Heal > maxDamage:
		return fmt.Errorf("its Heal is 0 to %d, and not %d", maxDamage, s.Heal)
	case s.Heal > 0 && m.cfg.Clients.Reported:
		return errors.New("this room's clients have no event for healing, so it cannot heal")
	case !(s.Lethal >= 0 && s.Lethal <= s.Radius):
		return fmt.Errorf("its Lethal is 0 to its Radius, and not %v", s.Lethal)
	case !(math.Abs(s.Push) <= message.MaxPush):
		return fmt.Errorf("its Push is at most %v m/s, and not %v", message.MaxPush, s.Push)
	case !(s.SelfRelief >= 0 && s.SelfRelief <= 1):
		return fmt.Errorf("its SelfRelief is 0 to 1, and not %v", s.SelfRelief)
	case s.Push != 0 && m.cfg.Clients.Reported:
		return errors.New("this room's clients move their own bodies, so it cannot push")
	}
	return sim.Body{Pos: centre}.Check()
}

// sceneAround returns the props as they are now, without the entities that a point is in: a barrel does not shield from its own blast.
func (m *Match) sceneAround(point geom.Vec3) *ballistics.Scene {
	scene := &m.scratch.sight
	scene.SetAt(m.props(), m.now.Time())
	var usual [4]sim.Prop
	near := scene.Entities.AppendNear(usual[:0], geom.BoxAt(point), level.Shots)
	for i := range near {
		if near[i].Contains(point) {
			scene.Except.Add(near[i].ID)
		}
	}
	return scene
}

type blastedBody struct {
	hit  hit
	push geom.Vec3
}

func (m *Match) appendBlastedBodies(dst []blastedBody, splash *weapons.Splash, centre geom.Vec3, scene *ballistics.Scene) []blastedBody {
	for id := range m.World.Alive().All() {
		body := m.presentBody(m.units[id])
		damage, heal, push := m.tracer.BlastOrHeal(splash, centre, &body, scene)
		if damage > 0 || heal > 0 || push != (geom.Vec3{}) {
			h := m.wholeBodyHit(id, damage)
			h.heal = heal
			h.from = centre.Sub(body.Pose.Pos)
			h.stint = body.Stint
			dst = append(dst, blastedBody{h, push})
		}
	}
	return dst
}

// applyBlast pushes one body, and hurts or heals it, unless the death of another has led the rules to remove or move it.
func (m *Match) applyBlast(from source, b *blastedBody, splash *weapons.Splash) {
	victim := b.hit.victim
	own := victim == from.attacker
	spared := !own && from.team.Allied(m.Team(victim)) && !m.cfg.FriendlyFire
	if !m.stillThere(&b.hit) {
		return
	}
	if b.push != (geom.Vec3{}) && !spared {
		m.push(m.units[victim], b.push)
	}
	blast := weapons.Spec{Splash: *splash}
	if b.hit.heal > 0 && (own || blast.Mends(from.team, m.Team(victim))) {
		m.mend(from, &b.hit)
		return
	}
	if own && splash.SelfRelief > 0 {
		b.hit.amount = ballistics.Relieved(b.hit.amount, splash)
	}
	m.hurt(from, b.hit)
}
