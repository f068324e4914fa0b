package web

import (
	"cmp"
	"net/http"
	"runtime/pprof"
	"strconv"
	"time"
)

// showProfile answers as net/http/pprof does. Importing that would also put profiles on
// the default mux of every program that embeds a server, with no token.
func showProfile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("profile")
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	debug, _ := strconv.Atoi(r.FormValue("debug"))
	profile := pprof.Lookup(name)
	switch {
	case profile != nil:
		_ = profile.WriteTo(w, debug) // it fails only if the client has gone
	case name != "profile":
		http.Error(w, "no such profile: there are profile (for CPU), heap, allocs, goroutine and others", http.StatusNotFound)
	case err != nil || seconds < 1 || seconds > 300:
		http.Error(w, "seconds must be from 1 to 300", http.StatusBadRequest)
	default:
		profileCPU(w, r, time.Duration(seconds)*time.Second)
	}
}

func profileCPU(w http.ResponseWriter, r *http.Request, length time.Duration) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(length + time.Minute))
	if err := pprof.StartCPUProfile(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer pprof.StopCPUProfile()
	select {
	case <-time.After(length):
	case <-r.Context().Done():
	}
}
