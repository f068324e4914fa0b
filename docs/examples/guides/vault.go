package main

import (
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
)

// vault is a deathmatch with a door that opens when a player at a switch presses "use".
type vault struct{ modes.Deathmatch }

// Tick implements room.Rules.
func (v *vault) Tick(r *room.Room) {
	v.Deathmatch.Tick(r)
	if switchUsed(r) {
		for door := range r.Entities("vault") {
			r.OpenDoor(door.ID)
		}
	}
}

func switchUsed(r *room.Room) bool {
	for lever := range r.Entities("switch") {
		for body := range r.Alive().All() {
			if r.Touching(body, lever.ID) && r.Holding(body, "use") {
				return true
			}
		}
	}
	return false
}
