package room

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// shot is a firing whose tick is known.
type shot struct {
	message.Fire
	shooter *unit
	tick    sim.Tick
	held    bool
}

func (s *shot) firedAt() sim.Time { return message.FiredAt(s.tick, s.Moment) }

// firstFired orders shots by when they were fired, a tie going to the fresher view.
func firstFired(a, b shot) int {
	return cmp.Or(cmp.Compare(a.firedAt(), b.firedAt()), cmp.Compare(b.View.Time(), a.View.Time()))
}

// fire judges the shots of this tick, and then steps the guns.
func (r *Room) fire() {
	r.due = r.due[:0]
	for id := range r.seated.Or(r.puppets).All() {
		r.due = r.pull(r.due, r.units[id])
	}
	slices.SortStableFunc(r.due, firstFired)
	for i := range r.due {
		r.judge(&r.due[i])
	}
	for id := range r.world.Alive().All() {
		u := r.units[id]
		if u.arms.Step(r.now, u.input); u.player == nil {
			u.input = u.input.Held()
		}
	}
}

// judge fires one shot into the past that its shooter saw.
func (r *Room) judge(s *shot) {
	u, game := s.shooter, &r.cfg.Game
	if !r.current(u, s.Life, s.Round) {
		r.refuseShot(s, weapons.Stale)
		return
	}
	v := Verdict{Used: history.View{From: r.now, To: r.now}}
	if u.player != nil {
		v.Used, v.Ack.Clamp = u.player.viewer.Bound(s.View, s.tick, s.firedAt(), r.now)
	}
	if traded := r.cfg.Trades && v.Used.Time() < u.died.Time(); !traded && !r.world.Alive().Has(u.id) {
		r.refuseShot(s, weapons.Dead)
		return
	}

	from := u.stanceAt(s.tick, s.Moment)
	if u.player != nil {
		r.scene.Bodies, r.scene.Moved = r.history.Rewind(r.scene.Bodies[:0], v.Used), r.scene.Moved[:0]
	} else {
		r.present(&r.scene)
	}
	r.scene.Covers = game.Physics.CoversAt(r.scene.Covers[:0], r.Rate(), v.Used.Time(), from.riding, s.firedAt()-sim.OneTick)

	sight, refusal := r.admit(s, from)
	if refusal.Refused() {
		r.refuseShot(s, refusal)
		return
	}
	recoil, refusal := u.arms.Fire(s.Slot, s.tick, s.firedAt())
	if refusal.Refused() {
		r.refuseShot(s, refusal)
		return
	}
	if !s.held {
		u.player.requests.fired.First(s.Shot)
	}

	spec := u.arms.Gun(s.Slot).Spec
	line := r.tracer.Line(spec, game.Physics.Perspective, from.eye, sight, &r.scene, u.id)
	fired := message.Fired{
		Time: s.firedAt(), ShotRef: message.ShotRef{Shooter: u.id, Shot: s.Shot, Held: s.held},
		Weapon: u.arms.Weapon(s.Slot), Origin: line.Origin, Bullets: r.bullets[:0],
	}
	v.Ack.Origin, v.Ack.Rewind, v.Bodies = line.Origin, r.now.Time()-v.Used.Time(), r.scene.Bodies
	f := r.fileClaimed(s, spec.Projectile.Lifetime)
	if f != nil {
		f.accept(spec, line.Origin, from.vel.Len())
	}
	aims := r.aims[:0]
	for i := range spec.Bullets() {
		aims = append(aims, r.scatter(spec, line, recoil, f, weapons.Draw(u.id, s.Shot, i)))
	}
	if spec.Hitscan() {
		r.scan(&v.Ack, &fired, aims, f)
	} else {
		// An uncompensated projectile starts no earlier than this tick, however late its request came.
		if fired.Time = max(fired.Time, message.FiredAt(r.now, 0)); spec.Projectile.Compensated {
			fired.Time = min(fired.Time, v.Used.Time())
		}
		v.Ack.Aim, v.Ack.Impact = aims[0], weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}
		r.launch(&fired, aims, from.vel, &r.interpolated, f)
	}
	if r.settle(s, v); spec.Hitscan() {
		r.showEvidence(fired.ShotRef, geom.Segment{A: line.Origin, B: line.Origin.AddScaled(v.Ack.Aim.Dir(), v.Ack.Distance)}, v.Ack.Target, &r.scene)
	}
}

// fileClaimed files a shot that is left to its claims, and returns nil for any other.
func (r *Room) fileClaimed(s *shot, flight time.Duration) *filing {
	if judge := r.judgeOf(s); judge != message.ServerJudge {
		return r.file(s.shooter.player, int64(s.Shot), judge, r.Rate().Ticks(flight))
	}
	return nil
}

