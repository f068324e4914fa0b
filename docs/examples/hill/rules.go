package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// The hill is the dais in the middle of the arena.
var summit = geom.Vec3{Z: 1.5}

const radius = 4 // metres

// hill is a deathmatch that is won by standing alone on the hill, for a point a
// second. To the state of a deathmatch it adds two keys:
//
//	king    the id of the one player on the hill, or "contested"
//	points  "id:points" for each player who has any, with spaces between
//
// The king, and nobody else, may send the event "taunt", which everyone gets.
type hill struct {
	modes.Deathmatch // spawns, respawns and the intermission
	pointsToWin      int

	king sim.BodyID
	held [room.MaxPlayers]sim.Tick
}

func newHill(pointsToWin int) *hill {
	return &hill{
		Deathmatch:  modes.Deathmatch{RespawnDelay: 3 * time.Second, Intermission: 5 * time.Second},
		pointsToWin: pointsToWin,
		king:        sim.Nobody,
	}
}

// Tick implements room.Rules.
func (h *hill) Tick(r *room.Room) {
	wasOver := !h.Playing()
	h.Deathmatch.Tick(r)
	if !h.Playing() {
		return
	}
	if wasOver {
		clear(h.held[:])
		h.publishPoints(r)
	}

	h.crown(r)
	if h.king == sim.Nobody {
		return
	}
	h.held[h.king]++
	if h.held[h.king]%sim.Tick(r.Rate()) == 0 {
		h.publishPoints(r)
	}
	if h.points(r, h.king) >= h.pointsToWin {
		h.End(r, h.king)
	}
}

// Event implements room.Rules.
func (h *hill) Event(r *room.Room, player sim.BodyID, name, data string) {
	if name == "taunt" && player == h.king {
		must(r.Send(r.Everyone(), name, data))
	}
}

// Leave implements room.Rules. The next player to join may get the same id, and
// must inherit nothing.
func (h *hill) Leave(r *room.Room, player sim.BodyID) {
	h.held[player] = 0
	h.publishPoints(r)
	h.crown(r)
}

// crown makes a king of the player who is alone on the hill, if one is.
func (h *hill) crown(r *room.Room) {
	king := sim.Nobody
	label := ""
	for id := range r.Players().And(r.Alive()).All() {
		switch {
		case r.Body(id).Pos.Dist(summit) > radius:
		case label == "":
			king = id
			label = fmt.Sprint(id)
		default:
			king = sim.Nobody
			label = "contested"
		}
	}
	h.king = king
	must(r.SetState("king", label)) // which sends nothing unless it has changed
}

func (h *hill) points(r *room.Room, player sim.BodyID) int {
	return int(h.held[player]) / int(r.Rate())
}

func (h *hill) publishPoints(r *room.Room) {
	var rows []string
	for id := range r.Players().All() {
		if points := h.points(r, id); points > 0 {
			rows = append(rows, fmt.Sprintf("%d:%d", id, points))
		}
	}
	must(r.SetState("points", strings.Join(rows, " ")))
}

// must is for events and state that are within their bounds unless these rules
// have a bug. The panic would end this room and no other.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
