package room

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// fire judges the shots of this tick, and then steps the guns.
func (r *Room) fire() {
	r.due = r.due[:0]
	for id := range r.seated.Or(r.npcs).All() {
		r.due = r.appendDueShots(r.due, r.units[id])
	}
	slices.SortStableFunc(r.due, firstFired)
	for i := range r.due {
		r.judge(&r.due[i])
	}
	for id := range r.world.Alive().All() {
		u := r.units[id]
		u.arms.Step(r.now, u.input)
		if u.player == nil {
			u.input = u.input.Held()
		}
	}
}

// beginShot starts the record of a binary client's shot, or of a body of the server's.
func (r *Room) beginShot(s *request) *record {
	u := s.shooter
	rec := r.begin(u, int64(s.Shot), r.judgeOf(s))
	rec.Held = s.held
	rec.Fired = s.aimedAt()
	rec.Asked = s.View
	rec.Aim = s.Aim
	if u.arms.Gun(s.Slot) != nil && s.Life == r.world.Status(u.id).Life {
		rec.Weapon = u.arms.Weapon(s.Slot)
	}
	return rec
}

// judge fires one shot into the past that its shooter saw.
func (r *Room) judge(s *request) {
	u := s.shooter
	game := &r.cfg.Game
	rec := r.beginShot(s)
	if !r.current(u, s.Life, s.Round) {
		r.refuseShot(rec, s, weapons.Stale)
		return
	}
	if u.player != nil {
		rec.Used, rec.Clamp = u.player.viewer.Bound(s.View, s.tick, s.aimedAt(), r.now)
		rec.Clamp = excuseClamp(&rec.Verdict, rec.Clamp)
	} else {
		rec.Used = history.View{From: r.now, To: r.now}
	}
	rec.Rewind = r.now.Time() - rec.Used.Time()
	// By the end of a shot's delay, a faster client would have seen that much more.
	if traded := r.cfg.Trades && rec.Used.Time()+s.Delay < u.died.Time(); !traded && !r.world.Alive().Has(u.id) {
		r.refuseShot(rec, s, weapons.Dead)
		return
	}

	from := u.stanceAt(s.tick, s.Moment)
	if u.player != nil {
		r.scene.Bodies = r.history.Rewind(r.scene.Bodies[:0], rec.Used)
		r.scene.Moved = r.scene.Moved[:0]
	} else {
		r.present(&r.scene)
	}
	r.scene.Covers = game.Physics.CoversAt(r.scene.Covers[:0], r.Rate(), rec.Used.Time(), from.riding, s.aimedAt()-sim.OneTick)
	rec.Riding = from.riding
	rec.Enclosing = game.Physics.Enclosing(r.Rate(), s.tick-1, &game.Kinds[r.world.Status(u.id).Kind].Shape, from.feet, from.crouch)
	rec.Enclosing.Clear(r.scene.Covers)

	sight, refusal := r.checkSight(s, from)
	rec.sighted(from.eye, s.Aim, u.aimAt(s.tick-1, from), u.aimAt(s.tick, from))
	if sight.Distance != 0 && sight.Camera.Finite() {
		rec.Camera = sight.Camera
	}
	rec.Slowed = sight.Aim != s.Aim
	var recoil geom.Aim
	if !refusal.Refused() {
		recoil, refusal = u.arms.Fire(s.Slot, s.firingTick(), s.firedAt())
	}
	if refusal.Refused() {
		r.refuseShot(rec, s, refusal)
		return
	}
	if !s.held {
		u.player.requests.fired.First(s.Shot)
	}
	r.fireBullets(rec, s, r.tracer.Line(u.arms.Gun(s.Slot).Spec, game.Physics.Perspective, from.eye, sight, &r.scene, u.id), recoil, from.vel)
}

// fireBullets sends the bullets of a shot that has passed its checks along a line in r.scene.
func (r *Room) fireBullets(rec *record, s *request, line weapons.Line, recoil geom.Aim, carrier geom.Vec3) {
	u := s.shooter
	spec := &r.cfg.Game.Weapons[rec.Weapon]
	rec.Origin = line.Origin
	rec.Line = ballistics.Turned(line, recoil)
	rec.Jammed = line.Jammed
	if rec.Line != line.Aim {
		rec.Recoil = line.Aim.Dir().Angle(rec.Line.Dir()).Round(16)
	}
	fired := message.Fired{
		Time: s.firedAt(), ShotRef: message.ShotRef{Shooter: u.id, Shot: s.Shot, Held: s.held},
		Weapon: rec.Weapon, Origin: line.Origin, Bullets: r.bullets[:0],
	}
	ack := message.FireAck{Origin: line.Origin, Rewind: rec.Rewind, Clamp: rec.Clamp}
	f := r.fileClaimed(rec, s, spec.Projectile.Lifetime)
	if f != nil {
		f.accept(spec, line.Origin, carrier.Len())
	}
	aims := r.aims[:0]
	for i := range spec.Bullets() {
		aims = append(aims, r.scatter(spec, line, recoil, f, ballistics.Draw(u.id, s.Shot, i)))
	}
	if spec.Hitscan() {
		rec.Blended = u.player != nil
		r.traceHitscan(rec, &ack, &fired, aims, f)
		r.acknowledge(s, &ack)
		r.emitVerdict(rec)
		return
	}
	// An uncompensated projectile starts no earlier than this tick, however late its request came.
	fired.Time = max(fired.Time, wire.FiredAt(r.now, 0))
	if spec.Projectile.Compensated {
		fired.Time = min(fired.Time, rec.Used.Time())
	}
	ack.Aim = aims[0]
	ack.Impact = weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}
	r.launch(rec, &fired, aims, carrier, &r.interpolated, f)
	r.acknowledge(s, &ack)
}

