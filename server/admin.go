package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// maxAdminBody is the most bytes in the body of an admin request.
const maxAdminBody = 16 << 10

// adminHandler returns the routes of a socket that is only the operator's.
func (rt routes) adminHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", rt.showHealth)
	rt.addAdmin(mux)
	return rt.server.identifySender(mux)
}

// addAdmin adds the routes that need the token.
func (rt routes) addAdmin(to *http.ServeMux) {
	s := rt.server
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics.Handler())
	mux.HandleFunc("GET /debug/pprof/{profile}", showProfile)

	mux.Handle("GET /admin/status", route("", func(*http.Request, noBody) (any, error) { return s.Status(), nil }))
	mux.Handle("POST /admin/drain", route("", s.postDrain))
	mux.Handle("GET /admin/bans", route("", func(*http.Request, noBody) (any, error) { return map[string]any{"bans": s.bans.All()}, nil }))
	mux.Handle("POST /admin/bans", route(`{"player":"p7","seconds":3600,"reason":"cheating"}`, s.postBan))
	mux.Handle("DELETE /admin/bans", route("", s.deleteBan))

	mux.HandleFunc("GET /admin/rooms", rt.listAllRooms)
	mux.Handle("POST /admin/rooms", route(`{"name":"match-7","game":"teams"}`, rt.postRoom))
	mux.Handle("DELETE /admin/rooms/{room}", route("", func(r *http.Request, body noBody) (any, error) { return body, s.CloseRoom(r.PathValue("room")) }))

	mux.Handle("GET /admin/rooms/{room}/players", command(s, "", getPlayers))
	mux.Handle("DELETE /admin/rooms/{room}/players/{id}", command(s, "", deletePlayer))
	mux.Handle("PUT /admin/rooms/{room}/players/{id}/link", command(s, `{"rtt_ms":200,"jitter_ms":0,"loss_percent":0}`, putLink))
	mux.Handle("PUT /admin/rooms/{room}/judge", command(s, `{"judge":"shadow"}`, putJudge))
	mux.Handle("GET /admin/rooms/{room}/shadow", command(s, "", getShadow))
	mux.Handle("GET /admin/rooms/{room}/shots", route("", s.getShots))
	mux.Handle("GET /admin/rooms/{room}/figures", command(s, "", getFigures))
	mux.Handle("PUT /admin/rooms/{room}/map", command(s, `{"map":"city"}`, putMap))
	mux.Handle("PUT /admin/rooms/{room}/teams", command(s, `{"teams":[["a","b"],["c","d"]]}`, putTeams))
	mux.Handle("POST /admin/rooms/{room}/rematch", command(s, "", postRematch))

	guarded := s.guardAdmin(mux)
	for _, pattern := range []string{"/admin/", "GET /metrics", "GET /debug/pprof/"} {
		to.Handle(pattern, guarded)
	}
}

// noBody is the body of a request that has none.
type noBody struct{}

// conflictError is a request that is well formed, but that cannot be followed now.
type conflictError struct{ error }

// missingError is a request about something that is not there.
type missingError struct{ error }

// route returns a handler whose body is JSON like the example, unless that is empty,
// and whose answer is JSON or else one line of error.
func route[Body any](example string, run func(*http.Request, Body) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body Body
		if example != "" {
			text := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxAdminBody))
			text.DisallowUnknownFields()
			err := text.Decode(&body)
			if _, more := text.Token(); err == nil && more != io.EOF {
				err = errors.New("more follows the object")
			}
			if err != nil {
				http.Error(w, fmt.Sprintf("the body must be JSON like %s: %v", example, err), http.StatusBadRequest)
				return
			}
		}
		if answer, err := run(r, body); err != nil {
			http.Error(w, err.Error(), statusOf(err))
		} else {
			writeJSON(w, answer)
		}
	})
}

// command returns a route that runs on the goroutine of the room in its path.
func command[Body any](s *Server, example string, run func(*host, *http.Request, Body) (any, error)) http.Handler {
	return route(example, func(r *http.Request, body Body) (any, error) {
		var answer any
		var refusal error
		h, err := s.rooms.find(r.PathValue("room"))
		if err == nil {
			err = h.do(r.Context(), func() { answer, refusal = run(h, r, body) })
		}
		if err != nil {
			return nil, err
		}
		return answer, refusal
	})
}

func statusOf(err error) int {
	_, conflict := errors.AsType[conflictError](err)
	_, missing := errors.AsType[missingError](err)
	switch {
	case conflict || errors.Is(err, ErrRoomExists):
		return http.StatusConflict
	case missing:
		return http.StatusNotFound
	case errors.Is(err, ErrUnavailable) || errors.Is(err, ErrNotSaved) || errors.Is(err, ErrStuck):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}
