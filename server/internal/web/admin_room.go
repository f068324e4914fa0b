package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"

	"github.com/hindsight/hindsight/server/internal/host"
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
	Bot       bool       `json:"bot"`
	Away      bool       `json:"away"`
	Kills     int        `json:"kills"`
	Deaths    int        `json:"deaths"`
	Address   netip.Addr `json:"address"`
	RTT       float64    `json:"rtt_ms"`
	Loss      float64    `json:"loss_percent"`
}

func getPlayers(c host.Control, _ *http.Request, _ noBody) (any, error) {
	r := c.Room()
	rows := []playerRow{}
	for id := range r.Everyone().All() {
		kills, deaths := r.Score(id)
		address, link := c.Link(id)
		rows = append(rows, playerRow{
			ID:        r.PlayerID(id),
			Name:      r.Name(id),
			Body:      id,
			Team:      r.Team(id),
			Spectator: r.IsSpectator(id),
			Bot:       r.IsBot(id),
			Away:      r.Away().Has(id),
			Kills:     kills,
			Deaths:    deaths,
			Address:   address,
			RTT:       float64(link.RTT.Microseconds()) / 1000,
			Loss:      100 * link.Loss,
		})
	}
	return map[string]any{"players": rows}, nil
}

// playerInPath returns the seat in a request's path.
func playerInPath(c host.Control, r *http.Request) (sim.BodyID, error) {
	id := c.Room().FindPlayer(r.PathValue("id"))
	if id == sim.Nobody {
		return id, notFound(fmt.Errorf("no player has the id %.64q", r.PathValue("id")))
	}
	return id, nil
}

func deletePlayer(c host.Control, r *http.Request, body noBody) (any, error) {
	id, err := playerInPath(c, r)
	if err != nil {
		return nil, err
	}
	c.Kick(id, cmp.Or(r.URL.Query().Get("reason"), "an operator has removed you"))
	return body, nil
}

func getShadow(c host.Control, _ *http.Request, _ noBody) (any, error) { return c.Room().Report(), nil }

func putJudge(c host.Control, _ *http.Request, body struct {
	Judge *message.Judge `json:"judge"`
}) (any, error) {
	if body.Judge == nil {
		return nil, errors.New("the body names no judge: server, client or shadow")
	}
	c.Room().SetJudge(*body.Judge)
	return body, nil
}

func putMap(c host.Control, _ *http.Request, body struct {
	Map string `json:"map"`
}) (any, error) {
	return body, c.Room().SetMap(body.Map)
}

func putTeams(c host.Control, _ *http.Request, body struct {
	Teams [][]string `json:"teams"`
}) (any, error) {
	var teams [2]sim.BodySet
	if len(body.Teams) != len(teams) {
		return nil, errors.New("there must be two lists of player ids")
	}
	for i, team := range body.Teams {
		for _, player := range team {
			id := c.Room().FindPlayer(player)
			if !c.Room().Players().Has(id) {
				return nil, fmt.Errorf("no player has the id %.64q", player)
			}
			if teams[1-i].Has(id) {
				return nil, fmt.Errorf("the player %.64q is in both teams", player)
			}
			teams[i].Put(id, true)
		}
	}
	rules, ok := c.Room().Rules().(interface {
		SetTeams(*room.Room, [2]sim.BodySet) error
	})
	if !ok {
		return nil, Conflict(errors.New("the room's rules have no teams to set"))
	}
	return body, Conflict(rules.SetTeams(c.Room(), teams))
}

func postRematch(c host.Control, _ *http.Request, body noBody) (any, error) {
	rules, ok := c.Room().Rules().(interface{ Rematch(*room.Room) error })
	if !ok {
		return nil, Conflict(errors.New("the room's rules have no rematch"))
	}
	return body, Conflict(rules.Rematch(c.Room()))
}
