package room

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// maxFlights is how many projectiles a room flies. A shot that would add more is
// refused as crowded.
const maxFlights = 1024

// flight is a projectile.
type flight struct {
	message.ShotRef
	index, weapon uint8
	owner         sim.BodyID // Shooter, until that id is given up
	team          sim.Team
	round         sim.Round

	start, now weapons.Bullet
	landed     bool
}

// launch starts each bullet of a shot on its flight. An uncompensated one starts
// no earlier than this tick, however late its request came.
func (r *Room) launch(v *Verdict, fired *message.Fired, line weapons.Line, recoil geom.Aim, carrier geom.Vec3) {
	spec := &r.cfg.Game.Weapons[fired.Weapon]
	if fired.Time = max(fired.Time, message.FiredAt(r.now, 0)); spec.Projectile.Compensated {
		fired.Time = min(fired.Time, v.Used.Time())
	}
	for i := range spec.Bullets() {
		aim := r.scatter(spec, line, recoil)
		if i == 0 {
			v.Ack.Aim, v.Ack.Impact = aim, weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}
		}
		bullet := spec.Projectile.Launch(line.Origin, spec.Projectile.Velocity(aim, carrier), fired.Time, r.Rate())
		fired.Bullets = append(fired.Bullets, bullet.Vel)
		r.flights = append(r.flights, flight{
			ShotRef: fired.ShotRef, index: uint8(i), weapon: fired.Weapon,
			owner: fired.Shooter, team: r.Team(fired.Shooter), round: r.round, start: bullet, now: bullet,
		})
	}
	r.broadcast(r.seated, fired)
}

// fly brings every projectile up to this tick. A compensated one has some of the
// past to get through first, and each of its steps is tested at that step's time.
func (r *Room) fly() {
	if len(r.flights) == 0 {
		return
	}
	r.present(&r.live)
	r.live.Covers = r.cfg.Game.Physics.CoversAt(r.live.Covers[:0], r.Rate(), r.now.Time(), 0, 0)
	for i := range r.flights {
		f := &r.flights[i]
		if f.round != r.round {
			r.land(f, geom.Ray{Origin: f.now.Pos}, weapons.Impact{Target: sim.Nobody}, nil)
		}
		for !f.landed && f.now.Time < r.now.Time() {
			r.advance(f)
		}
	}
	r.flights = slices.DeleteFunc(r.flights, func(f flight) bool { return f.landed })
}

func (r *Room) advance(f *flight) {
	projectile := &r.cfg.Game.Weapons[f.weapon].Projectile
	next, scene := projectile.Step(f.now, r.Rate()), &r.live
	if newest := r.history.Newest(); newest != nil && next.Time <= newest.Tick.Time() {
		scene = r.past(next.Time)
	}
	impact := r.tracer.Sweep(projectile, f.now, next, scene, f.owner)
	if impact.Result != weapons.Miss || next.Spent() {
		r.land(f, geom.Ray{Origin: f.now.Pos, Dir: next.Pos.Sub(f.now.Pos).Unit()}, impact, scene)
		r.present(&r.live) // a body that this killed stops no other bullet
	}
	f.now = next
}

func (r *Room) land(f *flight, ray geom.Ray, impact weapons.Impact, scene *weapons.Scene) {
	spec := &r.cfg.Game.Weapons[f.weapon]
	r.strike(spec, ray, impact, f.now.Flown, scene)
	landed := message.Landed{Tick: r.now, ShotRef: f.ShotRef, Bullet: f.index, Weapon: f.weapon, Target: impact.Target, Point: ray.At(impact.Distance)}
	landed.Result, _, _ = r.inflict(source{f.owner, f.team, spec.Name}, impact)
	f.landed = true
	r.broadcast(r.seated, &landed)
}

// past returns the scene at a moment of history.
func (r *Room) past(t sim.Time) *weapons.Scene {
	game, scene := &r.cfg.Game, &r.scene
	r.earlier = r.history.Rewind(r.earlier[:0], r.history.ViewAt(t-sim.OneTick, game.MaxSpan()))
	scene.Bodies = r.history.Rewind(scene.Bodies[:0], r.history.ViewAt(t, game.MaxSpan()))
	scene.Covers = game.Physics.CoversAt(scene.Covers[:0], r.Rate(), t, 0, 0)
	scene.Moved = scene.Moved[:0]
	for _, body := range scene.Bodies {
		var moved geom.Vec3
		if i := slices.IndexFunc(r.earlier, func(b history.Body) bool { return b.ID == body.ID && b.Stint == body.Stint }); i >= 0 {
			moved = body.Pose.Pos.Sub(r.earlier[i].Pose.Pos)
		}
		scene.Moved = append(scene.Moved, moved)
	}
	return scene
}

// showFlights tells a newcomer of the projectiles that are already in the air.
func (r *Room) showFlights(c *Conn) {
	for _, f := range r.flights {
		c.send(&message.Fired{
			Time: f.start.Time, ShotRef: f.ShotRef, Weapon: f.weapon, Origin: f.start.Pos,
			First: f.index, Bullets: append(r.bullets[:0], f.start.Vel),
		})
	}
}
