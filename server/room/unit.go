package room

import (
	"cmp"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// unit is what the room knows of a body besides what the world does. A player
// drives it, or else the rules do.
type unit struct {
	id     sim.BodyID
	player *player // nil for a body of the server's
	team   sim.Team
	slot   int // in the team

	input      sim.Input // of the running tick
	born, died sim.Tick  // of the current life; sequence numbers count from born
	lostTicks  sim.Tick  // in stalls since, which sequence numbers count too
	moved      geom.Vec3 // in the running tick
	stances    history.Ring[stance]
	unaware    sim.Body // where its player has it, who has not yet seen it die
	published  published

	arms      weapons.Arms
	button    weapons.Trigger
	heldShots weapons.ShotID // the last shot that the server numbered
}

// stance is where a unit would have shot from after a tick. History will not do
// for this: its poses are rounded, and a player's own camera is not.
type stance struct {
	eye, vel geom.Vec3
	feet     geom.Vec3
	crouch   float64
	aim      geom.Aim
	riding   sim.Ride
	stint    sim.Stint
}

// shootingSpan is how many of a unit's latest stances a shot can come from.
func (r *Room) shootingSpan() sim.Tick {
	return r.Rate().Ticks(wire.MaxShotLateness) + r.Rate().Ticks(wire.MaxShotDelay) + 3
}

// freshUnit resets the unit of an id for a new owner.
func (r *Room) freshUnit(id sim.BodyID) *unit {
	if r.units[id] == nil {
		span := r.shootingSpan()
		if r.legacy != nil { // whose poses also date the shots that were held up
			span = max(span, r.Rate().Ticks(maxBunching+poseGap))
		}
		r.units[id] = &unit{stances: history.NewRing[stance](span)}
	}
	u := r.units[id]
	*u = unit{id: id, born: r.now, stances: u.stances, arms: u.arms, heldShots: u.heldShots}
	u.arms.Equip(r.cfg.Game.Weapons, r.cfg.Game.Loadouts, 0, r.Rate())
	return u
}

// move steps a unit's body with its input for this tick.
func (r *Room) move(u *unit) {
	if r.legacy != nil { // whose clients move their own
		r.recordStance(u, r.world.Body(u.id))
		return
	}
	if p := u.player; p != nil {
		p.viewer.Begin(r.now, p.conn.link)
		if fresh := p.inputs.run(r.now); fresh != nil {
			p.viewer.Observe(r.now, fresh.early, fresh.seen)
		}
		u.input = p.inputs.current.Input
	}
	u.moved = geom.Vec3{}
	switch body := r.world.Body(u.id); {
	case r.world.Alive().Has(u.id):
		if err := r.world.Step(u.id, u.input); err != nil {
			r.misplaced(err)
		}
		after := r.world.Body(u.id)
		u.moved = after.Pos.Sub(body.Pos)
		r.recordStance(u, after)
	case r.cfg.Trades && u.died != 0 && r.now-u.died <= r.cfg.rewindTicks():
		// The corpse lies still, but a shot that trades comes from where its player ran on to.
		u.unaware = r.world.Try(u.id, u.unaware, u.input)
		r.recordStance(u, u.unaware)
	default:
		r.recordStance(u, body)
	}
}

func (r *Room) recordStance(u *unit, body sim.Body) {
	status := r.world.Status(u.id)
	*u.stances.Put(r.now) = stance{
		eye: r.cfg.Game.Kinds[status.Kind].Shape.EyeOf(body), vel: body.Vel, feet: body.Pos, crouch: body.Crouch,
		aim: body.Aim, riding: body.Riding, stint: status.Stint,
	}
}

// stanceAt returns how a client's body stood on its screen at a moment of the tick
// that ends with the input for tick: between the results of the two inputs before.
func (u *unit) stanceAt(tick sim.Tick, moment sim.Fraction) stance {
	at := *u.stances.Get(tick - 1)
	if from := u.stances.Get(tick - 2); from != nil && from.stint == at.stint {
		at.eye = from.eye.Lerp(at.eye, moment.Float())
	}
	return at
}

// aimAt returns the aim of a unit's input for a tick. If that was lost, or the unit
// sends none, it is the aim of its body, or failing that of a stance.
func (u *unit) aimAt(tick sim.Tick, otherwise stance) geom.Aim {
	if u.player != nil {
		if in := u.player.inputs.arrivals.Get(tick); in != nil {
			return in.Aim
		}
	}
	return cmp.Or(u.stances.Get(tick), &otherwise).aim
}

// looks returns what everyone may know of a unit.
func (r *Room) looks(u *unit, body sim.Body) history.Looks {
	status := r.world.Status(u.id)
	slot := u.arms.Slot()
	return history.Looks{
		Status: status, Team: u.team, Weapon: u.arms.Weapon(slot),
		Grounded: body.Grounded, Reloading: status.Alive() && u.arms.Gun(slot).Reloading(r.now),
	}
}
