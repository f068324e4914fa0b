package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/transport/message"
)

// downloadTime is how long a client may take over a level, a model or a file of the site: a
// large one, on a slow line.
const downloadTime = 10 * time.Minute

// publicHandler returns the routes of the TCP socket.
func (rt Routes) publicHandler(play http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", rt.showSite)
	mux.HandleFunc("GET /{file}", rt.showSite)
	mux.HandleFunc("GET /healthz", rt.showHealth)
	mux.HandleFunc("GET /rooms", rt.listPublicRooms)
	mux.HandleFunc("GET /rooms/{room}", rt.showRoom)
	mux.HandleFunc("GET /levels/{hash}", rt.showLevel)
	mux.HandleFunc("GET /models/{hash}", rt.showModel)
	mux.HandleFunc("GET /problems", rt.showProblems)
	mux.Handle("GET /play/{room}", play)
	rt.addQuickPlay(mux)
	if rt.admin == nil {
		rt.addAdmin(mux)
	}
	routes := rt.orOwnPublic(mux)
	common := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		rt.noteUntrustedProxy(r)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		rt.answerOrigin(w, r)
		routes.ServeHTTP(w, r)
	})
	return rt.identifySender(rt.limitForwarded(common))
}

func (rt Routes) showHealth(w http.ResponseWriter, _ *http.Request) {
	if rt.rooms.Healthy() {
		writeText(w, "ok")
	} else {
		http.Error(w, "a room is stuck", http.StatusServiceUnavailable)
	}
}

// listPublicRooms leaves out the rooms whose names are random: knowing such a name is what
// lets a player find the room.
func (rt Routes) listPublicRooms(w http.ResponseWriter, r *http.Request) {
	rt.listRooms(w, r, slices.DeleteFunc(rt.rooms.List(), (*host.Host).Unlisted))
}

func (rt Routes) listAllRooms(w http.ResponseWriter, r *http.Request) {
	rt.listRooms(w, r, rt.rooms.List())
}

func (rt Routes) listRooms(w http.ResponseWriter, r *http.Request, hosts []*host.Host) {
	rooms := []message.Descriptor{}
	for _, h := range hosts {
		rooms = append(rooms, rt.describe(h, r))
	}
	writeJSON(w, rooms)
}

func (rt Routes) showRoom(w http.ResponseWriter, r *http.Request) {
	h, err := rt.rooms.Find(r.PathValue("room"))
	if err != nil {
		http.Error(w, "no such room", http.StatusNotFound)
		return
	}
	writeJSON(w, rt.describe(h, r))
}

func (rt Routes) describe(h *host.Host, r *http.Request) message.Descriptor {
	path := "/play/" + h.Name()
	descriptor := h.Describe()
	descriptor.Models = rt.describeModels(h.Models())
	descriptor.Tickets = rt.needsTickets
	descriptor.CertHashes = rt.certificates.Hashes()
	descriptor.URL = "https://" + rt.webTransportAt(r, descriptor.CertHashes) + path
	if rt.tcp != nil {
		base := rt.webSocketAt(r)
		descriptor.WSURL = base.String() + path
	}
	return descriptor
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

func writeText(w http.ResponseWriter, line string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = fmt.Fprintln(w, line)
}
