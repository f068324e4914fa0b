package main

import (
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// loot is a deathmatch in which a player who is killed leaves a pickup.
type loot struct{ modes.Deathmatch }

// Kill implements room.Rules.
func (l *loot) Kill(r *room.Room, kill message.Kill) {
	if kill.Scored {
		r.Create("loot", r.Body(kill.Victim).Pos)
	}
	l.Deathmatch.Kill(r, kill)
}