// fileClaimed files a shot that is left to its claims, and returns nil for any other.
func (r *Room) fileClaimed(rec *record, s *request, flight time.Duration) *claimableShot {
	if rec.Judge != message.ServerJudge {
		return r.file(s.shooter.player, rec, r.Rate().Ticks(flight))
	}
	return nil
}

// checkSight returns the sight that a shot is fired along, or else why it cannot be.
func (r *Room) checkSight(s *request, from stance) (weapons.Sight, weapons.Result) {
	game := &r.cfg.Game
	gun := s.shooter.arms.Gun(s.Slot)
	switch {
	case gun == nil || s.shooter.player != nil && s.tick < s.shooter.player.armed:
		return s.Sight, weapons.Switching
	case r.flights.crowded(s.shooter.id, gun.Spec):
		return s.Sight, weapons.Crowded
	}
	aim := game.Physics.Turn(from.aim, s.Aim, r.env.Dt)
	switch {
	case s.Distance == 0 || aim != s.Aim || game.Physics.Perspective != sim.ThirdPerson:
		return weapons.Sight{Aim: aim}, weapons.Miss
	case !r.tracer.CameraValid(&game.Camera, s.Sight, from.eye, &r.scene, s.shooter.id):
		return s.Sight, weapons.BadCamera
	}
	return s.Sight, weapons.Miss
}

// traceHitscan traces each bullet of a hitscan shot through r.scene, and does their damage
// unless that is left to claims. f is the shot's filing, or nil.
func (r *Room) traceHitscan(rec *record, ack *message.FireAck, fired *message.Fired, aims []geom.Aim, f *claimableShot) {
	spec := &r.cfg.Game.Weapons[fired.Weapon]
	f.start(len(aims))
	for i, aim := range aims {
		ray := geom.Ray{Origin: fired.Origin, Dir: aim.Dir()}
		impact := r.tracer.Trace(ray, spec.Range, &r.scene, fired.Shooter)
		if i == 0 || ack.Result != weapons.Hit && impact.Result == weapons.Hit {
			ack.Aim = aim
			ack.Impact = impact
		}
		fired.Bullets, rec.Bullets = append(fired.Bullets, ray.Dir.Scale(impact.Distance)), append(rec.Bullets, verdict.Bullet{Aim: aim})
		rec.Bullets[i].SetEnd(&ballistics.Outcome{Ray: ray, Impact: impact}, &r.scene)
		if f.shadowed() {
			r.passRay(f, ray, spec.Range, &r.scene)
		}
		r.collectHits(spec, f.blast(spec), ray, impact, 0, &r.scene, rec.Used.Time())
		if f.deferred() {
			r.withhold(rec, f, uint8(i))
		}
	}
	r.scanned(rec, &r.scene, rec.Used.Time())
	audience := r.witnesses(fired.Shooter)
	if fired.Shooter < MaxPlayers {
		audience.Put(fired.Shooter, len(fired.Bullets) > 1)
	}
	r.broadcast(audience, fired)
	if f.deferred() {
		ack.Result = weapons.Deferred
	} else {
		ack.Result, ack.Damage, ack.Fatal = r.applyHits(rec, source{fired.Shooter, r.Team(fired.Shooter), message.WeaponIndex(fired.Weapon), f.number()}, ack.Impact)
	}
}

// scatter returns the true direction of a bullet. That of a shot which is left to
// claims is the draw that its shooter can make too; any other's is secret.
func (r *Room) scatter(spec *weapons.Spec, line weapons.Line, recoil geom.Aim, f *claimableShot, draw uint64) geom.Aim {
	key := &r.seed
	if !f.deferred() && !line.Jammed {
		r.draws++
		key = &r.cfg.Secret
		draw = r.draws
	}
	return ballistics.Scatter(line, spec, recoil, r.cfg.Game.Physics.Perspective, key, draw)
}

// present fills a scene with the living bodies as they are now.
func (r *Room) present(scene *ballistics.Scene) {
	scene.Bodies = scene.Bodies[:0]
	scene.Moved = scene.Moved[:0]
	for id := range r.world.Alive().All() {
		u := r.units[id]
		body := r.world.Body(id)
		scene.Bodies = append(scene.Bodies, history.Body{ID: id, Looks: r.looks(u, body), Pose: body.Pose()})
		scene.Moved = append(scene.Moved, u.moved)
	}
}

func (r *Room) refuseShot(rec *record, s *request, why weapons.Result) {
	why = excuseRefusal(&rec.Verdict, why)
	rec.Refusal = why
	if p := s.shooter.player; why == weapons.Stalled {
		rec.Stalled = true
		if !s.held {
			p.requests.fired.First(s.Shot) // it was announced in good faith
		}
	}
	if f := r.fileClaimed(rec, s, 0); f != nil {
		f.refuse(why)
	}
	r.acknowledge(s, &message.FireAck{Impact: weapons.Impact{Result: why, Target: sim.Nobody}})
	r.emitVerdict(rec)
}

// acknowledge sends the one ack that a shot gets.
func (r *Room) acknowledge(s *request, ack *message.FireAck) {
	ack.Shot = s.Shot
	ack.Held = s.held
	ack.Tick = r.now
	if p := s.shooter.player; p != nil {
		p.conn.send(ack)
	}
}
