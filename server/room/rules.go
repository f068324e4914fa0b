package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// Rules run a match through the methods of Room, on the room's goroutine. Embed
// [BaseRules], or rules that do, and write the methods that matter to the game.
// A panic in one ends only that room.
type Rules interface {
	// Join is called for a new player, who has no body until it is spawned.
	// Rules never hear of spectators.
	Join(r *Room, player sim.BodyID)
	// Leave is called once a player and its body are gone, so [Room.Players] no longer
	// has it. Until Leave returns, its Name, PlayerID, Team, TeamSlot, GivenTeam and
	// Score can still be read.
	Leave(r *Room, player sim.BodyID)
	// Spawn says where and as what a player starts a life, for [Room.Spawn].
	Spawn(r *Room, player sim.BodyID) Placement
	// Damage returns how much of some damage is done; 0 spares the victim. Friendly
	// fire that the room does not allow never gets this far. It must not change the room.
	Damage(r *Room, damage Damage) int
	// Kill is called at once when a body dies.
	Kill(r *Room, kill message.Kill)
	// Event is called for a player's custom event, which may say anything.
	Event(r *Room, player sim.BodyID, name, data string)
	// Tick is called after the shots of each tick, before it is published.
	Tick(r *Room)

	base()
}

// Placement is where and as what a body starts a life.
type Placement struct {
	level.Spawn
	Vel           geom.Vec3 // m/s
	Kind, Loadout uint8     // indexes into the game's kinds and loadouts
}

// Damage is harm that is about to be done.
type Damage struct {
	Attacker, Victim sim.BodyID // the attacker may be Nobody, or the victim itself
	Amount           int
	Weapon           string // its name; empty for damage from the rules or the level
	Part             string // empty for the body as a whole
}

// BaseRules do nothing, but spawn at a free one of [Room.TeamSpawns] and let all damage through.
// Embedding them is what lets Rules gain methods without breaking a game.
type BaseRules struct{}

// Join implements Rules.
func (BaseRules) Join(*Room, sim.BodyID) {}

// Leave implements Rules.
func (BaseRules) Leave(*Room, sim.BodyID) {}

// Spawn implements Rules.
func (BaseRules) Spawn(r *Room, player sim.BodyID) Placement {
	return Placement{Spawn: r.FreeSpawn(r.Team(player), r.TeamSpawns(r.Team(player)))}
}

// Damage implements Rules.
func (BaseRules) Damage(_ *Room, damage Damage) int { return damage.Amount }

// Kill implements Rules.
func (BaseRules) Kill(*Room, message.Kill) {}

// Event implements Rules.
func (BaseRules) Event(*Room, sim.BodyID, string, string) {}

// Tick implements Rules.
func (BaseRules) Tick(*Room) {}

func (BaseRules) base() {}
