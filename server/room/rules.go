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
	// Admit says why a player or spectator may not come in, for it to read, or is empty to let it in. Nobody has been told of
	// it yet. It is asked once for each new seat, if there is one, and not when a seat is resumed. Quick play asks
	// too, with [Candidate.Early]. It must not change the room.
	Admit(r *Room, who Candidate) (refusal string)
	// Teams says how the players are divided, so that the room can choose a team for a party or a bot. It must not change the room.
	Teams(r *Room) Teams
	// Join is called for a new player, who has no body until it is spawned.
	// Only Admit hears of spectators.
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
	// Heal returns how much health a shot or a blast gives to a living body that lacks some; 0 gives none.
	// The body gets no more than it lacks. It must not change the room.
	Heal(r *Room, healing Healing) int
	// Kill is called at once when a body dies.
	Kill(r *Room, kill message.Kill)
	// Event is called for a player's custom event, which may say anything.
	Event(r *Room, player sim.BodyID, name, data string)
	// Tick is called after the shots of each tick, before it is published.
	Tick(r *Room)
	// RoundBegan is called after the Tick that has called [Room.NextRound] or [Room.NextMatch], or
	// else after the next one. So a mode that the rules embed has spawned the players and restored the
	// entities by then. After NextMatch, MatchBegan comes first. Neither is called when the room opens.
	RoundBegan(r *Room)
	MatchBegan(r *Room)

	// Enter is called when a living body comes to touch one of the level's volumes, and Exit when
	// it no longer does, has died or is gone. Both come before Tick.
	Enter(r *Room, body sim.BodyID, volume level.Volume)
	Exit(r *Room, body sim.BodyID, volume level.Volume)
	// Touch is called when a living body comes within the reach of an entity, before Tick.
	// Of several that do in one tick, the nearest is first.
	Touch(r *Room, body sim.BodyID, entity sim.EntityID)
	// Pickup reports whether a body may take a pickup that it touches and has a use for.
	// After a refusal it is asked again each tick.
	Pickup(r *Room, body sim.BodyID, entity sim.EntityID) bool
	// Drop is called when a body has let go of an entity because it died, left, respawned or was
	// removed. It comes before Kill or Leave. The entity falls to the ground below, if there is any.
	Drop(r *Room, entity sim.EntityID, carrier sim.BodyID)
	// EntityDamage is Damage for an entity. The attacker may be Nobody. It must not change the room.
	EntityDamage(r *Room, attacker sim.BodyID, entity sim.EntityID, amount int) int
	// Break is called when an entity has no health left. It then waits to respawn, or is
	// removed, unless Break has given it health or turned it off.
	Break(r *Room, entity sim.EntityID, attacker sim.BodyID)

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

// Healing is health that is about to be given.
type Healing struct {
	Healer, Target sim.BodyID // the healer may be Nobody, or the target itself
	Amount         int
	Weapon         string // its name; empty for a blast of the rules
}

// BaseRules do nothing, but spawn at a free one of [Room.TeamSpawns] and let all damage and healing through.
// Embedding them is what lets Rules gain methods without breaking a game.
type BaseRules struct{}

// Admit implements Rules.
func (BaseRules) Admit(*Room, Candidate) string { return "" }

// Teams implements Rules.
func (BaseRules) Teams(*Room) Teams { return Teams{} }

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

// Heal implements Rules.
func (BaseRules) Heal(_ *Room, healing Healing) int { return healing.Amount }

// Kill implements Rules.
func (BaseRules) Kill(*Room, message.Kill) {}

// Event implements Rules.
func (BaseRules) Event(*Room, sim.BodyID, string, string) {}

// Tick implements Rules.
func (BaseRules) Tick(*Room) {}

// RoundBegan implements Rules.
func (BaseRules) RoundBegan(*Room) {}

// MatchBegan implements Rules.
func (BaseRules) MatchBegan(*Room) {}

// Enter implements Rules.
func (BaseRules) Enter(*Room, sim.BodyID, level.Volume) {}

// Exit implements Rules.
func (BaseRules) Exit(*Room, sim.BodyID, level.Volume) {}

// Touch implements Rules.
func (BaseRules) Touch(*Room, sim.BodyID, sim.EntityID) {}

// Pickup implements Rules.
func (BaseRules) Pickup(*Room, sim.BodyID, sim.EntityID) bool { return true }

// Drop implements Rules.
func (BaseRules) Drop(*Room, sim.EntityID, sim.BodyID) {}

// EntityDamage implements Rules.
func (BaseRules) EntityDamage(_ *Room, _ sim.BodyID, _ sim.EntityID, amount int) int { return amount }

// Break implements Rules.
func (BaseRules) Break(*Room, sim.EntityID, sim.BodyID) {}

func (BaseRules) base() {}
