package main

import (
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const (
	pointsToWin = 30
	returnAfter = 10 * time.Second // for a ball that nobody picks up
)

// keepTheBall is a deathmatch that is won by carrying a ball, for a point a second.
type keepTheBall struct {
	modes.Deathmatch // spawns, respawns and the intermission

	pointAt, returnAt sim.Tick
}

// Touch implements room.Rules.
func (k *keepTheBall) Touch(r *room.Room, body sim.BodyID, id sim.EntityID) {
	if touched, _ := r.Entity(id); touched.Kind != "ball" {
		return
	}
	r.AttachAt(id, body, geom.Vec3{Z: 2})
	r.SetField(id, "state", "carried")
	r.StartState(body, "carrying", 0) // until this life ends
	k.pointAt = r.Now() + r.Rate().Ticks(time.Second)
}

// Drop implements room.Rules.
func (k *keepTheBall) Drop(r *room.Room, id sim.EntityID, _ sim.BodyID) {
	r.SetField(id, "state", "dropped")
	k.returnAt = r.Now() + r.Rate().Ticks(returnAfter)
}

// Tick implements room.Rules.
func (k *keepTheBall) Tick(r *room.Room) {
	k.Deathmatch.Tick(r)
	if !k.Playing() {
		return
	}
	for ball := range r.Entities("ball") {
		switch state := r.Field(ball.ID, "state").Choice(); {
		case state == "carried" && r.Now() >= k.pointAt:
			k.score(r, ball.Carrier)
		case state == "dropped" && r.Now() >= k.returnAt:
			r.Place(ball.ID, r.Level().FindMarkers("ball")[0].Pos)
			r.SetField(ball.ID, "state", "home")
		}
	}
}

// MatchBegan implements room.Rules.
func (k *keepTheBall) MatchBegan(r *room.Room) {
	for player := range r.Players().All() {
		r.SetPlayerField(player, "points", 0)
	}
}

func (k *keepTheBall) score(r *room.Room, player sim.BodyID) {
	points := r.PlayerField(player, "points").Int() + 1
	r.SetPlayerField(player, "points", points)
	k.pointAt += r.Rate().Ticks(time.Second)
	if points == pointsToWin {
		k.End(r, player)
	}
}
