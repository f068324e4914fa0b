package web

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
)

// This file has the routes that reload games, and that say what is wrong with them.

// Reloaded is the answer of POST /admin/reload.
type Reloaded struct {
	Reloaded  []string `json:"reloaded"`
	Unchanged []string `json:"unchanged"`
}

// Unprocessable marks the error of a request that names something faulty. It returns nil for nil.
func Unprocessable(err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, http.StatusUnprocessableEntity}
}

func (s *Service) postReload(r *http.Request, _ noBody) (any, error) {
	query := r.URL.Query()
	force, err := strconv.ParseBool(query.Get("force"))
	if err != nil && query.Has("force") {
		return nil, errors.New("force is true or false")
	}
	return s.actions.Reload(force)
}

func (s *Service) getProblems(*http.Request, noBody) (any, error) {
	return map[string]any{"problems": s.problems.All()}, nil
}

// showProblems answers only the author's own machine, since an error has paths and source code. Others get no content.
func (rt Routes) showProblems(w http.ResponseWriter, r *http.Request) {
	if rt.OnLoopback() && isFromLoopbackPage(r) {
		route("", rt.getProblems).ServeHTTP(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusNoContent)
}

// isFromLoopbackPage is false for what a tunnel forwards, and for a stranger's page, even one whose name points here.
func isFromLoopbackPage(r *http.Request) bool {
	from := senderOf(r)
	if !from.onThisMachine() || from.proxied || !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
		return false
	}
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	return origin == "" || err == nil && isLoopback(page.Hostname())
}
