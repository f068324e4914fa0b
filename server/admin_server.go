package server

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"runtime/pprof"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/server/internal/bans"
)

// This file has the admin routes that are about the whole server.

func (rt routes) postRoom(r *http.Request, opts RoomOptions) (any, error) {
	name, err := rt.server.OpenRoom(opts)
	if err != nil {
		return nil, err
	}
	h, err := rt.server.rooms.find(name)
	if err != nil {
		return nil, err
	}
	return rt.describe(h, r), nil
}

func (s *Server) postDrain(*http.Request, noBody) (any, error) {
	s.Drain()
	return s.Status(), nil
}

func (s *Server) postBan(_ *http.Request, body struct {
	Ban
	Seconds uint32 `json:"seconds"`
}) (any, error) {
	if body.Seconds > 0 {
		body.Until = time.Now().Add(time.Duration(body.Seconds) * time.Second).UTC().Round(0)
	}
	return body.Ban, s.Ban(body.Ban)
}

func (s *Server) deleteBan(r *http.Request, body noBody) (any, error) {
	query := r.URL.Query()
	address, _ := netip.ParseAddr(query.Get("address"))
	if query.Has("player") == address.IsValid() {
		return nil, errors.New("name the ban with ?player=ID or ?address=IP")
	}
	found, err := s.unban(bans.Ban{Player: query.Get("player"), Address: address})
	if !found {
		return nil, missingError{errors.New("there is no such ban")}
	}
	return body, err
}

// showProfile answers as net/http/pprof does. Importing that would also put profiles on
// the default mux of every program that embeds a server, with no token.
func showProfile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("profile")
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	debug, _ := strconv.Atoi(r.FormValue("debug"))
	switch profile := pprof.Lookup(name); {
	case profile != nil:
		_ = profile.WriteTo(w, debug) // it fails only if the client has gone
	case name != "profile":
		http.Error(w, "no such profile: there are profile (for CPU), heap, allocs, goroutine and others", http.StatusNotFound)
	case err != nil || seconds < 1 || seconds > 300:
		http.Error(w, "seconds must be from 1 to 300", http.StatusBadRequest)
	default:
		length := time.Duration(seconds) * time.Second
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(length + time.Minute))
		if err := pprof.StartCPUProfile(w); err != nil {
			http.Error(w, fmt.Sprint(err), http.StatusConflict)
			return
		}
		defer pprof.StopCPUProfile()
		select {
		case <-time.After(length):
		case <-r.Context().Done():
		}
	}
}
