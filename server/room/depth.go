package room

import (
	"fmt"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// MaxCallDepth is how deep calls of rules and hooks may nest, as when Kill does damage that
// kills. One more panics, which ends only the room: a stack overflow would end the process.
// A chain in which every body of a full room dies in turn takes under a fifth of it.
const MaxCallDepth = 1024

// callDepth counts the calls of rules and hooks that have not returned.
type callDepth int

func (d *callDepth) enter(callback string) {
	if *d == MaxCallDepth {
		panic(fmt.Sprintf("room: endless recursion: rules and hooks are nested %d calls deep, now in %s. "+
			"One of them does what calls it again, such as a Kill that respawns and hurts its victim", MaxCallDepth, callback))
	}
	*d++
}

func (d *callDepth) leave() { *d-- }

// boundedRules is how the match calls a game's rules: with their room, and within MaxCallDepth.
type boundedRules struct{ room *Room }

func (b boundedRules) Join(player sim.BodyID) {
	b.room.depth.enter("Rules.Join")
	defer b.room.depth.leave()
	b.room.rules.Join(b.room, player)
}

func (b boundedRules) Leave(player sim.BodyID) {
	b.room.depth.enter("Rules.Leave")
	defer b.room.depth.leave()
	b.room.rules.Leave(b.room, player)
}

func (b boundedRules) Spawn(player sim.BodyID) match.Placement {
	b.room.depth.enter("Rules.Spawn")
	defer b.room.depth.leave()
	return match.Placement(b.room.rules.Spawn(b.room, player))
}

func (b boundedRules) Damage(damage match.Damage) int {
	b.room.depth.enter("Rules.Damage")
	defer b.room.depth.leave()
	return b.room.rules.Damage(b.room, Damage(damage))
}

func (b boundedRules) Heal(healing match.Healing) int {
	b.room.depth.enter("Rules.Heal")
	defer b.room.depth.leave()
	return b.room.rules.Heal(b.room, Healing(healing))
}

func (b boundedRules) Kill(kill message.Kill) {
	b.room.depth.enter("Rules.Kill")
	defer b.room.depth.leave()
	b.room.rules.Kill(b.room, kill)
}

func (b boundedRules) Event(player sim.BodyID, name, data string) {
	b.room.depth.enter("Rules.Event")
	defer b.room.depth.leave()
	b.room.rules.Event(b.room, player, name, data)
}

func (b boundedRules) Tick() {
	b.room.depth.enter("Rules.Tick")
	defer b.room.depth.leave()
	b.room.rules.Tick(b.room)
}

func (b boundedRules) RoundBegan() {
	b.room.depth.enter("Rules.RoundBegan")
	defer b.room.depth.leave()
	b.room.rules.RoundBegan(b.room)
}

func (b boundedRules) MatchBegan() {
	b.room.depth.enter("Rules.MatchBegan")
	defer b.room.depth.leave()
	b.room.rules.MatchBegan(b.room)
}

func (b boundedRules) Enter(body sim.BodyID, volume *level.Volume) {
	b.room.depth.enter("Rules.Enter")
	defer b.room.depth.leave()
	b.room.rules.Enter(b.room, body, *volume)
}

func (b boundedRules) Exit(body sim.BodyID, volume *level.Volume) {
	b.room.depth.enter("Rules.Exit")
	defer b.room.depth.leave()
	b.room.rules.Exit(b.room, body, *volume)
}

func (b boundedRules) Touch(body sim.BodyID, entity sim.EntityID) {
	b.room.depth.enter("Rules.Touch")
	defer b.room.depth.leave()
	b.room.rules.Touch(b.room, body, entity)
}

func (b boundedRules) Pickup(body sim.BodyID, entity sim.EntityID) bool {
	b.room.depth.enter("Rules.Pickup")
	defer b.room.depth.leave()
	return b.room.rules.Pickup(b.room, body, entity)
}

func (b boundedRules) Drop(entity sim.EntityID, carrier sim.BodyID) {
	b.room.depth.enter("Rules.Drop")
	defer b.room.depth.leave()
	b.room.rules.Drop(b.room, entity, carrier)
}

func (b boundedRules) EntityDamage(attacker sim.BodyID, entity sim.EntityID, amount int) int {
	b.room.depth.enter("Rules.EntityDamage")
	defer b.room.depth.leave()
	return b.room.rules.EntityDamage(b.room, attacker, entity, amount)
}

func (b boundedRules) Break(entity sim.EntityID, attacker sim.BodyID) {
	b.room.depth.enter("Rules.Break")
	defer b.room.depth.leave()
	b.room.rules.Break(b.room, entity, attacker)
}
