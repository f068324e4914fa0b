package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// The methods of this file do nothing for an id that they do not apply to. Those
// that place a body refuse a position or velocity that fails [sim.Body.Check]. They
// then change nothing, and give the reason to their caller and to [Hooks.Failed].

// Alive returns the living bodies.
func (r *Room) Alive() sim.BodySet { return r.match.World.Alive() }

// Status returns the status of a body. That of [sim.Nobody] is zero.
func (r *Room) Status(id sim.BodyID) sim.Status {
	if id >= sim.MaxBodies {
		return sim.Status{}
	}
	return r.match.World.Status(id)
}

// Body returns the exact state of a body. That of [sim.Nobody] is zero.
func (r *Room) Body(id sim.BodyID) sim.Body {
	if id >= sim.MaxBodies {
		return sim.Body{}
	}
	return r.match.World.Body(id)
}

// Looks returns what everyone may know of a body that is present, such as the weapon in its hand.
func (r *Room) Looks(id sim.BodyID) history.Looks { return r.match.Looks(id) }

// Input returns what a body was told to do in this tick, a game's own buttons included.
func (r *Room) Input(id sim.BodyID) sim.Input { return r.match.Input(id) }

// Holding reports whether a living body has a button down in this tick: jump, crouch, sprint, reload, prone, lean_left, lean_right or
// one of the game's own. [Hooks.Failed] hears of any other name.
func (r *Room) Holding(id sim.BodyID, button string) bool { return r.match.Holding(id, button) }

// Spawn starts a player's next life, alive or not, where the rules say.
func (r *Room) Spawn(player sim.BodyID) error { return r.match.Spawn(player) }

// SpawnAs starts the next life of a player or an NPC. It panics if the game has no such kind or loadout.
func (r *Room) SpawnAs(id sim.BodyID, as Placement) error {
	return r.match.SpawnAs(id, match.Placement(as))
}

// FreeSpawn returns the next of some spawns that no enemy of a team is near and
// nobody stands on, or else the one with the most space. Always taking that would tell
// a camper where to aim. There must be at least one.
func (r *Room) FreeSpawn(team sim.Team, spawns []level.Spawn) level.Spawn {
	return r.match.FreeSpawn(team, spawns)
}

// Add spawns an NPC: a body that the rules drive, such as an enemy. It fails if the room
// has 64 of them, or if the placement is refused. A dead one stays until it is
// removed or spawned again.
func (r *Room) Add(team sim.Team, as Placement) (id sim.BodyID, ok bool) {
	return r.match.AddNPC(team, match.Placement(as))
}

// Drive sets the input of an NPC, from the next tick until it is set again. It fires
// with the button sim.Fire, at the present.
func (r *Room) Drive(id sim.BodyID, in sim.Input) { r.match.Drive(id, in) }

// Remove takes a body out of the world without a death. A player stays on the
// roster, and can be spawned again.
func (r *Room) Remove(id sim.BodyID) { r.match.Remove(id) }

// Teleport moves a living body to pos. Nobody sees it travel, and no shot at
// where it was can hurt it.
func (r *Room) Teleport(id sim.BodyID, pos geom.Vec3) error { return r.match.Teleport(id, pos) }

// Damage hurts a living body as a whole, if the rules allow it. The attacker may
// be sim.Nobody.
func (r *Room) Damage(attacker, victim sim.BodyID, amount int) {
	r.match.ReportUnknown("cannot damage", victim)
	r.match.Damage(attacker, victim, amount)
}

// Heal gives a living body health, up to that of its kind.
func (r *Room) Heal(id sim.BodyID, amount int) {
	r.match.ReportUnknown("cannot heal", id)
	r.match.Heal(id, amount)
}

// Refill loads a living body's guns and fills their reserves.
func (r *Room) Refill(id sim.BodyID) { r.match.Refill(id) }

// Hide withholds a body from one client, or from [Everyone] but its own, or shows it again. It can
// still be hit.
func (r *Room) Hide(body, from sim.BodyID, hidden bool) { r.match.Hide(body, from, hidden) }

// InSight reports whether nothing that blocks sight is between two points now: the level, cover or an entity.
// A door that has shut on a body hides no point within that body.
func (r *Room) InSight(from, to geom.Vec3) bool { return r.match.InSight(from, to) }
