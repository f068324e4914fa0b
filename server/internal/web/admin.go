package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/host"
)

// maxAdminBody is the most bytes in the body of an admin request.
const maxAdminBody = 16 << 10

// adminHandler returns the routes of a socket that is only the operator's.
func (rt Routes) adminHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", rt.showHealth)
	mux.Handle("POST /play", rt.backendPlay())
	rt.addAdmin(mux)
	return rt.identifySender(mux)
}

// addAdmin adds the routes that need the token.
func (rt Routes) addAdmin(to *http.ServeMux) {
	s := rt.Service
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics.Handler())
	mux.HandleFunc("GET /debug/pprof/{profile}", showProfile)

	mux.Handle("GET /admin/status", route("", s.getStatus))
	mux.Handle("POST /admin/drain", route("", s.postDrain))
	mux.Handle("POST /admin/reload", route("", s.postReload))
	mux.Handle("GET /admin/problems", route("", s.getProblems))
	mux.Handle("GET /admin/bans", route("", s.getBans))
	mux.Handle("POST /admin/bans", route(`{"player":"p7","seconds":3600,"reason":"cheating"}`, s.postBan))
	mux.Handle("DELETE /admin/bans", route("", s.deleteBan))

	mux.HandleFunc("GET /admin/rooms", rt.listAllRooms)
	mux.Handle("POST /admin/rooms", route(`{"name":"match-7","game":"teams"}`, rt.postRoom))
	mux.Handle("DELETE /admin/rooms/{room}", route("", s.deleteRoom))

	mux.Handle("GET /admin/rooms/{room}/players", roomRoute(s, "", getPlayers))
	mux.Handle("DELETE /admin/rooms/{room}/players/{id}", roomRoute(s, "", deletePlayer))
	mux.Handle("PUT /admin/rooms/{room}/players/{id}/link", roomRoute(s, `{"rtt_ms":200,"jitter_ms":0,"loss_percent":0}`, putLink))
	mux.Handle("GET /admin/rooms/{room}/players/{id}/withheld", roomRoute(s, "", getWithheld))
	mux.Handle("PUT /admin/rooms/{room}/judge", roomRoute(s, `{"judge":"shadow"}`, putJudge))
	mux.Handle("GET /admin/rooms/{room}/shadow", roomRoute(s, "", getShadow))
	mux.Handle("GET /admin/rooms/{room}/shots", route("", s.getShots))
	mux.Handle("GET /admin/rooms/{room}/figures", roomRoute(s, "", getFigures))
	mux.Handle("PUT /admin/rooms/{room}/map", roomRoute(s, `{"map":"city"}`, putMap))
	mux.Handle("GET /admin/rooms/{room}/params", roomRoute(s, "", getParams))
	mux.Handle("GET /admin/rooms/{room}/level", roomRoute(s, "", getLevel))
	mux.Handle("PUT /admin/rooms/{room}/level", roomRoute(s, `{"level":"docks"}`, putLevel))
	mux.Handle("PUT /admin/rooms/{room}/teams", roomRoute(s, `{"teams":[["a","b"],["c","d"]]}`, putTeams))
	mux.Handle("POST /admin/rooms/{room}/rematch", roomRoute(s, "", postRematch))

	guarded := s.guardAdmin(rt.orOwnAdmin(mux))
	for _, pattern := range []string{"/admin/", "GET /metrics", "GET /debug/pprof/"} {
		to.Handle(pattern, guarded)
	}
}

// noBody is the body of a request that has none.
type noBody struct{}

// statusError is an error that names the status of its answer.
type statusError struct {
	error
	status int
}

// Conflict marks the error of a request that is well formed, but that cannot be followed now. It returns nil for nil.
func Conflict(err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, http.StatusConflict}
}

func notFound(err error) error { return statusError{err, http.StatusNotFound} }

func statusOf(err error) int {
	marked, isMarked := errors.AsType[statusError](err)
	_, noRoom := errors.AsType[host.NoRoomError](err)
	switch {
	case isMarked:
		return marked.status
	case errors.Is(err, host.ErrRoomExists):
		return http.StatusConflict
	case noRoom:
		return http.StatusNotFound
	case errors.Is(err, host.ErrUnavailable) || errors.Is(err, bans.ErrNotSaved) || errors.Is(err, host.ErrStuck):
		return http.StatusServiceUnavailable
	}
	return http.StatusBadRequest
}

// route returns a handler whose body is JSON like the example, unless that is empty,
// and whose answer is JSON or else one line of error.
func route[Body any](example string, run func(*http.Request, Body) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body Body
		if example != "" {
			if err := decodeBody(w, r, &body); err != nil {
				http.Error(w, fmt.Sprintf("the body must be JSON like %s: %v", example, err), http.StatusBadRequest)
				return
			}
		}
		answer, err := run(r, body)
		if err != nil {
			http.Error(w, err.Error(), statusOf(err))
			return
		}
		writeJSON(w, answer)
	})
}

func decodeBody(w http.ResponseWriter, r *http.Request, body any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxAdminBody))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(body)
	_, next := decoder.Token()
	if err == nil && !errors.Is(next, io.EOF) {
		return errors.New("more follows the object")
	}
	return err
}

// roomRoute returns a route that runs on the goroutine of the room in its path.
func roomRoute[Body any](s *Service, example string, run func(host.Control, *http.Request, Body) (any, error)) http.Handler {
	return route(example, func(r *http.Request, body Body) (any, error) {
		var answer any
		var refusal error
		err := s.command(r, func(c host.Control) { answer, refusal = run(c, r, body) })
		if err != nil {
			return nil, err
		}
		return answer, refusal
	})
}

// command calls f on the goroutine of the room in a request's path. After an error f may still be running.
func (s *Service) command(r *http.Request, f func(host.Control)) error {
	h, err := s.rooms.Find(r.PathValue("room"))
	if err != nil {
		return err
	}
	return h.Command(r.Context(), f)
}
