package room

import (
	"fmt"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The methods of this file do nothing for an id that they do not apply to. Those
// that place a body refuse a position or velocity that fails [sim.Body.Check]. They
// then change nothing, and give the reason to their caller and to [Hooks.Misplaced].

// Spawn starts a player's next life, alive or not, where the rules say.
func (r *Room) Spawn(player sim.BodyID) error {
	if !r.players.Has(player) {
		return nil
	}
	return r.SpawnAs(player, r.rules.Spawn(r, player))
}

// SpawnAs starts the next life of a player or of a body of the server's. It
// panics if the game has no such kind or loadout.
func (r *Room) SpawnAs(id sim.BodyID, as Placement) error {
	if err := r.checkPlacement(as); err != nil {
		err = fmt.Errorf("cannot spawn body %d: %w", id, err)
		r.misplaced(err)
		return err
	}
	if r.driven().Has(id) {
		r.spawn(id, as)
	}
	return nil
}

func (r *Room) checkPlacement(as Placement) error {
	game := &r.cfg.Game
	if int(as.Kind) >= len(game.Kinds) || int(as.Loadout) >= len(game.Loadouts) {
		panic(fmt.Sprintf("room: the game has no kind %d with a loadout %d", as.Kind, as.Loadout))
	}
	return sim.Body{Pos: as.Pos, Vel: as.Vel}.Check()
}

func (r *Room) misplaced(err error) {
	if hook := r.cfg.Hooks.Misplaced; hook != nil {
		hook(err)
	}
}

func (r *Room) spawn(id sim.BodyID, as Placement) {
	game := &r.cfg.Game
	u := r.units[id]
	r.endStint(id, verdict.Respawned)
	r.world.Spawn(id, as.Kind, as.Spawn, as.Vel)
	u.lostTicks = 0
	u.born = r.now
	u.input = sim.Input{Aim: r.world.Body(id).Aim}
	u.moved = geom.Vec3{}
	u.button = weapons.Trigger{}
	u.arms.Equip(game.Weapons, game.Loadouts, as.Loadout, r.Rate())
	if p := u.player; p != nil {
		p.requests.counting = false
		p.inputs.reset(u.input)
	}
	r.recordStance(u, r.world.Body(id))
	r.broadcast(r.witnesses(id), &message.Spawn{Tick: r.now, Body: id, Life: r.world.Status(id).Life, Yaw: as.Yaw})
}

// Add spawns a body that the rules drive, such as an enemy. It fails if the room
// has 64 of them, or if the placement is refused. A dead one stays until it is
// removed or spawned again.
func (r *Room) Add(team sim.Team, as Placement) (id sim.BodyID, ok bool) {
	if err := r.checkPlacement(as); err != nil {
		r.misplaced(fmt.Errorf("cannot add a body: %w", err))
		return sim.Nobody, false
	}
	for id = MaxPlayers; id < sim.MaxBodies; id++ {
		if !r.npcs.Has(id) {
			r.npcs.Put(id, true)
			r.freshUnit(id).team = team
			r.spawn(id, as)
			return id, true
		}
	}
	return sim.Nobody, false
}

// Drive sets the input of a body that [Room.Add] made, from the next tick until it
// is set again. It fires with the button sim.Fire, at the present.
func (r *Room) Drive(id sim.BodyID, in sim.Input) {
	if r.npcs.Has(id) {
		r.units[id].input = in
	}
}

// Remove takes a body out of the world without a death. A player stays on the
// roster, and can be spawned again.
func (r *Room) Remove(id sim.BodyID) {
	if !r.driven().Has(id) {
		return
	}
	r.endStint(id, verdict.Removed)
	r.world.Remove(id)
	r.units[id].died = 0
	if r.npcs.Has(id) {
		r.npcs.Put(id, false)
		r.forget(id)
	}
}

// Teleport moves a living body to pos. Nobody sees it travel, and no shot at
// where it was can hurt it.
func (r *Room) Teleport(id sim.BodyID, pos geom.Vec3) error {
	if err := (sim.Body{Pos: pos}).Check(); err != nil {
		err = fmt.Errorf("cannot teleport body %d: %w", id, err)
		r.misplaced(err)
		return err
	}
	if r.world.Alive().Has(id) {
		r.endStint(id, verdict.Teleported)
		r.world.Teleport(id, pos)
		r.units[id].moved = geom.Vec3{}
		r.recordStance(r.units[id], r.world.Body(id))
	}
	return nil
}

// Heal gives a living body health, up to that of its kind.
func (r *Room) Heal(id sim.BodyID, amount int) {
	if r.world.Alive().Has(id) && amount > 0 {
		r.world.Heal(id, amount)
	}
}

// Refill loads a living body's guns and fills their reserves.
func (r *Room) Refill(id sim.BodyID) {
	if r.world.Alive().Has(id) {
		r.units[id].arms.Refill()
	}
}

// Hide withholds a body from one client's snapshots, or shows it again. It can
// still be hit.
func (r *Room) Hide(body, from sim.BodyID, hidden bool) {
	if r.seated.Has(from) && body < sim.MaxBodies && body != from {
		r.units[from].player.hidden.Put(body, hidden)
	}
}

// Input returns what a body was told to do in this tick, a game's own buttons included.
func (r *Room) Input(id sim.BodyID) sim.Input {
	if !r.driven().Has(id) {
		return sim.Input{}
	}
	return r.units[id].input
}

// InSight reports whether neither the level nor cover is between two points now.
// Cover that has shut on a body hides no point within that body.
func (r *Room) InSight(from, to geom.Vec3) bool {
	r.sight.Covers = r.cfg.Game.Physics.CoversAt(r.sight.Covers[:0], r.Rate(), r.now.Time(), 0, 0)
	(r.coversAround(from) | r.coversAround(to)).Clear(r.sight.Covers)
	return r.tracer.Clear(from, to, &r.sight)
}

// coversAround returns the covers that have shut on a living body in which a point is.
func (r *Room) coversAround(point geom.Vec3) (set sim.CoverSet) {
	game := &r.cfg.Game
	if len(game.Physics.Covers) == 0 {
		return 0
	}
	for id := range r.world.Alive().All() {
		body := r.world.Body(id)
		shape := &game.Kinds[r.world.Status(id).Kind].Shape
		bounds := geom.Upright(body.Pos, shape.Radius, shape.Height.At(body.Crouch)).Bounds().With(shape.EyeOf(body))
		if bounds.Overlaps(geom.BoxAt(point)) {
			set |= game.Physics.Enclosing(r.Rate(), r.now, shape, body.Pos, body.Crouch)
		}
	}
	return set
}

// driven returns the ids that can have a body.
func (r *Room) driven() sim.BodySet { return r.players.Or(r.npcs) }

// forget clears what the room holds under an id, which someone else may get next.
func (r *Room) forget(id sim.BodyID) {
	for other := range r.seated.All() {
		r.units[other].player.hidden.Put(id, false)
	}
	r.flights.disown(id)
}

// witnesses returns the clients from whom a body is not hidden.
func (r *Room) witnesses(body sim.BodyID) (clients sim.BodySet) {
	for id := range r.seated.All() {
		clients.Put(id, !r.units[id].player.hidden.Has(body))
	}
	return clients
}
