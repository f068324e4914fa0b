// Package inspector serves one recording to the page in client/web/inspector.
//
// The page only draws. Poses are blended, hitboxes placed and projectiles flown here,
// by the code that the room used. Times in the JSON are seconds into the recording.
package inspector

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/server/replay"
)

// ErrNoPage says that the page was not built before the program was.
var ErrNoPage = errors.New(`this binary was built without the inspector's page: ` +
	`install Node 20 or later and run "make build" in the checkout`)

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// New reads a recording through once, and returns a handler that serves it with the
// page's files. The recording must stay open for as long as the handler is used.
func New(f *replay.File, page fs.FS) (http.Handler, error) {
	mux := http.NewServeMux()
	for _, file := range []struct{ path, name, contentType string }{
		{"/{$}", "index.html", "text/html"},
		{"/main.js", "main.js", "text/javascript"},
		{"/style.css", "style.css", "text/css"},
	} {
		content, err := fs.ReadFile(page, file.name)
		if err != nil {
			return nil, ErrNoPage
		}
		mux.HandleFunc("GET "+file.path, func(w http.ResponseWriter, _ *http.Request) {
			send(w, file.contentType+"; charset=utf-8", content)
		})
	}
	m, err := readMatch(f)
	if err != nil {
		return nil, err
	}
	mux.HandleFunc("GET /api/level", m.serveLevel)
	mux.Handle("GET /api/match", route(func(*http.Request) (any, error) { return m.summary(), nil }))
	mux.Handle("GET /api/scene", route(m.serveScene))
	mux.Handle("GET /api/shots", route(m.serveList))
	mux.Handle("GET /api/shots/{number}", route(m.serveShot))
	return mux, nil
}

// OnlyAt refuses requests for any host but an address and localhost. Without it, a
// site that points its own name at the loopback address could read the recording.
// Any port will do, so that a tunnel works.
func OnlyAt(ip net.IP, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		if !strings.EqualFold(host, "localhost") && !ip.Equal(net.ParseIP(host)) {
			http.Error(w, fmt.Sprintf("this page is served only as %v or localhost", ip), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (m *match) serveLevel(w http.ResponseWriter, _ *http.Request) {
	send(w, "application/octet-stream", m.geometry.corners)
}

func (m *match) serveScene(r *http.Request) (any, error) {
	t, err := m.parseTime(r.FormValue("at"))
	if err != nil {
		return nil, err
	}
	return m.sceneAt(t)
}

func (m *match) serveShot(r *http.Request) (any, error) {
	i, err := m.parseShot(r.PathValue("number"))
	if err != nil {
		return nil, err
	}
	return m.shotOf(&m.shots[i])
}

// parseShot returns the index of the shot with a number.
func (m *match) parseShot(text string) (int, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, badRequest("%.40q is not a shot's number", text)
	}
	for i := range m.shots {
		if m.shots[i].Number == number {
			return i, nil
		}
	}
	return 0, requestError{http.StatusNotFound, fmt.Sprint("the recording has no shot ", number)}
}

// route answers a request with JSON, or with an error as text.
type route func(*http.Request) (any, error)

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var content []byte
	object, err := answer(r)
	if err == nil {
		content, err = json.Marshal(object)
	}
	if err == nil {
		send(w, "application/json", content)
		return
	}
	refused := requestError{status: http.StatusInternalServerError}
	errors.As(err, &refused)
	http.Error(w, err.Error(), refused.status)
}

// requestError is an error that is the request's fault.
type requestError struct {
	status int
	why    string
}

func (r requestError) Error() string { return r.why }

func badRequest(format string, args ...any) error {
	return requestError{http.StatusBadRequest, fmt.Sprintf(format, args...)}
}

func send(w http.ResponseWriter, contentType string, content []byte) {
	h := w.Header()
	h.Set("Content-Type", contentType)
	h.Set("Content-Security-Policy", contentSecurityPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store") // the same address may serve another recording next
	_, _ = w.Write(content)            // it fails only if the page has gone
}
