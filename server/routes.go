package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/hindsight/hindsight/transport/message"
)

// downloadTime is how long a client may take over a level or a file of the site: a
// large one, on a slow line.
const downloadTime = 10 * time.Minute

// routes are a server's HTTP routes.
type routes struct {
	server   *Server
	udp, tcp net.Addr // tcp may be nil
	admin    net.Addr // or nil
}

func (s *Server) routesOn(sockets Sockets) routes {
	rt := routes{server: s, udp: sockets.UDP.LocalAddr()}
	if sockets.TCP != nil {
		rt.tcp = sockets.TCP.Addr()
	}
	if sockets.Admin != nil {
		rt.admin = sockets.Admin.Addr()
	}
	return rt
}

// handler returns the public routes, with the operator's or without.
func (rt routes) handler(play http.Handler, withAdmin bool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", rt.showSite)
	mux.HandleFunc("GET /{file}", rt.showSite)
	mux.HandleFunc("GET /healthz", rt.showHealth)
	mux.HandleFunc("GET /rooms", rt.listPublicRooms)
	mux.HandleFunc("GET /rooms/{room}", rt.showRoom)
	mux.HandleFunc("GET /levels/{hash}", rt.showLevel)
	mux.Handle("GET /play/{room}", play)
	if withAdmin {
		rt.addAdmin(mux)
	}
	s := rt.server
	return s.identifySender(s.limitForwarded(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.noteUntrustedProxy(r)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		rt.answerOrigin(w, r)
		mux.ServeHTTP(w, r)
	})))
}

func (rt routes) showHealth(w http.ResponseWriter, r *http.Request) {
	if rt.server.Status().Healthy {
		text("ok")(w, r)
	} else {
		http.Error(w, "a room is stuck", http.StatusServiceUnavailable)
	}
}

// listPublicRooms leaves out the rooms whose names were drawn: knowing such a name is what
// lets a player find the room.
func (rt routes) listPublicRooms(w http.ResponseWriter, r *http.Request) {
	rt.listRooms(w, r, slices.DeleteFunc(rt.server.rooms.list(), func(h *host) bool { return h.unlisted }))
}

func (rt routes) listAllRooms(w http.ResponseWriter, r *http.Request) {
	rt.listRooms(w, r, rt.server.rooms.list())
}

func (rt routes) listRooms(w http.ResponseWriter, r *http.Request, hosts []*host) {
	rooms := []message.Descriptor{}
	for _, h := range hosts {
		rooms = append(rooms, rt.describe(h, r))
	}
	writeJSON(w, rooms)
}

func (rt routes) showRoom(w http.ResponseWriter, r *http.Request) {
	h, err := rt.server.rooms.find(r.PathValue("room"))
	if err != nil {
		http.Error(w, "no such room", http.StatusNotFound)
		return
	}
	writeJSON(w, rt.describe(h, r))
}

func (rt routes) describe(h *host, r *http.Request) message.Descriptor {
	s := rt.server
	hashes := s.certificates.Hashes()
	described := message.Descriptor{
		Name: h.name, Game: h.game, Dialect: h.dialect, Judge: message.Judge(h.judge.Load()).String(),
		Players: int(h.players.Load()), MaxPlayers: h.maxPlayers, Tickets: s.tickets != nil,
		URL: "https://" + rt.webTransportAt(r, hashes) + "/play/" + h.name, CertHashes: hashes, Level: h.level,
	}
	if rt.tcp != nil {
		described.WSURL = new(rt.webSocketAt(r)).String() + "/play/" + h.name
	}
	return described
}

func download(w http.ResponseWriter, r *http.Request, content []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTime)) // or else the usual one stands
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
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
