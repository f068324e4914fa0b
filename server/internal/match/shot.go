package match

import (
	"github.com/hindsight/hindsight/server/internal/claims"
	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Shot is a shot that has passed its checks, and whose bullets have not left yet.
type Shot struct {
	message.ShotRef
	Weapon  uint8
	Time    sim.Time // at which its bullets are at Origin
	Origin  geom.Vec3
	Aims    []geom.Aim // of each bullet, spread included
	Carrier geom.Vec3  // the velocity that projectiles inherit from
	Splash  weapons.Splash

	Record *verdict.Record
	// Deferred is set if the shot is left to its client's claims. The server then only notes what it would have hit.
	Deferred *claims.Shot
	Screen   Screen
}

// newShot finds the line of a validated request, and turns each bullet by the recoil and the spread.
func (m *Match) newShot(request *inputs.Request, f *firing, rec *verdict.Record) Shot {
	u := m.units[request.Shooter]
	spec := &m.Game.Weapons[rec.Weapon]
	line := m.tracer.Line(spec, m.Game.Physics.Perspective, f.stance.Eye, f.sight, &m.scratch.shot, u.Body)
	rec.Origin = line.Origin
	rec.Line = ballistics.WithRecoil(line, f.recoil)
	rec.Jammed = line.Jammed
	if spec.Beam {
		u.beam.Note(&rec.Verdict, m.Game)
	}
	if rec.Line != line.Aim {
		rec.Recoil = line.Aim.Dir().Angle(rec.Line.Dir()).Round(16)
	}

	shot := Shot{
		ShotRef: message.ShotRef{Shooter: u.Body, Shot: request.Shot, Held: request.Held},
		Weapon:  rec.Weapon,
		Time:    request.FiredAt(),
		Origin:  line.Origin,
		Aims:    m.scratch.aims[:0],
		Carrier: f.stance.vel,
		Splash:  spec.Splash,
		Record:  rec,
	}
	if rec.Judge != message.ServerJudge {
		shot.Deferred = m.Judge.AddShot(&u.player.Claims, rec, m.Rate().Ticks(spec.Projectile.Lifetime))
		shot.Deferred.Accept(spec, spec.Splash, line.Origin, shot.Carrier.Len())
	}
	for i := range spec.Bullets() {
		if shot.Deferred == nil {
			shot.Aims = append(shot.Aims, m.SecretAim(rec.Cone.Angle, line, f.recoil))
			continue
		}
		draw := ballistics.BulletNumber(u.Body, request.Shot, i) // which its shooter can make too
		shot.Aims = append(shot.Aims, ballistics.BulletAim(line, rec.Cone.Angle, f.recoil, m.Game.Physics.Perspective, &m.seed, draw))
	}

	if spec.Hitscan() {
		rec.Blended = u.player != nil
		return shot
	}
	// An uncompensated projectile starts no earlier than this tick, however late its request came.
	shot.Time = max(shot.Time, message.FiredAt(m.now, 0))
	if spec.Projectile.Compensated {
		shot.Time = min(shot.Time, rec.Used.Time())
	}
	return shot
}

// SecretAim returns the true direction of a bullet along a line, by a draw that no client can know beforehand.
func (m *Match) SecretAim(cone geom.Angle, line weapons.Line, recoil geom.Aim) geom.Aim {
	if !line.Jammed {
		m.draws++
	}
	return ballistics.BulletAim(line, cone, recoil, m.Game.Physics.Perspective, &m.cfg.Secret, m.draws)
}

// TraceHitscan resolves each bullet of a hitscan shot in a scene, and applies their hits unless
// those are left to claims. It fills in ack from the first bullet that hits, or else from the first.
func (m *Match) TraceHitscan(shot *Shot, scene *ballistics.Scene, ack *message.FireAck) {
	spec := &m.Game.Weapons[shot.Weapon]
	rec := shot.Record
	rec.Finder.Weapon = spec
	from := m.sourceOf(shot)
	from.unseen = m.withheldAt(shot.Shooter, rec.Used)
	fired := m.beginFired(shot)
	for i, aim := range shot.Aims {
		ray := geom.Ray{Origin: shot.Origin, Dir: aim.Dir()}
		bullet := ballistics.Shot{Weapon: spec, Splash: &shot.Splash, Shooter: shot.Shooter, Team: from.team, Ray: ray}
		outcome := m.tracer.Resolve(bullet, scene)

		if i == 0 || ack.Result != weapons.Hit && outcome.Result == weapons.Hit {
			ack.Aim = aim
			ack.Impact = outcome.Impact
		}
		m.scratch.tracers[i] = tracerOf(&outcome)
		rec.AddBullet(verdict.Bullet{Aim: aim})
		rec.Bullets[i].SetEnd(&outcome, scene)
		rec.KeepContacts(i, &outcome, scene, rec.Used.Time())
		m.collectHits(&outcome, rec.Used.Time())
		m.collectEntityHits(&outcome)
		m.applyPushes(from, &shot.Splash, &outcome)
		if shot.Deferred != nil {
			shot.Deferred.NoteRay(ray, scene)
			m.deferHits(from, shot.Deferred, uint8(i), rec, from.unseen)
			shot.Deferred.NoteLanded()
		}
	}
	if m.wanted(rec) {
		rec.FindHitscanTarget(spec.Range, scene, rec.Used.Time())
	}

	m.showHitscan(shot, fired, scene)
	m.concealTarget(shot, scene, ack)

	if shot.Deferred != nil {
		ack.Result = weapons.Deferred
	} else {
		done := m.applyHits(from, ack.Impact, rec)
		ack.Result = done.result
		ack.Damage = done.damage
		ack.Fatal = done.fatal
	}
	m.applyEntityHits(from, rec)
}

// beginFired returns the message that shows a shot to others, as yet without its bullets.
func (m *Match) beginFired(shot *Shot) *message.Fired {
	if shot.Deferred != nil {
		shot.Deferred.NoteFired(len(shot.Aims))
	}
	m.outbox.fired = message.Fired{
		Time:    shot.Time,
		ShotRef: shot.ShotRef,
		Weapon:  shot.Weapon,
		Origin:  shot.Origin,
		Bullets: m.scratch.bullets[:0],
	}
	return &m.outbox.fired
}

func (m *Match) sourceOf(shot *Shot) source {
	return source{attacker: shot.Shooter, team: m.Team(shot.Shooter), weapon: message.WeaponIndex(shot.Weapon), shot: shot.Record.Shot}
}
