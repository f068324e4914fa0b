package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Spawn starts a player's next life, alive or not, with a loaded gun. It does
// nothing for an id that is not on the roster.
func (r *Room) Spawn(id sim.BodyID, at level.Spawn) {
	if !r.seated.Has(id) {
		return
	}
	p := r.players[id]
	r.world.Spawn(id, 0, at)
	p.born, p.gun = r.now, weapons.NewGun(&r.cfg.Game.Weapons[p.weapon], r.Rate())
	p.trigger.counting = false
	p.inputs.reset(r.world.Body(id).Aim)
	r.recordEye(p)
	r.broadcast(r.witnesses(id), &message.Spawn{Tick: r.now, Body: id, Life: r.world.Status(id).Life, Yaw: at.Yaw})
}

// Teleport moves a living body to pos. Nobody sees it travel, and no shot at
// where it was can hurt it.
func (r *Room) Teleport(id sim.BodyID, pos geom.Vec3) {
	if r.world.Alive().Has(id) {
		r.world.Teleport(id, pos)
		r.recordEye(r.players[id])
	}
}

// Damage hurts a living body as a whole. The attacker may be sim.Nobody.
func (r *Room) Damage(attacker, victim sim.BodyID, amount int) {
	if r.world.Alive().Has(victim) && amount > 0 {
		r.damage(attacker, victim, message.NoHitbox, amount)
	}
}

// NextRound starts a new round, in which inputs and shots from the last one do
// nothing. Bodies stay as they are.
func (r *Room) NextRound() {
	r.round++
	for id := range r.seated.All() {
		r.players[id].inputs.reset(r.world.Body(id).Aim)
	}
}

// Hide withholds a body from one player's snapshots, or shows it again. It can
// still be hit.
func (r *Room) Hide(body, from sim.BodyID, hidden bool) {
	if r.seated.Has(from) && body < sim.MaxBodies && body != from {
		r.players[from].hidden.Put(body, hidden)
	}
}

// damage is the one path by which a body loses health. It reports whether the
// victim died.
func (r *Room) damage(attacker, victim sim.BodyID, hitbox uint8, amount int) (fatal bool) {
	hit := message.Hit{
		Tick: r.now, Attacker: attacker, Victim: victim, Life: r.world.Status(victim).Life,
		Hitbox: hitbox, Damage: amount, Health: r.world.Hurt(victim, amount),
	}
	r.broadcast(r.witnesses(victim), &hit)
	if hit.Health > 0 {
		return false
	}

	kill := message.Kill{Tick: r.now, Killer: attacker, Victim: victim}
	r.players[victim].died = r.now
	r.players[victim].deaths++
	if kill.Scores() && r.seated.Has(attacker) {
		r.players[attacker].kills++
	}
	r.broadcast(r.seated, &kill)
	if hook := r.cfg.Hooks.Killed; hook != nil {
		hook(kill)
	}
	r.rules.Killed(r, kill)
	return true
}

func (r *Room) killFallen() {
	for id := range r.world.Alive().All() {
		if r.world.Body(id).Pos.Z < r.cfg.Level.KillZ() {
			r.Damage(sim.Nobody, id, r.world.Status(id).Health)
		}
	}
}

// witnesses returns the players from whom a body is not hidden.
func (r *Room) witnesses(body sim.BodyID) (players sim.BodySet) {
	for id := range r.seated.All() {
		players.Put(id, !r.players[id].hidden.Has(body))
	}
	return players
}
