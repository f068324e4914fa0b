package web

import (
	"cmp"
	"net/http"
	"strings"
)

// This file adds the program's own routes to the server's. Where both have a route, the server's answers.

// isAdminPath reports whether a request needs the token, whoever's route it is.
func isAdminPath(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", "/admin/") }

// orOwnPublic returns the public routes of a mux, and then the program's.
func (rt Routes) orOwnPublic(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isAdminPath(r) && rt.hasOwn(r) && !rt.answers(mux, r) {
			rt.own.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

// orOwnAdmin is orOwnPublic for requests that have passed the guard.
func (rt Routes) orOwnAdmin(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isAdminPath(r) && rt.hasOwn(r) && !rt.answers(mux, r) {
			rt.own.ServeHTTP(w, r)
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

func (rt Routes) hasOwn(r *http.Request) bool {
	if rt.own == nil {
		return false
	}
	_, pattern := rt.own.Handler(r)
	return pattern != ""
}

// answers reports whether a mux has a route for a request. The site's routes count only for the files that it has.
func (rt Routes) answers(mux *http.ServeMux, r *http.Request) bool {
	_, pattern := mux.Handler(r)
	if pattern == "GET /{$}" || pattern == "GET /{file}" {
		_, has := rt.site[cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), siteIndex)]
		return has
	}
	return pattern != ""
}
