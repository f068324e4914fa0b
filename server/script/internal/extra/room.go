// Package extra holds what scripts get in place of the Go packages that they cannot import. The generator binds
// each function whose first parameter is a room as a method of Room, in place of one with the same name, and each
// other function as one of the module. The comments are written for scripts.
package extra

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// IsAlive reports whether a body is alive.
func IsAlive(r *room.Room, id sim.BodyID) bool { return r.Status(id).Alive() }

// IsPlayer reports whether an id is a player's, as opposed to that of an NPC, a spectator or nobody.
func IsPlayer(r *room.Room, id sim.BodyID) bool { return id < sim.MaxBodies && r.Players().Has(id) }

// Position returns where the feet of a body are. It is cheaper than the same from [Room.Body].
func Position(r *room.Room, id sim.BodyID) geom.Vec3 { return r.Body(id).Pos }

// Near returns the living bodies, players and NPCs, whose feet are within a distance of a point.
func Near(r *room.Room, point geom.Vec3, within Reach) (bodies sim.BodySet) {
	for id := range r.Alive().All() {
		bodies.Put(id, r.Body(id).Pos.Dist(point) <= float64(within))
	}
	return bodies
}

// Eye returns where a body looks and shoots from.
func Eye(r *room.Room, id sim.BodyID) geom.Vec3 { return shapeOf(r, id).EyeOf(r.Body(id)) }

// Chest returns the middle of a body, which is where to aim at it.
func Chest(r *room.Room, id sim.BodyID) geom.Vec3 { return shapeOf(r, id).Chest(r.Body(id).Pose()) }

func shapeOf(r *room.Room, id sim.BodyID) *sim.Shape { return &r.Game().Kinds[r.Status(id).Kind].Shape }

// Time returns [Room.Now] in seconds.
func Time(r *room.Room) float64 { return float64(r.Now()) / float64(r.Rate()) }

// Ticks returns how many ticks some time takes.
func Ticks(r *room.Room, span time.Duration) sim.Tick { return r.Rate().Ticks(span) }

// FreeSpawn returns the next of some spawns that no enemy of a team is near and nobody stands on, or else the
// one with the most space. The default spawns are the team's.
func FreeSpawn(r *room.Room, team sim.Team, spawns []level.Spawn) (level.Spawn, error) {
	if spawns == nil {
		spawns = r.TeamSpawns(team)
	}
	if len(spawns) == 0 {
		return level.Spawn{}, errors.New("there are no spawns to choose from")
	}
	return r.FreeSpawn(team, spawns), nil
}

// InState reports whether a living body is in a state.
func InState(r *room.Room, id sim.BodyID, state string) (bool, error) {
	kinds := r.Game().Kinds
	for i := range kinds {
		if kinds[i].StateIndex(state) >= 0 {
			return r.InState(id, state), nil
		}
	}
	return false, fmt.Errorf("no body of the game has a state %q", state)
}

// SetParam changes a parameter that the game declares. It outlasts a change of level, so rules can carry a score across in one.
func SetParam(r *room.Room, name string, value any) error {
	if value == nil {
		return errors.New("a parameter cannot be null")
	}
	return r.SetParam(name, fmt.Sprint(value))
}

// SetField sets an entity's field, to a value of its type: a number, a boolean, the name of a choice,
// or the id of a body or an entity that exists, or null for none. An unchanged value costs nothing.
func SetField(r *room.Room, id sim.EntityID, name string, value any) error {
	return r.SetField(id, name, asTypeOf(r.Field(id, name), value))
}

// SetPlayerField is [Room.SetField] for a player.
func SetPlayerField(r *room.Room, player sim.BodyID, name string, value any) error {
	return r.SetPlayerField(player, name, asTypeOf(r.PlayerField(player, name), value))
}

// asTypeOf makes an id of a number or nil, if the field holds one. It leaves any other value for the room to refuse.
func asTypeOf(field sim.Value, value any) any {
	number, isNumber := value.(float64)
	switch field.Any().(type) {
	case sim.BodyID:
		if value == nil {
			return sim.Nobody
		} else if isNumber && float64(sim.BodyID(number)) == number {
			return sim.BodyID(number)
		}
	case sim.EntityID:
		if value == nil {
			return sim.NoEntity
		} else if isNumber && float64(sim.EntityID(number)) == number {
			return sim.EntityID(number)
		}
	}
	return value
}