// admit returns the sight that a shot is fired along, or else why it cannot be.
func (r *Room) admit(s *shot, from stance) (weapons.Sight, weapons.Result) {
	game, gun := &r.cfg.Game, s.shooter.arms.Gun(s.Slot)
	switch {
	case gun == nil:
		return s.Sight, weapons.Switching
	case !gun.Spec.Hitscan() && len(r.flights)+gun.Spec.Bullets() > maxFlights:
		return s.Sight, weapons.Crowded
	}
	aim := game.Physics.Turn(from.aim, s.Aim, r.env.Dt)
	switch {
	case s.Distance == 0 || aim != s.Aim || game.Physics.Perspective != sim.ThirdPerson:
		return weapons.Sight{Aim: aim}, weapons.Miss
	case !r.tracer.Believes(&game.Camera, s.Sight, from.eye, &r.scene):
		return s.Sight, weapons.BadCamera
	}
	return s.Sight, weapons.Miss
}

// scan traces each bullet of a hitscan shot through r.scene, and does their damage
// unless that is left to claims. f is the shot's filing, or nil.
func (r *Room) scan(ack *message.FireAck, fired *message.Fired, aims []geom.Aim, f *filing) {
	spec := &r.cfg.Game.Weapons[fired.Weapon]
	f.start(len(aims))
	for i, aim := range aims {
		ray := geom.Ray{Origin: fired.Origin, Dir: aim.Dir()}
		impact := r.tracer.Trace(ray, spec.Range, &r.scene, fired.Shooter)
		if i == 0 || ack.Result != weapons.Hit && impact.Result == weapons.Hit {
			ack.Aim, ack.Impact = aim, impact
		}
		fired.Bullets = append(fired.Bullets, ray.Dir.Scale(impact.Distance))
		if f.shadowed() {
			r.passRay(f, ray, spec.Range, &r.scene)
		}
		if r.strike(spec, f.blast(spec), ray, impact, 0, &r.scene); f.deferred() {
			r.withhold(f, uint8(i))
		}
	}
	audience := r.witnesses(fired.Shooter)
	if fired.Shooter < MaxPlayers {
		audience.Put(fired.Shooter, len(fired.Bullets) > 1)
	}
	if r.broadcast(audience, fired); f.deferred() {
		ack.Result = weapons.Deferred
	} else {
		ack.Result, ack.Damage, ack.Fatal = r.inflict(source{fired.Shooter, r.Team(fired.Shooter), spec.Name, f.number()}, ack.Impact)
	}
}

// scatter returns the true direction of a bullet. That of a shot which is left to
// claims is the draw that its shooter can make too; any other's is secret.
func (r *Room) scatter(spec *weapons.Spec, line weapons.Line, recoil geom.Aim, f *filing, draw uint64) geom.Aim {
	key := &r.seed
	if !f.deferred() && !line.Jammed {
		r.draws++
		key, draw = &r.cfg.Secret, r.draws
	}
	return line.Scatter(spec, recoil, r.cfg.Game.Physics.Perspective, key, draw)
}

// present fills a scene with the living bodies as they are now.
func (r *Room) present(scene *weapons.Scene) {
	scene.Bodies, scene.Moved = scene.Bodies[:0], scene.Moved[:0]
	for id := range r.world.Alive().All() {
		u, body := r.units[id], r.world.Body(id)
		scene.Bodies = append(scene.Bodies, history.Body{ID: id, Looks: r.looks(u, body), Pose: body.Pose()})
		scene.Moved = append(scene.Moved, u.moved)
	}
}

func (r *Room) refuseShot(s *shot, why weapons.Result) {
	if f := r.fileClaimed(s, 0); f != nil {
		f.refuse(why)
	}
	r.settle(s, Verdict{Ack: message.FireAck{Impact: weapons.Impact{Result: why, Target: sim.Nobody}}})
}

// settle is the one way in which a shot ends.
func (r *Room) settle(s *shot, v Verdict) {
	v.Shooter, v.Asked = s.shooter.id, s.View
	v.Ack.Shot, v.Ack.Held, v.Ack.Tick = s.Shot, s.held, r.now
	if p := s.shooter.player; p != nil {
		p.conn.send(&v.Ack)
	}
	r.judged(v)
}

func (r *Room) judged(v Verdict) {
	if hook := r.cfg.Hooks.Judged; hook != nil {
		r.verdict = v
		hook(&r.verdict)
	}
}
