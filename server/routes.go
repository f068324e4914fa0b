package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/hindsight/hindsight/transport/message"
)

// routes are a server's HTTP routes.
type routes struct {
	server   *Server
	udp, tcp net.Addr
}

func (rt routes) httpServer(play http.Handler) *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", rt.showSite)
	mux.HandleFunc("GET /{file}", rt.showSite)
	mux.HandleFunc("GET /healthz", text("ok"))
	mux.HandleFunc("GET /rooms", rt.listRooms)
	mux.HandleFunc("GET /rooms/{room}", rt.showRoom)
	mux.HandleFunc("GET /levels/{hash}", rt.showLevel)
	mux.Handle("GET /play/{room}", play)
	mux.Handle("/admin/", rt.server.admin())
	return &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Vary", "Origin")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			if origin := r.Header.Get("Origin"); rt.allowOrigin(origin) {
				w.Header().Set("Access-Control-Allow-Origin", origin)
			}
			mux.ServeHTTP(w, r)
		}),
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   10 * time.Minute, // a large level on a slow line
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       log.New(rt.server.log, "", 0),
	}
}

// allowOrigin lets pages on loopback use a server on loopback, from any port.
func (rt routes) allowOrigin(origin string) bool {
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	return rt.onLoopback() && isLoopback(page.Hostname())
}

func (rt routes) onLoopback() bool {
	host, _, _ := net.SplitHostPort(rt.udp.String())
	return isLoopback(host)
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}

func (rt routes) listRooms(w http.ResponseWriter, r *http.Request) {
	rooms := []message.Room{}
	for _, name := range slices.Sorted(maps.Keys(rt.server.hosts)) {
		if h := rt.server.hosts[name]; h.open() {
			rooms = append(rooms, rt.describe(h, r))
		}
	}
	writeJSON(w, rooms)
}

func (rt routes) showRoom(w http.ResponseWriter, r *http.Request) {
	h := rt.server.hosts[r.PathValue("room")]
	if h == nil || !h.open() {
		http.Error(w, "no such room", http.StatusNotFound)
		return
	}
	writeJSON(w, rt.describe(h, r))
}

// reachedAt returns a socket's HOST:PORT for the client that made a request. One
// bound to every address is reached at the one that this client used.
func reachedAt(socket net.Addr, r *http.Request) string {
	address, port, _ := net.SplitHostPort(socket.String())
	if net.ParseIP(address).IsUnspecified() {
		address = (&url.URL{Host: r.Host}).Hostname()
	}
	return net.JoinHostPort(address, port)
}

func (rt routes) describe(h *host, r *http.Request) message.Room {
	return message.Room{
		Name: h.name, Game: h.game, Dialect: h.dialect, Judge: message.Judge(h.judge.Load()),
		Players: int(h.players.Load()), MaxPlayers: h.seats,
		URL:        "https://" + reachedAt(rt.udp, r) + "/play/" + h.name,
		WSURL:      "ws://" + reachedAt(rt.tcp, r) + "/play/" + h.name,
		CertHashes: rt.server.CertHashes(),
		Level:      h.level,
	}
}

func (rt routes) showLevel(w http.ResponseWriter, r *http.Request) {
	hash := r.PathValue("hash")
	baked := rt.server.levels[hash]
	if baked == nil {
		http.Error(w, "no such level", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("ETag", `"`+hash+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(baked))
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(v) // it fails only if the client has gone
}

func text(line string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = fmt.Fprintln(w, line)
	}
}
