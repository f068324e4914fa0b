package web

import (
	"errors"
	"maps"
	"net/http"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has the admin routes that are about the whole server.

// RoomOptions is the body of POST /admin/rooms. It converts to server.RoomOptions, which documents it.
type RoomOptions struct {
	Name     string         `json:"name"`
	Game     string         `json:"game"`
	Judge    *message.Judge `json:"judge"`
	Capacity int            `json:"capacity"`
	Fill     *int           `json:"fill"`
	Params   room.Params    `json:"params"`
}

func (rt Routes) postRoom(r *http.Request, opts RoomOptions) (any, error) {
	name, err := rt.actions.OpenRoom(opts)
	if err != nil {
		return nil, err
	}
	h, err := rt.rooms.Find(name)
	if err != nil {
		return nil, err
	}
	return rt.describe(h, r), nil
}

// getParams is the only route that shows them. A descriptor is public, or is handed to players.
func getParams(c host.Control, _ *http.Request, _ noBody) (any, error) {
	params := map[string]any{}
	maps.Copy(params, c.Room().Params())
	return params, nil
}

func (s *Service) deleteRoom(r *http.Request, body noBody) (any, error) {
	return body, s.actions.CloseRoom(r.PathValue("room"))
}

func (s *Service) getStatus(*http.Request, noBody) (any, error) { return s.actions.Status(), nil }

func (s *Service) postDrain(*http.Request, noBody) (any, error) {
	s.actions.Drain()
	return s.actions.Status(), nil
}

func (s *Service) getBans(*http.Request, noBody) (any, error) {
	return map[string]any{"bans": s.bans.All()}, nil
}

func (s *Service) postBan(_ *http.Request, body struct {
	bans.Ban
	Seconds uint32 `json:"seconds"`
}) (any, error) {
	if body.Seconds > 0 {
		length := time.Duration(body.Seconds) * time.Second
		body.Until = time.Now().Add(length).UTC().Round(0)
	}
	return body.Ban, s.actions.Ban(body.Ban)
}

func (s *Service) deleteBan(r *http.Request, body noBody) (any, error) {
	query := r.URL.Query()
	address, _ := netip.ParseAddr(query.Get("address"))
	if query.Has("player") == address.IsValid() {
		return nil, errors.New("name the ban with ?player=ID or ?address=IP")
	}
	found, err := s.actions.Unban(bans.Ban{Player: query.Get("player"), Address: address})
	if !found {
		return nil, notFound(errors.New("there is no such ban"))
	}
	return body, err
}
