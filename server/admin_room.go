package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has the admin routes that are about one room. They run on its goroutine.

type playerRow struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	Body      sim.BodyID `json:"body"`
	Team      sim.Team   `json:"team"`
	Spectator bool       `json:"spectator"`
	Away      bool       `json:"away"`
	Kills     int        `json:"kills"`
	Deaths    int        `json:"deaths"`
	Address   netip.Addr `json:"address"`
	RTT       float64    `json:"rtt_ms"`
	Loss      float64    `json:"loss_percent"`
}

func getPlayers(h *host, _ *http.Request, _ noBody) (any, error) {
	r := h.room
	rows := []playerRow{}
	for id := range r.Everyone().All() {
		kills, deaths := r.Score(id)
		link := h.seats[id].session.Stats()
		rows = append(rows, playerRow{
			r.PlayerID(id), r.Name(id), id, r.Team(id), !r.Players().Has(id), r.Away().Has(id), kills, deaths,
			h.seats[id].peer, float64(link.RTT.Microseconds()) / 1000, 100 * link.Loss,
		})
	}
	return map[string]any{"players": rows}, nil
}

// playerInPath returns the seat in a request's path.
func (h *host) playerInPath(r *http.Request) (sim.BodyID, error) {
	id := h.room.FindPlayer(r.PathValue("id"))
	if id == sim.Nobody {
		return id, missingError{fmt.Errorf("no player has the id %.64q", r.PathValue("id"))}
	}
	return id, nil
}

func deletePlayer(h *host, r *http.Request, body noBody) (any, error) {
	id, err := h.playerInPath(r)
	if err == nil {
		reason := cmp.Or(r.URL.Query().Get("reason"), "an operator has removed you")
		withClient(h.log.Info(), h.seats[id]).Str("reason", reason).Msg("kicked")
		h.room.Kick(id, reason)
	}
	return body, err
}

func getShadow(h *host, _ *http.Request, _ noBody) (any, error) { return h.room.Report(), nil }

func putJudge(h *host, _ *http.Request, body struct {
	Judge *message.Judge `json:"judge"`
}) (any, error) {
	if body.Judge == nil {
		return nil, errors.New("the body names no judge: server, client or shadow")
	}
	h.room.SetJudge(*body.Judge)
	return body, nil
}

func putMap(h *host, _ *http.Request, body struct {
	Map string `json:"map"`
}) (any, error) {
	return body, h.room.SetMap(body.Map)
}

func putTeams(h *host, _ *http.Request, body struct {
	Teams [][]string `json:"teams"`
}) (any, error) {
	var teams [2]sim.BodySet
	if len(body.Teams) != len(teams) {
		return nil, errors.New("there must be two lists of player ids")
	}
	for i, team := range body.Teams {
		for _, peer := range team {
			id := h.room.FindPlayer(peer)
			if !h.room.Players().Has(id) {
				return nil, fmt.Errorf("no player has the id %.64q", peer)
			}
			if teams[1-i].Has(id) {
				return nil, fmt.Errorf("the player %.64q is in both teams", peer)
			}
			teams[i].Put(id, true)
		}
	}
	rules, ok := h.room.Rules().(interface {
		SetTeams(*room.Room, [2]sim.BodySet) error
	})
	if !ok {
		return nil, conflictError{errors.New("the room's rules have no teams to set")}
	}
	return body, conflictOf(rules.SetTeams(h.room, teams))
}

func postRematch(h *host, _ *http.Request, body noBody) (any, error) {
	rules, ok := h.room.Rules().(interface{ Rematch(*room.Room) error })
	if !ok {
		return nil, conflictError{errors.New("the room's rules have no rematch")}
	}
	return body, conflictOf(rules.Rematch(h.room))
}

func conflictOf(err error) error {
	if err == nil {
		return nil
	}
	return conflictError{err}
}
