package main

import (
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

const (
	altitude    = 400 // metres above the level's spawns
	launchSpeed = 60  // m/s
)

// dogfight is a deathmatch that starts each life in the air, and ends it on the ground.
type dogfight struct{ modes.Deathmatch }

func newDogfight() room.Rules {
	return &dogfight{modes.Deathmatch{RespawnDelay: 3 * time.Second}}
}

// Spawn implements room.Rules.
func (d *dogfight) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	place := d.Deathmatch.Spawn(r, player)
	place.Pos = place.Pos.Up(altitude)
	place.Vel = geom.Aim{Yaw: place.Yaw}.Dir().Scale(launchSpeed)
	return place
}

// Tick implements room.Rules.
func (d *dogfight) Tick(r *room.Room) {
	for id := range r.Alive().All() {
		if r.Body(id).Grounded {
			r.Damage(sim.Nobody, id, weapons.Fatal)
		}
	}
	d.Deathmatch.Tick(r)
}
